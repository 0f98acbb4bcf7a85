// Clang's offload bundle, which holds one code object for each target.

#ifndef HIPSHIFT_SIMULATOR_LOADER_BUNDLE_H
#define HIPSHIFT_SIMULATOR_LOADER_BUNDLE_H

#include "Simulator/Base/Basics.h"
#include <vector>

namespace hipshift::sim {

/// The ELF file for gfx90a in a bundle, which may be compressed. An ELF file is its own answer.
/// Null if it is neither. The result may point into Storage.
const u8 *findCodeObject(const void *Image, std::vector<u8> &Storage);

} // namespace hipshift::sim

#endif
