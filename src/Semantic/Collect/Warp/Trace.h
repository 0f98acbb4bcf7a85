// Lists what a kernel does that other threads can notice, in the order of its text, with its calls
// followed. Each event knows the conditions that lead to it and the statements that hold it.
//
// Events point into the trace, which therefore cannot be copied or moved.

#ifndef HIPSHIFT_SEMANTIC_WARP_TRACE_H
#define HIPSHIFT_SEMANTIC_WARP_TRACE_H

#include "Meetings.h"
#include "Spins.h"
#include "Summaries.h"
#include "Threads.h"

namespace hipshift::warp {

/// One statement of a compound statement, in one call of its function.
struct Position {
  const Position *Outer;
  const clang::CompoundStmt *Block;
  unsigned Index;
  const Frame *In;
};

/// The events of one loop: those from Begin up to End.
struct LoopRun {
  size_t Begin = 0, End = 0;
};

enum class EventKind : uint8_t { Meets, Spins, Writes, ReadsShared, CallsOut };

struct Event {
  EventKind Kind;
  const clang::Stmt *Node;
  const Frame *In;
  const Guard *Passed;
  const Position *At;
  const LoopRun *Around; ///< The innermost loop, or null.

  Meeting Met = Meeting::Block; ///< For Meets.
  Spin Wait = {};               ///< For Spins.
  Place Target = {};            ///< For Spins, Writes and ReadsShared.
  Value Address = {};           ///< The same.

  bool meets(Meeting Wanted) const { return Kind == EventKind::Meets && Met == Wanted; }
  const clang::CallExpr &call() const { return *clang::cast<clang::CallExpr>(Node); }
};

class Trace {
public:
  Trace(Values &Sources, Summaries &Contents, const clang::FunctionDecl &Function);
  Trace(const Trace &) = delete;

  llvm::ArrayRef<Event> events() const { return Events; }
  /// Those after Current, which is one of them.
  llvm::ArrayRef<Event> after(const Event &Current) const {
    return events().drop_front(&Current - Events.data() + 1);
  }

private:
  struct Path {
    const Frame *In;
    const Guard *Passed = nullptr;
    const Position *At = nullptr;
    const LoopRun *Around = nullptr;
    bool InSpin = false; ///< A spin that is already listed stands for the accesses here.
  };

  void visit(const clang::Stmt *Root, Path Here);
  void visitSequence(const clang::CompoundStmt &Block, Path Here, const clang::SwitchStmt *Switch);
  void visitArms(const clang::Stmt &Branch, const clang::Expr *Condition, const clang::Stmt *Then,
                 const clang::Stmt *Else, Path Here);
  void visitLoop(const clang::Stmt &Node, const Loop &Parts, Path Here);
  void visitOperation(const clang::Stmt &Node, Path Here);
  void visitCallee(const Frame *Inner, Path Here);
  Path guarded(Path Here, Guard New);
  Event &add(EventKind Kind, const clang::Stmt &Node, const Path &Here);

  Values &Sources;
  Summaries &Contents;
  const Frame Top;
  const Summary Whole;
  std::vector<Event> Events;
  std::deque<Guard> Guards;
  std::deque<Position> Positions;
  std::deque<LoopRun> Loops;
  unsigned CallsWalked = 0;
};

} // namespace hipshift::warp

#endif
