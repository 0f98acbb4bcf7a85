// Hands a tree to the reader and editor of each build system.

#include "Build/CMake/CMake.h"
#include "EarlierSettings.h"
#include "Fortran/Bindings.h"
#include "Leftovers.h"
#include "OtherBuilds.h"
#include "Probes.h"
#include "ShortForm.h"
#include "SideBuilds.h"
#include "hipshift/Build/BuildSystem.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift {
namespace {

/// The first place where a build file has this word.
Span findWord(const FileSet &Files, StringRef Word) {
  Regex Pattern(("(^|[^A-Za-z0-9_]|-D)(" + Word + ")($|[^A-Za-z0-9_])").str());
  for (const File &Each : Files) {
    SmallVector<StringRef> Found;
    if ((Each.Kind == FileKind::CMake || Each.Kind == FileKind::Makefile) &&
        Pattern.match(Each.Text, &Found)) {
      auto Begin = static_cast<uint32_t>(Found[2].begin() - Each.Text.data());
      return {Each.Id, Begin, static_cast<uint32_t>(Begin + Word.size())};
    }
  }
  return {};
}

/// The setting that selects HIP. A name that the project uses already keeps its meaning.
std::string chooseSwitch(const BuildContext &Context, Findings &Out) {
  const std::string &Wanted = Context.Options.Switch;
  std::string Other = "HIPSHIFT_" + Wanted;
  bool PortedBefore = any_of(Context.Files, [](const File &Each) {
    return StringRef(Each.Path).starts_with((SupportFolder + "/").str());
  });
  if (PortedBefore)
    return findWord(Context.Files, Other).valid() ? Other : Wanted;
  Span Taken = findWord(Context.Files, Wanted);
  if (!Taken.valid())
    return Wanted;
  Out.warning(Rule::HipSwitchTaken, Taken,
              "the project uses '" + Wanted + "' already, so '" + Other +
                  "' selects the HIP build; --hip-switch chooses another name");
  return Other;
}

void markPromoted(BuildContext &Context) {
  std::set<FileId> BuiltForGpu;
  for (const Unit &Each : Context.Model.Units)
    if (Each.Lang == Language::Hip)
      BuiltForGpu.insert(Each.File);
  for (auto &[Id, Needs] : Context.Sources)
    Needs.Promoted = Needs.Lang == Language::Hip && !BuiltForGpu.count(Id) &&
                     Context.Files[Id].Kind != FileKind::CudaSource;
}

Commands commandsOf(ArrayRef<PortedBuild> Builds, bool WithFragments) {
  Commands All;
  for (const PortedBuild &Build : Builds)
    if (WithFragments || !Build.IsFragment)
      append_range(All, Build.Run);
  return All;
}

/// Those of the first system that has any. Fragments count only where no other system has a build.
Commands chooseCommands(ArrayRef<std::vector<PortedBuild>> BySystem) {
  bool OneSystem = count_if(BySystem, [](ArrayRef<PortedBuild> Builds) {
                     return !commandsOf(Builds, /*WithFragments=*/true).empty();
                   }) == 1;
  for (ArrayRef<PortedBuild> Builds : BySystem)
    if (Commands Found = commandsOf(Builds, OneSystem); !Found.empty())
      return Found;
  return {};
}

} // namespace

const SourceNeeds &BuildContext::needsOf(FileId Source) const {
  static const SourceNeeds Nothing;
  auto Found = Sources.find(Source);
  return Found == Sources.end() ? Nothing : Found->second;
}

bool BuildContext::usesLibrary(StringRef Name) const {
  return any_of(Sources, [&](const auto &Each) { return Each.second.Libraries.count(Name.str()); });
}

StringRef BuildContext::lowestStandard() const {
  return usesLibrary("thrust") || usesLibrary("cub") ? "17" : "14";
}

std::set<StringRef> BuildContext::librariesOf(FileId Source) const {
  std::set<StringRef> Names;
  for (const std::string &Name : needsOf(Source).Libraries)
    if (const Library *Used = Tables.findLibrary(Name))
      Names.insert(Used->Libs.begin(), Used->Libs.end());
  Names.erase("amdhip64");
  return Names;
}

bool hasBuildFile(const FileSet &Files) {
  // A Makefile that names no compiler, such as that of the documentation, does not count.
  return any_of(Files, [](const File &Each) {
    if (Each.Kind == FileKind::OtherBuild && mayUseCuda(Each.Text))
      return true;
    return !sys::path::has_parent_path(Each.Path) &&
           (Each.Path == "CMakeLists.txt" || Each.Kind == FileKind::OtherBuild ||
            (Each.Kind == FileKind::Makefile && StringRef(Each.Text).contains_insensitive("cc")));
  });
}

TreeBuilds::TreeBuilds(const FileSet &Files, const Mappings &Tables) {
  for (auto Create : {createPythonSystem, createCMakeSystem, createMesonSystem,
                      createAutotoolsSystem, createMakeSystem})
    Systems.push_back(Create(Files, Tables));
}

void TreeBuilds::read(BuildModel &Model) {
  for (BuildSystem &System : make_pointee_range(Systems))
    System.read(Model);
}

void TreeBuilds::readOptions(BuildModel &Model) const {
  for (const BuildSystem &System : make_pointee_range(Systems))
    System.readOptions(Model);
}

std::vector<EmbeddedSource> TreeBuilds::embeddedSources() const {
  std::vector<EmbeddedSource> All;
  for (const BuildSystem &System : make_pointee_range(Systems))
    append_range(All, System.embeddedSources());
  return All;
}

TemplateValues TreeBuilds::templateValues() const {
  TemplateValues All;
  for (const BuildSystem &System : make_pointee_range(Systems))
    All.merge(System.templateValues());
  return All;
}

Commands TreeBuilds::port(const BuildContext &Given, Findings &Out) {
  BuildOptions Options = Given.Options;
  if (Options.KeepCuda)
    Options.Switch = chooseSwitch(Given, Out);
  BuildContext Context{Given.Files,   Given.Tables,   Given.Model,     Options,
                       Given.Sources, Given.HipFlags, Given.HostFlags, Given.UsesSupportHeaders};
  markPromoted(Context);
  portFortran(Context, Out);
  auto IsClaimed = [&](const File &Candidate) {
    return any_of(Systems, [&](const auto &System) { return System->claims(Candidate); });
  };
  reportOtherBuilds(Context, IsClaimed, Out);
  std::vector<std::vector<PortedBuild>> BySystem;
  std::vector<PortedBuild *> All;
  SideSteps Steps;
  for (BuildSystem &System : make_pointee_range(Systems)) {
    System.port(Context, Out);
    append_range(All, make_pointer_range(BySystem.emplace_back(System.buildSteps())));
    Steps.append(System.sideSteps());
  }
  portLeftovers(Context, std::move(Steps), Out);
  addRocmFinder(Context, Out);
  if (!Options.KeepCuda)
    keepEarlierSettings(Context.Files, Out);
  SetAside = setAsideOtherBuilds(Context, All, Out);
  if (Commands Chosen = chooseCommands(BySystem); !Chosen.empty())
    return Chosen;
  if (any_of(Systems, [](const auto &System) { return System->buildsWithoutSteps(); }))
    return {};
  return hasBuildFile(Context.Files) ? Commands() : cmake::generateCMake(Context, Out);
}

} // namespace hipshift
