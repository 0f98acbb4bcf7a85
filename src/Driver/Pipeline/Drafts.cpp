#include "Drafts.h"
#include "Jobs.h"
#include "Rechecks.h"
#include "Unchecked.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/TimeTrace.h"
#include "hipshift/Project/Toolkit.h"

using namespace llvm;

namespace hipshift {

FileUses FinalSources::usesOf(const ProjectUnit &Unit) const {
  FileUses All;
  for (FileId Id : Unit.Closure) {
    auto Found = Ruled.Uses.find(Id);
    if (Found == Ruled.Uses.end())
      continue;
    const FileUses &Own = Found->second;
    for (auto Names : {&Watch::Names, &Watch::Callees, &Watch::Members})
      (All.Questions.*Names).insert((Own.Questions.*Names).begin(), (Own.Questions.*Names).end());
    All.Libraries.insert_range(Own.Libraries);
    All.Headers.insert(Own.Headers.begin(), Own.Headers.end());
  }
  return All;
}

Language FinalSources::languageOf(FileId Unit, Language Given) const {
  bool Promoted = Given == Language::Cxx && !Facts.at<NeedsHipCompiler>({Unit}).empty();
  return Promoted ? Language::Hip : Given;
}

namespace {

class Drafter {
public:
  Drafter(const PortInputs &In, const std::optional<Toolkit> &Cuda)
      : In(In), Rules(ruleOptions(In, Cuda)), Engine(In.Files, In.Tables, In.Code, Rules) {}

  FinalSources withoutParsing() {
    do
      Result.Ruled = Engine.run(Result.Facts, Stage::Lexical);
    while (takeFallbackArms());
    Result.UncheckedUnits = count_if(
        In.Code.Units, [&](const ProjectUnit &Unit) { return isWorthParsing(In, Result, Unit); });
    return std::move(Result);
  }

  FinalSources with(Parser &Clang) {
    // Each draft cures one layer of errors, and real code has few layers.
    constexpr unsigned MostDrafts = 16;
    Result.Ruled = Engine.run(Result.Facts, Stage::Draft);
    CheckPlan Plan(In, Result, Clang.releases());
    Result.UncheckedSettings = Plan.settingsLeft();
    bool Settled = false;
    for (unsigned Drafts = 1; Drafts <= MostDrafts && !Settled; ++Drafts) {
      // The costly checks wait until the others have settled the text, so they mostly run once.
      Settled = !parseChanged(Clang, Plan, Drafts == 1 ? Round::First : Round::Quick) &&
                Drafts > 1 && !takeFallbackArms() && !finishChecks(Clang, Plan);
      if (!Settled)
        Result.Ruled = Engine.run(Result.Facts, Stage::Parsed);
    }
    softenOptionErrors(In, Engine, Result);
    reportUnchecked(In, Failures, Settled, Result);
    return std::move(Result);
  }

private:
  static RuleOptions ruleOptions(const PortInputs &In, const std::optional<Toolkit> &Cuda) {
    const PortOptions &Options = In.Options;
    RuleOptions Rules{Options.Build.Architectures, Options.Build.Rocm, Options.Build.KeepCuda,
                      Options.LaunchMacro};
    Rules.WithHipNames = Options.WithHipNames;
    Rules.OnlyPrograms = Options.PortBuildFiles && !In.Model.Targets.empty() &&
                         all_of(In.Model.Targets, [](const Target &Each) {
                           return Each.Kind == TargetKind::Executable;
                         });
    Rules.SeesAllFiles = Options.PortBuildFiles;
    Rules.Cuda = Cuda ? &*Cuda : nullptr;
    if (Rules.Architectures.empty())
      Rules.Architectures = {DefaultGpu.str()};
    return Rules;
  }

  /// Arms give way only to errors that no other edit cures.
  bool takeFallbackArms() {
    bool Any = !Result.Ruled.ArmFallbacks.empty();
    Result.Facts.merge(std::exchange(Result.Ruled.ArmFallbacks, {}));
    return Any;
  }

  enum class Round : uint8_t { First, Quick, Full };

  /// Checks what the quick rounds left out: the bodies of library templates, and older releases.
  bool finishChecks(Parser &Clang, CheckPlan &Plan) {
    for (VariantId Id : MayDiffer)
      if (!Failures.count(Id))
        Plan.addOlderReleases(Id);
    // A variant that went back to quick checks would lose and gain facts by turns.
    for (VariantId Id : std::exchange(Postponed, {})) {
      InFull.insert(Id);
      Checked.forget(Id);
    }
    return parseChanged(Clang, Plan, Round::Full);
  }

  /// What they said of an earlier draft no longer holds.
  void putOffOlderReleases(const CheckPlan &Plan, std::vector<ParseJob> &Jobs) {
    std::set<VariantId> Stale;
    erase_if(Jobs, [&](const ParseJob &Job) {
      if (!Plan.isNewest(Job.What))
        Stale.emplace(Job.What.File, Job.Variant);
      return !Plan.isNewest(Job.What);
    });
    Result.Facts.forgetParses(
        [&](const Fact &Old) { return Old.OlderRocm && Stale.count({Old.Unit, Old.Variant}); });
  }

