// Tells the owners of builds that are not ported what those must pass to the compilers.

#include "hipshift/Build/Make.h"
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

static std::string instructions(const BuildContext &Context, ArrayRef<FileId> Sources) {
  const BuildOptions &Options = Context.Options;
  std::vector<std::string> Shared, Libraries;
  if (Context.UsesSupportHeaders)
    Shared.emplace_back("-idirafter PORT");
  if (Options.KeepCuda)
    Shared.emplace_back("-I PORT/hipshift/cuda");
  bool Rdc = false;
  for (FileId Source : Sources) {
    const SourceNeeds &Needs = Context.Sources.at(Source);
    Rdc |= Needs.NeedsRdc;
    for (const std::string &Name : Needs.Libraries)
      if (const Library *Row = Context.Tables.findLibrary(Name))
        for (StringRef Linked : Row->Libs)
          if (Linked != "amdhip64" && !is_contained(Libraries, "-l" + Linked.str()))
            Libraries.push_back("-l" + Linked.str());
  }
  auto Spaced = [](ArrayRef<std::string> Words) {
    return Words.empty() ? "" : " " + join(Words, " ");
  };
  std::string Architecture =
      "--offload-arch=" +
      (Options.Architectures.empty() ? "gfx90a" : join(Options.Architectures, ","));
  return "compile GPU sources with ROCm's `clang++ -x hip " + Architecture +
         " -fPIC -Xarch_device -O3" + (Rdc ? " -fgpu-rdc" : "") + Spaced(Shared) +
         (Options.KeepCuda ? " -include PORT/hipshift/cuda/cuda_runtime.h" : "") +
         Spaced(Context.HipFlags) +
         "`, give host sources `-D__HIP_PLATFORM_AMD__ -I$ROCM_PATH/include" + Spaced(Shared) +
         Spaced(Context.HostFlags) + "`, and link with `" +
         (Rdc ? "clang++ -fgpu-rdc --hip-link " + Architecture + " " : "") + "-L$ROCM_PATH/lib" +
         Spaced(Libraries) + " -lamdhip64`" +
         (Shared.empty() ? "" : ", where PORT is the port's top folder");
}

void reportOtherBuilds(const BuildContext &Context, Findings &Out) {
  std::set<FileId> Built;
  for (const Unit &Each : Context.Model.Units)
    Built.insert(Each.File);
  for (const File &Build : Context.Files) {
    StringRef Text = Build.Text;
    if (Build.Kind != FileKind::OtherBuild || !mentionsCuda(Text))
      continue;
    StringRef Folder = sys::path::parent_path(Build.Path);
    std::vector<FileId> Sources;
    for (const auto &[Source, Needs] : Context.Sources)
      if (!StringRef(pathFrom(Folder, Context.Files[Source].Path)).starts_with("../") ||
          Text.contains(sys::path::filename(Context.Files[Source].Path)))
        if (Needs.UsesHip || Needs.Lang == Language::Hip)
          Sources.push_back(Source);
    if (Sources.empty() && !Built.empty())
      continue;
    bool IsOnlyBuild = none_of(Sources, [&](FileId Source) { return Built.count(Source); });
    size_t At =
        std::min({Text.find_insensitive("nvcc"), Text.find_insensitive("cuda"), Text.find(".cu")});
    Out.error("other-build", {Build.Id, uint32_t(At), uint32_t(At)},
              "this build system is not ported; " + instructions(Context, Sources))
        .Level = IsOnlyBuild ? Severity::Error : Severity::Warning;
  }
}

} // namespace hipshift
