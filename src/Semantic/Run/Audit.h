// Decides whether a parse with a preamble found what a parse without it would have.

#ifndef HIPSHIFT_SEMANTIC_AUDIT_H
#define HIPSHIFT_SEMANTIC_AUDIT_H

#include "Preamble.h"
#include "Semantic/Collect/CollectContext.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/BitVector.h"

namespace hipshift {

class Audit {
public:
  Audit(CollectContext &Unit, const Preamble &Shared);

  std::unique_ptr<clang::PPCallbacks> watchPreprocessor();
  void checkAst();
  /// Notes that the parse relied on whatever is at this place.
  void relyOn(clang::SourceLocation Where);
  bool sound() const { return allows(Shared); }
  /// Would this layer, which is the audited one or under it, have been free of what was found?
  bool allows(const Preamble &Layer) const { return Layer.Headers.size() <= Culprit; }

private:
  class Listener;
  class References;

  static constexpr uint32_t NoHeader = UINT32_MAX;

  /// The precompiled header at this place, if the unit has not included it so far.
  uint32_t unincludedAt(clang::SourceLocation Where) const;
  void blame(uint32_t Header) { Culprit = std::min(Culprit, Header); }
  bool wouldSee(uint32_t Header, llvm::StringRef Macro) const;
  void include(clang::FileEntryRef Header);
  /// Returns those that are new.
  std::vector<uint32_t> markIncluded(llvm::ArrayRef<uint32_t> Headers);

  CollectContext &Unit;
  const Preamble &Shared;
  llvm::DenseMap<uint64_t, uint32_t> ByInode;
  llvm::BitVector Included;
  /// The project's macros that are defined now and that some precompiled header names.
  llvm::DenseSet<const clang::IdentifierInfo *> Meddling;
  /// The first header whose being precompiled could have mattered.
  uint32_t Culprit = NoHeader;
};

} // namespace hipshift

#endif
