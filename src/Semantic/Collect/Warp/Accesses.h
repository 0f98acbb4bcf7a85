// The accesses to memory by which threads signal to each other.

#ifndef HIPSHIFT_SEMANTIC_WARP_ACCESSES_H
#define HIPSHIFT_SEMANTIC_WARP_ACCESSES_H

#include "Values.h"
#include <vector>

namespace hipshift::warp {

enum class AccessKind : uint8_t {
  Poll,    ///< Reads afresh: a volatile or atomic load, or an atomic that changes nothing.
  Swap,    ///< An atomic that sets a value or a bit, and so may take a lock.
  Compare, ///< A compare-and-swap.
  Count,   ///< An atomic that moves a counter on.
  Store,
  Acquire, ///< Waits for a semaphore.
  Await,   ///< Waits for an atomic object to change.
};

struct Access {
  AccessKind Kind;
  Value Operation;
  Value Address;
  /// What a swap sets, or what a compare-and-swap expects, if it is written out.
  const clang::Expr *Operand = nullptr;
  const clang::Expr *Desired = nullptr; ///< What a compare-and-swap sets.

  bool writes() const { return Kind != AccessKind::Poll && Kind != AccessKind::Await; }
};

/// The variable or field that an address lies in.
struct Place {
  const clang::Decl *Name = nullptr;
  bool Shared = false;
};

/// What Node itself does, without looking at what is under it.
std::optional<Access> accessOf(Values &Sources, const clang::Stmt *Node, const Frame *In);
/// The accesses under Root, and in the project's functions that it calls.
std::vector<Access> accessesIn(Values &Sources, const clang::Stmt *Root, const Frame *In);
Place placeOf(Values &Sources, Value Address);
bool writesTo(Values &Sources, llvm::ArrayRef<Access> Accesses, const clang::Decl *Name);

/// The target of an assignment or a step.
const clang::Expr *assignedBy(const clang::Stmt *Node);

} // namespace hipshift::warp

#endif
