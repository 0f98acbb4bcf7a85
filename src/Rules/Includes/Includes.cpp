// Ports includes of the toolkit's headers, and adds the one that nvcc supplies by itself.

#include "Rules/Engine/Coverage.h"
#include "Rules/Engine/Placement.h"
#include "Rules/Names/Spelling.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr StringLiteral RuntimeHeader = "hip/hip_runtime.h";

/// Reads a unit from its top until it knows whether the runtime header comes early enough.
class RuntimeSearch {
public:
  enum class Answer : uint8_t { Open, InTime, TooLate };

  explicit RuntimeSearch(const RuleContext &Context) : Context(Context) {}

  Answer read(const Source &In) {
    if (!Seen.insert(In.id()).second)
      return Answer::Open;
    const ScannedFile &Scan = In.Scan;
    uint32_t FirstUse = firstUse(In);
    for (auto [Line, Own] : zip(Scan.Includes, In.Included)) {
      if (Line.Where.Begin > FirstUse)
        break;
      Region Whose = In.regionAt(Line.Where.Begin);
      if (Whose == Region::NvidiaOnly)
        continue;
      Answer Inside = Own != NoFile ? read(Context.Code[Own]) : readExternal(Line.Name);
      bool Certain = Whose == Region::HipOnly || Scan.conditionAt(Line.Where.Begin) == None;
      if (Inside == Answer::TooLate || (Inside == Answer::InTime && Certain))
        return Inside;
      Needed |= Inside == Answer::InTime;
    }
    Needed |= FirstUse != UINT32_MAX;
    return FirstUse == UINT32_MAX ? Answer::Open : Answer::TooLate;
  }

  bool Needed = false;

private:
  Answer readExternal(StringRef Name) {
    const HeaderRow *Row = Context.Tables.findHeader(Name);
    if (Name == RuntimeHeader || (Row && is_contained(Row->targetsFor(Name), RuntimeHeader)))
      return Answer::InTime;
    Needed |= Row != nullptr;
    // HIP's libraries and the support headers include what they need.
    return Answer::Open;
  }

  /// The first thing that needs the header before it: a word of CUDA's, or a macro whose name is
  /// so short that the header may use it for something else.
  uint32_t firstUse(const Source &In) const {
    constexpr size_t LongestRisky = 7;
    const ScannedFile &Scan = In.Scan;
    uint32_t First = UINT32_MAX;
    for (const NameUse &Use : Context.namesIn(In.id()))
      if (Scan.Tokens[Use.Tokens.First].Directive == None)
        First = std::min(First, Use.span().Begin);
    for (uint32_t Index = 0; Index < Scan.size() && Scan.Tokens[Index].Begin < First; ++Index) {
      StringRef Text = Scan.text(Index);
      const Macro *Around = Scan.is(Index - 1, "define") ? Scan.macroAt(Index) : nullptr;
      bool Risky = Around && Text.size() <= LongestRisky && !Text.contains('_') && Text != "NDEBUG";
      bool Cudas = (Text.starts_with("__") && is_contained(Keywords, Text)) || Text == "<<<";
      if (((Risky && usesCuda()) || Cudas) &&
          In.regionAt(Scan.Tokens[Index].Begin) != Region::NvidiaOnly)
        return Scan.Tokens[Index].Begin;
    }
    return First;
  }

  bool usesCuda() const { return !Context.Names.empty(); }

  static constexpr std::array<StringRef, 7> Keywords = {
      "__global__",   "__device__",      "__host__",   "__shared__",
      "__constant__", "__forceinline__", "__managed__"};
  const RuleContext &Context;
  DenseSet<FileId> Seen;
};

bool needsRuntimeHeader(const RuleContext &Context, const Source &In) {
  const ProjectUnit *Unit = Context.Code.findUnit(In.id());
  if (!Unit || Unit->Lang != Language::Hip)
    return false;
  RuntimeSearch Search(Context);
  return Search.read(In) != RuntimeSearch::Answer::InTime && Search.Needed;
}

class IncludePorter {
public:
  IncludePorter(const RuleContext &Context, const Source &In, Findings &Out)
      : Context(Context), In(In), Out(Out) {}

