// What each function contains, with all that it calls, so that most kernels need no closer look.

#ifndef HIPSHIFT_SEMANTIC_WARP_SUMMARIES_H
#define HIPSHIFT_SEMANTIC_WARP_SUMMARIES_H

#include "Values.h"
#include <set>

namespace hipshift::warp {

/// The name of the meeting that Node is: a warp function that takes a mask, or `syncthreads`.
llvm::StringRef meetingOf(const clang::Stmt *Node);

struct Summary {
  std::set<llvm::StringRef> Meetings;
  bool Watches = false;  ///< It reads memory afresh, or swaps.
  bool UsesRows = false; ///< It reads threadIdx.y or threadIdx.z.
  /// It has a loop that watches, a meeting in both arms of a branch, a wait on a barrier, or a call
  /// to another unit.
  bool Suspect = false;
};

class Summaries {
public:
  explicit Summaries(Values &Sources) : Sources(Sources) {}

  const Summary &of(const clang::FunctionDecl &Function);
  Summary of(const clang::Stmt *Root, const Frame *In);
  /// The meetings that both arms of the branch have.
  std::set<llvm::StringRef> inBothArms(const clang::IfStmt &Branch);
  /// The device function that Node calls, if another unit defines it.
  const clang::FunctionDecl *foreignCallee(const clang::Stmt *Node) const;

private:
  std::set<llvm::StringRef> meetingsIn(const clang::Stmt *Root);

  Values &Sources;
  std::map<const clang::FunctionDecl *, Summary> Known;
};

} // namespace hipshift::warp

#endif
