// The Meson build system. docs/meson.md has the rules.

#include "Draft.h"
#include "hipshift/Build/BuildSystem.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
using namespace meson;
namespace {

/// A project that is no subproject, under the settings that switch its GPU code on.
struct TopProject {
  Request Asked;
  Evaluation Default;
};

bool startsProject(const Syntax &Text) {
  return !Text.root().Parts.empty() && Text.root().Parts.front()->calls("project");
}

Request with(Request Asked, const std::pair<std::string, std::string> &Choice) {
  Asked.Given[Choice.first] = Choice.second;
  return Asked;
}

class MesonSystem final : public BuildSystem {
public:
  MesonSystem(const FileSet &Files, const Mappings &Tables) : Files(Files) {
    if (any_of(Files, [](const File &Own) { return isMesonFile(Own) && mayUseCuda(Own.Text); }))
      Tree.emplace(Files, Tables);
  }

  /// A file that no project reaches is not ported.
  bool claims(const File &Candidate) const override {
    return isMesonFile(Candidate) && Tree &&
           (Tree->Parsed.at(Candidate.Id).Error || Reached.count(Candidate.Id) || HasBrokenFile);
  }

  void read(BuildModel &Model) override {
    if (!Tree)
      return;
    std::multimap<size_t, std::string> Folders; // The outer ones first, as they reach the others.
    for (const Syntax &Text : make_second_range(Tree->Parsed)) {
      HasBrokenFile |= Text.Error.has_value();
      if (startsProject(Text))
        Folders.emplace(StringRef(Text.Source.Path).count('/'),
                        sys::path::parent_path(Text.Source.Path));
    }
    for (const std::string &Folder : make_second_range(Folders))
      if (!Reached.count(Tree->find(Folder)->Source.Id))
        readProject(Folder, Model);
  }

  void readOptions(BuildModel &Model) const override {
    for (const TopProject &Top : Projects)
      for (auto [Index, Choice] : enumerate(Top.Default.Choices)) {
        std::string Setting = "-D" + Choice.first + "=" + Choice.second;
        if (Index >= MostSettings)
          Model.UnreadSettings.push_back(Setting);
        else if (Evaluation Other = evaluate(*Tree, with(Top.Asked, Choice), nullptr);
                 Other.Stops <= Top.Default.Stops)
          addOptionalUnits(Setting, Top.Default.Units, std::move(Other.Units), Model);
      }
  }

  void port(const BuildContext &Context, Findings &Out) override {
    if (!Tree)
      return;
    for (const Syntax &Text : make_second_range(Tree->Parsed))
      if (Text.Error && (Reached.count(Text.Source.Id) || mayUseCuda(Text.Source.Text)))
        Out.error(Rule::BuildSyntax, Text.Error->Where,
                  Text.Error->Message + "; the file is copied unchanged");
    Builds.clear();
    for (const TopProject &Top : Projects)
      portProject(Context, Top, Out);
  }

  std::vector<PortedBuild> buildSteps() const override { return Builds; }

  SideSteps sideSteps() const override {
    SideSteps All;
    for (const TopProject &Top : Projects)
      All.append(Top.Default.Steps);
    return All;
  }

private:
  static size_t gpuUse(const Evaluation &Run) {
    return 2 * std::min<size_t>(1, countGpuUnits(Run.Units)) + Run.UsesToolkit;
  }

  /// Runs every arm, and the default settings.
  Survey survey(Request Asked) const {
    Survey Notes;
    for (Arms Order : {Arms::Taken, Arms::FirstToLast, Arms::LastToFirst}) {
      Asked.Runs = Order;
      evaluate(*Tree, Asked, &Notes);
    }
    return Notes;
  }

  void readProject(const std::string &Folder, BuildModel &Model) {
    TopProject Top{{Folder, {}, Vendor::Nvidia}, {}};
    Survey Notes = survey(Top.Asked);
    bool UsesCuda = false;
    for (const std::set<FileId> &Own : make_second_range(Notes.Projects))
      for (FileId Id : Own) {
        Reached.insert(Id);
        UsesCuda |= mayUseCuda(Files[Id].Text);
      }
    if (!UsesCuda)
      return;
    Evaluation Best = evaluate(*Tree, Top.Asked, nullptr);
    std::vector<std::pair<std::string, std::string>> Choices;
    for (bool First : {true, false})
      copy_if(Best.Choices, std::back_inserter(Choices),
              [&](const auto &Choice) { return namesGpu(Choice.first + Choice.second) == First; });
    Request Plain = Top.Asked;
    for (const auto &Choice : ArrayRef(Choices).take_front(MostSettings)) {
      if (gpuUse(Best) >= 2)
        break;
      if (Evaluation Trial = evaluate(*Tree, with(Plain, Choice), nullptr);
          gpuUse(Trial) > gpuUse(Best)) {
        Best = std::move(Trial);
        Top.Asked = with(Plain, Choice);
      }
    }
    Top.Asked.Machine = Vendor::Amd;
    Top.Default = evaluate(*Tree, Top.Asked, nullptr);
    // The sources that an AMD machine would leave out are ported all the same.
    const Evaluation &Read =
        countGpuUnits(Top.Default.Units) < countGpuUnits(Best.Units) ? Best : Top.Default;
    addBuild(Read.Units, Read.Targets, Read.Configured, Model);
    Projects.push_back(std::move(Top));
  }

