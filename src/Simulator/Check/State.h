// What the checks keep for each launch, workgroup and wavefront. Checks.h says how they work.

#ifndef HIPSHIFT_SIMULATOR_CHECK_STATE_H
#define HIPSHIFT_SIMULATOR_CHECK_STATE_H

#include "Simulator/Base/MemoryMap.h"
#include "Simulator/Isa/Instruction.h"
#include <mutex>

namespace hipshift::sim {

/// Where an unset value came from. All zeros is memory that nothing has read or written.
struct UnsetOrigin {
  u16 Site = 0; ///< The load that first read it.
  /// It has gone through arithmetic, or been stored whole. Padding never does either.
  bool IsResult = false;
  /// It was part of what one load read, or came from the stack.
  bool MayBePadding = false;
};

/// Which bits of a wavefront's registers depend on unset memory. Registers are numbered as in
/// Instruction::Reads.
struct UnsetRegisters {
  static constexpr int Count = VectorRegisters + ScalarRegisters;

  bool Any = true;  ///< If not, every mask is zero.
  u64 Masks[Count]; ///< The lanes with such bits. For a scalar register, all or none.
  UnsetOrigin Origins[Count];
  /// These count only for a register whose mask is not zero.
  LaneRow VectorBits[VectorRegisters];
  u32 ScalarBits[ScalarRegisters];

  void clear();
  u32 bits(int Reg, int Lane) const { return Masks[Reg] ? VectorBits[Reg][Lane] : 0; }
  /// Replaces the bits of some lanes of a vector register.
  void set(int Reg, const LaneRow &Bits, u64 Mask, UnsetOrigin Origin);
  void setScalar(int Reg, u32 Bits, UnsetOrigin Origin);
  void clearLanes(int Reg, u64 Mask);
};

struct LaunchChecks {
  /// Blocks are numbered across launches, so an earlier launch's accesses are told apart.
  u32 FirstBlock = 0, EndBlock = 0;
  /// Whether the whole block fits one wavefront, so that the compiler left out its barriers.
  bool HasNoBarriers = false;
  /// Whether it may have told the host that its results are ready, by a fence or a volatile store.
  std::atomic<bool> SignalsHost = false;

  std::mutex Lock;
  /// The span that it wrote of each region that the host can read.
  std::map<MemoryRegion *, std::pair<u64, u64>> HostVisibleWrites;
};

struct GroupChecks {
  LaunchChecks *Launch = nullptr;
  u32 Block = 0;    ///< 0 if the launch has more blocks than there are numbers.
  u32 Barriers = 0; ///< How many it has passed.
  /// Grows with each block and barrier, so older accesses to shared memory need no clearing.
  u64 Phase = 0;
  /// It has read what another block may have signalled, and so may be ordered after any of them.
  bool Acquired = false;
  /// Two barriers that its wavefronts took for one.
  std::array<const Instruction *, 2> Mismatch{};
};

struct WaveChecks {
  /// The like of GroupChecks::Acquired for the other warps of its block, until the next barrier.
  bool Acquired = false;
  u64 Launched = 0; ///< The lanes that hold threads.
  u64 Skipped = 0;  ///< Those that were off at a barrier.
  const Instruction *SkippedBarrier = nullptr, *LastBarrier = nullptr;
  const Instruction *LastStore = nullptr; ///< To global memory, since the last barrier.
  u32 Barriers = 0;
  u64 Collectives = 0; ///< Those that all its threads have entered, as Instruction::Collective.
  u64 LastFinding = 0; ///< Keeps a loop from asking again whether it is new.
};

} // namespace hipshift::sim

#endif
