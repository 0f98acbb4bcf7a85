// What evaluating an expression of host code reads and changes, to tell whether its order matters.
//
// The project's functions are read. A library's are judged by their declarations, and one of
// another unit is assumed to change what it is given, and a state of its own.
// Two pointers are not known to be aliases.

#ifndef HIPSHIFT_SEMANTIC_EFFECTS_H
#define HIPSHIFT_SEMANTIC_EFFECTS_H

#include "DeviceCode.h"
#include <map>
#include <optional>

namespace hipshift {

/// A variable, or something that is reached through it.
struct Place {
  enum Kind : uint8_t { Nowhere, Declared, This, LibraryState };

  Kind Root = Nowhere;
  const clang::ValueDecl *Variable = nullptr; ///< Or a function, for the state that it keeps.
  const clang::ValueDecl *Member = nullptr;   ///< The outermost, if only one is meant.
  bool ThroughPointer = false;
  bool InCallee = false; ///< A callee makes the access, so the variable has an address.

  /// The function without a body in this unit that is only assumed to make the access.
  const clang::FunctionDecl *AssumedOf = nullptr;

  /// The outermost N of a call like `get<N>(tuple)`, if only that element is meant.
  std::optional<int64_t> Element = std::nullopt;

  bool overlaps(const Place &Other) const;
  bool operator==(const Place &Other) const;
};

struct Effects {
  llvm::SmallVector<Place, 2> Reads;
  llvm::SmallVector<Place, 2> Writes;

  bool changes(const Place &Where) const;
  bool changesWhatIsUsedBy(const Effects &Other, bool CountAssumed) const;
};

/// The object that an lvalue designates.
Place placeOf(const clang::Expr &E);

class EffectFinder {
public:
  explicit EffectFinder(const CollectContext &Unit) : Unit(Unit) {}

  Effects of(const clang::Expr &E);

private:
  struct Invocation {
    const clang::FunctionDecl &Callee;
    Place Object;
    llvm::ArrayRef<const clang::Expr *> Arguments;
  };

  void add(const clang::Stmt *S, Effects &Found);
  void addCall(const clang::CallExpr &Call, Effects &Found);
  void addInvocation(const Invocation &Call, Effects &Found);
  void addDeclared(const Invocation &Call, Effects &Found) const;
  const Effects &summaryOf(const clang::FunctionDecl &Definition);

  const CollectContext &Unit;
  std::map<const clang::FunctionDecl *, Effects> Summaries;
};

} // namespace hipshift

#endif
