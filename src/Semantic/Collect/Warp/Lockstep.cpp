// Finds the places where threads that share a wavefront wait for each other.
//
// It walks from each kernel through the calls that may lead to one, keeping the conditions that it
// has passed, so that it knows which threads get there.

#include "Semantic/Collect/CollectContext.h"
#include "Spins.h"
#include "Summaries.h"
#include "Threads.h"
#include "hipshift/Core/Facts/Warp.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace hipshift {
namespace warp {
namespace {

/// Bounds the work on a kernel whose helpers call each other many times over.
constexpr unsigned MaxCallsWalked = 2000;

Crowd crowdOf(const llvm::BitVector &Threads) {
  if (anyTogether(Threads, WarpLanes))
    return Crowd::Lanes;
  return anyTogether(Threads, WavefrontLanes) ? Crowd::Warps : Crowd::One;
}

/// The first thread of each warp that has any of the threads.
llvm::BitVector warpsOf(const llvm::BitVector &Threads) {
  llvm::BitVector Firsts(Threads.size());
  for (unsigned Thread : Threads.set_bits())
    Firsts.set(Thread - (Thread % WarpLanes));
  return Firsts;
}

/// Whether control never passes beyond Node.
bool leaves(const Stmt *Node) {
  if (const auto *Compound = dyn_cast_or_null<CompoundStmt>(Node))
    return leaves(Compound->body_back());
  return isa_and_nonnull<ReturnStmt, ContinueStmt, BreakStmt>(Node);
}

bool isOpaque(const Stmt *Node) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  return Call && Call->getDirectCallee() &&
         Call->getDirectCallee()->getQualifiedNameAsString() == "hipshift::opaque";
}

/// Whether each jump can take a condition, and all other paths meet at the end of the body.
bool canHideJumps(const Loop &Around, llvm::ArrayRef<const Stmt *> Jumps) {
  return isa<CompoundStmt>(Around.Body) && llvm::none_of(Jumps, llvm::IsaPred<ContinueStmt>) &&
         !anyNode(Around.Body, [&](const Stmt *Node) {
           const auto *Branch = dyn_cast<IfStmt>(Node);
           return Branch && Branch->getElse() && llvm::is_contained(Jumps, Branch->getThen());
         });
}

ReleasingLoop describeLoop(const CollectContext &Unit, const Loop &Around) {
  ReleasingLoop Found;
  Found.Where = Unit.spelled(Around.Whole->getBeginLoc());
  const std::vector<const Stmt *> Jumps = jumpsOf(Around);
  bool Leaves = !llvm::all_of(Jumps, llvm::IsaPred<ContinueStmt>);
  if (Leaves && !canHideJumps(Around, Jumps))
    return Found;
  if (Around.Condition && !Around.Condition->isEvaluatable(Unit.context()))
    Found.Condition = Unit.spelled(Around.Condition->getSourceRange());
  if (!Leaves)
    return Found;
  for (const Stmt *Jump : Jumps)
    Found.Jumps.push_back(Unit.spelled(Jump->getBeginLoc()));
  Found.BodyEnd = Unit.spelled(Around.Body->getEndLoc());
  return Found;
}

/// A kernel, or a device function whose callers this unit may not have.
struct Entry {
  const FunctionDecl *Function;
  BlockShape Shape;
  bool CalledHere;
};

class Walk {
public:
  Walk(CollectContext &Unit, Values &Sources, Summaries &Contents, const Entry &Start)
      : Unit(Unit), Sources(Sources), Contents(Contents), Start(Start), Top{Start.Function},
        Threads(Sources, Start.Shape) {}

