#include "Rechecks.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

/// Text that is not the original's, by the offsets at which copying stops and goes on.
using Departure = std::tuple<uint32_t, uint32_t, StringRef>;

static std::vector<Departure> departures(const File &Original, const Rewrite &Edited) {
  std::vector<Departure> All;
  auto Found = Edited.Texts.find(Original.Id);
  if (Found == Edited.Texts.end())
    return All;
  StringRef Text = Found->second.Text;
  uint32_t Stopped = 0;
  size_t Written = 0;
  auto Resume = [&](uint32_t Offset, size_t At) {
    if (Offset != Stopped || At != Written)
      All.emplace_back(Stopped, Offset, Text.slice(Written, At));
  };
  for (const EditedText::Segment &Each : Found->second.Segments) {
    if (!Each.Copied)
      continue;
    Resume(Each.Source.Begin, Each.Begin);
    Stopped = Each.Source.End;
    Written = Each.Begin + Each.Source.size();
  }
  Resume(Original.Text.size(), Text.size());
  llvm::sort(All);
  return All;
}

/// The places in the original at which two drafts differ, by file.
static std::vector<Span> differences(const Project &Code, const Rewrite &Old, const Rewrite &New) {
  std::vector<Span> Places;
  for (const Source &Each : Code.Sources) {
    if (Old.textOf(Each.file()) == New.textOf(Each.file()))
      continue;
    std::vector<Departure> Before = departures(Each.file(), Old);
    std::vector<Departure> After = departures(Each.file(), New);
    std::vector<Departure> Unshared;
    std::set_symmetric_difference(Before.begin(), Before.end(), After.begin(), After.end(),
                                  std::back_inserter(Unshared));
    for (auto [From, To, Text] : Unshared)
      Places.push_back({Each.id(), std::min(From, To), std::max(From, To)});
  }
  return Places;
}

/// A condition is read even where the arms on both sides of it are skipped.
static bool touchesCondition(const ScannedFile &Scan, Span Where) {
  const Directive *First = partition_point(ArrayRef(Scan.Directives), [&](const Directive &Line) {
    return Line.Lines.End <= Where.Begin;
  });
  for (const Directive &Line : ArrayRef(First, ArrayRef(Scan.Directives).end())) {
    if (Line.Lines.Begin >= Where.End)
      break;
    if (Line.Kind >= DirectiveKind::If && Line.Kind <= DirectiveKind::Endif)
      return true;
  }
  return false;
}

std::set<VariantId> Rechecks::variantsThatSee(ArrayRef<Span> Changed, const FactSet &Facts) const {
  std::set<VariantId> Units;
  while (!Changed.empty()) {
    const Source &In = Code[Changed.front().File];
    ArrayRef<Span> Own = Changed.take_while([&](Span Each) { return Each.File == In.id(); });
    Changed = Changed.drop_front(Own.size());
    bool Anywhere = any_of(Own, [&](Span Each) { return touchesCondition(In.Scan, Each); });
    auto Size = static_cast<uint32_t>(In.file().Text.size());
    for (const CompiledText &Taken : Facts.within<CompiledText>({In.id(), 0, Size + 1}))
      if (!Units.count({Taken.Unit, Taken.Variant}) && (Anywhere || any_of(Own, [&](Span Each) {
                                                          return Each.Begin <= Taken.Where.End &&
                                                                 Taken.Where.Begin <= Each.End;
                                                        })))
        Units.emplace(Taken.Unit, Taken.Variant);
  }
  return Units;
}

void Rechecks::keepNeeded(const Draft &Text, const FactSet &Facts, std::vector<ParseJob> &Jobs) {
  std::set<VariantId> Affected;
  if (!Parses.empty())
    Affected = variantsThatSee(differences(Code, Earlier, Text.Edited), Facts);
  bool SamePaths = equal(make_first_range(Text.Generated), make_first_range(EarlierGenerated));
  std::set<StringRef> Regenerated;
  for (const auto &[Path, Content] : Text.Generated)
    if (SamePaths && EarlierGenerated.at(Path) != Content)
      Regenerated.insert(Path);

  erase_if(Jobs, [&](const ParseJob &Job) {
    VariantId Id{Job.What.File, Job.Variant};
    auto Found = Parses.find({Id, Job.What.Rocm});
    if (Found == Parses.end())
      return false;
    const Latest &Last = Found->second;
    return SamePaths && !Affected.count(Id) && Last.Lang == Job.What.Lang &&
           Last.Standard == Job.What.Flags.Standard &&
           (SparesSkipped || Last.Digest == Job.Digest) &&
           none_of(Last.Generated, [&](StringRef Path) { return Regenerated.count(Path); });
  });
  for (const ParseJob &Job : Jobs)
    Parses.erase({{Job.What.File, Job.Variant}, Job.What.Rocm});
  Earlier = Text.Edited;
  EarlierGenerated = Text.Generated;
}

void Rechecks::forget(VariantId Id) {
  Parses.erase(Parses.lower_bound({Id, 0}), Parses.upper_bound({Id, UINT_MAX}));
}

void Rechecks::record(const ParseJob &Job, const ParseResult &Result) {
  Latest &Own = Parses[{{Job.What.File, Job.Variant}, Job.What.Rocm}];
  Own.Lang = Job.What.Lang;
  Own.Standard = Job.What.Flags.Standard;
  Own.Digest = Job.Digest;
  Own.Generated.insert(Result.Generated.begin(), Result.Generated.end());
}

} // namespace hipshift