  void portProject(const BuildContext &Context, const TopProject &Top, Findings &Out) {
    Request Asked = Top.Asked;
    for (const auto &[Id, Needs] : Context.Sources)
      if (Needs.Promoted)
        Asked.Promoted.push_back(Files[Id].Path);
    Survey Notes = survey(Asked);
    for (const auto &Choice : ArrayRef(Top.Default.Choices).take_front(MostSettings))
      evaluate(*Tree, with(Asked, Choice), &Notes);
    Asked.Machine = Vendor::Nvidia;
    Evaluation OnNvidia = evaluate(*Tree, Asked, nullptr);
    reportLostSource(Files, OnNvidia.Units, Top.Default.Units, OnNvidia.NvidiaProbe, Out);

    PortedBuild Build{Asked.Folder, {}, {}};
    bool IsPorted = false;
    // The top project comes first among the folders, and last here: it links what the others make.
    for (const auto &[Folder, Ids] : reverse(Notes.Projects)) {
      Build.Inputs.insert(Ids.begin(), Ids.end());
      IsPorted |= portFiles(Context, Notes, Folder, IsPorted && Folder == Asked.Folder, Out);
    }
    for (const Unit &Source : Top.Default.Units)
      Build.Inputs.insert(Source.File);
    if (!IsPorted || any_of(Build.Inputs, [&](FileId Id) {
          return Tree->Parsed.count(Id) && Tree->Parsed.at(Id).Error;
        }))
      return;
    std::string Output = joinPaths(Asked.Folder, "build");
    Output += Tree->Machine.exists(Output) ? "dir" : "";
    std::vector<std::string> Setup{"meson", "setup", Output};
    if (!Asked.Folder.empty())
      Setup.push_back(Asked.Folder);
    for (const auto &[Name, Text] : Asked.Given)
      Setup.push_back(("-D" + Twine(Name) + "=" + Text).str());
    if (Context.Options.KeepCuda)
      Setup.push_back("-D" + Context.Options.Switch + "=true");
    Build.Run = {Setup, {"ninja", "-C", Output}};
    Builds.push_back(std::move(Build));
  }

  /// Ports one project or subproject. Returns whether it has to do with the GPU.
  bool portFiles(const BuildContext &Context, const Survey &Notes, const std::string &Folder,
                 bool NeedsModule, Findings &Out) const {
    const Syntax *Top = Tree->find(Folder);
    if (!Top || !startsProject(*Top))
      return false;
    std::vector<const Syntax *> Own{Top};
    for (FileId Id : Notes.Projects.at(Folder))
      if (Id != Top->Source.Id && StringRef(Files[Id].Path).ends_with(".build"))
        Own.push_back(&Tree->Parsed.at(Id));
    Draft Edits(Context, Notes, Out);
    editSearches(Own, Edits);
    editTargets(Own, Edits);
    NeedsModule |= StringRef(Top->Source.Text).contains("subdir('hipshift')");
    for (const Syntax *Text : Own)
      for (const Edit &New : Edits.edits(Text->root())) {
        Out.change(Rule::Meson, ChangeKind::Portable, New);
        NeedsModule = true;
      }
    if (NeedsModule)
      addModule(*Tree, *Top, Own, Edits);
    return NeedsModule;
  }

  const FileSet &Files;
  std::optional<Workspace> Tree; ///< Absent unless a Meson file speaks of CUDA.
  std::vector<TopProject> Projects;
  std::set<FileId> Reached;
  bool HasBrokenFile = false; ///< So the files that it would reach are not known.
  std::vector<PortedBuild> Builds;
};

} // namespace

std::unique_ptr<BuildSystem> createMesonSystem(const FileSet &Files, const Mappings &Tables) {
  return std::make_unique<MesonSystem>(Files, Tables);
}

} // namespace hipshift
