#include "Coverage.h"
#include "Rules/Runtime/RunTimeSources.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Mappings/NameGroups.h"
#include "hipshift/Scan/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {

/// The words after `hipshift:` in a comment.
static SmallVector<StringRef> markerWords(const Source &In, Span Marker) {
  SmallVector<StringRef> Words;
  SplitString(StringRef(In.file().Text).slice(Marker.Begin, Marker.End).split("hipshift:").second,
              Words, " \t\r\n,*/");
  return Words;
}

static void keepMarkedText(const Source &In, SpanSet &Kept) {
  std::optional<uint32_t> Off;
  for (Span Marker : In.Scan.Markers) {
    SmallVector<StringRef> Words = markerWords(In, Marker);
    if (!Words.empty() && Words[0] == "off" && !Off)
      Off = Marker.Begin;
    else if (!Words.empty() && Words[0] == "on" && Off)
      Kept.append({In.id(), *std::exchange(Off, std::nullopt), Marker.End});
  }
  if (Off)
    Kept.append({In.id(), *Off, static_cast<uint32_t>(In.file().Text.size())});
}

Coverage::Coverage(const Mappings &Tables, const Project &Code, const FactSet &Facts)
    : Tables(Tables), Code(Code), Facts(Facts), Types(Code, Facts) {
  DenseSet<FileId> ParsedUnits;
  for (const CompiledText &Taken : Facts.of<CompiledText>()) {
    ParsedUnits.insert(Taken.Unit);
    Parsed.append(Taken.Where);
    if (Code.variantOf(Taken).Built)
      Built.append(Taken.Where);
  }
  for (const ProjectUnit &Unit : Code.Units)
    if (Unit.Built && !ParsedUnits.contains(Unit.File))
      Guessed.insert_range(Unit.Closure);
  Guessed.insert_range(findRunTimeFiles(Tables, Code));
  for (const Source &In : Code.Sources) {
    if (In.file().IsTemplate || (In.InBuiltUnit && !In.InHipUnit && !In.InHostUnit))
      Guessed.insert(In.id());
    keepMarkedText(In, Kept);
  }
  findProbedMacros();
}

static bool followsProbe(const ScannedFile &Scan, uint32_t Offset) {
  uint32_t Arm = Scan.armAt(Offset);
  return Arm != None &&
         containsAny(Scan, Scan.Directives[Scan.Arms[Scan.Arms[Arm].First].Directive].operands(),
                     {"__has_include"});
}

void Coverage::findProbedMacros() {
  DenseMap<StringRef, MacroState> Found;
  DenseSet<StringRef> Open;
  for (const Source &In : Code.Sources)
    for (const Macro &Defined : In.Scan.Macros) {
      uint32_t Offset = In.Scan.Tokens[Defined.Name].Begin;
      StringRef Name = In.Scan.text(Defined.Name);
      if (followsProbe(In.Scan, Offset) && !mayBeCompiled(In, Offset))
        Found.try_emplace(Name, MacroState::undefined());
      else if (Defined.Body.size() == 1 && In.Scan.is(Defined.Body.First, "0") &&
               followsProbe(In.Scan, Offset))
        Found[Name] = {std::nullopt, 0};
      else
        Open.insert(Name);
    }
  for (const auto &[Name, State] : Found)
    if (!Open.contains(Name))
      Probed[Name] = State;
}

Region Coverage::regionAt(Span Where) const {
  const Source *In = Code.find(Where.File);
  if (!In)
    return Region::Shared;
  for (const ArmGivesWay &Yielding : Facts.within<ArmGivesWay>({Where.File, 0, Where.Begin + 1}))
    if (Where.Begin < Yielding.Where.End)
      return Region::NvidiaOnly;
  return In->regionAt(Where.Begin);
}

bool Coverage::isKept(Span Where) const { return Kept.contains(Where); }

bool Coverage::isAllowed(Span Where, Rule Id) const {
  const Source *In = Code.find(Where.File);
  if (!In || In->Scan.Markers.empty())
    return false;
  StringRef Text = In->file().Text;
  uint32_t Line = lineStart(Text, Where.Begin);
  return any_of(In->Scan.Markers, [&](Span Marker) {
    uint32_t Own = lineStart(Text, Marker.Begin);
    bool Above =
        nextLineStart(Text, Marker.End) == Line && Text.slice(Own, Marker.Begin).trim().empty();
    SmallVector<StringRef> Words = markerWords(*In, Marker);
    return (Own == Line || Above) && !Words.empty() && Words[0] == "allow" &&
           is_contained(Words, nameOf(Id));
  });
}

bool Coverage::isLacking(const HeaderRow &Row) const {
  if (!Row.Owner->Supported || Row.State == Status::Unsupported)
    return true;
  if (!isIn(NameGroup::PartialLibrary, Row.Owner->Name))
    return false;
  const auto [Known, IsNew] = GoesBeyondSupport.try_emplace(Row.Owner);
  if (!IsNew)
    return Known->second;
  auto IsBeyond = [&](StringRef Word) {
    const NameRow *Rest = Tables.findPrefix(Word);
    return Rest && Rest->Owner == Row.Owner && !Tables.findName(Word);
  };
  StringSet<> Called, Declared;
  for (const Source &In : Code.Sources)
    for (uint32_t Index : In.Scan.findWords(IsBeyond))
      (In.Scan.is(Index - 1, "define") || isDeclared(In.Scan, Index) ? Declared : Called)
          .insert(In.Scan.text(Index));
  return Known->second =
             any_of(Called.keys(), [&](StringRef Name) { return !Declared.contains(Name); });
}

bool Coverage::mayBeCompiled(const Source &In, uint32_t Offset) const {
  auto Lookup = [&](StringRef Macro) -> MacroState {
    constexpr int64_t ReadAs = 800;
    if (const GuardRow *Guard = findGuard(Macro); Guard && Guard->Role == GuardRole::Absent)
      return MacroState::undefined();
    if (const IncludeGuard *Guard = Tables.findIncludeGuard(Macro);
        Guard && !In.Visible.contains(Guard->Owner))
      return MacroState::undefined();
    if (const HeaderRow *Row =
            Macro.starts_with("<") ? Tables.findHeader(Macro.trim("<>")) : nullptr;
        Row && isLacking(*Row))
      return MacroState::undefined();
    return Macro == "__CUDA_ARCH__" ? MacroState{std::nullopt, ReadAs} : Probed.lookup(Macro);
  };
  for (uint32_t Arm = In.Scan.armAt(Offset); Arm != None; Arm = In.Scan.Arms[Arm].Parent)
    if (armIsTaken(In.Scan, Arm, Lookup) == false)
      return false;
  return true;
}

bool Coverage::isCompiled(Span Where) const {
  const Source *In = Code.find(Where.File);
  if (!In)
    return true;
  if (Guessed.contains(Where.File) && mayBeCompiled(*In, Where.Begin))
    return true;
  const Macro *Around = In->Scan.macroAt(In->Scan.tokenAt(Where.Begin));
  return Built.contains(Where) &&
         (!Around || !Facts.at<MacroUsed>(In->Scan.span(Around->Name)).empty());
}

bool Coverage::wasParsed(Span Where) const { return Parsed.contains(Where); }

} // namespace hipshift
