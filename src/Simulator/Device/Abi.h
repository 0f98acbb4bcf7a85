// What a kernel finds when it starts: its arguments, the dispatch packet and its first registers.

#ifndef HIPSHIFT_SIMULATOR_DEVICE_ABI_H
#define HIPSHIFT_SIMULATOR_DEVICE_ABI_H

#include "Simulator/Device/Dispatch.h"
#include "Simulator/Isa/Wavefront.h"

namespace hipshift::sim {

/// Keeps the memory of one dispatch open to the device while it lives.
class KernelAbi {
public:
  explicit KernelAbi(const KernelDispatch &Dispatch);
  KernelAbi(const KernelAbi &) = delete;
  ~KernelAbi();

  /// Differs from launch to launch.
  u64 number() const { return Number; }
  void startWave(Wavefront &Wave, Workgroup &Group, u32 Index) const;

private:
  /// HSA's kernel dispatch packet.
  struct AqlPacket {
    u16 Header, Dimensions, GroupSize[3], Reserved0;
    u32 GridSize[3], ScratchSize, LdsSize;
    u64 Descriptor, Kernarg, Reserved1, CompletionSignal;
  };
  /// What the device library's grid groups read.
  struct GridInfo {
    u64 MultiGridSync;
    u32 GridIndex, Grids;
    u64 ThreadsBefore, Threads;
    u32 Barrier[2], Groups;
  };

  u64 hiddenArgument(const std::string &Kind);
  void setUserRegisters();

  const KernelDispatch &Dispatch;
  u64 Number;
  struct {
    AqlPacket Packet;
    GridInfo Grid;
    u32 Queue[64];
  } Shared{};
  std::vector<u8> Kernarg;
  std::vector<u32> UserRegisters;
  std::vector<LaneRow> ThreadIds; ///< For each wave of a workgroup.
};

} // namespace hipshift::sim

#endif
