#include "hipshift/Store/Disk.h"
#include "hipshift/Core/Read.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace hipshift {

Expected<std::unique_ptr<MemoryBuffer>> readFile(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return std::move(*Buffer);
}

static std::error_code makeParent(StringRef Path) {
  StringRef Parent = sys::path::parent_path(Path);
  if (Parent.empty() || sys::fs::is_directory(Parent))
    return {};
  return sys::fs::create_directories(Parent, /*IgnoreExisting=*/true, sys::fs::all_all);
}

using Filler = function_ref<Error(raw_fd_ostream &)>;

static std::error_code fillAndClose(int Descriptor, Filler Fill, const WriteOptions &Options) {
  raw_fd_ostream Stream(Descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  std::error_code Failed = errorToErrorCode(Fill(Stream));
  if (!Failed)
    Failed = sys::fs::setPermissions(Descriptor, static_cast<sys::fs::perms>(Options.Mode));
  if (!Failed && Options.Modified)
    Failed = sys::fs::setLastAccessAndModificationTime(Descriptor, *Options.Modified);
  if (!Failed && Options.Durable && fsync(Descriptor))
    Failed = errnoAsErrorCode();
  Stream.close();
  if (Stream.has_error())
    Failed = Stream.error();
  Stream.clear_error();
  return Failed;
}

/// Root, as in a container, must not take a user's files over by rewriting them. Where the system
/// does not let it give a file away, the text is still worth writing.
static void keepOwner(int Descriptor, StringRef Path) {
  sys::fs::file_status Old;
  if (geteuid() == 0 && !sys::fs::status(Path, Old, /*follow=*/false))
    std::ignore = sys::fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
}

/// Renames a finished file into place, or takes away an unfinished one.
static Error commit(StringRef Staged, StringRef Path, std::error_code Failed) {
  if (!Failed)
    Failed = sys::fs::rename(Staged, Path);
  if (!Failed)
    return Error::success();
  unlink(Staged.str().c_str());
  return createFileError(Path, Failed);
}

static Error replaceFile(StringRef Path, Filler Fill, const WriteOptions &Options) {
  if (std::error_code Failed = makeParent(Path))
    return createFileError(Path, Failed);
  // The folder's name may hold a `%`, which LLVM's temporary files would replace.
  SmallString<256> Staged(Options.Staging.empty() ? sys::path::parent_path(Path)
                                                  : StringRef(Options.Staging));
  sys::path::append(Staged, ".hipshift-XXXXXX");
  Staged.c_str();
  int Descriptor = mkostemp(Staged.data(), O_CLOEXEC);
  if (Descriptor < 0)
    return createFileError(Path, errnoAsErrorCode());
  keepOwner(Descriptor, Path);
  return commit(Staged, Path, fillAndClose(Descriptor, Fill, Options));
}

Error writeFile(StringRef Path, StringRef Text, const WriteOptions &Options) {
  auto Fill = [&](raw_fd_ostream &Out) {
    Out << Text;
    return Error::success();
  };
  return replaceFile(Path, Fill, Options);
}

Error copyFile(StringRef From, StringRef Path, const WriteOptions &Options) {
  auto Fill = [&](raw_fd_ostream &Out) {
    return readInPieces(From, [&](StringRef Piece) {
      Out << Piece;
      return !Out.has_error();
    });
  };
  return replaceFile(Path, Fill, Options);
}

Error writeLink(StringRef Path, StringRef Target, StringRef Staging) {
  if (std::error_code Failed = makeParent(Path))
    return createFileError(Path, Failed);
  std::string Staged = (Staging + "/link").str();
  return commit(Staged, Path, sys::fs::create_link(Target, Staged));
}

Error checkFoldersAreReal(StringRef Top, StringRef Path) {
  for (StringRef Above = sys::path::parent_path(Path); !Above.empty();
       Above = sys::path::parent_path(Above))
    if (std::string Full = (Top + "/" + Above).str(); sys::fs::is_symlink_file(Full))
      return createStringError("'" + Full + "' is a link; move it away");
  return Error::success();
}

void removeEmptyFolders(StringRef Top, StringRef Path) {
  // A folder that still holds anything refuses to go.
  StringRef Above = sys::path::parent_path(Path);
  while (!Above.empty() && rmdir((Top + "/" + Above).str().c_str()) == 0)
    Above = sys::path::parent_path(Above);
}

std::string causeOf(Error Failure) {
  std::string Cause;
  handleAllErrors(
      std::move(Failure), [&](const FileError &Each) { Cause = Each.messageWithoutFileInfo(); },
      [&](const ErrorInfoBase &Each) { Cause = Each.message(); });
  return Cause;
}

Expected<std::string> resolvePath(StringRef Path) {
  std::error_code Failed;
  std::filesystem::path Resolved = std::filesystem::absolute(Path.str(), Failed);
  if (!Failed)
    Resolved = std::filesystem::weakly_canonical(Resolved, Failed);
  if (Failed)
    return createFileError(Path, Failed);
  return (Resolved.has_filename() ? Resolved : Resolved.parent_path()).string();
}

Expected<FolderLock> FolderLock::take(StringRef Folder, function_ref<void()> BeforeWaiting) {
  FolderLock Lock(open(Folder.str().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (Lock.Descriptor < 0)
    return createFileError(Folder, errnoAsErrorCode());
  if (flock(Lock.Descriptor, LOCK_EX | LOCK_NB) == 0)
    return Lock;
  if (errno == EWOULDBLOCK)
    BeforeWaiting();
  if (sys::RetryAfterSignal(-1, flock, Lock.Descriptor, LOCK_EX))
    return createFileError(Folder, errnoAsErrorCode());
  return Lock;
}

FolderLock::~FolderLock() {
  if (Descriptor >= 0)
    close(Descriptor);
}

} // namespace hipshift
