#include "Spins.h"
#include "Meetings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace hipshift::warp {
namespace {

void collectJumps(const Stmt *Root, bool Breaks, bool Continues, std::vector<const Stmt *> &Jumps) {
  forEachNode(Root, [&](const Stmt *Node) {
    if (isa<ReturnStmt, GotoStmt>(Node) || (Breaks && isa<BreakStmt>(Node)) ||
        (Continues && isa<ContinueStmt>(Node)))
      Jumps.push_back(Node);
    if (!isa<WhileStmt, DoStmt, ForStmt, CXXForRangeStmt, SwitchStmt>(Node))
      return !isa<Expr>(Node);
    for (const Stmt *Child : Node->children())
      collectJumps(Child, false, Continues && isa<SwitchStmt>(Node), Jumps);
    return false;
  });
}

/// The expressions that decide when a loop ends.
class Exits {
public:
  Exits(Values &Sources, const Loop &Around, const Frame *In)
      : Sources(Sources), Around(Around), In(In) {
    add(Around.Condition);
    for (const Stmt *Jump : jumpsOf(Around))
      addGuardsOf(Jump);
    for (size_t Next = 0; Next < Deciding.size(); ++Next)
      addSourcesOf(Deciding[Next]);
  }

  llvm::ArrayRef<const Expr *> expressions() const { return Deciding.getArrayRef(); }

  /// Whether one of them reads a variable that each iteration derives from its last value.
  bool advance() const {
    return llvm::any_of(Variables, [&](const VarDecl *Variable) {
      llvm::DenseSet<const VarDecl *> Seen;
      return feeds(*Variable, *Variable, Seen);
    });
  }

  bool read(const Decl *Name) const { return Names.contains(Name); }

  llvm::SmallVector<Definition, 2> setsInLoop(const VarDecl &Variable) const {
    return llvm::filter_to_vector<2>(Sources.definitions(Variable), [&](const Definition &Set) {
      return contains(Around.Body, Set.At) || contains(Around.Condition, Set.At) ||
             contains(Around.Step, Set.At);
    });
  }

private:
  void add(const Expr *Node) {
    if (Node)
      Deciding.insert(Node);
  }

  void addGuardsOf(const Stmt *Guarded) {
    forEachNode(Around.Body, [&](const Stmt *Node) {
      if (!contains(Node, Guarded))
        return false;
      if (const auto *Branch = dyn_cast<IfStmt>(Node))
        add(Branch->getCond());
      else if (const auto *Switch = dyn_cast<SwitchStmt>(Node))
        add(Switch->getCond());
      return true;
    });
  }

  void addSourcesOf(const Expr *Root) {
    forEachNode(Root, [&](const Stmt *Node) {
      if (const auto *Member = dyn_cast<MemberExpr>(Node))
        Names.insert(Member->getMemberDecl()->getCanonicalDecl());
      const auto *Reference = dyn_cast<DeclRefExpr>(Node);
      const auto *Variable = Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
      if (!Variable || !Variables.insert(Variable))
        return true;
      Names.insert(Variable->getCanonicalDecl());
      for (const Definition &Set : setsInLoop(*Variable)) {
        add(Set.Source);
        addGuardsOf(Set.At);
      }
      return true;
    });
  }

  /// `x = __shfl_sync(mask, x, leader)` hands a value round and makes no new one.
  bool onlyShares(const Expr &Source, const VarDecl &Variable) const {
    const auto *Call = dyn_cast<CallExpr>(bare(&Source));
    return Call && isAgreed(Sources, {Call, In}) &&
           llvm::any_of(Call->arguments(),
                        [&](const Expr *Argument) { return localVariable(Argument) == &Variable; });
  }

  bool feeds(const VarDecl &From, const VarDecl &To, llvm::DenseSet<const VarDecl *> &Seen) const {
    return llvm::any_of(setsInLoop(To), [&](const Definition &Set) {
      if (!Set.Source)
        return true;
      return !onlyShares(*Set.Source, To) && anyNode(Set.Source, [&](const Stmt *Node) {
        const auto *Reference = dyn_cast<DeclRefExpr>(Node);
        const VarDecl *Read = Reference ? localVariable(Reference) : nullptr;
        return Read && (Read == &From || (Seen.insert(Read).second && feeds(From, *Read, Seen)));
      });
    });
  }

