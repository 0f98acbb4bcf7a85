// What `hipshift run` asked for, and which release of ROCm the program was built with.

#ifndef HIPSHIFT_SIMULATOR_BASE_OPTIONS_H
#define HIPSHIFT_SIMULATOR_BASE_OPTIONS_H

#include "Simulator/Base/Basics.h"

namespace hipshift::sim {

struct Options {
  Options();

  std::string Log, Gpu;
  unsigned Jobs;
  bool Checks;
  int HipMajor;
};

} // namespace hipshift::sim

#endif
