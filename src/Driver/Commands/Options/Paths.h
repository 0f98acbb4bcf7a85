// The files and folders that the user names: where outputs go, and how they are kept from inputs.

#ifndef HIPSHIFT_DRIVER_COMMANDS_PATHS_H
#define HIPSHIFT_DRIVER_COMMANDS_PATHS_H

#include "Driver/Commands/Console.h"
#include "hipshift/Store/Disk.h"

namespace hipshift {

/// Is Path the folder itself, or inside it?
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// The absolute path with no links in its folders. A linked file looks for headers beside the link.
llvm::Expected<std::string> locate(llvm::StringRef Input);
/// The folder that holds a file, which for a bare name is `.`.
std::string folderOf(llvm::StringRef Path);
/// Where each input goes inside Folder. They keep the folders that tell them apart.
llvm::Expected<std::vector<std::string>> pathsInside(llvm::StringRef Folder,
                                                     llvm::ArrayRef<std::string> Inputs);
/// Fails if any of Outputs is one of Inputs, under whatever name.
llvm::Error checkKeepsInputs(llvm::ArrayRef<std::string> Outputs,
                             llvm::ArrayRef<std::string> Inputs, llvm::StringRef InPlaceFlag);

llvm::Expected<FolderLock> lockFolder(const std::string &Folder, const Console &Screen);
/// Is this a stream such as /dev/stdout or a pipe, which is written to and never replaced?
bool isDevice(llvm::StringRef Path);
/// Writes a file or device that the user named for output.
llvm::Error writeNamedFile(llvm::StringRef Path, llvm::StringRef Text,
                           std::optional<unsigned> Mode = {});

} // namespace hipshift

#endif
