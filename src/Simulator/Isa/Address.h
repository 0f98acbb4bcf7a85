// Turns a memory instruction's operands into host addresses, one for each active lane, and checks
// their bounds. Src[0] is the vector part of the address, Src[1] the scalar base or buffer
// descriptor, Src[2] a buffer's scalar offset.

#ifndef HIPSHIFT_SIMULATOR_ISA_ADDRESS_H
#define HIPSHIFT_SIMULATOR_ISA_ADDRESS_H

#include "Simulator/Isa/Wavefront.h"

namespace hipshift::sim {

void locateGlobal(Wavefront &, const Instruction &, u64 *Addresses);
void locateFlat(Wavefront &, const Instruction &, u64 *Addresses);
void locateScratch(Wavefront &, const Instruction &, u64 *Addresses);
void locateBuffer(Wavefront &, const Instruction &, u64 *Addresses);
void locateLds(Wavefront &, const Instruction &, u64 *Addresses);
/// The second place of ds_read2 and ds_write2.
void locateLdsSecond(Wavefront &, const Instruction &, u64 *Addresses);

/// Faults unless the instruction may access Address. Lane is -1 for a scalar load.
void checkGlobal(const Wavefront &, const Instruction &, int Lane, u64 Address);

/// The bits of a buffer descriptor's second and fourth dword that mark private memory.
constexpr u32 SwizzleEnable = 1u << 31, AddThreadId = 1u << 23;

} // namespace hipshift::sim

#endif
