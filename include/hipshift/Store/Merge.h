// Joins two sets of changes to one text. No line of either side is lost: where they disagree, both
// stand between markers like git's.

#ifndef HIPSHIFT_STORE_MERGE_H
#define HIPSHIFT_STORE_MERGE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace hipshift {

std::string mergeTexts(llvm::StringRef Base, llvm::StringRef HandEdited, llvm::StringRef Generated);

/// The line, from 1, of the first conflict that mergeTexts left in a text.
std::optional<unsigned> findConflict(llvm::StringRef Text);

} // namespace hipshift

#endif
