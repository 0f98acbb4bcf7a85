// What loads, stores and atomics share. The data to store is Src[3]; see Address.h for the other
// sources.

#ifndef HIPSHIFT_SIMULATOR_ISA_MEMORY_H
#define HIPSHIFT_SIMULATOR_ISA_MEMORY_H

#include "Simulator/Isa/Address.h"

namespace hipshift::sim {

struct MemoryTransfer {
  AccessKind Effect;
  u8 Bytes;
  Handler Run;
};

/// Returns whether any lane is active.
bool locate(Wavefront &Wave, const Instruction &In, LanePlaces &Places);

/// Defines `flat_NAME`, `global_NAME`, `scratch_NAME` and `buffer_NAME`.
void defineVmem(OpcodeTable &Table, const std::string &Name, MemoryTransfer Transfer);
/// PairStep is the unit of the two offsets of ds_read2 and ds_write2.
void defineLds(OpcodeTable &Table, const std::string &Name, MemoryTransfer Transfer,
               int PairStep = 0);

} // namespace hipshift::sim

#endif
