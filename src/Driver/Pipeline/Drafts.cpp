#include "Drafts.h"
#include "Jobs.h"
#include "Rechecks.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/RuleIds.h"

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

Language FinalSources::languageOf(const ProjectUnit &Unit) const {
  bool Promoted = Unit.Lang == Language::Cxx && !Facts.at<NeedsHipCompiler>({Unit.File}).empty();
  return Promoted ? Language::Hip : Unit.Lang;
}

namespace {

class Drafter {
public:
  explicit Drafter(const PortInputs &In)
      : In(In), Rules(ruleOptions(In)), Engine(In.Files, In.Tables, In.Code, Rules) {}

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
    constexpr unsigned MostDrafts = 12;
    Result.Ruled = Engine.run(Result.Facts, Stage::Draft);
    for (unsigned Drafts = 1;; ++Drafts) {
      bool Parsed = parseChanged(Clang, Drafts == 1 ? "parsing" : "checking");
      if (!Parsed && Drafts > 1 && !takeFallbackArms())
        break;
      if (Drafts == MostDrafts) {
        Result.Ruled = Engine.run(Result.Facts, Stage::Parsed);
        Result.Ruled.Found.error(Rule::Unchecked, {},
                                 "the port did not settle, so its last edits are not checked");
        break;
      }
      Result.Ruled = Engine.run(Result.Facts, Stage::Parsed);
    }
    reportFailures();
    return std::move(Result);
  }

private:
  static RuleOptions ruleOptions(const PortInputs &In) {
    const PortOptions &Options = In.Options;
    RuleOptions Rules{Options.Build.Architectures, Options.Build.Rocm, Options.Build.KeepCuda,
                      Options.LaunchMacro};
    Rules.WithHipNames = Options.WithHipNames;
    Rules.OnlyPrograms = Options.PortBuildFiles && !In.Model.Targets.empty() &&
                         all_of(In.Model.Targets, [](const Target &Each) {
                           return Each.Kind == TargetKind::Executable;
                         });
    if (Rules.Architectures.empty())
      Rules.Architectures = {ParserOptions().Architecture};
    return Rules;
  }

  /// Arms give way only to errors that no other edit cures.
  bool takeFallbackArms() {
    bool Any = !Result.Ruled.ArmFallbacks.empty();
    Result.Facts.merge(std::exchange(Result.Ruled.ArmFallbacks, {}));
    return Any;
  }

  /// Returns whether any unit had to be parsed.
  bool parseChanged(Parser &Clang, StringRef Stage) {
    Rewrite Edited = applyChanges(In.Files, Result.Ruled.Found.Changes);
    Draft Text{In.Files, Edited, generatedFiles(In, Result, Edited)};
    std::vector<ParseJob> Jobs = makeJobs(In, Result, Text);
    Checked.keepNeeded(Text, Result.Facts, Jobs);
    if (Jobs.empty())
      return false;
    std::vector<ParseResult> Results = Clang.parse(Text, Jobs, [&](size_t Done, size_t Total) {
      if (In.Options.Progress)
        In.Options.Progress(Stage, Done, Total);
    });
    std::vector<FileId> Units;
    FactSet New;
    for (auto [Job, Found] : zip(Jobs, Results)) {
      Units.push_back(Job.What.File);
      Checked.record(Job, Found);
      if (Found.Failure.empty())
        New.merge(std::move(Found.Facts));
      else
        Failures[Job.What.File] = Found.Failure;
    }
    Result.Facts.forgetParses(Units);
    Result.Facts.merge(std::move(New));
    return true;
  }

  void reportFailures() {
    Result.UncheckedUnits = Failures.size() + count_if(In.Code.Units, [&](const ProjectUnit &Unit) {
                              return In.Files[Unit.File].IsTemplate;
                            });
    for (const auto &[Id, Cause] : Failures)
      Result.Ruled.Found.Diagnostics.push_back(
          {In.Code.findUnit(Id)->Built ? Severity::Error : Severity::Warning,
           Rule::ParseFailed,
           {Id, 0, 0},
           {},
           Cause + " on this file, so it is ported by its tokens alone and not checked; build it "
                   "and read the result",
           {}});
  }

  const PortInputs &In;
  RuleOptions Rules;
  RuleEngine Engine;
  FinalSources Result;
  Rechecks Checked{In.Code, /*SparesSkipped=*/!In.Options.CacheFolder.empty()};
  std::map<FileId, std::string> Failures;
};

} // namespace

Expected<FinalSources> settleSources(const PortInputs &In) {
  const PortOptions &Options = In.Options;
  if (Options.Lexical)
    return Drafter(In).withoutParsing();
  ParserOptions Settings;
  Settings.RocmPath = Options.RocmPath;
  if (!Options.Build.Architectures.empty())
    Settings.Architecture = Options.Build.Architectures.front();
  Settings.CacheFolder = Options.CacheFolder;
  Settings.Jobs = Options.Jobs;
  Settings.Seconds = Options.ParseSeconds;
  Expected<Parser> Clang = Parser::create(std::move(Settings));
  if (!Clang)
    return Clang.takeError();
  return Drafter(In).with(*Clang);
}

} // namespace hipshift
