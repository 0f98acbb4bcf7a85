// The state of one wavefront.

#ifndef HIPSHIFT_SIMULATOR_ISA_WAVEFRONT_H
#define HIPSHIFT_SIMULATOR_ISA_WAVEFRONT_H

#include "Simulator/Isa/Instruction.h"

namespace hipshift::sim {

/// One vector register.
struct alignas(64) LaneRow {
  u32 Lane[Lanes];

  u32 &operator[](int Index) { return Lane[Index]; }
  u32 operator[](int Index) const { return Lane[Index]; }
};

constexpr u64 AllLanes = ~u64(0);

template <class Visitor> void forEachLane(u64 Mask, Visitor Visit) {
  if (Mask == AllLanes)
    for (int Lane = 0; Lane < Lanes; ++Lane)
      Visit(Lane);
  else
    for (; Mask; Mask &= Mask - 1)
      Visit(std::countr_zero(Mask));
}

/// What the waves of one workgroup share.
struct Workgroup {
  const std::string *KernelName = nullptr;
  std::array<u32, 3> Id{};
  u32 ComputeUnit = 0;
  std::vector<u8> Lds;
};

struct Wavefront {
  /// Any state but Running hands the wave back to the scheduler.
  enum Status : u8 { Running, Preempted, Sleeping, Interrupting, AtBarrier, AtGridBarrier, Ended };

  LaneRow Vgpr[LaneIndex + 1];
  u32 Sgpr[256];
  Instruction *Pc;
  Status State;
  int BranchesLeft;    ///< Until the wave is preempted.
  u32 Mode;            ///< The MODE register. Set it through setMode().
  bool FlushF32;       ///< Whether single-precision denormals count as zero.
  u32 GridBarrierSize; ///< In AtGridBarrier: how many waves must arrive.
  u32 Index;           ///< Within the workgroup.
  Workgroup *Group;

  /// Private memory. The hardware interleaves the lanes; here each lane's bytes lie together.
  std::vector<u8> Scratch;
  u32 ScratchSize, ScratchStride;

  u64 pair(int Reg) const { return readAs<u64>(&Sgpr[Reg]); }
  void setPair(int Reg, u64 Value) { writeAs(&Sgpr[Reg], Value); }
  u64 exec() const { return pair(Exec); }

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
  /// Runs until the state changes.
  void resume();
  /// Stops the program, naming the kernel, the place and the instruction. Lane is -1 for the whole
  /// wave.
  [[noreturn]] void fail(const Instruction &In, int Lane, const std::string &What) const;
};

} // namespace hipshift::sim

#endif
