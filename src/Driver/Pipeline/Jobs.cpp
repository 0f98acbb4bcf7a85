#include "Jobs.h"
#include "PythonHeaders.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Mappings/NameGroups.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hipshift {

/// Folders that exist only for the parser.
constexpr StringRef PortRoot = "/hipshift-draft/port";
constexpr StringLiteral BuildRoot = "/hipshift-draft/build";

/// Under --keep-cuda, sources reach the support headers by relative paths.
static std::string portRoot(const PortInputs &In) {
  return (In.Options.Build.KeepCuda && In.Files.root() != "/" ? In.Files.root() : PortRoot).str();
}

std::map<std::string, std::string> generatedFiles(const PortInputs &In, const FinalSources &Sources,
                                                  const Rewrite &Edited) {
  std::map<std::string, std::string> Files;
  std::string Root = portRoot(In);
  for (const Resource &Each : resourcesUnder("support/"))
    Files[joinPaths(Root, (SupportFolder + "/" + StringRef(Each.Path).split('/').second).str())] =
        Each.text().str();
  for (const auto &[Path, New] : Sources.Ruled.Found.NewFiles)
    Files[joinPaths(Root, Path)] = New.Text;
  for (const Source &Each : In.Code.Sources)
    for (auto [Line, Id] : zip(Each.Scan.Includes, Each.Included))
      if (Id != NoFile && In.Files[Id].IsTemplate)
        Files[joinPaths(BuildRoot, Line.Name)] =
            fillTemplate(Id, Edited.textOf(In.Files[Id]), In.Templates);
      else if (Id != NoFile &&
               sys::path::filename(In.Files[Id].Path) != sys::path::filename(Line.Name))
        Files[joinPaths(BuildRoot, Line.Name)] = // The build copies it under this name.
            "#include \"" + In.Files.absolutePath(In.Files[Id].Path) + "\"\n";
  // A header that has no template holds only macros, which its units are given.
  for (const ConfiguredFile &Made : In.Model.Configured)
    for (StringRef Name = Made.Name; !In.Files[Made.Template].isCode() && !Name.empty();
         Name = Name.split('/').second)
      Files.try_emplace(joinPaths(BuildRoot, Name));
  for (const Resource &Each : resourcesUnder("mappings/stand-ins/"))
    Files[joinPaths(BuildRoot, sys::path::filename(Each.Path))] = Each.text().str();
  if (usesTorch(In.Code))
    for (auto &[Name, Text] : rocmTorchHeaders(In.Tables))
      Files[joinPaths(BuildRoot, Name)] = std::move(Text);
  return Files;
}

std::set<std::string> portDefines(const PortInputs &In, const LibrarySet &Libraries) {
  std::set<std::string> Defines = In.Code.HipSwitches;
  for (const Library *Each : Libraries)
    for (StringRef Define : Each->Defines)
      Defines.insert(Define.str());
  return Defines;
}

/// The layer of headers that are precompiled only for projects that use them.
constexpr StringLiteral ChosenLayer = "chosen";

static void chooseLayers(const ProjectUnit &Unit, const FileUses &Uses, ParseJob &Job) {
  std::set<StringRef> Names(Uses.Headers.begin(), Uses.Headers.end());
  for (StringRef Header : Uses.Headers) {
    const SystemHeaderRow *Row = findSystemHeader(Header);
    if (Row && !Row->Layer.empty() && Row->Layer != BaseLayer && Row->Layer != ChosenLayer)
      Job.Layers.insert(Row->Layer);
    const std::set<StringRef> &Outside = reachOfSupportHeader(Header).Outside;
    Names.insert(Outside.begin(), Outside.end());
  }
  for (StringRef Header : Unit.ExternalHeaders)
    if (!Header.contains('/'))
      Names.insert(Header);
  for (StringRef Header : Names)
    if (const SystemHeaderRow *Row = findSystemHeader(Header);
        Row && Row->Name == Header && !Row->Layer.empty() && Row->Layer != BaseLayer &&
        !Job.Layers.count(Row->Layer))
      Job.CostlyHeaders.insert(Row->Name);
}

