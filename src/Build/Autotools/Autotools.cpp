// The Autotools build system. docs/autotools.md has the rules.

#include "Editor.h"
#include "M4.h"
#include "hipshift/Build/BuildSystem.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
using namespace autotools;
namespace {

using Arguments = std::vector<std::string>;

/// A package that has to do with CUDA, under the arguments that switch its GPU code on.
struct ReadPackage {
  Package Own;
  std::optional<std::string> Script = {}; ///< Absent if its macros do not end.
  Arguments Given = {};
  Evaluation Default = {};
  Evaluation OnNvidia = {};
};

/// Higher is better: GPU code that plain `make` builds, and then few errors.
std::pair<int, ptrdiff_t> scoreOf(const Evaluation &Tried) {
  int Use = 0;
  for (const make::Evaluation &Run : Tried.Runs)
    for (const make::Invocation &Command : Run.Invocations)
      if (Command.InDefaultGoal && Run.Given.empty())
        Use = std::max(Use,
                       countGpuUnits(Command.Units) ? 2 : int(!Command.ToolkitLibraries.empty()));
  return {Use, -static_cast<ptrdiff_t>(Tried.Chosen.Stops)};
}

class AutotoolsSystem final : public BuildSystem {
public:
  AutotoolsSystem(const FileSet &Files, const Mappings &Tables) : Files(Files), Tables(Tables) {
    for (Package &Own : findPackages(Files)) {
      std::vector<const File *> Parts = Own.files();
      for (const File *Part : Parts)
        Claimed.insert(Part->Id);
      // The macros of a package above are this one's only if it calls them.
      if (any_of(Parts, [&](const File *Part) {
            return StringRef(Part->Path).starts_with(Own.Folder) && speaksOfCuda(*Part);
          }))
        Packages.push_back({std::move(Own)});
    }
    if (!Packages.empty())
      Machine.emplace(Files);
  }

  bool claims(const File &Candidate) const override { return Claimed.count(Candidate.Id); }

  void read(BuildModel &Model) override {
    for (ReadPackage &Next : Packages) {
      std::vector<StringRef> Libraries;
      Libraries.reserve(Next.Own.Macros.size());
      for (const File *Macros : Next.Own.Macros)
        Libraries.push_back(Macros->Text);
      Next.Script = expandM4(Next.Own.Source ? StringRef(Next.Own.Source->Text) : "", Libraries,
                             [&](StringRef Path) {
                               const File *Found = Files.find(joinPaths(Next.Own.Folder, Path));
                               return Found ? StringRef(Found->Text) : "";
                             });
      switchGpuOn(Next);
      Next.Default = evaluate(Next, Next.Given, Vendor::Amd);
      // The sources that an AMD machine would leave out are ported all the same.
      const BuildModel &Read =
          (scoreOf(Next.Default).first < scoreOf(Next.OnNvidia).first ? Next.OnNvidia
                                                                      : Next.Default)
              .Model;
      addBuild(Read.Units, Read.Targets, Read.Configured, Model);
    }
  }

  void readOptions(BuildModel &Model) const override {
    for (const ReadPackage &Next : Packages) {
      size_t Count = 0;
      // A package's `--with` options need packages, and so cannot just be switched on.
      for (StringRef Option : Next.Default.Chosen.Options) {
        if (!Option.starts_with("--enable") || is_contained(Next.Given, Option))
          continue;
        for (const std::string &Setting : {Option.str(), Option.str() + "=no"}) {
          Arguments Given = Next.Given;
          Given.push_back(Setting);
          if (++Count > 2 * MostSettings)
            Model.UnreadSettings.push_back(Setting);
          else if (Evaluation Other = evaluate(Next, Given, Vendor::Amd);
                   Other.Chosen.Stops <= Next.Default.Chosen.Stops)
            addOptionalUnits(Setting, Next.Default.Model.Units, std::move(Other.Model.Units),
                             Model);
        }
      }
    }
  }

  void port(const BuildContext &Context, Findings &Out) override {
    ScriptNeeds Needs;
    Builds.clear();
    for (const ReadPackage &Next : Packages) {
      if (!checkSyntax(Next.Own, Next.Default, Out))
        continue;
      portPackage(Context, Next.Own, Next.Default, Needs, Out);
      reportLostSource(Files, Next.OnNvidia.Model.Units, Next.Default.Model.Units,
                       placeOfProbe(Next.Own, Next.OnNvidia.Chosen.NvidiaProbe), Out);
      if (Next.Default.Chosen.Stops > Next.OnNvidia.Chosen.Stops)
        Out.error(Rule::GpuPathOff, placeOfProbe(Next.Own, Next.OnNvidia.Chosen.NvidiaProbe),
                  "an AMD machine has no counterpart of what this looks for, which stops "
                  "configure; take this test out");
      Builds.push_back(buildOf(Context, Next));
    }
    if (!Builds.empty())
      addConfigureScript(Context, Needs, Out);
  }

  std::vector<PortedBuild> buildSteps() const override { return Builds; }