  Values &Sources;
  const Loop &Around;
  const Frame *In;
  llvm::SetVector<const Expr *> Deciding;
  llvm::SetVector<const VarDecl *> Variables;
  llvm::DenseSet<const Decl *> Names;
};

/// Whether an atomic's operand is the same at every attempt, and was not read from memory.
bool isFixed(Values &Sources, const Exits &Ways, const Access &Attempt, const Frame *In) {
  if (!Attempt.Operand)
    return true;
  Value Operand = Attempt.Operation.with(Attempt.Operand);
  const VarDecl *Variable = localVariable(Attempt.Operand);
  if (Variable && Operand.In == In && Attempt.Operand->isLValue()) {
    // A failed compare_exchange overwrites what it expected, so a lock must set that again.
    llvm::SmallVector<Definition, 2> Sets = Ways.setsInLoop(*Variable);
    return !Sets.empty() && llvm::all_of(Sets, [&](const Definition &Set) {
      return Set.Source && Sources.constant({Set.Source, In});
    });
  }
  Value Source = Sources.resolve(Operand);
  if (Attempt.Kind == AccessKind::Compare && !Sources.constant(Source))
    return isa<FloatingLiteral, CXXNullPtrLiteralExpr>(Source.Node) ||
           (isa<DeclRefExpr>(Source.Node) &&
            isa<ParmVarDecl>(cast<DeclRefExpr>(Source.Node)->getDecl()) &&
            Sources.definitions(*cast<VarDecl>(cast<DeclRefExpr>(Source.Node)->getDecl())).empty());
  return accessesIn(Sources, Source.Node, Source.In).empty();
}

/// The draw, in `while (serving != ticket)` where an atomic counter gave the ticket.
const Expr *ticketOf(Values &Sources, const Exits &Ways, const Frame *In) {
  for (const Expr *Node : Ways.expressions())
    if (const auto *Test = dyn_cast<BinaryOperator>(bare(Node)); Test && Test->isEqualityOp())
      for (const Expr *Side : {Test->getLHS(), Test->getRHS()}) {
        const Value Source = Sources.resolve({Side, In});
        const std::optional<Access> Draw = accessOf(Sources, Source.Node, Source.In);
        if (Draw && Draw->Kind == AccessKind::Count)
          return Source.Node;
      }
  return nullptr;
}

/// The access that the loop waits on: an attempt on a lock, or else a poll.
std::optional<Access> watchOf(Values &Sources, const Exits &Ways, llvm::ArrayRef<Access> Deciding,
                              const Frame *In) {
  std::optional<Access> Watch;
  for (Access Touch : Deciding) {
    bool Attempt = Touch.Kind == AccessKind::Swap || Touch.Kind == AccessKind::Compare;
    if (Touch.Kind == AccessKind::Count || (Attempt && !isFixed(Sources, Ways, Touch, In)))
      return std::nullopt;
    // Taking a flag down consumes a signal; it locks nothing.
    if (Touch.Kind == AccessKind::Swap && Touch.Operand &&
        Sources.constant(Touch.Operation.with(Touch.Operand)) == 0)
      Touch.Kind = AccessKind::Poll;
    if (Touch.Kind != AccessKind::Store && (!Watch || (!Watch->writes() && Touch.writes())))
      Watch = Touch;
  }
  return Watch;
}

} // namespace

std::optional<Loop> asLoop(const Stmt *Node) {
  if (const auto *While = dyn_cast<WhileStmt>(Node))
    return Loop{Node, While->getCond(), While->getBody()};
  if (const auto *Do = dyn_cast<DoStmt>(Node))
    return Loop{Node, Do->getCond(), Do->getBody()};
  if (const auto *For = dyn_cast<ForStmt>(Node))
    return Loop{Node, For->getCond(), For->getBody(), For->getInc()};
  const auto *Label = dyn_cast<LabelStmt>(Node);
  const auto *Branch = Label ? dyn_cast<IfStmt>(Label->getSubStmt()) : nullptr;
  if (Branch && anyNode(Branch->getThen(), [&](const Stmt *Inner) {
        const auto *Jump = dyn_cast<GotoStmt>(Inner);
        return Jump && Jump->getLabel() == Label->getDecl();
      }))
    return Loop{Branch, Branch->getCond(), Branch->getThen()};
  return std::nullopt;
}

std::vector<const Stmt *> jumpsOf(const Loop &Around) {
  std::vector<const Stmt *> Jumps;
  collectJumps(Around.Body, true, true, Jumps);
  return Jumps;
}

std::optional<Spin> asSpin(Values &Sources, const Loop &Candidate, const Frame *In) {
  const Exits Ways(Sources, Candidate, In);
  if (Ways.advance() || anyNode(Candidate.Whole, isBlockBarrier))
    return std::nullopt;
  std::vector<Access> Deciding;
  for (const Expr *Node : Ways.expressions())
    llvm::append_range(Deciding, accessesIn(Sources, Node, In));
  std::optional<Access> Watch = watchOf(Sources, Ways, Deciding, In);
  if (!Watch)
    return std::nullopt;

  std::vector<Access> Others = accessesIn(Sources, Candidate.Body, In);
  llvm::append_range(Others, accessesIn(Sources, Candidate.Step, In));
  llvm::erase_if(Others, [&](const Access &Other) {
    return llvm::any_of(Deciding, [&](const Access &Touch) {
      return Touch.Kind != AccessKind::Store && Touch.Operation.Node == Other.Operation.Node;
    });
  });
  Spin Result;
  Result.Watched = placeOf(Sources, Watch->Address);
  Result.Address = Watch->Address;
  Result.Ticket = ticketOf(Sources, Ways, In);
  Result.Exclusive = Watch->writes() || Result.Ticket;
  Result.StoresData = Watch->Desired && !Sources.constant(Watch->Operation.with(Watch->Desired));
  Result.Releases = writesTo(Sources, Others, Result.Watched.Name);
  bool ChangesExit = llvm::any_of(Others, [&](const Access &Other) {
    return Other.writes() && Ways.read(placeOf(Sources, Other.Address).Name);
  });
  // A loop that changes the memory of its own condition is doing work, not waiting.
  bool TestsDirectly = contains(Candidate.Condition, Watch->Operation.Node);
  if (ChangesExit && (TestsDirectly || !Result.Releases))
    return std::nullopt;
  for (const Expr *Node : Ways.expressions()) {
    Result.Conditions.push_back({Node, In});
    Result.AsWarp |= anyNode(Node, [&](const Stmt *Part) {
      const auto *Call = dyn_cast<CallExpr>(Part);
      return Call && isAgreed(Sources, {Call, In});
    });
  }
  return Result;
}

} // namespace hipshift::warp
