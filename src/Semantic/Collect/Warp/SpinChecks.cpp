// Decides which spin locks and waits are among the threads of one wavefront.

#include "Entry.h"

using namespace clang;

namespace hipshift::warp {
namespace {

/// The first thread of each warp that has any of the threads.
llvm::BitVector warpsOf(const llvm::BitVector &Threads) {
  llvm::BitVector Firsts(Threads.size());
  for (unsigned Thread : Threads.set_bits())
    Firsts.set(Thread - (Thread % WarpLanes));
  return Firsts;
}

bool isOpaque(const Stmt *Node) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  return Call && calleeName(*Call) == "opaque" && isSupportCode(*Call->getDirectCallee());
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

/// Whether a waiting and a writing thread in one run of Width lanes may touch one address.
bool mayShareAddress(Entry &Start, const Event &Wait, const Event &Write, unsigned Width) {
  const Block::Column Read = Start.Threads.offsets(Wait.Address, Unknowns::Fail);
  const Block::Column Written = Start.Threads.offsets(Write.Address, Unknowns::Fail);
  return !Read || !Written ||
         anyShare(Start.Threads.passing(Wait.Passed), *Read, Start.Threads.passing(Write.Passed),
                  *Written, Width);
}

/// How near a waiting thread may be to one that still has to write what it waits for. Lanes that
/// wait for the same thing cannot be waiting for each other, and nor can those that meet first.
Crowd nearestWriter(Entry &Start, const Event &Wait) {
  const llvm::BitVector Waiters = Start.Threads.passing(Wait.Passed);
  Crowd Differs = Crowd::One;
  for (Value Condition : Wait.Wait.Conditions)
    Differs = std::max(Differs, Start.Threads.variation(Condition));
  Crowd Nearest = Crowd::One;
  Crowd Unmet = Crowd::Lanes;
  for (const Event &Other : Start.Steps.events()) {
    const Guard *Fork = forkOf(Wait.Passed, Other.Passed);
    if (!Fork && &Other <= &Wait)
      continue;
    if (!Fork && Other.meets(Meeting::Block))
      Unmet = Crowd::One;
    else if (!Fork && (Other.meets(Meeting::Warp) || Other.meets(Meeting::Fence)))
      Unmet = std::min(Unmet, Crowd::Warps);
    if (Other.Kind != EventKind::Writes || Other.Target.Name != Wait.Target.Name)
      continue;
    const llvm::BitVector Writers = Start.Threads.passing(Other.Passed);
    Crowd Found = Crowd::One;
    if (Fork) {
      const Parting Apart = Start.Threads.parting(Wait.Passed, Other.Passed);
      Found = Apart.Certain ? Apart.Nearest : std::min(Apart.Nearest, Crowd::Warps);
    } else {
      llvm::BitVector Free = Writers;
      Free.reset(Waiters);
      Found = std::max(nearestOf(Waiters, Free, Unmet),
                       nearestOf(Waiters, Writers, std::min(Differs, Unmet)));
    }
    if (Found == Crowd::Lanes && !mayShareAddress(Start, Wait, Other, WarpLanes))
      Found = Crowd::Warps;
    if (Found == Crowd::Warps && !mayShareAddress(Start, Wait, Other, WavefrontLanes))
      Found = Crowd::One;
    Nearest = std::max(Nearest, Found);
  }
  return Nearest;
}

/// Whether something may later release what Lock took.
bool isReleased(const Entry &Start, const Event &Lock) {
  return llvm::any_of(Start.Steps.after(Lock), [&](const Event &Other) {
    return Other.Kind == EventKind::CallsOut ||
           (Other.Kind == EventKind::Writes && Other.Target.Name == Lock.Target.Name);
  });
}

void checkSpin(Entry &Start, const Event &Current) {
  const Spin &Wait = Current.Wait;
  // A semaphore is a lock if the thread that acquires it releases it, and otherwise a signal.
  const bool IsSemaphore = isa<CallExpr>(Current.Node);
  // A loop that puts a key into a free slot for good takes no lock.
  if (Wait.StoresData && !Wait.Releases && Start.isKernel() && !isReleased(Start, Current))
    return;
  const llvm::BitVector Spinning = Start.Threads.passing(Current.Passed);
  const Crowd Nearest = crowdOf(Wait.AsWarp && !Wait.Releases ? warpsOf(Spinning) : Spinning);
  std::optional<CriticalSection> Section;
  if (Wait.Exclusive && Nearest != Crowd::One)
    Section = sectionOf(Start, Current);

  if (Wait.Releases && !Section) {
    if (Nearest != Crowd::One && !anyNode(Current.Node, isOpaque))
      Start.Unit.Facts.add(describeLoop(Start.Unit, *asLoop(Current.Node)));
  } else if (!Wait.Exclusive || (IsSemaphore && !Section)) {
    const Crowd Rivals = Wait.Exclusive && isReleased(Start, Current) ? Nearest : Crowd::One;
    Start.addDependence(*Current.Node, Current.In, Rendezvous::Spin,
                        std::max(Rivals, nearestWriter(Start, Current)), "");
  } else if (Nearest != Crowd::One) {
    Start.NeedsSpreading |= !Section && Nearest == Crowd::Warps;
    Start.Unit.add<SpinLock>(Start.Unit.spelled(Current.Node->getBeginLoc()),
                             Start.routeTo(*Current.Node, Current.In), Nearest, Section);
  }
}

/// A thread that drops out of a barrier and then jumps must do so before the others wait again.
void checkDrop(Entry &Start, const Event &Drop) {
  if (!Drop.At || Drop.At->Index + 1 == Drop.At->Block->size())
    return;
  const Stmt *Jump = Drop.At->Block->body_back();
  if (Drop.Passed && isa<ReturnStmt, BreakStmt>(Jump) &&
      Start.Threads.variation(Drop.Passed->Condition) != Crowd::One) {
    const Span Where = Start.Unit.spelled(Jump->getBeginLoc());
    Start.Unit.add<ReleasingLoop>(Where, std::nullopt, std::vector{Where});
  }
}

} // namespace

void checkSpins(Entry &Start) {
  for (const Event &Current : Start.Steps.events())
    if (Current.Kind == EventKind::Spins)
      checkSpin(Start, Current);
    else if (Current.meets(Meeting::Arrival) && calleeName(Current.call()).ends_with("_drop"))
      checkDrop(Start, Current);
}

} // namespace hipshift::warp