  void run() { visit(Start.Function->getBody(), &Top, nullptr); }

private:
  void visit(const Stmt *Root, const Frame *In, const Guard *Passed) {
    forEachNode(Root, [&](const Stmt *Node) {
      if (std::optional<Loop> Candidate = asLoop(Node))
        return !reportSpin(*Candidate, In, Passed);
      if (const auto *Compound = dyn_cast<CompoundStmt>(Node))
        visitSequence({Compound->body_begin(), Compound->body_end()}, In, Passed);
      else if (const auto *Branch = dyn_cast<IfStmt>(Node))
        visitBranch(*Branch, In, Passed);
      else if (const auto *Call = dyn_cast<CallExpr>(Node))
        visitCall(*Call, In, Passed);
      return !isa<CompoundStmt, IfStmt, LambdaExpr>(Node);
    });
  }

  void visitSequence(llvm::ArrayRef<const Stmt *> Statements, const Frame *In,
                     const Guard *Passed) {
    std::deque<Guard> Exits;
    for (const Stmt *Statement : Statements) {
      visit(Statement, In, Passed);
      const auto *Branch = dyn_cast<IfStmt>(Statement);
      if (Branch && Branch->getCond() && leaves(Branch->getThen()))
        Passed = &Exits.emplace_back(
            Guard{Passed, {Branch->getCond(), In}, false, Branch->getThen(), /*AfterExit=*/true});
    }
  }

  void visitBranch(const IfStmt &Branch, const Frame *In, const Guard *Passed) {
    if (!Branch.getCond())
      return;
    const Guard Taken{Passed, {Branch.getCond(), In}, true, Branch.getElse()};
    const Guard Skipped{Passed, {Branch.getCond(), In}, false, Branch.getThen()};
    for (llvm::StringRef Meeting : Contents.inBothArms(Branch))
      reportSplit(Branch, Meeting, Taken, Skipped);
    visit(Branch.getCond(), In, Passed);
    visit(Branch.getThen(), In, &Taken);
    visit(Branch.getElse(), In, &Skipped);
  }

  void visitCall(const CallExpr &Call, const Frame *In, const Guard *Passed) {
    if (const FunctionDecl *Foreign = Contents.foreignCallee(&Call))
      Unit.add<CrowdAtCall>(Unit.used(Call.getExprLoc()), Foreign->getQualifiedNameAsString(),
                            crowdOf(Threads.passing(Passed)));
    if (isBarrierWait(Sources, &Call))
      reportDividedWait(Call, In, Passed);
    const FunctionDecl *Callee = Sources.definitionOf(Call);
    if (!Callee || !Contents.of(*Callee).Suspect || ++CallsWalked > MaxCallsWalked)
      return;
    if (const Frame *Inner = Sources.enter(Call, In))
      visit(Callee->getBody(), Inner, Passed);
  }

  /// Whether the guard lets some threads of a wavefront through and holds others back.
  bool dividesWavefront(const Guard &Branch) {
    const Guard Opposite{Branch.Outer, Branch.Condition, !Branch.Holds};
    const llvm::BitVector Through = Threads.passing(&Branch), Held = Threads.passing(&Opposite);
    if (Through.anyCommon(Held))
      return Sources.mentions(Branch.Condition, "threadIdx");
    // Rows of a guessed width say nothing about where wavefronts end.
    return anyTogether(Through, Held, Start.Shape == GuessedRows ? MaxThreads : WavefrontLanes);
  }

  /// The fact is at the call that stands in the outermost such branch.
  void reportDividedWait(const CallExpr &Wait, const Frame *In, const Guard *Passed) {
    const Guard *Dividing = nullptr;
    for (; Passed; Passed = Passed->Outer)
      if (!Passed->AfterExit && dividesWavefront(*Passed))
        Dividing = Passed;
    if (!Dividing)
      return;
    const CallExpr *Call = &Wait;
    for (; In != Dividing->Condition.In; In = In->Caller)
      Call = In->Call;
    const SourceLocation Name = Call->getCallee()->IgnoreParenImpCasts()->getExprLoc();
    const Span Written = Unit.spelled(Name);
    Unit.add<DividedWait>(Written.valid() ? Written : Unit.used(Name),
                          Unit.spelled(Dividing->Condition.Node->getSourceRange()));
  }

