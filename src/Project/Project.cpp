#include "hipshift/Project/Project.h"
#include "IncludeGraph.h"
#include "Regions.h"
#include "Variants.h"
#include "hipshift/Core/TimeTrace.h"
#include "hipshift/Scan/Syntax.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <map>

using namespace llvm;

namespace hipshift {

Region Source::regionAt(uint32_t Offset) const {
  uint32_t Arm = Scan.armAt(Offset);
  return Arm == None || Regions[Arm] == Region::Shared ? Whole : Regions[Arm];
}

const Source *Project::find(FileId Id) const {
  auto Found = partition_point(Sources, [&](const Source &S) { return S.id() < Id; });
  return Found != Sources.end() && Found->id() == Id ? &*Found : nullptr;
}

const ProjectUnit *Project::findUnit(FileId Id) const {
  auto Found = partition_point(Units, [&](const ProjectUnit &U) { return U.File < Id; });
  return Found != Units.end() && Found->File == Id ? &*Found : nullptr;
}

namespace {

/// An include that spells out the toolkit's folder, as `/usr/local/cuda/include/cuda.h` does,
/// stands for the header alone.
void dropToolkitFolders(const FileSet &Files, const Mappings &Tables, Project &Code) {
  for (Source &In : Code.Sources)
    for (Include &Line : In.Scan.Includes) {
      const auto [Folder, Name] = Line.Name.rsplit("/include/");
      const StringRef Path = Line.Name.ltrim("./");
      if (Folder.contains_insensitive("cuda") && Tables.findHeader(Name) &&
          !(sys::path::is_absolute(Line.Name) && Files.relativePath(Line.Name)) &&
          none_of(Files, [&](const File &Own) { return StringRef(Own.Path).ends_with(Path); }))
        Line.Name = Name;
    }
}

void scanAll(const FileSet &Files, unsigned Jobs, Project &Code) {
  std::vector<const File *> Wanted;
  for (const File &Each : Files)
    if (Each.isCode())
      Wanted.push_back(&Each);
  Code.Sources.resize(Wanted.size());
  auto Scan = [&](size_t Index) {
    Source &Each = Code.Sources[Index];
    Each.Scan = scanFile(*Wanted[Index]);
    Each.Included.assign(Each.Scan.Includes.size(), NoFile);
  };
  constexpr size_t WorthThreads = 16;
  if (Wanted.size() < WorthThreads || Jobs == 1)
    return void(for_each(seq(Wanted.size()), Scan));
  // The pool's threads end with it, before any worker is forked.
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (size_t Index : seq(Wanted.size()))
    Pool.async(Scan, Index);
}

class Analysis {
public:
  Analysis(const FileSet &Files, const Mappings &Tables, const BuildModel &Model,
           const CompileFlags &Extra, Project &Code)
      : Files(Files), Tables(Tables), Model(Model), Extra(Extra), Code(Code),
        Graph(Files, Tables, Model, Code) {}

  void run() {
    chooseUnits();
    markVendorFiles();
    markPortedByHand();
    for (const ProjectUnit &Unit : Code.Units)
      markClosure(Unit);
    markStrayHeaders();
  }

private:
  Source &source(FileId Id) { return Code.Sources[Code.find(Id) - Code.Sources.data()]; }

  ProjectUnit makeUnit(const Unit &Base, bool Built) {
    ProjectUnit New;
    static_cast<Unit &>(New) = Base;
    New.Built = Built;
    append_range(New.Flags.IncludeFolders, Extra.IncludeFolders);
    append_range(New.Flags.ForcedIncludes, Extra.ForcedIncludes);
    append_range(New.Flags.Defines, Extra.Defines);
    if (!Extra.Standard.empty())
      New.Flags.Standard = Extra.Standard;
    Graph.follow(New);
    chooseLanguage(New);
    return New;
  }

  /// Does a build that is not read name this file, in a folder where no other compiles anything?
  bool isOfOtherBuild(const File &Each) const {
    return any_of(Files, [&](const File &Build) {
      if (Build.Kind != FileKind::OtherBuild ||
          !StringRef(Build.Text).contains(sys::path::filename(Each.Path)))
        return false;
      StringRef Folder = sys::path::parent_path(Build.Path);
      return none_of(Model.Units, [&](const Unit &Known) {
        return StringRef(Files[Known.File].Path).starts_with(Folder);
      });
    });
  }

  /// Might a target whose sources are not all known compile this file?
  bool mayBeBuilt(const File &Each) const {
    return Model.Units.empty() || isOfOtherBuild(Each) ||
           any_of(Model.Targets, [&](const Target &T) {
             return !T.Complete && T.Sources.empty() && T.Where.valid() &&
                    StringRef(Each.Path).starts_with(
                        sys::path::parent_path(Files[T.Where.File].Path));
           });
  }

