// Hands a tree to the reader and editor of each build system.

#include "hipshift/Build/Build.h"
#include "CMake/CMake.h"
#include "hipshift/Build/Make.h"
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
  Out.warning("hip-switch-taken", Taken,
              "the project uses '" + Wanted + "' already, so '" + Other +
                  "' selects the HIP build; --hip-switch chooses another name");
  return Other;
}

} // namespace

bool hasBuildFile(const FileSet &Files) {
  // A Makefile that names no compiler, such as that of the documentation, does not count.
  return any_of(Files, [](const File &Each) {
    return !sys::path::has_parent_path(Each.Path) &&
           (Each.Path == "CMakeLists.txt" || Each.Kind == FileKind::OtherBuild ||
            (Each.Kind == FileKind::Makefile && StringRef(Each.Text).contains_insensitive("cc")));
  });
}

void readBuild(const FileSet &Files, const Mappings &Tables, BuildModel &Model) {
  cmake::readCMake(Files, Tables, Model);
  readMake(Files, Tables, Model);
}

Commands portBuild(const BuildContext &Given, Findings &Out) {
  BuildOptions Options = Given.Options;
  if (Options.KeepCuda)
    Options.Switch = chooseSwitch(Given, Out);
  BuildContext Context{Given.Files,   Given.Tables,   Given.Model,     Options,
                       Given.Sources, Given.HipFlags, Given.HostFlags, Given.UsesSupportHeaders};
  reportOtherBuilds(Context, Out);
  Commands ByCMake = cmake::portCMake(Context, Out);
  Commands ByMake = portMake(Context, Out);
  if (!ByCMake.empty() || !ByMake.empty())
    return ByCMake.empty() ? ByMake : ByCMake;
  return hasBuildFile(Context.Files) ? Commands() : cmake::generateCMake(Context, Out);
}

} // namespace hipshift
