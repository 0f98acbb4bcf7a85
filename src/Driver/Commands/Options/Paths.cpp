#include "Paths.h"
#include "Driver/Commands/Commands.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace hipshift {

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/' || Folder.empty());
}

std::string folderOf(StringRef Path) {
  return sys::path::has_parent_path(Path) ? sys::path::parent_path(Path).str() : ".";
}

Expected<std::string> locate(StringRef Input) {
  Expected<std::string> Folder = resolvePath(folderOf(Input));
  if (!Folder)
    return Folder;
  return joinPaths(*Folder, sys::path::filename(Input));
}

Expected<std::vector<std::string>> pathsInside(StringRef Folder, ArrayRef<std::string> Inputs) {
  std::vector<std::string> Paths;
  for (const std::string &Input : Inputs)
    if (Error Bad = locate(Input).moveInto(Paths.emplace_back()))
      return Bad;
  std::string Common = sys::path::parent_path(Paths.front()).str();
  for (const std::string &Path : Paths)
    while (!isWithin(Path, Common))
      Common = sys::path::parent_path(Common).str();
  for (std::string &Path : Paths) {
    if (Error Bad = checkFoldersAreReal(Folder.rtrim('/'), pathFrom(Common, Path)))
      return Bad;
    Path = (Folder.rtrim('/') + "/" + pathFrom(Common, Path)).str();
  }
  return Paths;
}

Error checkKeepsInputs(ArrayRef<std::string> Outputs, ArrayRef<std::string> Inputs,
                       StringRef InPlaceFlag) {
  std::map<sys::fs::UniqueID, StringRef> Known;
  sys::fs::file_status Status;
  for (const std::string &Input : Inputs)
    if (!sys::fs::status(Input, Status) && sys::fs::is_regular_file(Status))
      Known.emplace(Status.getUniqueID(), Input);
  for (const std::string &Output : Outputs)
    if (!sys::fs::status(Output, Status) && Known.count(Status.getUniqueID()))
      return usageError("the output '" + Output + "' would overwrite the input '" +
                        Known[Status.getUniqueID()] + "'; name another, or ask for " + InPlaceFlag);
  return Error::success();
}

Expected<FolderLock> lockFolder(const std::string &Folder, const Console &Screen) {
  return FolderLock::take(
      Folder, [&] { Screen.tell("Waiting for another run to leave " + printable(Folder) + "\n"); });
}

bool isDevice(StringRef Path) {
  sys::fs::file_status Status;
  return Path.starts_with("/dev/std") || Path.starts_with("/dev/fd/") ||
         (!sys::fs::status(Path, Status, /*follow=*/false) && sys::fs::is_other(Status));
}

Error writeNamedFile(StringRef Path, StringRef Text, std::optional<unsigned> Mode) {
  if (isDevice(Path)) {
    std::error_code Failed;
    raw_fd_ostream Stream(Path, Failed, sys::fs::OF_Append);
    if (!Failed) {
      Stream << Text;
      Stream.close();
      Failed = Stream.error();
      Stream.clear_error();
    }
    return Failed ? createFileError(Path, Failed) : Error::success();
  }
  if (sys::fs::is_symlink_file(Path))
    return createFileError(Path, createStringError("this is a link; name the file itself"));
  return writeFile(Path, Text, {Mode.value_or(0666 & ~sys::fs::getUmask())});
}

} // namespace hipshift
