#include "Survey.h"
#include "hipshift/Core/LineDiff.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <map>

using namespace llvm;

namespace hipshift {

double Totals::automaticPercent() const {
  uint64_t Tenths = Errors ? uint64_t(1000) * Changes / (Changes + Errors) : 1000;
  return static_cast<double>(Tenths) / 10;
}

static bool isChanged(const Port &Made, const OutputFile &Output) {
  return Output.Source != NoFile && Output.Text && *Output.Text != Made.Files[Output.Source].Text;
}

Totals countUp(const Port &Made) {
  Totals Sum;
  for (const OutputFile &Output : Made.Outputs) {
    if (Output.Source == NoFile)
      ++Sum.AddedFiles;
    else if (Made.Files[Output.Source].Kind != FileKind::EmptyFolder)
      ++Sum.Files;
    Sum.ChangedFiles += isChanged(Made, Output);
  }
  Sum.Changes = Made.Changes.size();
  for (const Diagnostic &Each : Made.Diagnostics)
    ++(Each.Level == Severity::Warning ? Sum.Warnings : Sum.Errors);
  return Sum;
}

std::string describeUnchecked(const Port &Made) {
  std::vector<std::string> Parts;
  if (Made.UncheckedUnits)
    Parts.push_back(utostr(Made.UncheckedUnits) + " of " + counted(Made.Units, "source"));
  if (Made.UncheckedArms)
    Parts.push_back(counted(Made.UncheckedArms, "edited #if arm"));
  if (Made.UntypedPlaces)
    Parts.push_back(counted(Made.UntypedPlaces, "place") + " whose types no parse showed");
  constexpr size_t MostNamed = 8;
  if (ArrayRef<std::string> Settings = Made.UncheckedSettings; !Settings.empty())
    Parts.push_back("the build with " + join(Settings.take_front(MostNamed), ", ") +
                    (Settings.size() > MostNamed
                         ? " or " + counted(Settings.size() - MostNamed, "more setting")
                         : ""));
  if (Parts.empty())
    return {};
  return "Clang did not check " + join(Parts, " and ") +
         ": faults that only types or the compiler show may remain there.";
}

std::string reportPath(const Port &Made, FileId Id) {
  return Made.Files.root() == "/" ? Made.Files[Id].DisplayPath : Made.Files[Id].Path;
}

std::string reportPath(const Port &Made, const Diagnostic &About) {
  if (About.Where.valid())
    return reportPath(Made, About.Where.File);
  if (Made.Files.size() == 0 || Made.Files.root() == "/")
    return About.Path;
  // Every file is shown as the project's name, followed by its path.
  StringRef Project = Made.Files[0].DisplayPath;
  StringRef Path = About.Path;
  if (Project.consume_back(Made.Files[0].Path))
    Path.consume_front(Project);
  return Path.str();
}

StringRef severityName(Severity Level) { return Level == Severity::Warning ? "warning" : "error"; }

std::string describeRule(Rule Id) {
  StringRef Text = pageOf(Id);
  SmallVector<StringRef> Words;
  SplitString(Text.split('\n').second.ltrim().split("\n\n").first, Words);
  return join(Words, " ");
}

std::string describeCounterpart(const LibraryUse &Used) {
  if (Used.Supported)
    return Used.Counterpart;
  return Used.Counterpart.empty() ? "no counterpart" : Used.Counterpart + ", by hand";
}

std::string describeDeviceLink(const Port &Made, const DeviceLink &Link) {
  if (Link.Symbol.empty())
    return "its build asks for it; no device symbol was seen to cross files";
  std::string Text = "'" + Link.Symbol + "'";
  if (Link.Use.valid())
    Text +=
        " is used at " + Made.Files.describe(Link.Use) + (Link.Definition.valid() ? " and" : "");
  if (Link.Definition.valid())
    Text += " is defined at " + Made.Files.describe(Link.Definition);
  return Text + (Link.AskedByBuild ? "; its build asks for it" : "; the port adds the settings");
}

std::string describePercent(double Percent) {
  return Percent == 100 ? "100%" : formatv("{0:f1}%", Percent).str();
}

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

using RulesByLine = std::multimap<unsigned, StringRef>;

static std::vector<Site> findSites(StringRef Before, StringRef After, const RulesByLine &Rules) {
  std::vector<StringRef> Old = splitLines(Before);
  std::vector<StringRef> New = splitLines(After);
  std::vector<Site> Sites;
  for (const Hunk &Each : diffLines(Old, New)) {
    Site &Added = Sites.emplace_back();
    Added.Line = Each.OldBegin + 1;
    Added.Before = linesBetween(Old, Each.OldBegin, Each.OldEnd);
    Added.After = linesBetween(New, Each.NewBegin, Each.NewEnd);
    // New lines come from an edit at the end of the line before, or at the start of the next.
    bool Inserts = Each.OldBegin == Each.OldEnd;
    auto First = Rules.lower_bound(Added.Line - (Inserts && !Rules.count(Added.Line)));
    for (auto It = First; It != Rules.end() && It->first <= Each.OldEnd + Inserts; ++It)
      Added.Rules.insert(It->second);
  }
  return Sites;
}

template <typename Row, typename Key> static std::vector<Row> ranked(std::map<Key, Row> Rows) {
  std::multimap<std::tuple<unsigned, unsigned, unsigned>, Row, std::greater<>> ByWork;
  for (auto &[Name, Each] : Rows)
    ByWork.emplace(std::tuple(Each.Errors, Each.Warnings, Each.Changes), std::move(Each));
  std::vector<Row> Result;
  for (auto &[Work, Each] : ByWork)
    Result.push_back(std::move(Each));
  return Result;
}

static void addCauses(const Port &Made, Survey &Result) {
  std::multimap<size_t, Cause, std::greater<>> BySize;
  for (const Cause &Each : groupByCause(Made.Diagnostics))
    BySize.emplace(Each.size(), Each);
  for (auto &[Size, Each] : BySize)
    (Each.front()->Level == Severity::Warning ? Result.Warnings : Result.Errors).push_back(Each);
}

Survey surveyPort(const Port &Made) {
  Survey Result;
  Result.Sum = countUp(Made);
  std::map<std::string, FileSurvey> Files;
  std::map<Rule, RuleSurvey> Rules;
  std::map<FileId, RulesByLine> Edited;
  LineIndex Lines(Made.Files);
  auto Count = [&](const std::string &Path, Rule Id, unsigned Counts::*Which) {
    if (!Path.empty()) {
      Files[Path].Path = Path;
      ++(Files[Path].*Which);
    }
    Rules[Id].Id = Id;
    ++(Rules[Id].*Which);
  };
  for (const Change &Each : Made.Changes) {
    Count(Each.Edits.empty() ? "" : reportPath(Made, Each.Edits.front().Where.File), Each.Id,
          &Counts::Changes);
    for (const Edit &Part : Each.Edits)
      Edited[Part.Where.File].emplace(Lines.find(Part.Where.File, Part.Where.Begin).Line,
                                      nameOf(Each.Id));
  }
  for (const Diagnostic &Each : Made.Diagnostics)
    Count(reportPath(Made, Each), Each.Id,
          Each.Level == Severity::Warning ? &Counts::Warnings : &Counts::Errors);
  for (const OutputFile &Output : Made.Outputs) {
    if (Output.Source == NoFile)
      Result.Added.push_back(Output.Path);
    if (!isChanged(Made, Output))
      continue;
    FileSurvey &Row = Files[reportPath(Made, Output.Source)];
    Row.Path = reportPath(Made, Output.Source);
    Row.Sites = findSites(Made.Files[Output.Source].Text, *Output.Text, Edited[Output.Source]);
  }
  Result.Files = ranked(std::move(Files));
  Result.Rules = ranked(std::move(Rules));
  Result.Libraries = Made.Libraries;
  llvm::sort(Result.Libraries, [](const LibraryUse &A, const LibraryUse &B) {
    return std::tie(A.Supported, B.Sites, A.Name) < std::tie(B.Supported, A.Sites, B.Name);
  });
  addCauses(Made, Result);
  return Result;
}

} // namespace hipshift
