// What each function contains, with all that it calls, so that most kernels need no closer look.

#ifndef HIPSHIFT_SEMANTIC_WARP_SUMMARIES_H
#define HIPSHIFT_SEMANTIC_WARP_SUMMARIES_H

#include "Values.h"

namespace hipshift::warp {

struct Summary {
  bool Meets = false;      ///< It has a barrier or a warp function.
  bool Watches = false;    ///< It reads memory afresh, or swaps.
  bool Spins = false;      ///< It may do so in a loop.
  bool UsesShared = false; ///< It names a `__shared__` variable.
  bool UsesRows = false;   ///< It reads threadIdx.y or threadIdx.z.
  bool CallsOut = false;   ///< It calls a device function of another unit.

  /// Whether its threads may depend on each other.
  bool isSuspect() const { return Meets || Spins || UsesShared || CallsOut; }
};

class Summaries {
public:
  explicit Summaries(Values &Sources) : Sources(Sources) {}

  const Summary &of(const clang::FunctionDecl &Function);
  Summary of(const clang::Stmt *Root, const Frame *In);
  /// The device function that Node calls, if another unit defines it.
  const clang::FunctionDecl *foreignCallee(const clang::Stmt *Node) const;

private:
  Values &Sources;
  std::map<const clang::FunctionDecl *, Summary> Known;
};

} // namespace hipshift::warp

#endif
