#include "hipshift/Build/EmbeddedSources.h"
#include "Build/Python/Syntax/Syntax.h"
#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

/// How Text is spelled inside a literal.
std::string spell(std::string Text, const ByteOrigin &In, StringRef LineEnd) {
  if (In.DoublesBraces)
    Text = replaced(replaced(Text, "{", "{{"), "}", "}}");
  if (In.DoublesPercent)
    Text = replaced(Text, "%", "%%");
  StringRef Quote = In.Opening.drop_while(isAlpha);
  StringRef Mark = Quote.take_front();
  StringRef Plain = Text;
  bool MayClose = Plain.contains(Quote) || Plain.starts_with(Mark) || Plain.ends_with(Mark);
  bool BreaksLine = Quote.size() == 1 && Plain.contains('\n');
  if (In.Opening.contains_insensitive('r') && (MayClose || BreaksLine)) {
    // A raw literal has no escapes, so another is put between its halves.
    if (In.Opening.contains_insensitive('f'))
      Text = replaced(replaced(Text, "{{", "{"), "}}", "}");
    return (Quote + " " + python::quote(Text) + " " + In.Opening).str();
  }
  if (!In.Opening.contains_insensitive('r'))
    Text = replaced(Text, "\\", "\\\\");
  if (MayClose)
    Text = replaced(Text, Mark, ("\\" + Mark).str());
  return replaced(Text, "\n", BreaksLine ? "\\n" : LineEnd);
}

/// The nearest place in a script to a byte of the source.
Span nearest(const EmbeddedSource &Source, Span Where) {
  ArrayRef<ByteOrigin> Rest =
      ArrayRef(Source.Origins).drop_front(std::min<size_t>(Where.Begin, Source.Origins.size()));
  const auto *Found = find_if(Rest, [](const ByteOrigin &Byte) { return Byte.Where.valid(); });
  if (Found == Rest.end())
    return Source.Use;
  Span Place = Found->Where;
  for (const ByteOrigin &Byte : Rest.take_front(Where.size()))
    if (Byte.Opening.data() == Found->Opening.data())
      Place.End = std::max(Place.End, Byte.Where.End);
  return Place;
}

/// The edit of a script that replaces the bytes [Begin, End), if one literal spells them all.
std::optional<Edit> editFor(const FileSet &Files, ArrayRef<ByteOrigin> Origins, size_t Begin,
                            size_t End, const std::string &Text) {
  const ByteOrigin *In = nullptr;
  Span Where;
  if (Begin == End) {
    // The lines that PyTorch writes before the strings take no edit, so it follows them.
    size_t Written = Origins.take_until([](auto &Byte) { return Byte.Where.valid(); }).size();
    Begin = StringRef(Text).starts_with("#include") ? std::max(Begin, Written) : Begin;
    bool GoesBefore = Begin < Origins.size() && Origins[Begin].Where.valid();
    if (!GoesBefore && Begin == 0)
      return std::nullopt;
    In = &Origins[GoesBefore ? Begin : Begin - 1];
    Where = GoesBefore ? In->Where.start() : In->Where.finish();
  } else {
    In = &Origins[Begin];
    Where = In->Where;
    for (const ByteOrigin &Byte : Origins.slice(Begin, End - Begin)) {
      if (Byte.Opening.data() != In->Opening.data() || Byte.Where.End < Where.End)
        return std::nullopt;
      Where.End = Byte.Where.End;
    }
  }
  if (!Where.valid())
    return std::nullopt;
  return Edit::replace(Where, spell(Text, *In, Files[Where.File].lineEnd()));
}

void moveEdits(const FileSet &Files, const EmbeddedSource &Source, const EditedText &New,
               Findings &Found) {
  uint32_t Cursor = 0;
  std::string Pending;
  auto ReplaceUpTo = [&](uint32_t End) {
    if (End == Cursor && Pending.empty())
      return;
    if (std::optional<Edit> Made = editFor(Files, Source.Origins, Cursor, End, Pending))
      Found.change(Rule::PythonString, ChangeKind::Portable, {*Made});
    else
      Found.error(Rule::PythonString, nearest(Source, {0, Cursor, End}),
                  "the script puts this code together from pieces, so it cannot be edited to '" +
                      StringRef(Pending).trim() + "'; write it in one string, or in a file");
    Pending.clear();
  };
  for (auto [Index, Run] : enumerate(New.Segments)) {
    size_t End = Index + 1 < New.Segments.size() ? New.Segments[Index + 1].Begin : New.Text.size();
    StringRef Text = StringRef(New.Text).slice(Run.Begin, End);
    if (Run.Copied && Run.Source.Begin >= Cursor) {
      ReplaceUpTo(Run.Source.Begin);
      Cursor = Run.Source.Begin + Text.size();
    } else {
      Pending += Text;
    }
  }
  ReplaceUpTo(Source.Origins.size());
}

} // namespace

EmbeddedSources::EmbeddedSources(std::vector<EmbeddedSource> Given, FileSet &Files,
                                 BuildModel &Model)
    : Sources(std::move(Given)), First(Files.size()) {
  for (const EmbeddedSource &Source : Sources)
    Model.Units.push_back({Files.add(Source.Own), Source.Lang, Source.Flags});
}

void EmbeddedSources::moveToScripts(const FileSet &Files, Findings &Found) const {
  std::vector<Change> Own;
  erase_if(Found.Changes, [&](const Change &Made) {
    return holds(Made.Edits.front().Where) && (Own.push_back(Made), true);
  });
  Rewrite Edited = applyChanges(Files, Own);
  append_range(Found.Diagnostics, Edited.Conflicts);
  size_t Before = Found.Changes.size();
  for (const auto &[Id, New] : Edited.Texts)
    moveEdits(Files, Sources[Id - First], New, Found);
  if (Found.Changes.size() > Before)
    for (const Change &Made : Own)
      append_range(Found.Changes.back().Headers, Made.Headers);
  auto Move = [&](Span &Where) {
    if (holds(Where))
      Where = nearest(Sources[Where.File - First], Where);
  };
  for (Diagnostic &Said : Found.Diagnostics) {
    Move(Said.Where);
    for (Note &Other : Said.Notes)
      Move(Other.Where);
  }
}

void EmbeddedSources::dropFrom(Port &Result) const {
  if (Sources.empty())
    return;
  erase_if(Result.Outputs, [&](const OutputFile &Output) { return holds({Output.Source}); });
  erase_if(Result.DeviceLinks,
           [&](const DeviceLink &Link) { return holds(Link.Use) || holds(Link.Definition); });
  FileSet Kept(Result.Files.root().str());
  for (FileId Id = 0; Id < First; ++Id)
    Kept.add(Result.Files[Id]);
  Result.Files = std::move(Kept);
}

} // namespace hipshift