  /// A file under each of its flags: the built ways first, and among those the HIP compiler's.
  std::vector<ProjectUnit> waysOf(const File &Own, ArrayRef<const Unit *> Named) {
    std::vector<ProjectUnit> Ways;
    for (const Unit *Way : Named)
      Ways.push_back(makeUnit(*Way, Way->Setting.empty()));
    bool MayBeBuilt = none_of(Ways, std::mem_fn(&ProjectUnit::Built)) &&
                      Own.Kind != FileKind::Header && mayBeBuilt(Own);
    Language Lang = Own.Kind == FileKind::CudaSource ? Language::Hip
                    : Own.Kind == FileKind::CSource  ? Language::C
                                                     : Language::Cxx;
    if (Ways.empty() || MayBeBuilt)
      Ways.push_back(makeUnit({Own.Id, Lang, {}}, MayBeBuilt));
    std::multimap<std::pair<bool, Language>, ProjectUnit, std::greater<>> Ranked;
    for (ProjectUnit &Way : std::exchange(Ways, {}))
      Ranked.emplace(std::pair(Way.Built, Way.Lang), Way);
    append_range(Ways, make_second_range(Ranked));
    return Ways;
  }

  /// The build's units, and every other source that no file includes.
  void chooseUnits() {
    std::map<FileId, std::vector<const Unit *>> Named;
    for (const Unit &Way : concat<const Unit>(Model.Units, Model.OptionalUnits))
      Named[Way.File].push_back(&Way);
    VariantMerger Merger(Tables, Code);
    for (const Source &Own : Code.Sources)
      if (auto Found = Named.find(Own.id()); Found != Named.end())
        Code.Units.push_back(Merger.merge(waysOf(Own.file(), Found->second)));
      else if (Own.file().Kind != FileKind::Header)
        Code.Units.push_back(Merger.merge(waysOf(Own.file(), {})));
    DenseSet<FileId> Included;
    for (const ProjectUnit &Each : Code.Units)
      Included.insert_range(drop_begin(Each.Closure));
    erase_if(Code.Units, [&](const ProjectUnit &Each) {
      return Included.contains(Each.File) && !Named.count(Each.File);
    });
  }

  /// Does it launch a kernel or read a built-in variable outside any condition or macro?
  bool hasPlainDeviceCode(FileId Id) {
    auto [Known, IsNew] = DeviceCode.try_emplace(Id, false);
    const ScannedFile &Scan = Code[Id].Scan;
    for (uint32_t Index = 0; IsNew && !Known->second && Index < Scan.size(); ++Index)
      Known->second = (Scan.is(Index, "<<<") ||
                       (Scan.is(Index, "__global__") && definesFunction(Scan, Index))) &&
                      Scan.Tokens[Index].Directive == None &&
                      Scan.conditionAt(Scan.Tokens[Index].Begin) == None;
    return Known->second;
  }

  static bool definesFunction(const ScannedFile &Scan, uint32_t Index) {
    while (Index != None && !Scan.is(Index, ";") && !Scan.is(Index, "{"))
      Index = Scan.next(Index);
    return Scan.is(Index, "{");
  }

  /// Only files that are always included count, since a condition may hide the others from g++.
  void chooseLanguage(ProjectUnit &Unit) {
    SmallVector<FileId> Always{Unit.File};
    for (size_t Next = 0; Next < Always.size() && Unit.Lang == Language::Cxx; ++Next) {
      const Source &Each = Code[Always[Next]];
      if (hasPlainDeviceCode(Each.id()))
        Unit.Lang = Language::Hip;
      for (auto [Line, Id] : zip(Each.Scan.Includes, Each.Included))
        if (Id != NoFile && Each.Scan.conditionAt(Line.Where.Begin) == None &&
            !is_contained(Always, Id))
          Always.push_back(Id);
    }
    if (Unit.Lang == Language::Hip)
      addImplicitLibraries(Unit.Libraries);
  }

  void addImplicitLibraries(LibrarySet &Libraries) const {
    for (const Library *Each : Tables.libraries())
      if (Each->Implicit)
        Libraries.insert(Each);
  }

  /// A file that only one vendor's text includes is that vendor's too.
  void markVendorFiles() {
    std::map<FileId, Region> Reached;
    std::vector<std::pair<FileId, Region>> Pending;
    Pending.reserve(Code.Units.size());
    for (const ProjectUnit &Unit : Code.Units)
      Pending.emplace_back(Unit.File, Region::Shared);
    while (!Pending.empty()) {
      auto [Id, Through] = Pending.back();
      Pending.pop_back();
      auto [Known, IsNew] = Reached.try_emplace(Id, Through);
      if (!IsNew && Known->second <= Through)
        continue;
      Known->second = Through;
      const Source &Each = Code[Id];
      for (auto [Line, Next] : zip(Each.Scan.Includes, Each.Included))
        if (Next != NoFile)
          Pending.emplace_back(Next, std::max(Through, Each.regionAt(Line.Where.Begin)));
    }
    for (Source &Each : Code.Sources) {
      auto Known = Reached.find(Each.id());
      if (Known != Reached.end() && Known->second != Region::Shared)
        Each.Whole = Known->second;
      else if (isAlreadyHip(Each, Tables))
        Each.Whole = Region::HipOnly;
    }
  }

