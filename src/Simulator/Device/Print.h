// Device printf.

#ifndef HIPSHIFT_SIMULATOR_DEVICE_PRINT_H
#define HIPSHIFT_SIMULATOR_DEVICE_PRINT_H

#include "Simulator/Base/Basics.h"
#include <span>

namespace hipshift::sim {

/// A message is a word that chooses the stream, the format, and the arguments. A string takes whole
/// words, with its terminator; any other argument takes one. Returns how many characters were
/// printed.
int printMessage(std::span<const u64> Message);

} // namespace hipshift::sim

#endif