static void choosePackageHeaders(const FileSet &Files, const ProjectUnit &Unit, ParseJob &Job) {
  std::vector<std::string> Folders = Job.What.Flags.IncludeFolders;
  const size_t Named = Folders.size();
  append_values(Folders, "/usr/local/include", "/usr/include");
  for (StringRef Header : namesIn(NameGroup::CostlyPackageHeader)) {
    if (!Unit.ExternalHeaders.count(Header))
      continue;
    const auto Home = find_if(
        Folders, [&](const std::string &Folder) { return sys::fs::exists(Folder + "/" + Header); });
    if (Home == Folders.end() || (Files.root() != "/" && Files.relativePath(*Home)))
      continue;
    Job.CostlyHeaders.insert(Header);
    if (static_cast<size_t>(Home - Folders.begin()) < Named)
      Job.What.PackageFolders.push_back(*Home);
  }
}

/// All but the GPU, the release and the pass.
static ParseJob makeJob(const PortInputs &In, const FinalSources &Sources, const ProjectUnit &Unit,
                        uint16_t Variant) {
  const UnitVariant &Way = Unit.Variants[Variant];
  FileUses Uses = Sources.usesOf(Unit);
  ParseJob Job;
  Job.What.File = Unit.File;
  Job.What.Lang = Sources.languageOf(Unit.File, Way.Lang);
  Job.What.Flags = Way.Flags;
  Job.Variant = Variant;
  Job.Watched = std::move(Uses.Questions);
  CompileFlags &Flags = Job.What.Flags;
  for (std::string &Path : Flags.IncludeFolders)
    Path = In.Files.absolutePath(Path);
  // As in `-include cstdint`, one that is not there is looked for in the include folders.
  for (std::string &Path : Flags.ForcedIncludes)
    if (std::string Whole = In.Files.absolutePath(Path); sys::fs::exists(Whole))
      Path = std::move(Whole);
  // The port must be the same whether or not CUDA is installed.
  erase_if(Flags.IncludeFolders, [&](const std::string &Folder) {
    return (In.Files.root() == "/" || !In.Files.relativePath(Folder)) &&
           sys::fs::exists(Folder + "/cuda_runtime_api.h");
  });
  append_range(Flags.Defines, portDefines(In, Unit.Libraries));
  if (In.Options.Build.KeepCuda) {
    std::string Aliases = joinPaths(portRoot(In), AliasFolder);
    Flags.IncludeFolders.push_back(Aliases);
    if (Job.What.Lang == Language::Hip)
      Flags.ForcedIncludes.insert(Flags.ForcedIncludes.begin(), Aliases + "/cuda_runtime.h");
  }
  for (const std::string &Folder : Way.InferredFolders)
    Job.InferredFolders.push_back(In.Files.absolutePath(Folder));
  Job.LateFolders.push_back(PortRoot.str());
  Job.LateFolders.push_back(BuildRoot.str());
  chooseLayers(Unit, Uses, Job);
  choosePackageHeaders(In.Files, Unit, Job);
  addPythonHeaders(Unit, Job);
  // ROCm's template libraries need C++17, and the ported build asks for it.
  StringRef Year = StringRef(Flags.Standard).rsplit("++").second;
  if (!Job.Layers.empty() && !Year.starts_with("2") && Way.Lang != Language::C)
    Flags.Standard.clear();
  return Job;
}

std::vector<ParseJob> makeJobs(const PortInputs &In, const FinalSources &Sources,
                               const CheckPlan &Plan, const Draft &Text) {
  std::map<FileId, uint64_t> Digests;
  for (const Source &Each : In.Code.Sources)
    Digests[Each.id()] = xxh3_64bits(Text.Edited.textOf(Each.file()));
  std::vector<ParseJob> Jobs;
  for (const ProjectUnit &Unit : In.Code.Units) {
    if (!isWorthParsing(In, Sources, Unit))
      continue;
    size_t Size = 0;
    std::string All;
    for (FileId Id : Unit.Closure) {
      Size += In.Files[Id].Text.size();
      All += " " + utostr(Digests[Id]);
    }
    for (size_t Variant = 0; Variant < Unit.Variants.size(); ++Variant) {
      if (!Plan.includes(Unit, Variant))
        continue;
      ParseJob Common = makeJob(In, Sources, Unit, Variant);
      Common.Size = Size;
      Common.Digest = xxh3_64bits(All);
      for (Check &What : Plan.spread(Common.What, Unit, Variant))
        Jobs.emplace_back(Common).What = std::move(What);
    }
  }
  return Jobs;
}

} // namespace hipshift
