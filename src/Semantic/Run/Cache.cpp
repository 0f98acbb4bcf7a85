#include "Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;

namespace hipshift {

constexpr size_t DigestSize = 16;

static std::string digest(StringRef Bytes) {
  return utohexstr(xxh3_64bits(Bytes), /*LowerCase=*/true, DigestSize);
}

Cache::Cache(std::string Wanted) {
  if (!Wanted.empty() && !sys::fs::create_directories(Wanted))
    Folder = std::move(Wanted);
}

std::string Cache::key(ArrayRef<std::string> Words) {
  std::string Joined = join(Words, StringRef("\0", 1));
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Joined));
  return utohexstr(Hash.high64, true, DigestSize) + utohexstr(Hash.low64, true, DigestSize);
}

// LLVM's pruner deletes only files with this prefix.
std::string Cache::pathOf(StringRef Key) const { return (Folder + "/llvmcache-" + Key).str(); }

std::optional<std::string> Cache::load(StringRef Key) const {
  if (!enabled())
    return std::nullopt;
  auto Buffer = MemoryBuffer::getFile(pathOf(Key));
  if (!Buffer)
    return std::nullopt;
  markUsed(pathOf(Key));
  StringRef All = (*Buffer)->getBuffer();
  StringRef Bytes = All.substr(DigestSize);
  return All.starts_with(digest(Bytes)) ? std::optional(Bytes.str()) : std::nullopt;
}

void Cache::store(StringRef Key, StringRef Bytes) const {
  if (!enabled())
    return;
  // A cache that cannot be written costs time, and nothing else.
  consumeError(writeToOutput(pathOf(Key), [&](raw_ostream &Out) {
    Out << digest(Bytes) << Bytes;
    return Error::success();
  }));
}

void Cache::markUsed(const std::string &Path) {
  const std::array<timespec, 2> Times{timespec{0, UTIME_NOW}, timespec{0, UTIME_OMIT}};
  utimensat(AT_FDCWD, Path.c_str(), Times.data(), 0); // If it fails, the entry is pruned sooner.
}

void Cache::prune(bool GrewMuch) const {
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::minutes(GrewMuch ? 0 : 10);
  Policy.Expiration = std::chrono::hours(24 * 30);
  Policy.MaxSizeBytes = uint64_t{2} << 30;
  if (enabled())
    pruneCache(Folder, Policy);
}

} // namespace hipshift
