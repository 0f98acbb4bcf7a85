// A folder of results that later runs may reuse. It only saves time: an entry that is missing,
// damaged or cannot be written is a miss, and many processes may use it at once.

#ifndef HIPSHIFT_SEMANTIC_CACHE_H
#define HIPSHIFT_SEMANTIC_CACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace hipshift {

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
  /// Pruning goes by the time of the last read, which file systems note once a day at most. Another
  /// run would then delete the files that this one depends on most.
  static void markUsed(const std::string &Path);

private:
  std::string Folder;
};

} // namespace hipshift

#endif
