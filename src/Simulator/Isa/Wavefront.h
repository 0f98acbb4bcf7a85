// The state of one wavefront, and what the wavefronts of a workgroup share.

#ifndef HIPSHIFT_SIMULATOR_ISA_WAVEFRONT_H
#define HIPSHIFT_SIMULATOR_ISA_WAVEFRONT_H

#include "Simulator/Check/State.h"

namespace hipshift::sim {

constexpr u64 AllLanes = ~u64(0);

template <class Visitor> void forEachLane(u64 Mask, Visitor Visit) {
  if (Mask == AllLanes)
    for (int Lane = 0; Lane < Lanes; ++Lane)
      Visit(Lane);
  else
    for (; Mask; Mask &= Mask - 1)
      Visit(std::countr_zero(Mask));
}

/// Shared memory or a stack, with a region through which it is accessed like any other memory.
struct LocalMemory {
  std::vector<u8> Bytes;
  MemoryRegion Region;

  /// Makes it unset.
  void renew(MemoryKind Kind, u64 Size, bool Checked);
};

struct Workgroup {
  const std::string *KernelName = nullptr;
  std::array<u32, 3> Id{};
  u32 ComputeUnit = 0;
  LocalMemory Lds;
  GroupChecks Checks;
};

/// A wavefront of 32 lanes is one of 64 whose upper half is never active.
struct Wavefront {
  /// Any state but Running hands the wave back to the scheduler.
  enum Status : u8 { Running, Preempted, Sleeping, Interrupting, AtBarrier, AtGridBarrier, Ended };

  LaneRow Vgpr[VectorRegisters];
  u32 Sgpr[ScalarRegisters];
  Instruction *Pc;
  Status State;
  int BranchesLeft;    ///< Until the wave is preempted.
  u32 Mode;            ///< The MODE register. Set it through setMode().
  bool FlushF32;       ///< Whether single-precision denormals count as zero.
  u32 GridBarrierSize; ///< In AtGridBarrier: how many waves must arrive.
  u32 Index;           ///< Within the workgroup.
  u32 Width;           ///< How many lanes the GPU's wavefronts have.
  Workgroup *Group;
  std::vector<const Instruction *> Calls; ///< Those that have not returned.

  /// Private memory. The hardware interleaves the lanes; here each lane's bytes lie together.
  LocalMemory Scratch;
  u32 ScratchSize, ScratchStride;
  /// Saves looking in the memory map. Valid for one launch.
  std::array<MemoryRegion *, 8> RecentRegions{};
  u32 NextRecent = 0;

  /// The latest instruction by which it may wait for others, until the scheduler clears it.
  const Instruction *LastPoll;
  const MemoryRegion *PolledRegion;

  bool Checked;
  WaveChecks Checks;
  UnsetRegisters Unset;

  u64 pair(int Reg) const { return readAs<u64>(&Sgpr[Reg]); }
  void setPair(int Reg, u64 Value) { writeAs(&Sgpr[Reg], Value); }
  u64 exec() const { return pair(Exec); }
  u64 allLanes() const { return AllLanes >> (Lanes - Width); }
  u64 vcc() const { return pair(Vcc) & allLanes(); }

  /// Reads a scalar register or a constant.
  template <class T> T read(const AsmOperand &Operand) const {
    if (Operand.Kind != AsmOperand::Scalar)
      return T(Operand.Value);
    return sizeof(T) == 8 ? T(pair(Operand.Reg)) : T(Sgpr[Operand.Reg]);
  }

  template <class T> void write(const AsmOperand &Operand, T Value) {
    writeAs(&Sgpr[Operand.Reg], Value);
  }

  void setMode(u32 Value);
  /// How a result of this type is rounded: to nearest (0), up, down or towards zero.
  u32 rounding(ValueType Type) const {
    return !isFloat(Type) ? 0 : Type == ValueType::F32 ? Mode & 3 : Mode >> 2 & 3;
  }
  /// Runs until the state changes. Returns how many instructions that took.
  u64 resume();
  /// Runs one decoded instruction. The program counter has moved on already.
  void execute(const Instruction &In);

  /// Where the user's source has the instruction, or else the call that led to it.
  SourcePlace placeOf(const Instruction &In) const;
  /// A note that names the thread, its block and the kernel. Lane is -1 for the whole wave.
  Remark describe(const Instruction &In, int Lane) const;
  /// Stops the program.
  [[noreturn]] void fail(Finding Kind, const Instruction &In, int Lane, const std::string &What,
                         const std::vector<Remark> &Notes = {}) const;
};

} // namespace hipshift::sim

#endif
