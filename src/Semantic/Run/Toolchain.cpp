#include "Toolchain.h"
#include "hipshift/Mappings/Dialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

static unsigned numberAfter(StringRef Text, StringRef Macro) {
  unsigned Number = 0;
  Text.split(Macro).second.ltrim().consumeInteger(10, Number);
  return Number;
}

static std::string realPath(const std::string &Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path : std::string(Real);
}

Expected<Toolchain> Toolchain::find(const ParserOptions &Options) {
  Toolchain Found;
  Found.Executable = sys::fs::getMainExecutable("hipshift", nullptr);
  std::string Bundle = joinPaths(sys::path::parent_path(Found.Executable), "../lib/hipshift");
  if (!sys::fs::exists(Bundle + "/clang/include/stddef.h"))
    return createStringError(Bundle + "/clang: Clang's headers are missing; reinstall hipshift, "
                                      "or pass --lexical");
  // With links resolved, every build tree of hipshift shares its precompiled headers.
  Found.ResourceFolder = joinPaths(realPath(Bundle + "/clang/include"), "..");
  Found.Rocm = Options.RocmPath.empty() ? joinPaths(realPath(Bundle + "/rocm/include/hip"), "../..")
                                        : realPath(Options.RocmPath);
  Found.Architecture = Options.Architecture;
  std::string Version = Found.versionHeader();
  auto Buffer = MemoryBuffer::getFile(Version);
  if (!Buffer)
    return createFileError(Version, Buffer.getError());
  Found.RocmMajor = numberAfter((*Buffer)->getBuffer(), "HIP_VERSION_MAJOR");
  Found.RocmMinor = numberAfter((*Buffer)->getBuffer(), "HIP_VERSION_MINOR");
  return Found;
}

/// Macros of these families configure system headers. Any other that does is noticed later.
static bool configuresSystem(StringRef Define) {
  return Define == "NDEBUG" || any_of(ArrayRef<StringRef>{"_GLIBCXX", "__HIP", "HIP_", "THRUST_"},
                                      [&](StringRef Family) { return Define.starts_with(Family); });
}

static std::string standardOf(const Unit &What) {
  StringRef Asked = What.Flags.Standard;
  if (What.Lang == Language::C)
    return Asked.empty() || Asked.contains("++") ? "gnu17" : Asked.str();
  StringRef Year = Asked.rsplit("++").second;
  return Year.empty() ? "gnu++17" : "gnu++" + Year.str();
}

std::vector<std::string> Toolchain::sharedArguments(const Pass &Run) const {
  const Unit &What = Run.Job->What;
  std::vector<std::string> Words = {
      "clang",    "-fsyntax-only",   "-resource-dir=" + ResourceFolder, "-std=" + standardOf(What),
      "-isystem", Rocm + "/include", "-D__HIP_PLATFORM_AMD__",          "-fno-spell-checking"};
  if (What.Lang == Language::Hip) {
    append_range(Words, ArrayRef<std::string>{
                            "--driver-mode=g++", "-xhip", "-nogpulib", "--rocm-path=" + Rocm,
                            "--offload-arch=" + Architecture,
                            Run.OnDevice ? "--cuda-device-only" : "--cuda-host-only",
                            "--hip-version=" + utostr(RocmMajor) + "." + utostr(RocmMinor) + ".0"});
    if (RocmMajor < 7)
      Words.emplace_back("-D__AMDGCN_WAVEFRONT_SIZE=64");
  } else {
    Words.emplace_back(What.Lang == Language::C ? "-xc" : "-xc++");
  }
  for (const std::string &Define : What.Flags.Defines)
    if (configuresSystem(Define))
      Words.push_back("-D" + Define);
  return Words;
}

std::vector<std::string> Toolchain::ownArguments(const Pass &Run) const {
  const CompileFlags &Flags = Run.Job->What.Flags;
  std::vector<std::string> Words = {"-ferror-limit=0"};
  if (Flags.WarningsAreErrors)
    append_range(Words, ArrayRef<std::string>{"-Wall", "-Wextra"});
  for (const WarningRow &Row : toleratedWarnings())
    if (Row.Stops)
      Words.push_back(("-Wno-error=" + Row.Name).str());
  Words.emplace_back(
      "-Wvla-cxx-extension"); // It is off in the GNU dialects, unless -Wall is given.
  for (const std::string &Define : Flags.Defines)
    if (!configuresSystem(Define))
      Words.push_back("-D" + Define);
  for (const std::string &Folder : Flags.IncludeFolders)
    Words.push_back("-I" + Folder);
  for (const std::string &Folder : Run.Job->LateFolders)
    append_range(Words, ArrayRef<std::string>{"-idirafter", Folder});
  for (const std::string &Header : Flags.ForcedIncludes)
    append_range(Words, ArrayRef<std::string>{"-include", Header});
  return Words;
}

} // namespace hipshift