  bool alwaysIncludesCuda(const Source &Each) const {
    return any_of(zip(Each.Scan.Includes, Each.Included), [&](const auto &Pair) {
      const auto &[Line, Own] = Pair;
      return Own == NoFile && Each.Scan.conditionAt(Line.Where.Begin) == None &&
             Tables.findHeader(Line.Name);
    });
  }

  /// A project that aliases CUDA's names to HIP's already builds for both, and edits would only
  /// disturb it. Only units that use CUDA without those aliases are still ported.
  void markPortedByHand() {
    DenseSet<FileId> Aliases;
    for (const Source &Each : Code.Sources)
      if (aliasesCudaForHip(Each, Tables))
        Aliases.insert(Each.id());
    if (Aliases.empty())
      return;
    DenseSet<FileId> Unported;
    for (const ProjectUnit &Unit : Code.Units) {
      bool UsesCuda = Unit.Lang == Language::Hip ||
                      any_of(Unit.Closure, [&](FileId Id) { return alwaysIncludesCuda(Code[Id]); });
      if (UsesCuda && none_of(Unit.Closure, [&](FileId Id) { return Aliases.contains(Id); }))
        Unported.insert_range(Unit.Closure);
    }
    for (Source &Each : Code.Sources)
      if (Each.Whole == Region::Shared && !Unported.contains(Each.id()))
        Each.Whole = Region::HipOnly;
  }

  void markClosure(const ProjectUnit &Unit) {
    for (FileId Id : Unit.Closure) {
      Source &Each = source(Id);
      for (const UnitVariant &Way : Unit.Variants) {
        (Way.Lang == Language::Hip ? Each.InHipUnit : Each.InHostUnit) = true;
        Each.InCUnit |= Way.Lang == Language::C;
      }
      Each.InBuiltUnit |= Unit.Built;
      Each.Visible.insert_range(Unit.Libraries);
    }
  }

  /// A header that no unit includes is read as if CUDA code did.
  void markStrayHeaders() {
    std::vector<FileId> Stray;
    for (const Source &Each : Code.Sources)
      if (!Each.InHipUnit && !Each.InHostUnit)
        Stray.push_back(Each.id());
    std::map<FileId, LibrarySet> Reached = Graph.librariesReachedBy(Stray, Extra);
    std::vector<FileId> WithDeviceCode;
    for (const Source &Each : Code.Sources)
      if (Reached.count(Each.id()) && hasPlainDeviceCode(Each.id()))
        WithDeviceCode.push_back(Each.id());
    DenseSet<FileId> ForDevice = alwaysIncluding(WithDeviceCode);
    for (FileId Id : Stray) {
      Source &Each = source(Id);
      Each.Visible = Reached[Id];
      if (ForDevice.contains(Id) || Each.Scan.mentions({"__device__", "__global__"}))
        addImplicitLibraries(Each.Visible);
      Each.InBuiltUnit = Model.Units.empty() && Code.Units.empty();
    }
  }

  /// These files, and those that include one outside any condition, however indirectly.
  DenseSet<FileId> alwaysIncluding(std::vector<FileId> Pending) const {
    DenseMap<FileId, SmallVector<FileId>> Includers;
    for (const Source &Each : Code.Sources)
      for (auto [Line, Id] : zip(Each.Scan.Includes, Each.Included))
        if (Id != NoFile && Each.Scan.conditionAt(Line.Where.Begin) == None)
          Includers[Id].push_back(Each.id());
    DenseSet<FileId> All;
    while (!Pending.empty()) {
      FileId Next = Pending.back();
      Pending.pop_back();
      if (All.insert(Next).second)
        append_range(Pending, Includers[Next]);
    }
    return All;
  }

  const FileSet &Files;
  const Mappings &Tables;
  const BuildModel &Model;
  const CompileFlags &Extra;
  Project &Code;
  IncludeGraph Graph;
  std::map<FileId, bool> DeviceCode;
};

} // namespace

Project analyseProject(const FileSet &Files, const Mappings &Tables, const BuildModel &Model,
                       const CompileFlags &Extra, unsigned Jobs) {
  TimeTraceScope Traced("Scan sources");
  Project Code;
  scanAll(Files, Jobs, Code);
  dropToolkitFolders(Files, Tables, Code);
  classifyArms(Code);
  Analysis(Files, Tables, Model, Extra, Code).run();
  return Code;
}

} // namespace hipshift
