#include "hipshift/Driver/Pipeline.h"
#include "Needs.h"
#include "Observed.h"
#include "hipshift/Build/BuildSystem.h"
#include "hipshift/Build/CompileCommands.h"
#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Core/TimeTrace.h"
#include "hipshift/Project/Discover.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// Leaves only what concerns the files that were asked for.
static void keepOnly(const PortInputs &In, FinalSources &Sources) {
  std::set<FileId> Chosen;
  for (const std::string &Path : In.Options.Only)
    if (const File *Each = In.Files.find(Path))
      Chosen.insert(Each->Id);
  Findings &Found = Sources.Ruled.Found;
  auto IsOther = [&](Span Where) { return Where.valid() && !Chosen.count(Where.File); };
  std::set<FileId> Changed;
  for (const Change &Each : Found.Changes)
    Changed.insert(Each.Edits.front().Where.File);
  erase_if(Found.Changes, [&](const Change &Each) { return IsOther(Each.Edits.front().Where); });
  erase_if(Found.Diagnostics, [&](const Diagnostic &Each) { return IsOther(Each.Where); });

  if (In.Options.Build.KeepCuda)
    return;
  auto IsUnported = [&](FileId Id) {
    bool IncludesHip = StringRef(In.Files[Id].Text).contains("<hip/");
    return !Chosen.count(Id) && !In.Files[Id].WasPorted && In.Code[Id].Whole == Region::Shared &&
           (Changed.count(Id) || !IncludesHip);
  };
  for (const ProjectUnit &Unit : In.Code.Units)
    for (FileId Id : Unit.Closure)
      if (Chosen.count(Id) && Changed.count(Id) && IsUnported(Unit.File))
        Found.warning(Rule::SharedHeader, {Id, 0, 0},
                      "this header is now HIP, but '" + In.Files[Unit.File].DisplayPath +
                          "' includes it and is not ported; port that file too");
}

/// When only sources were asked for, the build stays as it is and gains no files.
static bool portsBuild(const FileSet &Files, const PortOptions &Options) {
  auto IsBuildFile = [&](const std::string &Path) {
    const File *Named = Files.find(Path);
    return Named && !Named->isCode() && Named->Kind <= FileKind::OtherBuild;
  };
  return Options.PortBuildFiles && (Options.Only.empty() || any_of(Options.Only, IsBuildFile));
}

static CompileFlags withUnitsFolders(CompileFlags Flags, const FileSet &Files,
                                     const BuildModel &Model) {
  for (const Unit &Each : Model.Units)
    for (const std::string &Folder : Each.Flags.IncludeFolders)
      if (!is_contained(Flags.IncludeFolders, Files.absolutePath(Folder)))
        Flags.IncludeFolders.push_back(Files.absolutePath(Folder));
  return Flags;
}

/// Adds the support headers that the changes need, and those that ported files include but lack.
static void addNeededHeaders(const PortInputs &In, Findings &Found) {
  std::set<std::string> Headers;
  for (const Change &Made : Found.Changes)
    Headers.insert(Made.Headers.begin(), Made.Headers.end());
  for (const Source &Read : In.Code.Sources)
    for (const Include &Line : Read.Scan.Includes)
      if (std::string Path = joinPaths(SupportFolder, sys::path::filename(Line.Name));
          isSupportHeader(Line.Name) && !In.Files.find(Path))
        Headers.insert(Path);
  addSupportHeaders(Headers, Found);
}

static std::vector<OutputFile> assemble(const PortInputs &In, Findings &Found) {
  const FileSet &Files = In.Files;
  addNeededHeaders(In, Found);
  Rewrite Edited = applyChanges(Files, Found.Changes);
  append_range(Found.Diagnostics, Edited.Conflicts);
  std::vector<OutputFile> Outputs;
  for (const File &Each : Files) {
    OutputFile &Output = Outputs.emplace_back(OutputFile{Each.Path, Each.Id, {}, Each.Mode});
    auto New = Edited.Texts.find(Each.Id);
    if (New != Edited.Texts.end() && New->second.Text != Each.Text)
      Output.Text = std::move(New->second.Text);
  }
  for (auto &[Path, New] : Found.NewFiles)
    Outputs.push_back({Path, NoFile, std::move(New.Text), New.Executable ? 0755U : 0644U});
  llvm::sort(Outputs, [](const OutputFile &A, const OutputFile &B) {
    return std::tie(A.Path, A.Source) < std::tie(B.Path, B.Source);
  });
  return Outputs;
}

