#include "Probes.h"
#include "Build/Make/Programs.h"
#include "Packages.h"
#include "Tables.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Mappings/NameGroups.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace hipshift {

static bool isInstalled(ArrayRef<StringRef> Folders, const Twine &Name) {
  return any_of(InstalledPackages::prefixes(), [&](const std::string &Prefix) {
    return any_of(Folders, [&](StringRef Folder) {
      return sys::fs::exists(Prefix + "/" + Folder + "/" + Name);
    });
  });
}

static Probed ofToolkit(bool HasCounterpart, Vendor Machine) {
  return {HasCounterpart || Machine == Vendor::Nvidia, !HasCounterpart};
}

const Library *toolkitLibrary(const Mappings &Tables, StringRef Name) {
  Name.consume_front("lib");
  auto [Stem, Version] = Name.rsplit('-');
  return Tables.findLinkedLibrary(!Version.empty() && isDigit(Version.front()) ? Stem : Name);
}

const Library *ownerOfHeader(const Mappings &Tables, StringRef Name) {
  const HeaderRow *Row = findSystemHeader(Name) && !Name.contains("cu") && !Name.contains("thrust")
                             ? nullptr
                             : Tables.findHeader(Name);
  return Row ? Row->Owner : nullptr;
}

const Library *ownerOfFunction(const Mappings &Tables, StringRef Name) {
  const NameRow *Row = Tables.findName(Name);
  Row = Row ? Row : Tables.findPrefix(Name);
  // Device code shares names such as `sincos` with the C library.
  return Row && !Row->Owner->CudaLibs.empty() &&
                 (Name.starts_with_insensitive("cu") || Name.starts_with_insensitive("n"))
             ? Row->Owner
             : nullptr;
}

bool isLeftOut(const Library &Linked) {
  return Linked.Libs.empty() || isIn(NameGroup::DistantLibrary, Linked.Name);
}

Probed probeHeader(const Mappings &Tables, Vendor Machine, StringRef Name) {
  if (ownerOfHeader(Tables, Name))
    return ofToolkit(Tables.findHeader(Name)->State != Status::Unsupported, Machine);
  return {findSystemHeader(Name) || isInstalled({"include", "include/x86_64-linux-gnu"}, Name)};
}

Probed probeLibrary(const Mappings &Tables, Vendor Machine, StringRef Name) {
  if (const Library *Linked = toolkitLibrary(Tables, Name))
    return ofToolkit(!Linked->Libs.empty(), Machine);
  Name.consume_front("lib");
  return {any_of(std::array{".so", ".a"}, [&](StringRef Suffix) {
    return isInstalled({"lib", "lib64", "lib/x86_64-linux-gnu"}, "lib" + Name + Suffix);
  })};
}

Probed probeOptionalLibrary(const Mappings &Tables, Vendor Machine, StringRef Name) {
  const Library *Linked = toolkitLibrary(Tables, Name);
  return Linked ? ofToolkit(!isLeftOut(*Linked), Machine) : probeLibrary(Tables, Machine, Name);
}

Probed probeFunction(const Mappings &Tables, Vendor Machine, StringRef Name) {
  if (!ownerOfFunction(Tables, Name))
    return {true};
  const NameRow *Row = Tables.findName(Name);
  return ofToolkit(Row && Row->State != Status::Unsupported, Machine);
}

Probed probeProgram(Vendor Machine, StringRef Name) {
  make::Program Kind = make::programNamed(Name);
  if (Kind == make::Program::Nvidia || Kind == make::Program::GpuQuery)
    return ofToolkit(false, Machine);
  return {Kind != make::Program::Hipcc &&
          (Kind == make::Program::Nvcc ||
           (!Name.empty() && !Name.contains('/') && sys::findProgramByName(Name)))};
}

SmallVector<StringRef> versionLinesOf(StringRef Path) {
  static const auto Rows = readRows("toolkit-files.tsv", {"name", "lines"},
                                    [](Cells Row) { return std::pair(Row[0], Row[1]); });
  for (auto [Name, Lines] : Rows)
    if (Name.starts_with("/") ? Path.ends_with(Name) && Path.contains_insensitive("cuda")
                              : sys::path::filename(Path) == Name)
      return to_vector(split(Lines, '|'));
  return {};
}

bool namesGpu(StringRef Setting) {
  return any_of(std::array{"cuda", "gpu", "nvcc", "nvidia"},
                [&](StringRef Word) { return Setting.contains_insensitive(Word); });
}

bool mayUseCuda(StringRef Text) {
  for (StringRef Rest = Text; Rest.contains(".cu");)
    if (Rest = Rest.split(".cu").second; Rest.empty() || !isAlnum(Rest.front()))
      return true;
  return Text.contains("hipshift") ||
         any_of(std::array{"cuda", "nvcc", "cublas", "cufft", "curand", "cusparse", "cusolver"},
                [&](StringRef Word) { return Text.contains_insensitive(Word); });
}

size_t countGpuUnits(ArrayRef<Unit> Units) {
  return count_if(Units, [](const Unit &Source) { return Source.Lang == Language::Hip; });
}

static void addNewUnits(ArrayRef<Unit> Units, BuildModel &Model) {
  std::set<FileId> Earlier;
  for (const Unit &Source : Model.Units)
    Earlier.insert(Source.File);
  using Words = std::vector<std::string>;
  std::set<std::tuple<FileId, Language, Words, Words, Words, std::string>> Ways;
  for (const Unit &New : Units)
    if (!Earlier.count(New.File) &&
        Ways.emplace(New.File, New.Lang, New.Flags.IncludeFolders, New.Flags.ForcedIncludes,
                     New.Flags.Defines, New.Flags.Standard)
            .second)
      Model.Units.push_back(New);
}

void addBuild(ArrayRef<Unit> Units, ArrayRef<Target> Targets, ArrayRef<ConfiguredFile> Configured,
              BuildModel &Model) {
  addNewUnits(Units, Model);
  append_range(Model.Configured, Configured);
  const size_t First = Model.Targets.size();
  for (Target New : Targets) {
    for (size_t &Link : New.Links)
      Link += First;
    Model.Targets.push_back(std::move(New));
  }
}

void reportLostSource(const FileSet &Files, ArrayRef<Unit> OnNvidia, ArrayRef<Unit> OnAmd,
                      Span Where, Findings &Out) {
  std::set<FileId> Kept;
  for (const Unit &Source : OnAmd)
    Kept.insert(Source.File);
  const Unit *Lost = find_if(OnNvidia, [&](const Unit &Source) {
    return Source.Lang == Language::Hip && !Kept.count(Source.File);
  });
  if (Lost != OnNvidia.end())
    Out.error(Rule::GpuPathOff, Where,
              "an AMD machine has no counterpart of what this looks for, which leaves '" +
                  Files[Lost->File].Path + "' out of the build; take this test out");
}

} // namespace hipshift
