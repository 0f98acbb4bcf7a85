// A folder of results that later runs may reuse. It only saves time: an entry that is missing,
// damaged or cannot be written is a miss, and many processes may use it at once.

#ifndef HIPSHIFT_SEMANTIC_CACHE_H
#define HIPSHIFT_SEMANTIC_CACHE_H

#include "Wire.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>

namespace hipshift {

/// A file outside the project as it was when a result was made from it.
struct FileStamp {
  std::string Path;
  uint64_t Inode = 0;
  uint64_t Size = 0;
  int64_t Modified = 0;

  static FileStamp of(llvm::StringRef Path);
  bool isCurrent() const;
  void transfer(Wire &Bytes) { Bytes(Path, Inode, Size, Modified); }
};

class Cache {
public:
  explicit Cache(std::string Folder);

  bool enabled() const { return !Folder.empty(); }
  /// A name for whatever these words decide.
  static std::string key(llvm::ArrayRef<std::string> Words);
  std::string pathOf(llvm::StringRef Key) const;
  std::optional<std::string> load(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, llvm::StringRef Bytes) const;
  /// Deletes the entries that were used longest ago, until the rest fit the size limit. Unless
  /// told that the cache grew much, it looks only if it has not for some minutes.
  void prune(bool GrewMuch) const;

private:
  std::string Folder;
};

} // namespace hipshift

#endif
