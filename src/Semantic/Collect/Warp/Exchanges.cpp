// Finds lanes of one warp that pass values through shared memory with no fence.
//
// nvcc tends to leave such accesses in order. Clang sees that one thread's addresses differ, and
// reorders them.

#include "Entry.h"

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

} // namespace

void checkExchanges(Entry &Start) {
  const llvm::ArrayRef<Event> Steps = Start.Steps.events();
  for (auto [Index, Read] : llvm::enumerate(Steps)) {
    if (Read.Kind != EventKind::ReadsShared)
      continue;
    const Event *Later = nearestWrite(Start, Read, Start.Steps.after(Read));
    // In a loop, the later write also comes before the next round's read.
    if ((Later && Later->Around && Later->Around == Read.Around) ||
        nearestWrite(Start, Read, llvm::reverse(Steps.take_front(Index))))
      addFence(Start, Read);
    if (Later && Later->At != Read.At)
      addFence(Start, *Later);
  }
}

} // namespace hipshift::warp
