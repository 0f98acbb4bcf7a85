// One launch of a kernel, and the limits that all the simulated GPUs share.

#ifndef HIPSHIFT_SIMULATOR_DEVICE_DISPATCH_H
#define HIPSHIFT_SIMULATOR_DEVICE_DISPATCH_H

#include "Simulator/Check/State.h"
#include "Simulator/Loader/CodeObject.h"

namespace hipshift::sim {

constexpr u32 ThreadsPerUnit = 2048, LdsPerUnit = 65536, MaxGroupSize = 1024;

struct KernelDispatch {
  const KernelInfo *Kernel;
  std::array<u32, 3> Groups, GroupSize;
  u32 DynamicLds = 0;
  u32 StackLimit = 0; ///< For a kernel whose stack the compiler could not measure.
  bool Cooperative = false;
  bool HasRivals = false;    ///< Whether work in other streams could run beside it.
  std::vector<u8> Arguments; ///< The explicit ones, each at its offset.

  const GpuModel &gpu() const { return Kernel->Entry->Code->gpu(); }
  u32 wavesPerGroup() const { return (threadsPerGroup() + gpu().WaveLanes - 1) / gpu().WaveLanes; }
  u64 groupCount() const { return u64(Groups[0]) * Groups[1] * Groups[2]; }
  u32 threadsPerGroup() const { return GroupSize[0] * GroupSize[1] * GroupSize[2]; }
  u32 ldsSize() const { return Kernel->Descriptor->LdsSize + DynamicLds; }
  u32 scratchSize() const {
    return std::max(Kernel->Descriptor->ScratchSize, Kernel->DynamicStack ? StackLimit : 0);
  }
};

/// How many workgroups fit on one compute unit at a time.
u32 groupsPerUnit(const KernelInfo &Kernel, u32 Threads, u64 DynamicLds);

/// Returns when the kernel has ended.
void execute(const KernelDispatch &Dispatch, LaunchChecks &Checks);

} // namespace hipshift::sim

#endif