  /// Returns whether that settles everything inside the loop.
  bool reportSpin(const Loop &Candidate, const Frame *In, const Guard *Passed) {
    if (!Contents.of(Candidate.Whole, In).Watches)
      return false;
    std::optional<Spin> Found = asSpin(Sources, Candidate, In);
    if (!Found)
      return false;
    const llvm::BitVector Spinning = Threads.passing(Passed);
    const Crowd Nearest = crowdOf(Found->AsWarp && !Found->Releases ? warpsOf(Spinning) : Spinning);
    const Span Where = Unit.spelled(Candidate.Whole->getBeginLoc());
    if (Found->Releases && Nearest != Crowd::One) {
      if (!anyNode(Candidate.Whole, isOpaque))
        Unit.Facts.add(describeLoop(Unit, Candidate));
    } else if (Found->Exclusive && Nearest != Crowd::One) {
      Unit.add<SpinLock>(Where,
                         isKernel() ? std::nullopt
                                    : std::optional(Start.Function->getQualifiedNameAsString()),
                         Nearest, routeTo(*Candidate.Whole, In), Start.CalledHere);
    } else if (!Found->Exclusive && !Found->Releases &&
               waitsWithinBlock(*Found, Spinning, Passed)) {
      Unit.add<SpinWait>(Where, routeTo(*Candidate.Whole, In));
    }
    return !Found->Releases;
  }

  bool waitsWithinBlock(const Spin &Wait, const llvm::BitVector &Spinning, const Guard *Passed) {
    auto Sets = [&](const Stmt *Code, const Frame *In) {
      return writesTo(Sources, accessesIn(Sources, Code, In), Wait.Watched.Name);
    };
    if (Spinning.none() || Spinning.size() == 1 ||
        (isKernel() && !Sets(Top.Function->getBody(), &Top)))
      return false;
    for (const Guard *Current = Passed; Current; Current = Current->Outer) {
      const Guard Opposite{Current->Outer, Current->Condition, !Current->Holds};
      const llvm::BitVector Others = Threads.passing(&Opposite);
      if (!Others.anyCommon(Spinning) && Sets(Current->OtherArm, Current->Condition.In))
        return anyTogether(Spinning, Others, WavefrontLanes);
    }
    if (Wait.Watched.Shared)
      return true;
    // In global memory, a block's first thread or the whole block most likely waits for another.
    return Wait.ByThread ? crowdOf(Spinning) != Crowd::One : !Wait.ByBlock && !Spinning.test(0);
  }

  void reportSplit(const IfStmt &Branch, llvm::StringRef Meeting, const Guard &Taken,
                   const Guard &Skipped) {
    const Frame *In = Taken.Condition.In;
    const llvm::BitVector First = Threads.passing(&Taken);
    const llvm::BitVector Second = Threads.passing(&Skipped);
    // Rows of a guessed width say nothing about where wavefronts end.
    bool WholeBlock = Meeting == "syncthreads";
    bool Guessed = Start.Shape == GuessedRows;
    unsigned Width = WholeBlock && !Guessed ? WavefrontLanes : WarpLanes;
    if (First.anyCommon(Second) || !anyTogether(First, Second, Width))
      return;
    if (WholeBlock || (namesWholeWarp(Branch.getThen(), In, Meeting) &&
                       namesWholeWarp(Branch.getElse(), In, Meeting)))
      Unit.add<SplitCall>(Unit.spelled(Branch.getBeginLoc()), Meeting, routeTo(Branch, In));
  }

  bool namesWholeWarp(const Stmt *Root, const Frame *In, llvm::StringRef Meeting) {
    return anyNode(Root, [&](const Stmt *Node) {
      const auto *Call = dyn_cast<CallExpr>(Node);
      if (Call && meetingOf(Call) == Meeting)
        return static_cast<uint32_t>(Sources.constant({Call->getArg(0), In}).value_or(0)) == ~0U;
      const Frame *Inner =
          Call && ++CallsWalked <= MaxCallsWalked ? Sources.enter(*Call, In) : nullptr;
      return Inner && namesWholeWarp(Inner->Function->getBody(), Inner, Meeting);
    });
  }

