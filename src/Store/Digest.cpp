#include "hipshift/Core/Read.h"
#include "hipshift/Store/Manifest.h"
#include "llvm/ADT/StringExtras.h"

// LLVM has the same function, but cannot take a file in pieces.
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

using namespace llvm;

namespace hipshift {

static std::string inHex(XXH128_hash_t Hash) {
  return utohexstr(Hash.high64, /*LowerCase=*/true, 16) + utohexstr(Hash.low64, true, 16);
}

std::string digestOf(StringRef Text) { return inHex(XXH3_128bits(Text.data(), Text.size())); }

Expected<std::string> digestOfFile(StringRef Path) {
  XXH3_state_t Hash;
  XXH3_128bits_reset(&Hash);
  if (Error Bad = readInPieces(Path, [&](StringRef Piece) {
        XXH3_128bits_update(&Hash, Piece.data(), Piece.size());
        return true;
      }))
    return Bad;
  return inHex(XXH3_128bits_digest(&Hash));
}

} // namespace hipshift
