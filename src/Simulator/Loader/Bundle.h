// Clang's offload bundle, which holds one code object for each target.

#ifndef HIPSHIFT_SIMULATOR_LOADER_BUNDLE_H
#define HIPSHIFT_SIMULATOR_LOADER_BUNDLE_H

#include "Simulator/Isa/Gpu.h"
#include <vector>

namespace hipshift::sim {

/// Tells the simulator of a bundle that it may have to load.
void offerBundle(const void *Image);
void withdrawBundle(const void *Image);
/// The GPU that the process has: the one asked for, or else one that its first bundle has code for.
const GpuModel &simulatedGpu();

/// The ELF file for that GPU in a bundle, which may be compressed. An ELF file is its own answer.
/// Null if it is neither. The result may point into Storage.
const u8 *findCodeObject(const void *Image, std::vector<u8> &Storage);

} // namespace hipshift::sim

#endif
