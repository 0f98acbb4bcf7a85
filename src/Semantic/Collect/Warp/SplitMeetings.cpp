// Finds threads of one wavefront that must meet, and that reach the meeting by different paths.

#include "Entry.h"

using namespace clang;

namespace hipshift::warp {
namespace {

/// Whether the first statement of the arm always makes the call.
bool startsWith(const Stmt *Arm, const CallExpr &Call) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Arm))
    Arm = Block->body_front();
  if (!isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(Arm) || !contains(Arm, &Call))
    return false;
  const auto *Declarations = dyn_cast<DeclStmt>(Arm);
  return (!Declarations || Declarations->isSingleDecl()) && !anyNode(Arm, [&](const Stmt *Node) {
           const auto *Binary = dyn_cast<BinaryOperator>(Node);
           const bool Sequences = isa<AbstractConditionalOperator, LambdaExpr, StmtExpr>(Node) ||
                                  (Binary && (Binary->isLogicalOp() || Binary->isCommaOp()));
           return Sequences && contains(Node, &Call);
         });
}

/// Whether one call can choose between the arguments of the two.
bool haveLikeArguments(const CallExpr &First, const CallExpr &Second) {
  return First.getDirectCallee() == Second.getDirectCallee() && !First.getType()->isVoidType() &&
         llvm::all_of(llvm::zip_equal(First.arguments(), Second.arguments()), [](auto Pair) {
           return isa<CXXDefaultArgExpr>(std::get<0>(Pair)) ==
                      isa<CXXDefaultArgExpr>(std::get<1>(Pair)) &&
                  !std::get<0>(Pair)->getType()->isPointerType();
         });
}

class Checker {
public:
  explicit Checker(Entry &Start) : Start(Start) {
    // Many events under one guard part with others in the same way.
    llvm::DenseSet<std::pair<const Guard *, const FunctionDecl *>> Seen;
    for (const Event &Step : Start.Steps.events())
      if (Step.Kind == EventKind::Meets && Step.Passed &&
          Seen.insert({Step.Passed, Step.call().getDirectCallee()}).second)
        Guarded.push_back(&Step);
  }

  void run() {
    for (auto [Index, First] : llvm::enumerate(Guarded))
      for (const Event *Second : llvm::drop_begin(Guarded, Index + 1))
        check(*First, *Second);
  }

private:
  static bool isPartial(const Event &Step) {
    return Step.meets(Meeting::Wait) || Step.meets(Meeting::Arrival);
  }

  void check(const Event &First, const Event &Second) {
    if (First.meets(Meeting::Block) && Second.meets(Meeting::Block))
      checkBarriers(First, Second);
    else if (isPartial(First) && isPartial(Second))
      checkPartialBarriers(First, Second);
    else if (namesWholeWarp(First) && namesWholeWarp(Second) &&
             calleeName(First.call()) == calleeName(Second.call()))
      checkWarpCalls(First, Second);
  }

  /// CUDA asks that a warp reach a barrier as a whole, so a condition that may part its lanes is
  /// taken to part only warps.
  Crowd nearestApart(const Event &First, const Event &Second) {
    const Parting Apart = Start.Threads.parting(First.Passed, Second.Passed);
    return Apart.Certain ? Apart.Nearest : std::min(Apart.Nearest, Crowd::Warps);
  }

  void checkBarriers(const Event &First, const Event &Second) {
    const Guard *Fork = forkOf(First.Passed, Second.Passed);
    const Guard &At = Fork ? *Fork : *First.Passed;
    Start.addDependence(*At.Branch, At.Condition.In, Rendezvous::Call, nearestApart(First, Second),
                        "syncthreads");
  }

  void checkPartialBarriers(const Event &First, const Event &Second) {
    // Arrivals that come first in the text are made before the wait, unless a branch has both.
    const bool FirstWaits = First.meets(Meeting::Wait);
    if (!FirstWaits && !(Second.meets(Meeting::Wait) && forkOf(First.Passed, Second.Passed) &&
                         !calleeName(First.call()).ends_with("_drop")))
      return;
    const Event &Wait = FirstWaits ? First : Second;
    Start.addDependence(*Wait.Node, Wait.In, Rendezvous::PartialBarrier,
                        nearestApart(First, Second), calleeName(Wait.call()));
  }

  bool namesWholeWarp(const Event &Step) const {
    return takesMask(Step.call()) &&
           static_cast<uint32_t>(
               Start.Sources.constant({Step.call().getArg(0), Step.In}).value_or(0)) == ~0U;
  }

  void checkWarpCalls(const Event &First, const Event &Second) {
    const Guard *Fork = forkOf(First.Passed, Second.Passed);
    const Parting Apart = Fork ? Start.Threads.parting(First.Passed, Second.Passed) : Parting();
    if (Apart.Nearest == Crowd::Lanes && !addTwins(*Fork, First, Second, Apart) && Apart.Certain)
      Start.addDependence(*Fork->Branch, Fork->Condition.In, Rendezvous::Call, Crowd::Lanes,
                          calleeName(First.call()));
  }

  /// Returns whether one call before the branch can stand for both.
  bool addTwins(const Guard &Fork, const Event &First, const Event &Second, Parting Apart) {
    const auto *Branch = dyn_cast<IfStmt>(Fork.Branch);
    const auto *Choice = dyn_cast<ConditionalOperator>(Fork.Branch);
    const CallExpr &Then = First.call();
    const CallExpr &Else = Second.call();
    const bool Leads =
        Choice ? bare(Choice->getTrueExpr()) == &Then && bare(Choice->getFalseExpr()) == &Else &&
                     Choice->getFalseExpr()->getEndLoc() == Else.getEndLoc()
               : Branch && Branch->getElse() && !Branch->getConditionVariable() &&
                     startsWith(Branch->getThen(), Then) && startsWith(Branch->getElse(), Else);
    const auto MeetingsUnderFork = llvm::count_if(Start.Steps.events(), [&](const Event &Step) {
      return Step.Kind == EventKind::Meets && passes(Step.Passed, Fork);
    });
    if (!Leads || MeetingsUnderFork != 2 || !haveLikeArguments(Then, Else))
      return false;
    const Span Condition = Start.Unit.spelled(Fork.Condition.Node->getSourceRange());
    const Span FirstCall = Start.Unit.spelled(Then.getSourceRange());
    const Span SecondCall = Start.Unit.spelled(Else.getSourceRange());
    const Span Whole = Start.Unit.spelled(Fork.Branch->getSourceRange());
    if (!Whole.valid() || !llvm::all_of(llvm::ArrayRef{Condition, FirstCall, SecondCall},
                                        [&](Span Part) { return Whole.contains(Part); }))
      return false;
    Start.Unit.add<TwinCalls>(Condition, FirstCall, SecondCall, Choice != nullptr, Apart.Certain);
    return true;
  }

  /// Whether the path goes through either arm of that branch.
  static bool passes(const Guard *Path, const Guard &Fork) {
    while (Path && (Path->Branch != Fork.Branch || Path->Condition.In != Fork.Condition.In))
      Path = Path->Outer;
    return Path != nullptr;
  }

  Entry &Start;
  std::vector<const Event *> Guarded;
};

} // namespace

void checkSplitMeetings(Entry &Start) { Checker(Start).run(); }

} // namespace hipshift::warp
