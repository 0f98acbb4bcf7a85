// The scheduler. It runs one wave at a time, in a fixed order, so a program's results are the same
// in every run. Workgroups start in order, and one at a time unless those that run seem to wait for
// one that has not started.
#include "Simulator/Device/Dispatch.h"
#include "Simulator/Base/Report.h"
#include "Simulator/Device/Abi.h"
#include "Simulator/Device/Hostcall.h"
#include <cfenv>
#include <chrono>
#include <list>
#include <unordered_set>

namespace hipshift::sim {
namespace {

struct ResidentGroup {
  Workgroup Group;
  std::vector<std::unique_ptr<Wavefront>> Waves;
};

/// Waves are big, so ended workgroups are kept for the next ones.
struct SpareGroups : std::list<ResidentGroup> {};

/// Tells a kernel that spins for ever from one that is slow: its waves only return to states that
/// they had before.
class SpinWatch {
public:
  void progress() {
    Rounds = 0;
    if (!Seen.empty())
      Seen = {};
  }

  /// Call it after each round in which no workgroup ended and none could start.
  bool stuck(const std::list<ResidentGroup> &Residents, u32 VectorRegisters) {
    constexpr u32 RoundsUnwatched = 2000, MostStates = 1 << 16;
    if (++Rounds < RoundsUnwatched / Residents.size())
      return false;
    size_t Known = Seen.size();
    for (const ResidentGroup &Resident : Residents)
      for (const auto &Wave : Resident.Waves)
        Seen.insert(hash(Wave->Vgpr, std::min<u32>(VectorRegisters, FirstAgpr) * sizeof(LaneRow)) ^
                    hash(Wave->Sgpr, sizeof Wave->Sgpr) ^
                    hash(Wave->Scratch.data(), Wave->Scratch.size()) ^ u64(Wave->Pc));
    if (Seen.size() > Known)
      LastNews = Clock::now();
    if (Seen.size() > Known &&
        Seen.size() >
            std::min<size_t>(MostStates, 64 * Residents.size() * Residents.front().Waves.size()))
      progress();
    // Another host thread may yet write what the kernel waits for.
    return Clock::now() - LastNews > std::chrono::seconds(5);
  }

private:
  using Clock = std::chrono::steady_clock;

  static size_t hash(const void *Start, size_t Size) {
    return std::hash<std::string_view>()({static_cast<const char *>(Start), Size});
  }

  u32 Rounds = 0;
  std::unordered_set<size_t> Seen;
  Clock::time_point LastNews;
};

class Scheduler {
public:
  explicit Scheduler(const KernelDispatch &Dispatch)
      : Dispatch(Dispatch), Abi(Dispatch),
        Capacity(ComputeUnits * std::max(groupsPerUnit(*Dispatch.Kernel, Dispatch.threadsPerGroup(),
                                                       Dispatch.DynamicLds),
                                         1u)) {}

  void run() {
    u64 QuietRounds = 0;
    while (!Residents.empty() || admit(1)) {
      if (runRound()) {
        QuietRounds = 0;
        Watch.progress();
      } else if (!releaseGridBarrier() && !anyRunnable()) {
        if (!admit(Capacity))
          fault("not every block reaches the grid barrier of " + demangled(Dispatch.Kernel->Name));
      } else if (room()) {
        // The fewer run at a time the faster, so be patient at first.
        if (++QuietRounds >= std::max<u64>(64 / Residents.size(), 8)) {
          admit(Residents.size());
          QuietRounds = 0;
        }
      } else if (Watch.stuck(Residents, Dispatch.Kernel->VectorRegisters)) {
        unsupported("a wait that does not end, in " + demangled(Dispatch.Kernel->Name) +
                    ": for a lane of the same wavefront, which hangs a GPU too, or for the host or "
                    "another stream");
      }
    }
  }

private:
  /// How many more workgroups could start now.
  u64 room() const {
    return std::min(Dispatch.groupCount() - Started, Capacity - Residents.size());
  }

  /// Starts up to Count workgroups. Returns whether it started any.
  bool admit(u64 Count) {
    Count = std::min(Count, room());
    for (u64 I = 0; I < Count; ++I)
      start(Started++);
    return Count;
  }

