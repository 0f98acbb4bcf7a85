// Decides whether to include a unit's leading headers before the unit made any difference.

#ifndef HIPSHIFT_SEMANTIC_INCLUDEORDER_H
#define HIPSHIFT_SEMANTIC_INCLUDEORDER_H

#include "LeadingIncludes.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace hipshift {

class IncludeOrder {
public:
  explicit IncludeOrder(clang::Preprocessor &Words);

  /// How many were included ahead of the unit.
  size_t size() const { return Ahead; }
  void startHeader();
  /// False if the header was not found, or would be read again when the unit includes it.
  bool endHeader(const LeadingInclude &Read);
  /// Have the headers that it includes, and that went before it, neither read it nor tested its
  /// guard? In a plain parse, they would have found it half read.
  bool isUndisturbed(const LeadingInclude &Header) const;
  /// Did each header that went ahead stay guarded?
  bool holds() const { return !ReadAgain; }

private:
  class Listener;

  clang::Preprocessor &Words;
  size_t Ahead = 0;
  size_t LastThatRead = 0; ///< The number of the last header ahead that had a file read, from 1.
  bool InHeader = false;
  clang::OptionalFileEntryRef Header;
  llvm::DenseSet<const clang::FileEntry *> Guarded;
  bool ReadAgain = false;
};

} // namespace hipshift

#endif
