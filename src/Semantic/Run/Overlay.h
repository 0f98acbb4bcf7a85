// The file system that Clang sees: the disk, with the draft's text in place of the project's.
//
// It notes every answer that it gives. A result that was made through it holds for as long as the
// same questions get the same answers.

#ifndef HIPSHIFT_SEMANTIC_OVERLAY_H
#define HIPSHIFT_SEMANTIC_OVERLAY_H

#include "Wire.h"
#include "hipshift/Semantic/Parser.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace hipshift {

/// What was at one path.
struct Observation {
  /// A file whose text was not read is only Present.
  enum Kind : uint8_t { Nothing, Folder, Present, Text };

  std::string Path;
  Kind Found = Nothing;
  FileId File = NoFile;   ///< The project's file, by the id that it had in that run.
  bool Generated = false; ///< One of the draft's generated files.
  uint64_t Digest = 0;    ///< Of the text.
  /// For a file on disk. While Stamp stays the same, the text need not be read again.
  uint64_t Inode = 0;
  uint64_t Stamp = 0;

  void transfer(Wire &Bytes) { Bytes(Path, Found, File, Generated, Digest, Inode, Stamp); }
};

class Overlay : public llvm::vfs::ProxyFileSystem {
public:
  explicit Overlay(const Draft &Text);

  /// The project's file whose draft Clang was given at this address, or NoFile.
  FileId fileAt(const char *Buffer) const { return Served.lookup_or(Buffer, NoFile); }
  /// What is at a path now. This is not noted.
  Observation observe(llvm::StringRef Path, bool WithText);

  std::vector<Observation> observations() const;
  void forget(const std::string &Path) { Seen.erase(Path); }
  void forgetAll() { Seen.clear(); }
  /// The first file that is there and could not be read, with the cause. Empty if there is none.
  const std::string &trouble() const { return Trouble; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return static_cast<bool>(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Failed) override;

private:
  class DiskFile;
  struct Entry {
    std::string Path;
    llvm::StringRef Text;
    FileId Id = NoFile;
  };

  std::optional<Entry> find(llvm::StringRef Path) const;
  bool isGeneratedFolder(llvm::StringRef Path) const;
  std::string onDisk(llvm::StringRef Path) const;
  Observation &note(const std::string &Path, bool WithText);
  void noteFailure(llvm::StringRef Path, std::error_code Cause);

  const Draft &Text;
  llvm::DenseMap<const char *, FileId> Served;
  std::map<std::string, Observation> Seen;
  std::string Trouble;
};

} // namespace hipshift

#endif