  /// Returns whether any check had to be made.
  bool parseChanged(Parser &Clang, const CheckPlan &Plan, Round Now) {
    TimeTraceScope Traced("Parse draft");
    Rewrite Edited = applyChanges(In.Files, Result.Ruled.Found.Changes);
    Draft Text{In.Files, Edited, generatedFiles(In, Result, Edited), In.Options.Observed.Folder};
    std::vector<ParseJob> Jobs = makeJobs(In, Result, Plan, Text);
    erase_if(Jobs,
             [&](const ParseJob &Job) { return Failures.count({Job.What.File, Job.Variant}); });
    Checked.keepNeeded(Text, Result.Facts, Jobs);
    if (Now != Round::Full)
      putOffOlderReleases(Plan, Jobs);
    if (Jobs.empty())
      return false;
    for (ParseJob &Job : Jobs)
      Job.MayPostpone = Now != Round::Full && !In.Options.CacheFolder.empty() &&
                        !InFull.count({Job.What.File, Job.Variant});
    std::vector<ParseResult> Results = Clang.parse(Text, Jobs, [&](size_t Done, size_t Total) {
      if (In.Options.Progress)
        In.Options.Progress(Now == Round::First ? "parsing" : "checking", Done, Total);
    });
    std::set<std::pair<VariantId, unsigned>> Repeated;
    for (auto [Job, Found] : zip(Jobs, Results)) {
      VariantId Id{Job.What.File, Job.Variant};
      Repeated.emplace(Id, Plan.isNewest(Job.What) ? 0 : Job.What.Rocm);
      Checked.record(Job, Found);
      noteFailure(Job, Found);
      if (Plan.isNewest(Job.What)) {
        MayDiffer.erase(Id);
        Postponed.erase(Id);
      }
    }
    Result.Facts.forgetParses(
        [&](const Fact &Old) { return Repeated.count({{Old.Unit, Old.Variant}, Old.OlderRocm}); });
    for (auto [Job, Found] : zip(Jobs, Results)) {
      VariantId Id{Job.What.File, Job.Variant};
      // One pass without the other would make its side's text look unbuilt.
      if (Failures.count(Id))
        continue;
      Result.Facts.merge(std::move(Found.Facts));
      if (Found.Postponed)
        Postponed.insert(Id);
      if (Plan.isNewest(Job.What) && Found.OlderRocmMayDiffer && variantOf(Job).Built)
        MayDiffer.insert(Id);
    }
    return true;
  }

  const UnitVariant &variantOf(const ParseJob &Job) const {
    return In.Code.findUnit(Job.What.File)->Variants[Job.Variant];
  }
  bool isOption(const ParseJob &Job) const { return Job.Variant > 0 && !variantOf(Job).Built; }

  void noteFailure(const ParseJob &Job, const ParseResult &Found) {
    VariantId Id{Job.What.File, Job.Variant};
    if (!Found.Failure.empty())
      Failures.try_emplace(Id, FailedParse{Found.Failure, Found.MachineFailed});
    // An option often needs a package that is not installed. Types are then guesses, which must
    // not lead to edits in text that a sound check has seen.
    else if (isOption(Job) && !Found.Facts.of<MissingInclude>().empty())
      Failures.try_emplace(Id);
  }

  const PortInputs &In;
  RuleOptions Rules;
  RuleEngine Engine;
  FinalSources Result;
  Rechecks Checked{In.Code, /*SparesSkipped=*/!In.Options.CacheFolder.empty()};
  std::map<VariantId, FailedParse> Failures; ///< These are not tried again.
  std::set<VariantId> MayDiffer;             ///< On an older release, by their latest parse.
  std::set<VariantId> Postponed;             ///< Their latest parse left out library templates.
  std::set<VariantId> InFull;                ///< These leave out nothing any more.
};

} // namespace

Expected<FinalSources> settleSources(const PortInputs &In) {
  const PortOptions &Options = In.Options;
  std::optional<Toolkit> Cuda;
  if (!Options.CudaPath.empty())
    if (Error Bad = readToolkit(Options.CudaPath, In.Code).moveInto(Cuda))
      return Bad;
  if (Options.Lexical)
    return Drafter(In, Cuda).withoutParsing();
  ParserOptions Settings;
  Settings.RocmPath = Options.RocmPath;
  Settings.Rocm = Options.Build.Rocm.getMajor();
  Settings.CacheFolder = Options.CacheFolder;
  Settings.TraceParts = Options.TraceParts;
  Settings.Jobs = Options.Jobs;
  Settings.Seconds = Options.ParseSeconds;
  Expected<Parser> Clang = Parser::create(std::move(Settings));
  if (!Clang)
    return Clang.takeError();
  return Drafter(In, Cuda).with(*Clang);
}

} // namespace hipshift
