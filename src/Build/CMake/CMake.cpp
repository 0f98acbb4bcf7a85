// The CMake build system. docs/build-files.md has the rules.

#include "CMake.h"
#include "Build/CMake/Edit/Porter.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

class CMakeSystem final : public BuildSystem {
public:
  CMakeSystem(const FileSet &Files, const Mappings &Tables) : Tree(Files, Tables), Tables(Tables) {}

  bool claims(const File &Candidate) const override {
    return Candidate.Kind == FileKind::CMake || Candidate.Kind == FileKind::CMakePresets;
  }

  void read(BuildModel &Model) override {
    Projects = readProjects(Tree, Tables);
    for (const Project &Next : Projects)
      describe(Next.Declared, Tree.Files, Tables, Model);
  }

  void readOptions(BuildModel &Model) const override {
    for (const Project &Next : Projects)
      describeOptions(Tree, Next, Tables, Model);
  }

  void port(const BuildContext &Context, Findings &Out) override {
    Builds = portProjects(Context, Tree, Projects, Out);
  }

  std::vector<PortedBuild> buildSteps() const override { return Builds; }

  TemplateValues templateValues() const override {
    TemplateValues All;
    for (const Project &Next : Projects)
      All.insert(Next.Declared.Templates.begin(), Next.Declared.Templates.end());
    return All;
  }

  SideSteps sideSteps() const override {
    SideSteps All;
    for (const Project &Next : Projects)
      if (folderOf(Next.Top->Path).empty() || Next.Declared.UsesCuda)
        All.append(Next.Declared.Steps);
    return All;
  }

private:
  Workspace Tree;
  const Mappings &Tables;
  std::vector<Project> Projects;
  std::vector<PortedBuild> Builds;
};

} // namespace

Commands cmakeCommands(StringRef Folder, ArrayRef<std::string> Settings,
                       const BuildOptions &Options) {
  std::string Build = joinPaths("build", Folder);
  List Configure{"cmake", "-S", Folder.empty() ? "." : Folder.str(), "-B", Build};
  for (const std::string &Each : Settings)
    Configure.push_back("-D" + Each);
  if (Options.KeepCuda)
    Configure.push_back("-D" + Options.Switch + "=ON");
  return {Configure, {"cmake", "--build", Build}};
}

} // namespace hipshift::cmake

std::unique_ptr<hipshift::BuildSystem> hipshift::createCMakeSystem(const FileSet &Files,
                                                                   const Mappings &Tables) {
  return std::make_unique<cmake::CMakeSystem>(Files, Tables);
}