  void start(u64 Number) {
    SpareGroups &Spares = the<SpareGroups>();
    if (Spares.empty())
      Spares.emplace_back();
    Residents.splice(Residents.end(), Spares, Spares.begin());
    auto &[Group, Waves] = Residents.back();
    auto [Width, Height, Depth] = Dispatch.Groups;
    Group.KernelName = &Dispatch.Kernel->Name;
    Group.Id = {u32(Number % Width), u32(Number / Width % Height), u32(Number / Width / Height)};
    Group.ComputeUnit = Number % ComputeUnits;
    Group.Lds.resize(Dispatch.ldsSize());
    fillJunk(Group.Lds.data(), Group.Lds.size());
    Waves.resize(roundUp(Dispatch.threadsPerGroup(), Lanes) / Lanes);
    for (u32 Index = 0; Index < Waves.size(); ++Index) {
      if (!Waves[Index])
        Waves[Index] = std::make_unique_for_overwrite<Wavefront>();
      Abi.startWave(*Waves[Index], Group, Index);
    }
  }

  static bool runnable(const Wavefront &Wave) {
    return Wave.State == Wavefront::Preempted || Wave.State == Wavefront::Sleeping;
  }

  /// Gives each wave a turn. Returns whether the workgroup has ended.
  static bool advance(ResidentGroup &Resident) {
    size_t Ended = 0, Waiting = 0;
    for (auto &Wave : Resident.Waves) {
      if (runnable(*Wave))
        for (Wave->resume(); Wave->State == Wavefront::Interrupting; Wave->resume())
          the<Hostcall>().serve();
      Ended += Wave->State == Wavefront::Ended;
      Waiting += Wave->State == Wavefront::AtBarrier;
    }
    // A barrier does not wait for waves that have ended.
    if (Ended + Waiting == Resident.Waves.size())
      for (auto &Wave : Resident.Waves)
        if (Wave->State == Wavefront::AtBarrier)
          Wave->State = Wavefront::Preempted;
    return Ended == Resident.Waves.size();
  }

  /// Returns whether any workgroup ended.
  bool runRound() {
    size_t Before = Residents.size();
    for (auto Next = Residents.begin(); Next != Residents.end();)
      if (auto Resident = Next++; advance(*Resident))
        the<SpareGroups>().splice(the<SpareGroups>().begin(), Residents, Resident);
    return Residents.size() < Before;
  }

  bool anyRunnable() const {
    for (const ResidentGroup &Resident : Residents)
      for (const auto &Wave : Resident.Waves)
        if (runnable(*Wave))
          return true;
    return false;
  }

  bool releaseGridBarrier() {
    std::vector<Wavefront *> Arrived;
    for (ResidentGroup &Resident : Residents)
      for (auto &Wave : Resident.Waves)
        if (Wave->State == Wavefront::AtGridBarrier)
          Arrived.push_back(Wave.get());
    if (!Arrived.empty() && !Dispatch.Cooperative)
      fault("a grid barrier in " + demangled(Dispatch.Kernel->Name) +
            ", whose launch is not cooperative");
    if (Arrived.empty() || Arrived.size() < Arrived[0]->GridBarrierSize)
      return false;
    for (Wavefront *Wave : Arrived)
      Wave->State = Wavefront::Preempted;
    return true;
  }

  const KernelDispatch &Dispatch;
  KernelAbi Abi;
  u64 Capacity, Started = 0;
  std::list<ResidentGroup> Residents;
  SpinWatch Watch;
};

} // namespace

u32 groupsPerUnit(const KernelInfo &Kernel, u32 Threads, u64 DynamicLds) {
  constexpr u32 Simds = 4, RegistersPerSimd = 512;
  u64 WavesPerSimd = RegistersPerSimd / roundUp(std::max(Kernel.VectorRegisters, 1u), 8);
  u64 ByWaves = std::min<u64>(Simds * WavesPerSimd, WavesPerUnit) * Lanes / roundUp(Threads, Lanes);
  u64 Lds = Kernel.Descriptor->LdsSize + DynamicLds;
  return Lds ? std::min(ByWaves, LdsPerUnit / Lds) : ByWaves;
}

void execute(const KernelDispatch &Dispatch) {
  // The program may have changed the host's rounding, or made it flush denormals.
  std::fenv_t Programs;
  std::fegetenv(&Programs);
  std::fesetenv(FE_DFL_ENV);
  Scheduler(Dispatch).run();
  std::fesetenv(&Programs);
}

} // namespace hipshift::sim
