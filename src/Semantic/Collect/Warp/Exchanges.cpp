// Finds lanes of one warp that pass values through shared memory with no fence.
//
// nvcc tends to leave such accesses in order. Clang sees that one thread's addresses differ, and
// reorders them. It also joins two branches on one condition by copying the code between them, and
// the lanes of one path then run all of it before the others.

#include "Entry.h"
#include "Semantic/Collect/Meaning/DeviceCode.h"

using namespace clang;

namespace hipshift::warp {
namespace {

/// Bounds the work on unrolled code: a read is compared with this many writes on either side.
constexpr size_t MaxWritesCompared = 8;

bool ordersMemory(const Event &Step) {
  return Step.Kind == EventKind::Meets && Step.Met != Meeting::Warp;
}

bool mayPass(Entry &Start, const Event &Read, const Event &Write) {
  const bool LoopIsFenced =
      Read.Around && llvm::any_of(Start.Steps.events().slice(Read.Around->Begin,
                                                             Read.Around->End - Read.Around->Begin),
                                  ordersMemory);
  // A statement reads before it writes, so only its next round can come between.
  if (Read.At == Write.At && (!Read.Around || LoopIsFenced))
    return false;
  // In a loop with barriers, the conditions on its counter tend to keep the lanes apart.
  const Unknowns Counters = LoopIsFenced ? Unknowns::Fail : Unknowns::AreOne;
  const Block::Column From = Start.Threads.offsets(Read.Address, Counters);
  const Block::Column To = From ? Start.Threads.offsets(Write.Address, Counters) : std::nullopt;
  if (!To)
    return false;
  llvm::BitVector Readers = Start.Threads.passing(Read.Passed);
  const llvm::BitVector Writers = Start.Threads.passing(Write.Passed);
  for (unsigned Thread : Writers.set_bits())
    if ((*From)[Thread] == (*To)[Thread])
      Readers.reset(Thread);
  return anyShare(Readers, *From, Writers, *To, WarpLanes);
}

/// The nearest of the writes among Others, up to a fence, that another lane of the warp makes.
template <typename Events>
const Event *nearestWrite(Entry &Start, const Event &Read, const Events &Others) {
  size_t Compared = 0;
  for (const Event &Other : Others) {
    if (ordersMemory(Other) || Compared == MaxWritesCompared)
      break;
    if (Other.Kind != EventKind::Writes || Other.Target.Name != Read.Target.Name)
      continue;
    if (mayPass(Start, Read, Other))
      return &Other;
    ++Compared;
  }
  return nullptr;
}

void addFence(Entry &Start, const Event &Later) {
  if (!Later.Address.Node->refersToBitField())
    Start.Unit.add<UnfencedAccess>(Start.Unit.spelled(Later.Address.Node->getSourceRange()));
}

void checkRead(Entry &Start, const Event &Read, llvm::ArrayRef<Event> Earlier) {
  const Event *Later = nearestWrite(Start, Read, Start.Steps.after(Read));
  // In a loop, the later write also comes before the next round's read.
  if ((Later && Later->Around && Later->Around == Read.Around) ||
      nearestWrite(Start, Read, llvm::reverse(Earlier)))
    addFence(Start, Read);
  if (Later && Later->At != Read.At)
    addFence(Start, *Later);
}

bool isAtomic(const Event &Write) {
  return isa<CallExpr, AtomicExpr>(Write.Node) && Write.Address.Node->getType()->isPointerType();
}

/// The nearest plain access of this kind to the variable of Middle, up to a fence, if it is under
/// other conditions.
template <typename Events>
const Event *nearestByOthers(const Event &Middle, EventKind Kind, const Events &Others) {
  size_t Compared = 0;
  for (const Event &Other : Others) {
    if (ordersMemory(Other) || Compared == MaxWritesCompared)
      break;
    if (Other.Kind != Kind || Other.Target.Name != Middle.Target.Name)
      continue;
    if (Other.Passed != Middle.Passed && (Kind != EventKind::Writes || !isAtomic(Other)))
      return &Other;
    ++Compared;
  }
  return nullptr;
}

/// Some lanes set a cell, others add to it, and the first read it. Their choice of lanes and cells
/// tends to come from a vote or a match, and so cannot be worked out. A fence is never copied.
void checkGathering(Entry &Start, const Event &Write, llvm::ArrayRef<Event> Earlier) {
  const Event *Set = nearestByOthers(Write, EventKind::Writes, llvm::reverse(Earlier));
  const Event *Read = nearestByOthers(Write, EventKind::ReadsShared, Start.Steps.after(Write));
  const bool BetweenTwins = Set && Read && Set->Passed && Read->Passed &&
                            Set->Passed->Branch != Read->Passed->Branch &&
                            isSameExpression(Start.Unit.context(), *Set->Passed->Condition.Node,
                                             *Read->Passed->Condition.Node);
  if (isAtomic(Write) ? !Set && !Read : !BetweenTwins || !mayPass(Start, *Read, Write))
    return;
  addFence(Start, Write);
  if (Read)
    addFence(Start, *Read);
}

} // namespace

void checkExchanges(Entry &Start) {
  const llvm::ArrayRef<Event> Steps = Start.Steps.events();
  for (auto [Index, Step] : llvm::enumerate(Steps))
    if (Step.Kind == EventKind::ReadsShared)
      checkRead(Start, Step, Steps.take_front(Index));
    else if (Step.Kind == EventKind::Writes && Step.Target.Shared)
      checkGathering(Start, Step, Steps.take_front(Index));
}

} // namespace hipshift::warp
