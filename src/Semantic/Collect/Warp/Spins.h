// Recognises a loop that only another thread can end.
//
// Every way out of such a loop depends on memory that it reads afresh, and on nothing that it
// advances itself. That leaves out lock-free updates, probes of a hash table, work queues, and
// waits that time out.

#ifndef HIPSHIFT_SEMANTIC_WARP_SPINS_H
#define HIPSHIFT_SEMANTIC_WARP_SPINS_H

#include "Accesses.h"

namespace hipshift::warp {

struct Loop {
  const clang::Stmt *Whole;
  const clang::Expr *Condition; ///< May be null.
  const clang::Stmt *Body;
  const clang::Stmt *Step = nullptr;
};

/// A `while`, `do` or `for`, or a labelled `if` that jumps back to its label.
std::optional<Loop> asLoop(const clang::Stmt *Node);
/// The `break`, `continue`, `return` and `goto` statements that end an iteration of the loop.
std::vector<const clang::Stmt *> jumpsOf(const Loop &Around);

struct Spin {
  Place Watched;
  Value Address = {};
  std::vector<Value> Conditions; ///< The expressions that decide when it ends.
  /// The threads take turns: it acquires a lock, or waits for its ticket.
  bool Exclusive = false;
  const clang::Expr *Ticket = nullptr; ///< The atomic that draws the ticket.
  /// It writes what it watches before it ends, as when a critical section is inside the loop.
  bool Releases = false;
  bool StoresData = false; ///< What it swaps in is no constant.
  bool AsWarp = false;     ///< The lanes of a warp agree on when to leave.
};

std::optional<Spin> asSpin(Values &Sources, const Loop &Candidate, const Frame *In);

} // namespace hipshift::warp

#endif
