#include "Toolchain.h"
#include "hipshift/Mappings/Architectures.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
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

static Error addRelease(const std::string &Root, std::vector<Release> &Releases) {
  std::string Version = Root + "/include/hip/hip_version.h";
  auto Buffer = MemoryBuffer::getFile(Version);
  if (!Buffer)
    return createFileError(Version, Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  Releases.push_back(
      {Root, numberAfter(Text, "HIP_VERSION_MAJOR"), numberAfter(Text, "HIP_VERSION_MINOR")});
  return Error::success();
}

/// Wanted is a major number, or 0 for all. The newest release stands for any that is later.
static Error addBundled(const std::string &Bundle, unsigned Wanted,
                        std::vector<Release> &Releases) {
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Bundle, Failed), End; !Failed && Entry != End;
       Entry.increment(Failed))
    if (sys::path::filename(Entry->path()).starts_with("rocm-"))
      if (Error Bad =
              addRelease(joinPaths(realPath(Entry->path() + "/include/hip"), "../.."), Releases))
        return Bad;
  if (Failed)
    return createFileError(Bundle, Failed);
  if (Releases.empty())
    return createStringError(Bundle +
                             ": ROCm's headers are missing; reinstall hipshift, or pass --lexical");
  llvm::sort(Releases, [](const Release &A, const Release &B) { return A.Major > B.Major; });
  if (Wanted) {
    auto Named = find_if(Releases, [&](const Release &Other) { return Other.Major <= Wanted; });
    Releases = {Named == Releases.end() ? Releases.back() : *Named};
  }
  return Error::success();
}

Expected<Toolchain> Toolchain::find(const ParserOptions &Options) {
  Toolchain Found;
  std::string Executable = sys::fs::getMainExecutable("hipshift", nullptr);
  auto Image = object::ObjectFile::createObjectFile(Executable);
  if (!Image)
    return createFileError(Executable, Image.takeError());
  Found.Program = toHex(object::getBuildID(Image->getBinary()));
  std::string Bundle = joinPaths(sys::path::parent_path(Executable), "../lib/hipshift");
  if (!sys::fs::exists(Bundle + "/clang/include/stddef.h"))
    return createStringError(Bundle + "/clang: Clang's headers are missing; reinstall hipshift, "
                                      "or pass --lexical");
  // With links resolved, every build tree of hipshift shares its precompiled headers.
  Found.ResourceFolder = joinPaths(realPath(Bundle + "/clang/include"), "..");
  if (Error Bad = Options.RocmPath.empty() ? addBundled(Bundle, Options.Rocm, Found.Releases)
                                           : addRelease(realPath(Options.RocmPath), Found.Releases))
    return Bad;
  return Found;
}

static std::string standardOf(const Check &What) {
  StringRef Asked = What.Flags.Standard;
  if (What.Lang == Language::C)
    return Asked.empty() || Asked.contains("++") ? "gnu17" : Asked.str();
  StringRef Year = Asked.rsplit("++").second;
  return Year.empty() ? "gnu++17" : "gnu++" + Year.str();
}

/// The Clang of ROCm 6 defines the width of a wavefront, and its headers need that.
static std::string wavefrontMacro(const Check &What) {
  std::vector<Architecture> Gpus = findArchitectures(What.Gpu);
  bool Narrow = What.Pass == Side::Device && !Gpus.empty() && Gpus.front().Major >= 10;
  return std::string("-D__AMDGCN_WAVEFRONT_SIZE=") + (Narrow ? "32" : "64");
}

const Release &Toolchain::release(unsigned Major) const {
  return *find_if(Releases, [&](const Release &Known) { return Known.Major == Major; });
}

std::vector<std::string> Toolchain::sharedArguments(const Check &What) const {
  const Release &Rocm = release(What.Rocm);
  std::vector<std::string> Words = {"clang",
                                    "--no-default-config",
                                    "-fsyntax-only",
                                    "-resource-dir=" + ResourceFolder,
                                    "-std=" + standardOf(What),
                                    "-isystem",
                                    Rocm.Root + "/include",
                                    "-D__HIP_PLATFORM_AMD__",
                                    "-fno-spell-checking"};
  if (What.Lang == Language::Hip) {
    append_range(Words,
                 ArrayRef<std::string>{
                     "--driver-mode=g++", "-xhip", "-nogpulib", "--rocm-path=" + Rocm.Root,
                     "--offload-arch=" + What.Gpu,
                     What.Pass == Side::Device ? "--cuda-device-only" : "--cuda-host-only",
                     "--hip-version=" + utostr(Rocm.Major) + "." + utostr(Rocm.Minor) + ".0"});
    if (Rocm.Major < 7)
      Words.push_back(wavefrontMacro(What));
  } else {
    Words.emplace_back(What.Lang == Language::C ? "-xc" : "-xc++");
  }
  for (const std::string &Folder : What.Flags.IncludeFolders)
    if (holdsPythonHeaders(Folder) || is_contained(What.PackageFolders, Folder))
      append_values(Words, "-isystem", Folder);
  // If any other macro matters to those headers, the audit notices.
  for (const std::string &Define : What.Flags.Defines)
    if (configuresSystemHeaders(Define))
      Words.push_back("-D" + Define);
  return Words;
}

std::vector<std::string> Toolchain::ownArguments(const ParseJob &Job) {
  const CompileFlags &Flags = Job.What.Flags;
  std::vector<std::string> Words = {"-ferror-limit=0"};
  if (Flags.WarningsAreErrors)
    append_range(Words, ArrayRef<std::string>{"-Wall", "-Wextra"});
  // The warnings that would stop the build. Here they stay warnings.
  for (StringRef Warning : Flags.Warnings)
    if (Warning.consume_front("-Werror="))
      Words.push_back(("-W" + Warning).str());
    else if (Flags.WarningsAreErrors)
      Words.push_back(Warning.str());
  for (const WarningRow &Row : toleratedWarnings())
    if (Row.Stops)
      Words.push_back(("-Wno-error=" + Row.Name).str());
  Words.emplace_back(
      "-Wvla-cxx-extension"); // It is off in the GNU dialects, unless -Wall is given.
  for (const std::string &Define : Flags.Defines)
    if (!configuresSystemHeaders(Define))
      Words.push_back("-D" + Define);
  for (const std::string &Folder : Flags.IncludeFolders)
    Words.push_back("-I" + Folder);
  for (const std::string &Folder : concat<const std::string>(Job.InferredFolders, Job.LateFolders))
    append_range(Words, ArrayRef<std::string>{"-idirafter", Folder});
  for (const std::string &Header : Flags.ForcedIncludes)
    append_range(Words, ArrayRef<std::string>{"-include", Header});
  return Words;
}

} // namespace hipshift
