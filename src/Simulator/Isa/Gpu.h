// The GPUs that the simulator can be: an MI210, an MI300X and a Radeon RX 7900 XTX.

#ifndef HIPSHIFT_SIMULATOR_ISA_GPU_H
#define HIPSHIFT_SIMULATOR_ISA_GPU_H

#include "Simulator/Base/Basics.h"
#include <string_view>

namespace hipshift::sim {

struct GpuModel {
  enum Family : u8 { Cdna2, Cdna3, Rdna3 };

  const char *Name, *Features;
  Family Generation;
  u32 ElfMachine; ///< In the low byte of a code object's flags.
  int Major, Minor;
  u32 WaveLanes, ComputeUnits;
  u32 Megahertz, WallMegahertz;
  /// Whether atomics on fine-grained memory go over PCIe, which has only a few.
  bool LosesRemoteAtomics;

  bool isRdna() const { return Generation == Rdna3; }
};

/// In the order of choice, for a program that has code for several.
constexpr GpuModel GpuModels[] = {
    {"gfx90a", ":sramecc+:xnack-", GpuModel::Cdna2, 0x3f, 9, 0, 64, 104, 1700, 25, true},
    {"gfx942", ":sramecc+:xnack-", GpuModel::Cdna3, 0x4c, 9, 4, 64, 304, 2100, 100, false},
    {"gfx1100", "", GpuModel::Rdna3, 0x41, 11, 0, 32, 48, 2500, 100, true}};

} // namespace hipshift::sim

#endif