  void port() {
    if (needsRuntimeHeader(Context, In)) {
      Edit First =
          includeAt(Context, In, includePoint(In, None, /*AfterSystem=*/false), RuntimeHeader);
      First.Order = -1;
      Out.change(Rule::Include, ChangeKind::Rename, {First}).needs(RuntimeHeader);
      Present.emplace_back(RuntimeHeader, None);
    }
    for (auto [Line, Own] : zip(In.Scan.Includes, In.Included)) {
      if (Own != NoFile)
        continue;
      if (const HeaderRow *Row = Context.Tables.findHeader(Line.Name))
        portLine(Line, *Row);
      else
        Present.emplace_back(Line.Name, In.Scan.conditionAt(Line.Where.Begin));
    }
    for (const Arm &Branch : In.Scan.Arms) {
      TokenRange Condition = In.Scan.Directives[Branch.Directive].operands();
      for (uint32_t Index = Condition.First; Index < Condition.End; ++Index)
        if (In.Scan.is(Index, "__has_include") && In.Scan.partner(Index + 1) != None)
          portProbe({Index + 2, In.Scan.partner(Index + 1)});
    }
  }

private:
  /// A probe for a CUDA header would fail, and switch the GPU code off without a word. Under
  /// --keep-cuda it finds the forwarding header.
  void portProbe(TokenRange Operand) {
    StringRef Name = In.Scan.text(Operand).trim("<>\"");
    const HeaderRow *Row = Context.Tables.findHeader(Name);
    std::vector<std::string> Targets = Row ? Row->targetsFor(Name) : std::vector<std::string>();
    bool Own = any_of(zip(In.Scan.Includes, In.Included), [&](const auto &Resolved) {
      return std::get<0>(Resolved).Name == Name && std::get<1>(Resolved) != NoFile;
    });
    if (!Own && !Targets.empty() && !Context.Covered.isLacking(*Row) && Targets.front() != Name)
      Out.change(Rule::Include, ChangeKind::Rename,
                 {Edit::replace(In.Scan.span(Operand), quoteHeader(Context, In, Targets.front()))});
  }

  bool isPresent(StringRef Header, Span Where) const {
    return any_of(Present, [&](const auto &Earlier) {
      return Earlier.first == Header &&
             (Earlier.second == None || In.Scan.Arms[Earlier.second].Body.contains(Where));
    });
  }

  void portLine(const Include &Line, const HeaderRow &Row) {
    if (!Row.Owner->Supported)
      return void(Out.error(Rule::UnsupportedLibrary, Line.Where, describeMissing(*Row.Owner)));
    if (Row.State == Status::Unsupported)
      return void(Out.error(Rule::UnsupportedHeader, Line.Where,
                            "'" + Line.Name + "' has no HIP equivalent: " + Row.Note));
    if (Row.State == Status::Differs)
      Out.warning(Rule::ApiDiffers, Line.Where,
                  "'" + Line.Name + "' differs under HIP: " + Row.Note);
    std::vector<std::string> Targets = Row.targetsFor(Line.Name);
    const bool HasFolder = Context.Files.text(Line.Where) != Line.Name;
    // Only a plain name finds the forwarding header.
    if (HasFolder && Context.Options.KeepCuda)
      return void(
          Out.change(Rule::Include, ChangeKind::HipOnly, {Edit::replace(Line.Where, Line.Name)}));
    if (Targets.size() == 1 && Targets.front() == Line.Name && !HasFolder)
      return;
    erase_if(Targets, [&](StringRef Header) { return isPresent(Header, Line.Where); });
    for (const std::string &Header : Targets)
      Present.emplace_back(Header, In.Scan.conditionAt(Line.Where.Begin));
    Out.change(Rule::Include, ChangeKind::Rename, {editFor(Line, Targets)}).Headers = Targets;
  }

  Edit editFor(const Include &Line, ArrayRef<std::string> Targets) const {
    if (Targets.empty())
      return Edit::remove(
          withLayout(In.file(), In.Scan.span(In.Scan.Directives[Line.Directive].Tokens)));
    std::string Text;
    for (const std::string &Header : Targets) {
      if (!Text.empty())
        Text += (In.file().lineEnd() + "#include ").str();
      Text += Line.Angled ? quoteHeader(Context, In, Header) : "\"" + Header + "\"";
    }
    return Edit::replace({In.id(), Line.Where.Begin - 1, Line.Where.End + 1}, Text);
  }

  const RuleContext &Context;
  const Source &In;
  Findings &Out;
  std::vector<std::pair<std::string, uint32_t>> Present; ///< Each header so far, with its arm.
};

} // namespace

void portIncludes(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources)
    IncludePorter(Context, In, Out).port();
}

} // namespace hipshift
