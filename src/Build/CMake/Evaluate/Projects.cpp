#include "Projects.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// Each try reads the whole project again.
constexpr size_t MaxTries = 6;

bool hasWord(StringRef Name, ArrayRef<StringRef> Words) {
  return any_of(split(Name, '_'), [&](StringRef Part) {
    return any_of(Words, [&](StringRef Word) { return Part.equals_insensitive(Word); });
  });
}

/// The choices that speak of one of these words, the likeliest first.
std::vector<Setting> choicesAbout(const Configuration &Declared, ArrayRef<StringRef> Words) {
  StringMap<Span> Defaults;
  for (const Setting &Each : Declared.Choices)
    if (Each.Default.valid())
      Defaults[Each.Name] = Each.Default;
  std::map<std::pair<size_t, std::string>, Setting> Ranked;
  for (Setting Each : Declared.Choices) {
    StringRef Name = Each.Name;
    if (!hasWord(Each.Value == "ON" ? Each.Name : Each.Value, Words) || Name.ends_with("_FOUND") ||
        Name.starts_with("CMAKE_") || Name.starts_with("HIPSHIFT_"))
      continue;
    Each.Default = Defaults.lookup(Name);
    Ranked.emplace(std::pair(Name.size(), Each.Name), Each);
  }
  std::vector<Setting> Result;
  for (auto &[Rank, Each] : Ranked)
    if (Result.size() < MaxTries)
      Result.push_back(std::move(Each));
  return Result;
}

/// Tests come last, as they often need a framework that the build downloads.
std::vector<Setting> choicesOfPrograms(const Configuration &Declared) {
  std::vector<Setting> All =
      choicesAbout(Declared, {"EXAMPLE", "EXAMPLES", "SAMPLE", "SAMPLES", "DEMO", "DEMOS", "APPS"});
  append_range(All, choicesAbout(Declared, {"TEST", "TESTS", "TESTING", "BENCHMARKS"}));
  return All;
}

class ProjectReader {
public:
  ProjectReader(const Workspace &Tree, const Mappings &Tables, const File &Top)
      : Tree(Tree), Tables(Tables) {
    Result.Top = &Top;
    Result.Declared = configure(Tree, Top, {});
  }

  Project run() && {
    Result.CudaIsDefault = Result.Declared.UsesCuda;
    std::vector<Setting> ForCuda = choicesAbout(Result.Declared, {"CUDA", "GPU", "NVIDIA"});
    if (!Tree.Files.find(EntryModule) && tryOwnHipBuild(ForCuda))
      return std::move(Result);
    if (compilesDeviceCode(Result.Declared) || adoptOne({}, ForCuda) ||
        (ForCuda.size() > 1 && adopt(ForCuda, /*HipOnly=*/false)))
      return std::move(Result);
    // A library of headers compiles device code only in the programs that come with it.
    std::vector<Setting> ForPrograms = choicesOfPrograms(Result.Declared);
    if (!(Result.CudaIsDefault && adoptOne({}, ForPrograms)) && !ForCuda.empty())
      adoptOne(ForCuda.front(), ForPrograms);
    return std::move(Result);
  }

private:
  /// Takes the first of the choices under which, with Base, device code is compiled.
  bool adoptOne(ArrayRef<Setting> Base, ArrayRef<Setting> Choices) {
    return any_of(Choices, [&](const Setting &Choice) {
      std::vector<Setting> Settings = Base;
      Settings.push_back(Choice);
      return adopt(Settings, /*HipOnly=*/false);
    });
  }

  bool compilesDeviceCode(const Configuration &Declared) const {
    BuildModel Model;
    describe(Declared, Tree.Files, Tables, Model);
    return any_of(Model.Units, [](const Unit &Each) { return Each.Lang == Language::Hip; });
  }

  bool adopt(const std::vector<Setting> &Settings, bool HipOnly) {
    Configuration Declared = configure(Tree, *Result.Top, Settings);
    if ((HipOnly && (Declared.UsesCuda || !Declared.UsesHip)) || !compilesDeviceCode(Declared))
      return false;
    Result.Declared = std::move(Declared);
    Result.Settings = Settings;
    return true;
  }

