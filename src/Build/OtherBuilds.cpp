#include "OtherBuilds.h"
#include "PathIndex.h"
#include "Probes.h"
#include "hipshift/Build/DefaultFlags.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

static bool mentionsCuda(StringRef Text) {
  if (Text.contains_insensitive("nvcc") || Text.contains("CUDAExtension") ||
      Text.contains("cudart"))
    return true;
  for (size_t At = Text.find(".cu"); At != StringRef::npos; At = Text.find(".cu", At + 1))
    if (StringRef After = Text.substr(At + 3);
        After.empty() || !(isAlnum(After[0]) || After[0] == '_'))
      return true;
  return false;
}

static std::string instructions(const BuildContext &Context, const std::set<FileId> &Sources) {
  const BuildOptions &Options = Context.Options;
  std::vector<std::string> Shared;
  std::set<std::string> Libraries;
  if (Context.UsesSupportHeaders)
    Shared.emplace_back("-idirafter PORT");
  if (Options.KeepCuda)
    Shared.emplace_back("-I PORT/hipshift/cuda");
  bool Rdc = false;
  for (FileId Source : Sources) {
    Rdc |= Context.needsOf(Source).NeedsRdc;
    for (StringRef Name : Context.librariesOf(Source))
      Libraries.insert("-l" + Name.str());
  }
  auto Spaced = [](const auto &Words) { return Words.empty() ? "" : " " + join(Words, " "); };
  std::string Architecture =
      "--offload-arch=" +
      (Options.Architectures.empty() ? "gfx90a" : join(Options.Architectures, ","));
  return "compile GPU sources with ROCm's `clang++ -x hip " + Architecture + " -fPIC" +
         Spaced(standaloneHipFlags()) + (Rdc ? " -fgpu-rdc" : "") + Spaced(Shared) +
         (Options.KeepCuda ? " -include PORT/hipshift/cuda/cuda_runtime.h" : "") +
         Spaced(Context.HipFlags) +
         "`, give host sources `-D__HIP_PLATFORM_AMD__ -I$ROCM_PATH/include" + Spaced(Shared) +
         Spaced(Context.HostFlags) + "`, and link with `" +
         (Rdc ? "clang++ -fgpu-rdc --hip-link " + Architecture + " " : "") + "-L$ROCM_PATH/lib" +
         Spaced(Libraries) + " -lamdhip64`" +
         (Shared.empty() ? "" : ", where PORT is the port's top folder");
}

using FilesByName = std::multimap<StringRef, FileId>;

/// The files below the build file's folder, and those of All that it names.
static std::set<FileId> filesOf(const File &Build, const FilesByName &All, const PathIndex &Paths) {
  SmallVector<StringRef> Words;
  SplitString(Build.Text, Words, " \t\r\n\"'/\\,;:=()[]<>");
  std::set<FileId> Found;
  for (StringRef Word : Words)
    for (const auto &[Name, Id] : make_range(All.equal_range(Word)))
      Found.insert(Id);
  for (const File *Each : Paths.under(sys::path::parent_path(Build.Path)))
    Found.insert(Each->Id);
  return Found;
}

void reportOtherPlatform(const File &Build, Findings &Out) {
  Out.Diagnostics.push_back(Diagnostic::about(Severity::Warning, Rule::OtherBuild,
                                              Build.DisplayPath,
                                              "not ported, as it is for another platform"));
}

void reportOtherBuilds(const BuildContext &Context, function_ref<bool(const File &)> IsClaimed,
                       Findings &Out) {
  std::set<FileId> Built;
  for (const Unit &Each : Context.Model.Units)
    Built.insert(Each.File);
  FilesByName ByName;
  for (const auto &[Id, Needs] : Context.Sources)
    ByName.emplace(sys::path::filename(Context.Files[Id].Path), Id);
  PathIndex Paths(Context.Files);
  for (const File &Build : Context.Files) {
    StringRef Text = Build.Text;
    if (Build.Kind != FileKind::OtherBuild || IsClaimed(Build) || !mentionsCuda(Text))
      continue;
    std::set<FileId> Sources;
    for (FileId Id : filesOf(Build, ByName, Paths))
      if (Context.needsOf(Id).UsesHip || Context.needsOf(Id).Lang == Language::Hip)
        Sources.insert(Id);
    if (Sources.empty() && !Built.empty())
      continue;
    bool IsOnlyBuild = none_of(Sources, [&](FileId Source) { return Built.count(Source); });
    if ((!IsOnlyBuild || countGpuUnits(Context.Model.Units) > 0) &&
        isIn(NameGroup::OtherPlatformBuild, Build.Path)) {
      reportOtherPlatform(Build, Out);
      continue;
    }
    size_t At =
        std::min({Text.find_insensitive("nvcc"), Text.find_insensitive("cuda"), Text.find(".cu")});
    Out.error(Rule::OtherBuild, {Build.Id, uint32_t(At), uint32_t(At)},
              "this build system is not ported; " + instructions(Context, Sources))
        .Level = IsOnlyBuild ? Severity::Error : Severity::Warning;
  }
}

} // namespace hipshift