/// What a port of every file would change and add.
static std::vector<OutputFile> assembleWhole(const PortInputs &In, Findings Found,
                                             function_ref<void(Findings &)> PortBuild) {
  if (!portsBuild(In.Files, In.Options))
    PortBuild(Found);
  std::vector<OutputFile> Outputs = assemble(In, Found);
  erase_if(Outputs, [](const OutputFile &Output) { return !Output.Text; });
  return Outputs;
}

Expected<Port> runPipeline(FileSet Files, const PortOptions &Options) {
  Expected<Mappings> Tables = Mappings::load(Options.MappingFiles);
  if (!Tables)
    return Tables.takeError();
  BuildModel Model;
  std::optional<TreeBuilds> Builds;
  if (Options.PortBuildFiles) {
    TimeTraceScope Traced("Read build");
    Builds.emplace(Files, *Tables).read(Model);
  }
  if (!Options.CompileCommands.empty())
    if (Error Failed = readCompileCommands(Options.CompileCommands, Files, *Tables, Model))
      return Failed;
  EmbeddedSources Embedded(Builds ? Builds->embeddedSources() : std::vector<EmbeddedSource>(),
                           Files, Model);
  if (!Options.PortBuildFiles)
    addIncludedFiles(Files, *Tables, withUnitsFolders(Options.Flags, Files, Model));
  if (Builds && !Options.Lexical && Options.CompileCommands.empty()) {
    TimeTraceScope Traced("Read build options");
    Builds->readOptions(Model);
  }
  // The editors of build files go by the CUDA build, so only the checks learn of the ported one.
  BuildModel Checked = Model;
  if (!Options.Observed.Folder.empty())
    if (Error Failed = readObservedBuild(Options.Observed, Files, *Tables, Checked))
      return Failed;
  Project Code = analyseProject(Files, *Tables, Checked, Options.Flags, Options.Jobs);
  PortInputs In{Files, *Tables, Model,
                Code,  Options, Builds ? Builds->templateValues() : TemplateValues()};
  Expected<FinalSources> Sources = settleSources(In);
  if (!Sources)
    return Sources.takeError();

  if (Options.DumpFacts)
    Options.DumpFacts(Sources->Facts.print(Files));

  TimeTraceScope Traced("Port build");
  Port Result;
  Findings &Found = Sources->Ruled.Found;
  BuildContext Needs = describeNeeds(In, *Sources);
  Result.DeviceLinks = linkUnits(In, *Sources, Needs);
  // A Python package carries these along to where it is installed.
  if (Options.Only.empty())
    addNeededHeaders(In, Found);
  if (Builds && portsBuild(Files, Options))
    Result.BuildCommands = Builds->port(Needs, Found);
  Embedded.moveToScripts(Files, Found);
  describeFlags(Needs, *Sources, Result);
  if (Builds && !Options.Only.empty())
    Result.WholePort = assembleWhole(In, Found, [&](Findings &All) { Builds->port(Needs, All); });
  if (!Options.Only.empty())
    keepOnly(In, *Sources);

  Result.Outputs = assemble(In, Found);
  sortDiagnostics(Found.Diagnostics);
  Result.Changes = std::move(Found.Changes);
  Result.Diagnostics = std::move(Found.Diagnostics);
  Result.Units = Code.Units.size();
  Result.UncheckedUnits = Sources->UncheckedUnits;
  Result.UncheckedBuiltUnits = count_if(
      Sources->UncheckedBuiltUnits, [&](FileId Id) { return !Builds || !Builds->isSetAside(Id); });
  Result.UncheckedSettings = std::move(Sources->UncheckedSettings);
  Result.UncheckedArms = Sources->Ruled.UncheckedArms;
  Result.UntypedPlaces = Sources->Ruled.UntypedPlaces;
  Result.Files = std::move(Files);
  Embedded.dropFrom(Result);
  return Result;
}

} // namespace hipshift
