// The scheduler. Each thread runs one wave at a time, and one workgroup at a time unless those that
// run seem to wait for one that has not started.
//
// A short kernel stays on the calling thread, and so runs in the same order every time. A longer
// one gets helper threads. Only the calling thread decides that a kernel hangs, so a helper whose
// workgroups just spin hands them over to it.

#include "Simulator/Device/Dispatch.h"
#include "Simulator/Base/Options.h"
#include "Simulator/Check/Checks.h"
#include "Simulator/Device/Abi.h"
#include "Simulator/Device/Hostcall.h"
#include "Simulator/Device/SpinWatch.h"
#include <algorithm>
#include <cfenv>
#include <condition_variable>
#include <thread>
#include <utility>

namespace hipshift::sim {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Waves are big, so ended workgroups are kept for the next launch.
struct SpareGroups : ResidentGroups {};

/// It is the process's, so that a long run of short kernels shows progress too.
struct LastProgress {
  Clock::time_point Time = Clock::now();
};

/// What the threads of one launch share.
struct SharedLaunch {
  SharedLaunch(const KernelDispatch &Dispatch, LaunchChecks &Checks)
      : Dispatch(Dispatch), Checks(Checks), Abi(Dispatch),
        Capacity(u64(Dispatch.gpu().ComputeUnits) *
                 std::max(groupsPerUnit(*Dispatch.Kernel, Dispatch.threadsPerGroup(),
                                        Dispatch.DynamicLds),
                          1u)) {}

  const KernelDispatch &Dispatch;
  LaunchChecks &Checks;
  const KernelAbi Abi;
  const u64 Capacity;
  std::atomic<u64> Started = 0, Ended = 0;

  std::mutex Lock; ///< For the rest, and for the spare groups.
  std::condition_variable HelperEnded;
  ResidentGroups HandedOver;
  unsigned Helpers = 0;

  /// The next workgroup's number, if there is one and the device has room.
  std::optional<u64> take() {
    for (u64 Number = Started; Number < Dispatch.groupCount() && Number < Ended + Capacity;)
      if (Started.compare_exchange_weak(Number, Number + 1))
        return Number;
    return std::nullopt;
  }
};

bool isRunnable(const Wavefront &Wave) {
  return Wave.State == Wavefront::Preempted || Wave.State == Wavefront::Sleeping;
}

/// One thread's part of a launch.
class Scheduler {
public:
  Scheduler(SharedLaunch &Launch, bool IsHelper)
      : Launch(Launch), Dispatch(Launch.Dispatch), IsHelper(IsHelper) {}

  void run() {
    while (!Residents.empty() || admit(1) || (!IsHelper && awaitHelpers())) {
      bool AnyEnded = runRound();
      if (!IsHelper)
        supervise();
      if (AnyEnded) {
        Patience = 0;
        Watch.progress();
      } else if (!Residents.empty() && !handleQuietRound()) {
        break;
      }
    }
    for (std::thread &Helper : Threads)
      Helper.join();
    if (!IsHelper)
      showProgress();
    std::lock_guard Lock(Launch.Lock);
    the<SpareGroups>().splice(the<SpareGroups>().begin(), Spares);
    Launch.HandedOver.splice(Launch.HandedOver.end(), Residents);
    Launch.Helpers -= IsHelper;
    Launch.HelperEnded.notify_one();
  }

private:
  /// Starts up to Count workgroups. Returns whether it started any.
  bool admit(u64 Count) {
    size_t Before = Residents.size();
    for (std::optional<u64> Number; Count-- && (Number = Launch.take());)
      start(*Number);
    return Residents.size() > Before;
  }

