// Reads files, and replaces them in one step.
//
// A file is written under another name and then renamed, so a kill or a full disk leaves it old or
// new. A rename never writes through a link, and replaces a read-only file like any other.

#ifndef HIPSHIFT_STORE_DISK_H
#define HIPSHIFT_STORE_DISK_H

#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>

namespace hipshift {

struct WriteOptions {
  unsigned Mode = 0644;
  /// The folder for the unfinished file, on the same file system. By default it is the file's own.
  std::string Staging = {};
  /// Wait for the disk. For text of which there is no other copy.
  bool Durable = false;
  std::optional<llvm::sys::TimePoint<>> Modified = {};
};

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const llvm::Twine &Path);
/// These make the folders that Path needs.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text, const WriteOptions &Options = {});
/// Holds only a piece of the file at a time.
llvm::Error copyFile(llvm::StringRef From, llvm::StringRef Path, const WriteOptions &Options);
llvm::Error writeLink(llvm::StringRef Path, llvm::StringRef Target, llvm::StringRef Staging);

/// Fails if a link stands for one of the folders that lead from Top to Path, which is relative.
llvm::Error checkFoldersAreReal(llvm::StringRef Top, llvm::StringRef Path);
/// Removes those of the same folders that are empty.
void removeEmptyFolders(llvm::StringRef Top, llvm::StringRef Path);

/// An error's message without the name of its file.
std::string causeOf(llvm::Error Failure);

/// The absolute path with no links in it. Its last parts need not exist.
llvm::Expected<std::string> resolvePath(llvm::StringRef Path);

/// Keeps other runs out of a folder. The system releases it however the process ends.
class FolderLock {
public:
  /// Calls BeforeWaiting if another run holds the folder.
  static llvm::Expected<FolderLock> take(llvm::StringRef Folder,
                                         llvm::function_ref<void()> BeforeWaiting);
  FolderLock(FolderLock &&Other) noexcept : Descriptor(std::exchange(Other.Descriptor, -1)) {}
  ~FolderLock();

private:
  explicit FolderLock(int Descriptor) : Descriptor(Descriptor) {}
  int Descriptor;
};

} // namespace hipshift

#endif
