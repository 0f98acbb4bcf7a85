// Finds barriers that only a part of a block reaches.
//
// In machine code, a thread that has returned looks like one that waits at the end of a branch. So
// a thread that misses a barrier is at fault only once it is seen to join the others again.

#include "Simulator/Check/Checks.h"
#include <algorithm>

namespace hipshift::sim {
namespace {

void reportDivergence(Wavefront &Wave, const Instruction &Barrier, const Instruction &Later,
                      int Lane, const char *Note) {
  if (!isNewFinding(Wave, Finding::DivergentBarrier, &Barrier, nullptr))
    return;
  SourcePlace Place = Wave.placeOf(Barrier);
  std::vector<Remark> Remarks{
      {format("only some threads of the block reach %s barrier, and the others have not returned",
              Place.Line ? "this" : "a"),
       Place}};
  if (SourcePlace There = Wave.placeOf(Later); There.Line)
    Remarks.push_back({Note, There});
  Remarks.push_back(Wave.describe(Later, Lane));
  report(Finding::DivergentBarrier, Remarks);
}

/// The compiler may merge a store before a `return` with one after the barrier. It then has no line.
bool isOneStatement(const Instruction &Store) {
  SourceFrames Frames = Store.frames();
  return !Frames.empty() && Frames.front().Where.Line;
}

} // namespace

void arriveAtBarrier(Wavefront &Wave, const Instruction &In) {
  WaveChecks &Checks = Wave.Checks;
  if (u64 Back = Wave.exec() & Checks.Skipped) {
    reportDivergence(Wave, *Checks.SkippedBarrier, In, std::countr_zero(Back),
                     "the others go on to this barrier");
    Checks.Skipped &= ~Back;
  }
  if (u64 Off = Checks.Launched & ~Wave.exec() & ~Checks.Skipped) {
    Checks.Skipped |= Off;
    Checks.SkippedBarrier = &In;
  }
  Checks.LastBarrier = &In;
  Checks.LastStore = nullptr;
  Checks.Acquired = false;
  ++Checks.Barriers;
}

void noteGlobalStore(Wavefront &Wave, const Instruction &In) {
  WaveChecks &Checks = Wave.Checks;
  Checks.LastStore = &In;
  u64 Back = Wave.exec() & Checks.Skipped;
  if (Back && Wave.exec() & ~Checks.Skipped && isNewFinding(Wave, Finding::DeviceFault, &In, nullptr) &&
      isOneStatement(In))
    reportDivergence(Wave, *Checks.SkippedBarrier, In, std::countr_zero(Back),
                     "they all go on to this statement");
}

void passBarrier(GroupWaves Waves) {
  GroupChecks &Group = Waves.front()->Group->Checks;
  ++Group.Barriers;
  ++Group.Phase;
  const Instruction *Barrier = nullptr;
  for (const auto &Wave : Waves) {
    if (Wave->State != Wavefront::AtBarrier)
      continue;
    // Warps with different roles may each have their own barrier, so this is no fault yet.
    if (Barrier && Barrier != Wave->Checks.LastBarrier)
      Group.Mismatch = {Barrier, Wave->Checks.LastBarrier};
    Barrier = Wave->Checks.LastBarrier;
  }
  auto [First, Second] = Group.Mismatch;
  if (Barrier != First && Barrier != Second)
    return;
  // Those that went ahead took this barrier for the other one, and have ended since.
  for (const auto &Wave : Waves)
    if (Wave->State == Wavefront::Ended && Wave->Checks.LastBarrier == Barrier &&
        Wave->Checks.Barriers < Group.Barriers)
      reportDivergence(*Wave, Barrier == First ? *Second : *First, *Barrier, -1,
                       "the others go on to this barrier");
}

void endGroup(GroupWaves Waves) {
  const WaveChecks &Most = (*std::ranges::max_element(Waves, {}, [](const auto &Wave) {
                             return Wave->Checks.Barriers;
                           }))->Checks;
  for (const auto &Wave : Waves) {
    const WaveChecks &Checks = Wave->Checks;
    if (Checks.Barriers < Most.Barriers && Checks.LastBarrier != Most.LastBarrier &&
        Checks.LastStore && Checks.LastStore == Most.LastStore && isOneStatement(*Checks.LastStore))
      reportDivergence(*Wave, *Most.LastBarrier, *Checks.LastStore, -1,
                       "they all go on to this statement");
  }
}

} // namespace hipshift::sim