  SideSteps sideSteps() const override {
    SideSteps All;
    for (const ReadPackage &Next : Packages) {
      if (!Next.Script || Next.Default.Chosen.GaveUp)
        All.addLimit({{Next.Own.first().Id, 0, 0},
                      "configure's macros or loops grow past the reader's limit"});
      for (const make::Evaluation &Run : Next.Default.Runs)
        All.append(Run.Steps);
    }
    return All;
  }

private:
  Evaluation evaluate(const ReadPackage &Next, const Arguments &Given, Vendor Kind) const {
    return readMakefiles(
        Files, Tables, Next.Own,
        configure(*Machine, Tables, Next.Own, Next.Script.value_or(""), Given, Kind));
  }

  /// Tries the options that name the GPU: each alone, and then with the best so far.
  void switchGpuOn(ReadPackage &Next) const {
    Next.OnNvidia = evaluate(Next, {}, Vendor::Nvidia);
    Arguments Choices;
    for (const std::string &Option : Next.OnNvidia.Chosen.Options) {
      if (!namesGpu(Option) || Choices.size() >= MostSettings)
        continue;
      if (StringRef(Option).starts_with("--with"))
        Choices.push_back(Option + "=rocm");
      Choices.push_back(Option);
    }
    std::vector<Arguments> Trials(Choices.size());
    for (auto [Trial, Choice] : zip(Trials, Choices))
      Trial = {Choice};
    for (const std::string &Switch : Choices)
      for (const std::string &Place : Choices)
        if (StringRef(Switch).starts_with("--enable") && StringRef(Place).ends_with("=rocm"))
          Trials.push_back({Switch, Place});
    for (const Arguments &Given : ArrayRef(Trials).take_front(MostSettings)) {
      if (scoreOf(Next.OnNvidia) == std::pair<int, ptrdiff_t>(2, 0))
        return;
      if (Evaluation Trial = evaluate(Next, Given, Vendor::Nvidia);
          scoreOf(Trial) > scoreOf(Next.OnNvidia)) {
        Next.OnNvidia = std::move(Trial);
        Next.Given = Given;
      }
    }
  }

  static Span placeOfProbe(const Package &Own, StringRef Name) {
    for (const File *Part : Own.files())
      if (size_t At = StringRef(Part->Text).find(Name); At != StringRef::npos && Part != Own.Script)
        return {Part->Id, static_cast<uint32_t>(At), static_cast<uint32_t>(At + Name.size())};
    return {Own.first().Id, 0, 0};
  }

  PortedBuild buildOf(const BuildContext &Context, const ReadPackage &Next) const {
    const Package &Own = Next.Own;
    PortedBuild Build{Own.Folder, {}, {}};
    for (const File *Part : Own.files())
      Build.Inputs.insert(Part->Id);
    for (const Unit &Source : Next.Default.Model.Units)
      Build.Inputs.insert(Source.File);
    auto Add = [&](Arguments Words) {
      if (!Own.Folder.empty())
        Words.insert(Words.begin(), {"env", "-C", Own.Folder});
      Build.Run.push_back(std::move(Words));
    };
    const File *Bootstrap = nullptr;
    for (StringRef Name : {"bootstrap", "bootstrap.sh", "autogen.sh"})
      if (const File *Found = Files.find(joinPaths(Own.Folder, Name)))
        Bootstrap = Found;
    auto Start = [](const File &Script) {
      std::string Name = "./" + sys::path::filename(Script.Path).str();
      return Script.Mode & 0100 ? Arguments{Name} : Arguments{"bash", Name};
    };
    if (!Own.Script)
      Add(Bootstrap ? Start(*Bootstrap) : Arguments{"autoreconf", "-fi"});
    Arguments Configure = Own.Script ? Start(*Own.Script) : Arguments{"./configure"};
    append_range(Configure, Next.Given);
    if (Context.Options.KeepCuda)
      Configure.push_back(Context.Options.Switch + "=ON");
    Add(std::move(Configure));
    Arguments &Make = Build.Run.emplace_back(Arguments{"make"});
    if (!Own.Folder.empty())
      append_values(Make, "-C", Own.Folder);
    auto Main = find_if(Next.Default.Runs,
                        [](const make::Evaluation &Run) { return !Run.Invocations.empty(); });
    if (Main == Next.Default.Runs.end())
      return Build;
    StringRef Path = Files[Main->Entry].Path;
    std::ignore = Path.consume_back(".in") || Path.consume_back(".am");
    if (std::string Name = pathFrom(Own.Folder, Path);
        StringRef(Name).lower() != "makefile" && Name != "GNUmakefile")
      append_range(Make, sys::path::has_parent_path(Name)
                             ? Arguments{"-C", sys::path::parent_path(Name).str(), "-f",
                                         sys::path::filename(Name).str()}
                             : Arguments{"-f", Name});
    append_range(Make, Main->Given);
    return Build;
  }

  const FileSet &Files;
  const Mappings &Tables;
  std::optional<make::Tree> Machine;
  std::vector<ReadPackage> Packages;
  std::set<FileId> Claimed;
  std::vector<PortedBuild> Builds;
};

} // namespace

std::unique_ptr<BuildSystem> createAutotoolsSystem(const FileSet &Files, const Mappings &Tables) {
  return std::make_unique<AutotoolsSystem>(Files, Tables);
}

} // namespace hipshift
