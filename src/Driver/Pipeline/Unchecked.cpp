#include "Unchecked.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

static Diagnostic describeFailure(FileId Id, const FailedParse &Failed, bool Built) {
  Severity Level = Failed.ByMachine ? Severity::Failure
                   : Built          ? Severity::Error
                                    : Severity::Warning;
  // All the sources that have the flag share this one diagnostic.
  if (StringRef(Failed.Cause).starts_with("Clang rejects a flag"))
    return Diagnostic::about(Level, Rule::ParseFailed, "",
                             Failed.Cause + "; the sources that get it are ported by their tokens "
                                            "alone, so mend the flag and port again");
  std::string Message =
      Failed.Cause + (Failed.ByMachine ? ", so this file is ported by its tokens alone and not "
                                         "checked; mend that and port again"
                                       : " on this file, so it is ported by its tokens alone and "
                                         "not checked; build it and read the result");
  return {Level, Rule::ParseFailed, {Id, 0, 0}, {}, Message, {}};
}

void reportUnchecked(const PortInputs &In, const std::map<VariantId, FailedParse> &Failures,
                     bool Settled, FinalSources &Sources) {
  Findings &Out = Sources.Ruled.Found;
  std::set<FileId> Unparsed;
  std::set<FileId> Built;
  for (const auto &[Id, Failed] : Failures) {
    const UnitVariant &Way = In.Code.findUnit(Id.first)->Variants[Id.second];
    bool IsOption = Id.second > 0 && !Way.Built;
    if (IsOption && !Failed.ByMachine)
      append_range(Sources.UncheckedSettings, Way.Settings);
    else if (Unparsed.insert(Id.first).second)
      Out.Diagnostics.push_back(describeFailure(Id.first, Failed, Way.Built));
    if (Way.Built)
      Built.insert(Id.first);
  }
  for (const MissingInclude &Missing : Sources.Facts.of<MissingInclude>())
    if (const UnitVariant &Way = In.Code.variantOf(Missing); Way.Built)
      Built.insert(Missing.Unit);
    else
      append_range(Sources.UncheckedSettings, Way.Settings);
  if (!Settled)
    Out.error(Rule::Unchecked, {}, "the port did not settle, so its last edits are not checked");
  for (const ProjectUnit &Unit : In.Code.Units) {
    if (In.Files[Unit.File].IsTemplate)
      Unparsed.insert(Unit.File);
    if (!Unit.Built || (Settled && !Unit.HasMoreVariants) || !isWorthParsing(In, Sources, Unit))
      continue;
    Built.insert(Unit.File);
    if (Unit.HasMoreVariants)
      Out.warning(Rule::Unchecked, {Unit.File, 0, 0},
                  "the build compiles this file in more than " + utostr(MostVariants) +
                      " ways, and the others are not checked");
  }
  Sources.UncheckedUnits = Unparsed.size();
  Sources.UncheckedBuiltUnits = std::move(Built);
  std::vector<std::string> &Settings = Sources.UncheckedSettings;
  llvm::sort(Settings);
  Settings.erase(llvm::unique(Settings), Settings.end());
}

bool isFromOption(const Project &Code, const Fact &Found) {
  return Found.Variant > 0 && !Code.variantOf(Found).Built;
}

void softenOptionErrors(const PortInputs &In, const RuleEngine &Engine, FinalSources &Sources) {
  auto IsError = [](const Diagnostic &Said) { return Said.Level == Severity::Error; };
  auto IsOptional = [&](const Fact &Found) { return isFromOption(In.Code, Found); };
  if (none_of(Sources.Ruled.Found.Diagnostics, IsError) ||
      none_of(Sources.Facts.of<CompiledText>(), IsOptional))
    return;
  FactSet ByDefault = Sources.Facts;
  ByDefault.removeIf(IsOptional);
  RuleResult Plain = Engine.run(ByDefault, Stage::Parsed);
  std::set<std::pair<Rule, Span>> Errors;
  for (const Diagnostic &Said : make_filter_range(Plain.Found.Diagnostics, IsError))
    Errors.emplace(Said.Id, Said.Where);
  for (Diagnostic &Said : Sources.Ruled.Found.Diagnostics)
    if (IsError(Said) && Said.Id != Rule::CompileError && !Errors.count({Said.Id, Said.Where})) {
      Said.Level = Severity::Warning;
      Said.Message = "under a build option that is not the default: " + Said.Message;
    }
}

} // namespace hipshift
