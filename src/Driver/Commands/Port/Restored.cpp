#include "Restored.h"
#include "hipshift/Core/Findings.h"
#include "hipshift/Core/LineDiff.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

/// Takes offsets in one text to the same places in a similar one.
class OffsetMap {
public:
  OffsetMap(StringRef From, StringRef To) {
    for (Change Lines : changes(From, To, splitLines))
      append_range(Changes, changes(Lines.From, Lines.To, splitWords));
    FromStart = From.data();
    ToStart = To.data();
  }

  /// An offset inside changed words goes to the start of their replacement.
  uint32_t map(uint32_t Offset) const {
    const char *At = FromStart + Offset;
    auto Next = partition_point(Changes, [&](Change Known) { return Known.From.begin() <= At; });
    if (Next == Changes.begin())
      return Offset;
    Change Last = Next[-1];
    return At < Last.From.end() ? Last.To.begin() - ToStart
                                : Last.To.end() - ToStart + (At - Last.From.end());
  }

private:
  /// Views of the two texts, which have a place even when they are empty.
  struct Change {
    StringRef From;
    StringRef To;
  };

  static std::vector<Change> changes(StringRef From, StringRef To,
                                     function_ref<std::vector<StringRef>(StringRef)> Split) {
    std::vector<StringRef> Old = Split(From);
    std::vector<StringRef> New = Split(To);
    auto Slice = [](StringRef Text, ArrayRef<StringRef> Pieces, size_t Begin, size_t End) {
      auto OffsetOf = [&](size_t Index) {
        return Index < Pieces.size() ? Pieces[Index].data() - Text.data() : Text.size();
      };
      return Text.slice(OffsetOf(Begin), OffsetOf(End));
    };
    std::vector<Change> Found;
    for (const Hunk &Differs : diffLines(Old, New))
      Found.push_back({Slice(From, Old, Differs.OldBegin, Differs.OldEnd),
                       Slice(To, New, Differs.NewBegin, Differs.NewEnd)});
    return Found;
  }

  std::vector<Change> Changes;
  const char *FromStart;
  const char *ToStart;
};

} // namespace

void RestoredFiles::replace(File &Loaded, std::string Text) {
  ByPath.try_emplace(Loaded.Path, Texts{Loaded.Text, {}}).first->second.Origin = Text;
  Loaded.Text = std::move(Text);
}

Error RestoredFiles::restore(Origins &Earlier, StringRef Path, File &Loaded) {
  std::optional<std::string> Origin;
  if (Error Bad = Earlier.find(Path, Loaded.Text).moveInto(Origin))
    return Bad;
  Loaded.WasPorted = Origin.has_value();
  if (Origin)
    replace(Loaded, std::move(*Origin));
  // The support headers that code includes are generated in any case.
  UsesAddedFiles |=
      !Loaded.isCode() && StringRef(Loaded.Text).contains((SupportFolder + "/").str());
  return Error::success();
}

StringRef RestoredFiles::originOf(const File &Read) const {
  auto Known = ByPath.find(Read.Path);
  return Known == ByPath.end() ? Read.Text : Known->second.Origin;
}

void RestoredFiles::showAsOnDisk(Port &Made) const {
  std::map<FileId, OffsetMap> Maps;
  std::set<FileId> UpToDate;
  for (OutputFile &Output : Made.Outputs) {
    auto Known = Output.Source == NoFile ? ByPath.end() : ByPath.find(Output.Path);
    if (Known == ByPath.end())
      continue;
    const Texts &Both = Known->second;
    if (!Output.Text && Both.Origin != Both.OnDisk)
      Output.Text = Both.Origin;
    if (Output.Text == Both.OnDisk)
      UpToDate.insert(Output.Source);
    Maps.try_emplace(Output.Source, Both.Origin, Both.OnDisk);
    Made.Files.replaceText(Output.Source, Both.OnDisk);
  }
  auto Move = [&](Span &Where) {
    if (auto Map = Maps.find(Where.File); Map != Maps.end()) {
      Where.Begin = Map->second.map(Where.Begin);
      Where.End = std::max(Where.Begin, Map->second.map(Where.End));
    }
  };
  for (Diagnostic &Found : Made.Diagnostics) {
    Move(Found.Where);
    for (Note &Remark : Found.Notes)
      Move(Remark.Where);
  }
  for (DeviceLink &Link : Made.DeviceLinks) {
    Move(Link.Use);
    Move(Link.Definition);
  }
  erase_if(Made.Changes, [&](const Change &Done) {
    return !Done.Edits.empty() && UpToDate.count(Done.Edits.front().Where.File);
  });
  for (Change &Needed : Made.Changes)
    for (Edit &Part : Needed.Edits)
      Move(Part.Where);
}

} // namespace hipshift
