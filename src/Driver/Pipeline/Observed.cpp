#include "Observed.h"
#include "hipshift/Build/CompileCommands.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

/// Every check adds these for itself, and for its own release of ROCm.
static void dropPortsOwnFlags(CompileFlags &Flags) {
  auto IsSupport = [](StringRef Path) { return Path.starts_with((SupportFolder + "/").str()); };
  erase_if(Flags.IncludeFolders, [&](StringRef Folder) {
    return IsSupport(Folder) ||
           (Folder.starts_with("/") && sys::fs::exists(Folder + "/hip/hip_version.h"));
  });
  erase_if(Flags.ForcedIncludes, [&](StringRef Path) {
    return IsSupport(Path) || Path.ends_with("/hipshift/relocatable.h");
  });
  erase_if(Flags.Defines, [](StringRef Define) {
    return Define.starts_with("__HIP_PLATFORM") || Define.starts_with("__HIP_ROCclr") ||
           Define.starts_with("HIPSHIFT_OBJECT=");
  });
}

Error readObservedBuild(const ObservedBuild &Build, const FileSet &Files, const Mappings &Tables,
                        BuildModel &Model) {
  // The port has the project's files under the same paths, so this set gives them the same ids.
  FileSet Ported(Build.Folder);
  for (const File &Original : Files) {
    File Twin;
    Twin.Path = Original.Path;
    Twin.Kind = Original.Kind;
    Ported.add(std::move(Twin));
  }
  BuildModel Seen;
  if (Error Bad = readCompileCommands(Build.CompileCommands, Ported, Tables, Seen))
    return Bad;

  // CMake also lists the commands of targets that its default build leaves out.
  std::map<FileId, std::string> Settings;
  for (const Unit &Guess : Model.Units)
    if (auto [Known, IsNew] = Settings.try_emplace(Guess.File, Guess.Setting);
        Guess.Setting.empty())
      Known->second.clear();
  std::set<FileId> Covered;
  for (Unit &Source : Seen.Units) {
    dropPortsOwnFlags(Source.Flags);
    Source.Flags.Observed = true;
    Source.Setting = Settings[Source.File];
    Covered.insert(Source.File);
  }
  erase_if(Model.Units, [&](const Unit &Guess) { return Covered.count(Guess.File); });
  append_range(Model.Units, Seen.Units);
  return Error::success();
}

} // namespace hipshift
