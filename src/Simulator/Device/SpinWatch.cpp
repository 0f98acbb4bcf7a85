#include "Simulator/Device/SpinWatch.h"

namespace hipshift::sim {
namespace {

using namespace std::chrono_literals;

size_t hash(const void *Start, size_t Size) {
  return std::hash<std::string_view>()({static_cast<const char *>(Start), Size});
}

/// RDNA's cycle counter wraps in less than a millisecond, so no longer wait on it ends.
bool readsShortClock(const Wavefront &Wave) {
  return Wave.LastPoll && Wave.LastPoll->Text.find("SHADER_CYCLES") != std::string::npos;
}

} // namespace

void SpinWatch::progress() {
  Rounds = 0;
  if (!Seen.empty())
    Seen = {};
}

SpinWatch::Clock::duration SpinWatch::observe(const ResidentGroups &Residents,
                                              u32 VectorRegisters) {
  constexpr u32 RoundsUnwatched = 2000, MostStates = 1 << 16;
  if (++Rounds < RoundsUnwatched / Residents.size())
    return {};
  size_t Known = Seen.size();
  for (const ResidentGroup &Resident : Residents)
    for (const auto &Wave : Resident.Waves)
      Seen.insert(
          readsShortClock(*Wave)
              ? 0
              : hash(Wave->Vgpr, std::min<u32>(VectorRegisters, FirstAgpr) * sizeof(LaneRow)) ^
                    hash(Wave->Sgpr, sizeof Wave->Sgpr) ^
                    hash(Wave->Scratch.Bytes.data(), Wave->Scratch.Region.Size) ^ u64(Wave->Pc));
  if (Seen.size() == Known)
    return Clock::now() - LastNews;
  LastNews = Clock::now();
  if (Seen.size() >
      std::min<size_t>(MostStates, 64 * Residents.size() * Residents.front().Waves.size()))
    progress();
  return {};
}

void stopIfHanging(const ResidentGroups &Residents, SpinWatch::Clock::duration Spinning,
                   bool HasRivals) {
  const Wavefront *Spinner = nullptr;
  for (const ResidentGroup &Resident : Residents)
    for (const auto &Wave : Resident.Waves)
      if ((Wave->State == Wavefront::Preempted || Wave->State == Wavefront::Sleeping) &&
          (!Spinner || (!Spinner->LastPoll && Wave->LastPoll)))
        Spinner = Wave.get();
  if (!Spinner || Spinning < 1s)
    return;
  if (!Spinner->Pc->isDecoded())
    return;
  const Instruction &At = Spinner->LastPoll ? *Spinner->LastPoll : *Spinner->Pc;
  if (readsShortClock(*Spinner)) {
    if (Spinning > 5s)
      Spinner->fail(Finding::EndlessWait, At, -1,
                    "this wait never ends, as clock() and clock64() have only 20 bits on this GPU");
    return;
  }
  // The host and other streams do not take locks, but they may set a flag.
  const MemoryRegion *Polled = At.Access != AccessKind::None ? Spinner->PolledRegion : nullptr;
  bool IsLock = At.Access == AccessKind::Atomic && At.Atomic == AtomicKind::Exchange;
  if (Polled && Polled->isGlobal() && !IsLock &&
      (Polled->isHostVisible() ? Polled->FineGrained : HasRivals)) {
    if (Spinning > 5s)
      Spinner->fail(
          Finding::NotSimulated, At, -1,
          "the simulator cannot model a kernel that waits for the host or another stream");
    return;
  }
  std::vector<Remark> Notes;
  if (Polled && Polled->isHostVisible() && !Polled->FineGrained)
    Notes.push_back({"this memory is not coherent, so the kernel does not see what the host writes",
                     Polled->Allocation.place()});
  else if (Spinner->exec() != Spinner->Checks.Launched)
    Notes.push_back({"the wavefront's other lanes cannot go on until these leave the loop"});
  Spinner->fail(Finding::EndlessWait, At, -1,
                "this loop never ends, as nothing changes what it waits for", Notes);
}

} // namespace hipshift::sim
