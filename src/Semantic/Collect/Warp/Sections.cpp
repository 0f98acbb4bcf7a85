// Finds the statements from the taking of a lock to its release, as the body of a lambda.
//
// They grow until no jump, label or declaration crosses their edge. A lane runs them alone, so they
// must not meet other threads.

#include "Entry.h"

using namespace clang;

namespace hipshift::warp {
namespace {

/// The statements of Head's block, from Head's to Last.
struct Run {
  const Position *Head;
  unsigned Last;

  llvm::ArrayRef<const Stmt *> statements() const {
    return {Head->Block->body_begin() + Head->Index, Head->Block->body_begin() + Last + 1};
  }
  llvm::ArrayRef<const Stmt *> rest() const {
    return {Head->Block->body_begin() + Last + 1, Head->Block->body_end()};
  }
  bool isOutermost() const { return !Head->Outer || Head->Outer->In != Head->In; }
  /// The statement of the block that holds At, if one does.
  const Position *holderOf(const Position *At) const {
    while (At && (At->Block != Head->Block || At->In != Head->In))
      At = At->Outer;
    return At;
  }
  bool holds(const Event &Step) const {
    const Position *Holder = holderOf(Step.At);
    return Holder && Holder->Index >= Head->Index && Holder->Index <= Last;
  }
};

/// The least run that holds both.
Run spanning(const Event &First, const Event &Last) {
  for (const Position *Head = First.At;; Head = Head->Outer)
    if (const Position *End = Run{Head, 0}.holderOf(Last.At))
      return {Head, End->Index};
}

/// Whether a statement under Root leads out of it, or is led to from outside. Returns do not count.
bool jumpsAcross(const Stmt *Root, bool Breaks, bool Continues, bool Cases) {
  if (!Root || isa<Expr>(Root))
    return false;
  if ((Breaks && isa<BreakStmt>(Root)) || (Continues && isa<ContinueStmt>(Root)) ||
      (Cases && isa<SwitchCase>(Root)))
    return true;
  const bool Repeats = isa<WhileStmt, DoStmt, ForStmt, CXXForRangeStmt>(Root);
  const bool Switches = isa<SwitchStmt>(Root);
  return llvm::any_of(Root->children(), [&](const Stmt *Child) {
    return jumpsAcross(Child, Breaks && !Repeats && !Switches, Continues && !Repeats,
                       Cases && !Switches);
  });
}

bool anyStatement(llvm::ArrayRef<const Stmt *> Roots,
                  llvm::function_ref<bool(const Stmt *)> Matches) {
  bool Found = false;
  for (const Stmt *Root : Roots)
    forEachNode(Root, [&](const Stmt *Node) {
      Found = Found || Matches(Node);
      return !Found && !isa<Expr>(Node);
    });
  return Found;
}

/// Whether each `goto` of the function is on the same side of the run's edge as its label.
bool keepsLabels(const Run &Body) {
  auto Inside = [&](const Stmt *Node) {
    return llvm::any_of(Body.statements(), [&](const Stmt *Root) { return contains(Root, Node); });
  };
  return !anyStatement(Body.Head->In->Function->getBody(), [&](const Stmt *Node) {
    const auto *Jump = dyn_cast<GotoStmt>(Node);
    return Jump && Inside(Jump) != Inside(Jump->getLabel()->getStmt());
  });
}

/// Whether something that the run declares is still needed after it.
bool declaresForRest(const Run &Body) {
  auto IsNeeded = [&](const Decl *Declared) {
    const auto *Variable = dyn_cast<VarDecl>(Declared);
    if (!Variable || isa<DecompositionDecl>(Variable) || Variable->getType().isDestructedType() ||
        Variable->getType()->isArrayType() || Variable->isConstexpr())
      return true;
    return llvm::any_of(Body.rest(), [&](const Stmt *Later) {
      return anyNode(Later, [&](const Stmt *Node) {
        return isa<DeclRefExpr>(Node) && cast<DeclRefExpr>(Node)->getDecl() == Variable;
      });
    });
  };
  return !Body.rest().empty() && llvm::any_of(Body.statements(), [&](const Stmt *Statement) {
    const auto *Declarations = dyn_cast<DeclStmt>(Statement);
    return Declarations && llvm::any_of(Declarations->decls(), IsNeeded);
  });
}

bool returns(const Run &Body) { return anyStatement(Body.statements(), llvm::IsaPred<ReturnStmt>); }

/// Grows the run until it can be a lambda. One that returns must end its function.
std::optional<Run> closed(Run Body) {
  while (true) {
    const bool Escapes =
        !keepsLabels(Body) || llvm::any_of(Body.statements(), [](const Stmt *Statement) {
          return jumpsAcross(Statement, true, true, true);
        });
    if ((Escapes || returns(Body)) && !Body.isOutermost())
      Body = {Body.Head->Outer, Body.Head->Outer->Index};
    else if (declaresForRest(Body) || ((Escapes || returns(Body)) && !Body.rest().empty()))
      ++Body.Last;
    else
      return Escapes ? std::nullopt : std::optional(Body);
  }
}

/// The event that starts the section: the lock itself, or the drawing of its ticket.
const Event &startOf(const Entry &Start, const Event &Lock) {
  const Event *First = &Lock;
  for (const Event &Step : Start.Steps.events())
    if (&Step < &Lock && Step.Node == Lock.Wait.Ticket)
      First = &Step;
  return *First;
}

/// Whether the run gives back each lock of that place that it takes, with no release left over.
bool isBalanced(const Entry &Start, const Event &Lock, const Run &Body) {
  int Held = Lock.Wait.Releases ? 0 : 1;
  for (const Event &Step : Start.Steps.after(Lock)) {
    const bool Takes = Step.Kind == EventKind::Spins && Step.Wait.Exclusive;
    if (Step.Target.Name != Lock.Target.Name || !(Takes || Step.Kind == EventKind::Writes) ||
        forkOf(Lock.Passed, Step.Passed))
      continue;
    if (!Body.holds(Step))
      return Held <= 0 && (Takes || Lock.Wait.Releases);
    if (!Takes || !Step.Wait.Releases)
      Held += Takes ? 1 : -1;
  }
  return Held <= 0;
}

bool meetsOthers(const Entry &Start, const Run &Body) {
  return llvm::any_of(Start.Steps.events(), [&](const Event &Step) {
    return Step.Kind == EventKind::Meets && Body.holds(Step);
  });
}

std::optional<CriticalSection> describe(const Entry &Start, const Run &Body) {
  CriticalSection Result;
  const llvm::ArrayRef<const Stmt *> Statements = Body.statements();
  Result.Statements =
      Start.Unit.spelled({Statements.front()->getBeginLoc(), Statements.back()->getEndLoc()});
  const FunctionDecl *Function = Body.Head->In->Function;
  if (returns(Body) && !Function->getReturnType()->isVoidType()) {
    if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
      Function = Pattern;
    Result.ResultType =
        Function->getDeclaredReturnType().getAsString(Start.Unit.context().getPrintingPolicy());
  }
  return Result.Statements.valid() ? std::optional(Result) : std::nullopt;
}

} // namespace

std::optional<CriticalSection> sectionOf(const Entry &Start, const Event &Lock) {
  const Event &First = startOf(Start, Lock);
  std::vector<const Event *> Releases;
  if (Lock.Wait.Releases)
    Releases.push_back(&Lock);
  for (const Event &Step : Start.Steps.after(Lock))
    if (Step.Kind == EventKind::Writes && Step.Target.Name == Lock.Target.Name &&
        !forkOf(Lock.Passed, Step.Passed))
      Releases.push_back(&Step);
  for (const Event *Release : Releases) {
    const std::optional<Run> Body = closed(spanning(First, *Release));
    if (!Body || meetsOthers(Start, *Body))
      return std::nullopt;
    if (isBalanced(Start, Lock, *Body))
      return describe(Start, *Body);
  }
  return std::nullopt;
}

} // namespace hipshift::warp