  /// The call or macro use, in the function where the walk started, that leads to At.
  std::optional<Span> routeTo(const Stmt &At, const Frame *In) const {
    while (In->Caller && In->Caller != &Top)
      In = In->Caller;
    const Span Use = Unit.used(In->Call ? In->Call->getExprLoc() : At.getBeginLoc());
    return Use.valid() && Use != Unit.spelled(At.getBeginLoc()) ? std::optional(Use) : std::nullopt;
  }

  bool isKernel() const { return Start.Function->hasAttr<CUDAGlobalAttr>(); }

  CollectContext &Unit;
  Values &Sources;
  Summaries &Contents;
  const Entry &Start;
  const Frame Top;
  Block Threads;
  unsigned CallsWalked = 0;
};

/// Lists the unit's device code, the functions that it calls, and the shapes of its launches.
class EntryFinder : public ProjectVisitor {
public:
  EntryFinder(CollectContext &Unit, Values &Sources) : ProjectVisitor(Unit), Sources(Sources) {}

  bool VisitFunctionDecl(FunctionDecl *Declared) override {
    const auto *Device = Declared->getAttr<CUDADeviceAttr>();
    bool OnDevice = Declared->hasAttr<CUDAGlobalAttr>() || (Device && !Device->isImplicit());
    if (OnDevice && Declared->doesThisDeclarationHaveABody() && !Declared->isDependentContext())
      Functions.insert(Declared);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    return VisitFunctionDecl(Lambda->getCallOperator());
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !Function || Function->isDependentContext())
      return true;
    Called.insert(Callee->getCanonicalDecl());
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call);
    if (Launch && Launch->getConfig() && Launch->getConfig()->getNumArgs() > 1)
      Launches[Callee->getCanonicalDecl()].push_back({Function, Launch->getConfig()->getArg(1)});
    return true;
  }

  void walkEntries() {
    Summaries Contents(Sources);
    for (const FunctionDecl *Candidate : Functions) {
      bool Kernel = Candidate->hasAttr<CUDAGlobalAttr>();
      bool CalledHere = Called.contains(Candidate->getCanonicalDecl());
      bool Exported = Unit.context().GetGVALinkageForFunction(Candidate) == GVA_StrongExternal;
      if (!(Kernel || Exported || (!CalledHere && Candidate->isUsed())) ||
          !Contents.of(*Candidate).Suspect)
        continue;
      const BlockShape Guess = Contents.of(*Candidate).UsesRows ? GuessedRows : GuessedLine;
      const Entry Start{Candidate, launchedShape(*Candidate).value_or(Guess),
                        CalledHere && !Kernel};
      Walk(Unit, Sources, Contents, Start).run();
    }
  }

private:
  /// The largest block, if every launch in this unit has a constant one.
  std::optional<BlockShape> launchedShape(const FunctionDecl &Kernel) {
    std::optional<BlockShape> Largest;
    for (auto [Launcher, Size] : Launches.lookup(Kernel.getCanonicalDecl())) {
      const Frame In{Launcher};
      std::optional<BlockShape> Shape = shapeOf(Sources, {Size, &In});
      if (!Shape)
        return std::nullopt;
      if (!Largest || threadsOf(*Shape) > threadsOf(*Largest))
        Largest = Shape;
    }
    return Largest;
  }

  Values &Sources;
  llvm::SetVector<const FunctionDecl *> Functions;
  llvm::DenseSet<const FunctionDecl *> Called;
  llvm::DenseMap<const FunctionDecl *, std::vector<std::pair<const FunctionDecl *, const Expr *>>>
      Launches;
};

} // namespace
} // namespace warp

void collectLockstep(CollectContext &Unit) {
  if (!Unit.OnDevice)
    return;
  warp::Values Sources(Unit.context());
  warp::EntryFinder Code(Unit, Sources);
  Code.run();
  Code.walkEntries();
}

} // namespace hipshift
