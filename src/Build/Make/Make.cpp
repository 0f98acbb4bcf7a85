#include "Make.h"

namespace hipshift {
namespace {

class MakeSystem final : public BuildSystem {
public:
  MakeSystem(const FileSet &Files, const Mappings &Tables) : Project(Files), Tables(Tables) {}

  bool claims(const File &Candidate) const override {
    return Candidate.Kind == FileKind::Makefile || Candidate.Kind == FileKind::ShellScript;
  }
  void read(BuildModel &Model) override { Runs = make::readMake(Project, Tables, Model); }
  void readOptions(BuildModel &Model) const override {
    for (const make::Evaluation &Run : Runs)
      make::readMakeOptions(Project, Tables, Run, Model);
  }
  void port(const BuildContext &Context, Findings &Out) override {
    Builds = make::portMake(Context, Project, Runs, Out);
  }
  std::vector<PortedBuild> buildSteps() const override { return Builds; }

  /// Trees carry Makefiles for other platforms and for their documents, which nobody runs.
  SideSteps sideSteps() const override {
    SideSteps All;
    for (const make::Evaluation &Run : Runs)
      if (llvm::StringRef(Project.files()[Run.Entry].Path).equals_insensitive("makefile") ||
          Project.files()[Run.Entry].Path == "GNUmakefile" ||
          llvm::any_of(Builds,
                       [&](const PortedBuild &Build) { return Build.Inputs.count(Run.Entry); }))
        All.append(Run.Steps);
    // A hand-written configure decides what is built.
    if (const File *Script = Project.files().find("configure");
        Script && Script->Kind == FileKind::ShellScript)
      All.Scripts.push_back({{}, Script->Id, /*IsProbe=*/true});
    return All;
  }

private:
  make::Tree Project;
  const Mappings &Tables;
  std::vector<make::Evaluation> Runs;
  std::vector<PortedBuild> Builds;
};

} // namespace

std::unique_ptr<BuildSystem> createMakeSystem(const FileSet &Files, const Mappings &Tables) {
  return std::make_unique<MakeSystem>(Files, Tables);
}

} // namespace hipshift
