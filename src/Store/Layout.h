// The names inside `.hipshift`.

#ifndef HIPSHIFT_STORE_LAYOUT_H
#define HIPSHIFT_STORE_LAYOUT_H

#include "llvm/ADT/Twine.h"

namespace hipshift::layout {

constexpr llvm::StringLiteral Heading = "manifest.json";
constexpr llvm::StringLiteral Files = "files";
constexpr llvm::StringLiteral Bases = "bases";
constexpr llvm::StringLiteral LocalFiles = "local/files";
constexpr llvm::StringLiteral Journal = "local/journal.json";
constexpr llvm::StringLiteral LocalTexts = "local/texts";
constexpr llvm::StringLiteral Staging = "staging";
/// Format 1 packed every text into this file.
constexpr llvm::StringLiteral PackedTexts = "texts";

/// The suffix keeps a build's recursive search for sources from finding the bases.
constexpr llvm::StringLiteral BaseSuffix = ".base";

inline std::string baseOf(llvm::StringRef Path) { return (Bases + "/" + Path + BaseSuffix).str(); }
inline std::string localText(llvm::StringRef Digest) { return (LocalTexts + "/" + Digest).str(); }

} // namespace hipshift::layout

#endif