  void start(u64 Number) {
    if (Spares.empty()) {
      std::lock_guard Lock(Launch.Lock);
      if (SpareGroups &Kept = the<SpareGroups>(); Kept.empty())
        Spares.emplace_back();
      else
        Spares.splice(Spares.end(), Kept, Kept.begin());
    }
    Residents.splice(Residents.end(), Spares, Spares.begin());
    auto &[Group, Waves, Owner] = Residents.back();
    auto [Width, Height, Depth] = Dispatch.Groups;
    Group.KernelName = &Dispatch.Kernel->Name;
    Group.Id = {u32(Number % Width), u32(Number / Width % Height), u32(Number / Width / Height)};
    Group.ComputeUnit = Number % Dispatch.gpu().ComputeUnits;
    Group.Lds.renew(MemoryKind::Shared, Dispatch.ldsSize(), Checked);
    startGroupChecks(Group.Checks, Launch.Checks, Number);
    Waves.resize(Dispatch.wavesPerGroup());
    bool IsNewLaunch = std::exchange(Owner, Launch.Abi.number()) != Launch.Abi.number();
    for (u32 Index = 0; Index < Waves.size(); ++Index) {
      if (!Waves[Index])
        Waves[Index] = std::make_unique_for_overwrite<Wavefront>();
      if (IsNewLaunch)
        Waves[Index]->RecentRegions = {};
      Launch.Abi.startWave(*Waves[Index], Group, Index);
    }
  }

  /// Gives each wave a turn. Returns whether the workgroup has ended.
  bool advance(ResidentGroup &Resident) {
    size_t Ended = 0, Waiting = 0;
    for (auto &Wave : Resident.Waves) {
      if (isRunnable(*Wave)) {
        Wave->LastPoll = nullptr;
        for (Instructions += Wave->resume(); Wave->State == Wavefront::Interrupting; Wave->resume())
          the<Hostcall>().serve();
        Polled |= Wave->LastPoll || Wave->State == Wavefront::Sleeping;
      }
      Ended += Wave->State == Wavefront::Ended;
      Waiting += Wave->State == Wavefront::AtBarrier;
    }
    // A barrier does not wait for waves that have ended.
    if (Waiting && Ended + Waiting == Resident.Waves.size()) {
      if (Checked)
        passBarrier(Resident.Waves);
      for (auto &Wave : Resident.Waves)
        if (Wave->State == Wavefront::AtBarrier)
          Wave->State = Wavefront::Preempted;
    }
    if (Ended == Resident.Waves.size() && Checked)
      endGroup(Resident.Waves);
    return Ended == Resident.Waves.size();
  }

  /// Returns whether any workgroup ended.
  bool runRound() {
    size_t Before = Residents.size();
    Polled = false;
    for (auto Next = Residents.begin(); Next != Residents.end();)
      if (auto Resident = Next++; advance(*Resident)) {
        Spares.splice(Spares.begin(), Residents, Resident);
        ++Launch.Ended;
      }
    return Residents.size() < Before;
  }

  /// After a round in which no workgroup ended. Returns whether this thread goes on.
  bool handleQuietRound() {
    if ((!Polled || Dispatch.Cooperative) && !releaseGridBarrier() && !findWave(isRunnable)) {
      if (!admit(Launch.Capacity)) {
        const Wavefront &Wave = *findWave(
            [](const Wavefront &Found) { return Found.State == Wavefront::AtGridBarrier; });
        Wave.fail(Finding::DivergentBarrier, *Wave.LastPoll, -1,
                  "not every block reaches this grid barrier");
      }
      return true;
    }
    // The fewer run at a time the faster, so be patient, above all with waves that seem to compute.
    constexpr u64 PollingRound = 256, Enough = 64 * PollingRound;
    Patience += (Polled ? PollingRound : 1) * std::min<u64>(Residents.size(), 8);
    if (Patience >= Enough) {
      Patience = 0;
      if (admit(Residents.size()))
        Watch.progress();
    }
    if (Launch.Started < std::min(Dispatch.groupCount(), Launch.Ended + Launch.Capacity))
      return true;
    Clock::duration Spinning = Watch.observe(Residents, Dispatch.Kernel->VectorRegisters);
    if (IsHelper)
      return Spinning < 20ms;
    if (Spinning > 0s && adopt())
      Watch.progress();
    else if (Spinning > 0s)
      stopIfHanging(Residents, Spinning, Dispatch.HasRivals);
    return true;
  }

  template <class Predicate> const Wavefront *findWave(Predicate Matches) const {
    for (const ResidentGroup &Resident : Residents)
      for (const auto &Wave : Resident.Waves)
        if (Matches(*Wave))
          return Wave.get();
    return nullptr;
  }

