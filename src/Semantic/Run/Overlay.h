// The file system that Clang sees: the disk, with the draft's text in place of the project's.

#ifndef HIPSHIFT_SEMANTIC_OVERLAY_H
#define HIPSHIFT_SEMANTIC_OVERLAY_H

#include "hipshift/Semantic/Parser.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace hipshift {

class Overlay : public llvm::vfs::ProxyFileSystem {
public:
  explicit Overlay(const Draft &Text);

  /// The project's file whose draft Clang was given at this address, or NoFile.
  FileId fileAt(const char *Buffer) const { return Served.lookup_or(Buffer, NoFile); }
  /// Every path that was opened, with the project's file behind it or NoFile.
  const std::map<std::string, FileId> &opened() const { return Opened; }
  /// Every path that was looked for in vain.
  const std::set<std::string> &absent() const { return Absent; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return static_cast<bool>(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;

private:
  struct Entry {
    std::string Path;
    llvm::StringRef Text;
    FileId Id = NoFile;
  };
  std::optional<Entry> find(llvm::StringRef Path) const;
  bool isGeneratedFolder(llvm::StringRef Path) const;

  const Draft &Text;
  llvm::DenseMap<const char *, FileId> Served;
  std::map<std::string, FileId> Opened;
  std::set<std::string> Absent;
};

} // namespace hipshift

#endif