  bool tryOwnHipBuild(ArrayRef<Setting> ForCuda) {
    if (Result.Declared.UsesHip && !Result.Declared.UsesCuda)
      return Result.HasOwnHipBuild = !ForCuda.empty() && switchesToCuda(ForCuda);
    for (const Setting &Hip : choicesAbout(Result.Declared, {"HIP", "ROCM", "AMD"})) {
      std::vector<Setting> Settings{Hip};
      bool Adopted = adopt(Settings, /*HipOnly=*/true);
      if (!Adopted && !ForCuda.empty() && ForCuda.front().Value == "ON") {
        Settings.emplace_back(ForCuda.front()).Value = "OFF";
        Adopted = adopt(Settings, /*HipOnly=*/true);
      }
      if (Adopted)
        return Result.HasOwnHipBuild = true;
    }
    return false;
  }

  bool switchesToCuda(ArrayRef<Setting> ForCuda) const {
    return any_of(ForCuda,
                  [&](const Setting &Each) { return configure(Tree, *Result.Top, Each).UsesCuda; });
  }

  const Workspace &Tree;
  const Mappings &Tables;
  Project Result;
};

} // namespace

bool isListsFile(const File &Each) {
  return Each.Kind == FileKind::CMake && sys::path::filename(Each.Path) == "CMakeLists.txt";
}

StringRef folderOf(StringRef Path) { return sys::path::parent_path(Path); }

void reportLostCode(const Workspace &Tree, const Project &Default, Findings &Out) {
  constexpr size_t MostProbes = 16;
  const std::set<Span> &Probes = Default.Declared.NvidiaProbes;
  if (Probes.empty() || Default.HasOwnHipBuild)
    return;
  auto UnitsOf = [&](const Configuration &Declared) {
    BuildModel Model;
    describe(Declared, Tree.Files, Tree.Tables, Model);
    return std::move(Model.Units);
  };
  const Configuration OnNvidia = configure(Tree, *Default.Top, Default.Settings, Probes);
  const std::vector<Unit> Whole = UnitsOf(OnNvidia), Left = UnitsOf(Default.Declared);
  const bool Stops = OnNvidia.Stops < Default.Declared.Stops;
  if (!Stops && countGpuUnits(Whole) <= countGpuUnits(Left))
    return;
  // The first that does the harm by itself.
  Span Cause = *Probes.begin();
  for (Span Probe :
       make_range(Probes.begin(), std::next(Probes.begin(), std::min(Probes.size(), MostProbes)))) {
    std::set<Span> Others = Probes;
    Others.erase(Probe);
    const Configuration Trial = configure(Tree, *Default.Top, Default.Settings, Others);
    if (Stops ? Trial.Stops > OnNvidia.Stops
              : countGpuUnits(UnitsOf(Trial)) < countGpuUnits(Whole)) {
      Cause = Probe;
      break;
    }
  }
  if (Stops) {
    Out.error(Rule::GpuPathOff, Cause,
              "an AMD machine has no counterpart of what this looks for, which stops the build; "
              "take this test out");
    return;
  }
  size_t Before = Out.Diagnostics.size();
  reportLostSource(Tree.Files, Whole, Left, Cause, Out);
  // What is left is the build of a machine without an optional library.
  if (Out.Diagnostics.size() > Before && countGpuUnits(Left) > 0)
    Out.Diagnostics.back().Level = Severity::Warning;
}

std::vector<Project> readProjects(const Workspace &Tree, const Mappings &Tables) {
  std::map<std::pair<size_t, StringRef>, const Script *> ByDepth;
  for (const auto &[Id, Each] : Tree.All)
    if (StringRef Path = Each.Source->Path; isListsFile(*Each.Source))
      ByDepth[{Path.count('/'), Path}] = &Each;
  std::vector<Project> Projects;
  std::set<FileId> Reached;
  std::set<StringRef> Folders;
  for (const auto &[Key, Each] : ByDepth) {
    const File &Top = *Each->Source;
    bool Nested =
        any_of(foldersAbove(Top.Path), [&](StringRef Above) { return Folders.count(Above); });
    bool Named = any_of(Each->Commands, [](const Command &Call) { return Call.Name == "project"; });
    if (Reached.count(Top.Id) || (Nested && !Named))
      continue;
    Project Next = ProjectReader(Tree, Tables, Top).run();
    // With neither a name nor a target, it is a fragment of a project that is not in the tree.
    if (!Named && Next.Declared.Targets.empty() && !Next.Declared.UsesCuda)
      continue;
    Reached.insert(Next.Declared.Reached.begin(), Next.Declared.Reached.end());
    Folders.insert(folderOf(Top.Path));
    Projects.push_back(std::move(Next));
  }
  return Projects;
}

} // namespace hipshift::cmake
