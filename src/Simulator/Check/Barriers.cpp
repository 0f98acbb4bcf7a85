// Finds barriers, and calls such as CUB's BlockReduce, that only a part of a block reaches.
//
// In machine code, a thread that has returned looks like one that waits at the end of a branch. So
// a thread that misses a barrier is at fault only once it is seen to join the others again.

#include "Simulator/Check/Checks.h"
#include "llvm/Support/Path.h"
#include <algorithm>
#include <utility>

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

/// The compiler may merge a store before a `return` with one after the barrier. It then has no
/// line.
bool isOneStatement(const Instruction &Store) {
  SourceFrames Frames = Store.frames();
  return !Frames.empty() && Frames.front().Where.Line;
}

/// The first step of a collective is for all threads. Later ones may be for a few.
void runCollectiveStep(Wavefront &Wave, const Instruction &In) {
  WaveChecks &Checks = Wave.Checks;
  u64 Missing = Checks.Launched & ~Wave.exec();
  if (!Missing)
    Checks.Collectives |= In.Collective;
  // A collective of 32 threads may be the first warp's alone.
  bool SplitsWarp = (u32(Missing) && u32(Wave.exec())) || (Missing >> 32 && Wave.exec() >> 32);
  if (SplitsWarp && !(Checks.Collectives & In.Collective)) {
    Checks.Collectives |= In.Collective;
    if (isNewFinding(Wave, Finding::DivergentBarrier, &In, nullptr))
      report(Finding::DivergentBarrier,
             {{"only some threads of the block make this call, which needs all of them",
               Wave.placeOf(In)},
              Wave.describe(In, std::countr_zero(Missing))});
  }
  In.RunUnchecked(Wave, In);
}

} // namespace

void studyCollective(Instruction &In) {
  auto Starts = [&](const char *Name) { return In.Text.starts_with(Name); };
  if (!In.Dpp && std::ranges::none_of(
                     std::array{"s_barrier", "ds_bpermute", "ds_swizzle", "v_permlane"}, Starts))
    return;
  bool InCollective = false;
  for (const SourceFrame &Frame : In.frames()) {
    if (Frame.isLibrary()) {
      // hipshift's own versions of CUB's calls keep those for warps in the same files.
      llvm::StringRef File = llvm::sys::path::filename(Frame.Where.Path);
      InCollective |=
          File.starts_with("block_") || (File.starts_with("cub_") && Starts("s_barrier"));
      continue;
    }
    if (InCollective && Frame.Where.Line) {
      In.Collective = u64(1) << Frame.Where.Line % 64;
      In.RunUnchecked = std::exchange(In.Run, runCollectiveStep);
    }
    return;
  }
}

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
  if (Back && Wave.exec() & ~Checks.Skipped &&
      isNewFinding(Wave, Finding::DeviceFault, &In, nullptr) && isOneStatement(In))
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
