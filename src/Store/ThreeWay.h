// The walk that every three-way merge makes. dtl compares the pieces, but its own merge has no way
// to decide a conflict.

#ifndef HIPSHIFT_STORE_THREEWAY_H
#define HIPSHIFT_STORE_THREEWAY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace hipshift {

/// A text, and what two sides made of it.
struct Versions {
  llvm::StringRef Base;
  llvm::StringRef Mine;
  llvm::StringRef Theirs;
};

/// What becomes of two changes that are next to each other, so that their order may be in doubt.
/// Two that each rewrite their pieces one for one are always applied.
enum class Touching : uint8_t { Conflicts, Applies };

/// Takes each change that only one side made. Decide gives the text of a region that both changed.
std::string mergePieces(const Versions &Texts,
                        llvm::function_ref<std::vector<llvm::StringRef>(llvm::StringRef)> Split,
                        Touching Neighbours,
                        llvm::function_ref<std::string(const Versions &)> Decide);

} // namespace hipshift

#endif
