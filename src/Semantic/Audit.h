// Decides whether a parse with a preamble found what a parse without it would have.

#ifndef HIPSHIFT_SEMANTIC_AUDIT_H
#define HIPSHIFT_SEMANTIC_AUDIT_H

#include "Parse.h"
#include "Preamble.h"
#include "llvm/ADT/BitVector.h"

namespace hipshift {

class Audit {
public:
  Audit(Parse &Unit, const Preamble &Shared);

  std::unique_ptr<clang::PPCallbacks> watchPreprocessor();
  void checkAst();
  /// Notes that the parse relied on whatever is at this place.
  void relyOn(clang::SourceLocation Where) { Sound &= isIncluded(Where); }
  bool sound() const { return Sound; }

private:
  class Listener;
  class References;

  /// False for a place in a precompiled header that the unit has not included so far.
  bool isIncluded(clang::SourceLocation Where);
  void include(clang::FileEntryRef Header);
  void markIncluded(llvm::ArrayRef<uint32_t> Headers);

  Parse &Unit;
  const Preamble &Shared;
  llvm::DenseMap<uint64_t, uint32_t> ByInode;
  llvm::BitVector Included;
  /// The project's macros that are defined now and that some precompiled header names.
  llvm::DenseSet<const clang::IdentifierInfo *> Meddling;
  bool Sound = true;
};

} // namespace hipshift

#endif
