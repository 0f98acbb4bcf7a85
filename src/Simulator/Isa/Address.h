// Turns a memory instruction's operands into host addresses, one for each active lane, and checks
// their bounds.
//
// Src[0] is the vector part of the address, Src[1] the scalar base or buffer descriptor, and Src[2]
// a buffer's scalar offset.

#ifndef HIPSHIFT_SIMULATOR_ISA_ADDRESS_H
#define HIPSHIFT_SIMULATOR_ISA_ADDRESS_H

#include "Simulator/Isa/Wavefront.h"

namespace hipshift::sim {

/// Where the active lanes of one access go.
struct LanePlaces {
  struct Target {
    MemoryRegion *Region;
    u64 Mask;
  };

  u64 Address[Lanes];
  /// The lanes, by region. Those that the hardware ignores have none.
  Target Targets[Lanes];
  int Count = 0;

  void add(MemoryRegion &Region, u64 Mask);
  std::span<const Target> targets() const { return {Targets, size_t(Count)}; }
};

void locateGlobal(Wavefront &, const Instruction &, LanePlaces &);
void locateFlat(Wavefront &, const Instruction &, LanePlaces &);
void locateScratch(Wavefront &, const Instruction &, LanePlaces &);
void locateBuffer(Wavefront &, const Instruction &, LanePlaces &);
void locateLds(Wavefront &, const Instruction &, LanePlaces &);
/// The second place of ds_read2 and ds_write2.
void locateLdsSecond(Wavefront &, const Instruction &, LanePlaces &);

/// Stops the program unless the instruction may access Address. Lane is -1 for a scalar load.
MemoryRegion &checkGlobal(Wavefront &, const Instruction &, int Lane, u64 Address);

/// The bits of a buffer descriptor's second and fourth dword that mark private memory.
constexpr u32 SwizzleEnable = 1u << 31, AddThreadId = 1u << 23;

} // namespace hipshift::sim

#endif
