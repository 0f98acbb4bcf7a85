// Compares texts line by line. A line keeps its line end, so joining lines gives back every byte.

#ifndef HIPSHIFT_CORE_LINEDIFF_H
#define HIPSHIFT_CORE_LINEDIFF_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace hipshift {

/// The old lines [OldBegin, OldEnd) became the new lines [NewBegin, NewEnd). Lines count from 0.
struct Hunk {
  size_t OldBegin = 0;
  size_t OldEnd = 0;
  size_t NewBegin = 0;
  size_t NewEnd = 0;
};

std::vector<llvm::StringRef> splitLines(llvm::StringRef Text);
/// Smaller pieces that compare as lines do: qualified names, runs of spaces, and each
/// other character.
std::vector<llvm::StringRef> splitWords(llvm::StringRef Text);
/// The lines [Begin, End) of one text, as a view of it.
llvm::StringRef linesBetween(llvm::ArrayRef<llvm::StringRef> Lines, size_t Begin, size_t End);
/// In order, with an unchanged line between any two. Texts with very little in common may get
/// larger hunks than they need, which keeps the time bounded.
std::vector<Hunk> diffLines(llvm::ArrayRef<llvm::StringRef> Old,
                            llvm::ArrayRef<llvm::StringRef> New);

} // namespace hipshift

#endif