  bool releaseGridBarrier() {
    std::vector<Wavefront *> Arrived;
    for (ResidentGroup &Resident : Residents)
      for (auto &Wave : Resident.Waves)
        if (Wave->State == Wavefront::AtGridBarrier)
          Arrived.push_back(Wave.get());
    if (!Arrived.empty() && !Dispatch.Cooperative)
      Arrived[0]->fail(Finding::DeviceFault, *Arrived[0]->LastPoll, -1,
                       "a grid barrier needs a cooperative launch");
    if (Arrived.empty() || Arrived.size() < Arrived[0]->GridBarrierSize)
      return false;
    for (Wavefront *Wave : Arrived) {
      Wave->State = Wavefront::Preempted;
      Wave->Group->Checks.Acquired = true;
    }
    return true;
  }

  /// Takes what helpers have handed over. Returns whether there was any, or may yet be.
  bool adopt() {
    std::lock_guard Lock(Launch.Lock);
    bool Any = !Launch.HandedOver.empty();
    Residents.splice(Residents.end(), Launch.HandedOver);
    return Any || Launch.Helpers;
  }

  /// Returns whether there is more to run.
  bool awaitHelpers() {
    while (adopt() && Residents.empty() && !admit(1)) {
      std::unique_lock Lock(Launch.Lock);
      Launch.HelperEnded.wait_for(Lock, 1s,
                                  [&] { return !Launch.Helpers || !Launch.HandedOver.empty(); });
      Lock.unlock();
      showProgress();
    }
    return !Residents.empty() || admit(1);
  }

  void showProgress() {
    Clock::time_point &Last = the<LastProgress>().Time;
    bool TakesBack = ShowsProgress && Launch.Ended == Dispatch.groupCount();
    if (Clock::now() - Last < 1s && !TakesBack)
      return;
    Last = Clock::now();
    ShowsProgress = true;
    reportProgress(kernelTitle(Dispatch.Kernel->Name), Launch.Abi.number(), Launch.Ended,
                   Dispatch.groupCount());
  }

  void supervise() {
    constexpr u64 WorthThreads = 250000;
    if (Instructions < WorthThreads)
      return;
    Instructions = 0;
    showProgress();
    // All the waves of a grid barrier must be on one thread.
    if (!Threads.empty() || Dispatch.Cooperative)
      return;
    std::lock_guard Lock(Launch.Lock);
    Launch.Helpers = std::min<u64>(the<Options>().Jobs - 1, Dispatch.groupCount() - Launch.Started);
    while (Threads.size() < Launch.Helpers)
      Threads.emplace_back([&Shared = Launch] { Scheduler(Shared, true).run(); });
  }

  SharedLaunch &Launch;
  const KernelDispatch &Dispatch;
  const bool IsHelper, Checked = the<Options>().Checks;
  ResidentGroups Residents, Spares;
  SpinWatch Watch;
  bool Polled = false; ///< In this round.
  u64 Patience = 0, Instructions = 0;
  std::vector<std::thread> Threads;
  bool ShowsProgress = false;
};

} // namespace

u32 groupsPerUnit(const KernelInfo &Kernel, u32 Threads, u64 DynamicLds) {
  // On RDNA, HIP counts a pair of compute units as one.
  const GpuModel &Gpu = Kernel.Entry->Code->gpu();
  const u32 Simds = 4, RegistersPerSimd = Gpu.isRdna() ? 1536 : 512, Step = Gpu.isRdna() ? 24 : 8;
  u64 WavesPerSimd = RegistersPerSimd / roundUp(std::max(Kernel.VectorRegisters, 1u), Step);
  u64 ByWaves = std::min<u64>(Simds * WavesPerSimd * Gpu.WaveLanes, ThreadsPerUnit) /
                roundUp(Threads, Gpu.WaveLanes);
  u64 Lds = Kernel.Descriptor->LdsSize + DynamicLds;
  return Lds ? std::min(ByWaves, LdsPerUnit / Lds) : ByWaves;
}

void execute(const KernelDispatch &Dispatch, LaunchChecks &Checks) {
  // The program may have changed the host's rounding, or made it flush denormals.
  std::fenv_t Programs;
  std::fegetenv(&Programs);
  std::fesetenv(FE_DFL_ENV);
  startLaunchChecks(Checks, Dispatch.groupCount());
  Checks.HasNoBarriers = Dispatch.Kernel->MaxGroupSize <= Dispatch.gpu().WaveLanes;
  SharedLaunch Launch(Dispatch, Checks);
  Scheduler(Launch, false).run();
  std::fesetenv(&Programs);
}

} // namespace hipshift::sim
