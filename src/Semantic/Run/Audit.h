// Decides whether a parse with a preamble found what a parse without it would have.

#ifndef HIPSHIFT_SEMANTIC_AUDIT_H
#define HIPSHIFT_SEMANTIC_AUDIT_H

#include "Preamble.h"
#include "Semantic/Collect/CollectContext.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"
#include <variant>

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
  /// Names the header and what is wrong with it, if the parse is not sound.
  const std::string &reason() const { return Reason; }
  const std::string &culprit() const { return Shared.Headers[Culprit].Path; }

  /// Between these, one header is included ahead of its turn. What happens in it counts from when
  /// the unit includes it.
  void startHolding() { Holding.emplace(); }
  void stopHolding();

private:
  struct Included {
    clang::FileEntryRef File;
  };
  struct ReliedOn {
    llvm::SmallVector<uint32_t, 2> OneOf; ///< Headers.
  };
  struct MacroChanged {
    const clang::IdentifierInfo *Name;
    const clang::MacroInfo *Definition; ///< Null if it is now undefined.
  };
  using Event = std::variant<Included, ReliedOn, MacroChanged>;
  class Listener;
  class References;

  static constexpr uint32_t NoHeader = UINT32_MAX;

  void note(const Event &New);
  /// The precompiled header at this place, if there is one.
  uint32_t headerAt(clang::SourceLocation Where) const;
  bool isUnincluded(uint32_t Header) const { return Header != NoHeader && !Reached[Header]; }
  void blame(uint32_t Header, const llvm::Twine &Why);
  bool wouldSee(uint32_t Header, llvm::StringRef Macro, bool TakesArguments) const;
  void include(clang::FileEntryRef Header);
  /// Returns those that are new.
  std::vector<uint32_t> markIncluded(llvm::ArrayRef<uint32_t> Headers);

  CollectContext &Unit;
  const Preamble &Shared;
  llvm::DenseMap<uint64_t, uint32_t> ByInode;
  llvm::BitVector Reached; ///< The headers that the unit has included so far.
  /// The project's macros that are defined now and that some precompiled header names.
  llvm::MapVector<const clang::IdentifierInfo *, const clang::MacroInfo *> Meddling;
  std::optional<std::vector<Event>> Holding;
  llvm::DenseMap<const clang::FileEntry *, std::vector<Event>> Held;
  /// The first header whose being precompiled could have mattered.
  std::string Reason;
  uint32_t Culprit = NoHeader;
};

} // namespace hipshift

#endif
