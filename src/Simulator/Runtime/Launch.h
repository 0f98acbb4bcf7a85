// A kernel launch, as work for a stream or a graph.

#ifndef HIPSHIFT_SIMULATOR_RUNTIME_LAUNCH_H
#define HIPSHIFT_SIMULATOR_RUNTIME_LAUNCH_H

#include "Simulator/Runtime/Stream.h"

namespace hipshift::sim {

StreamWork planLaunch(const hipKernelNodeParams *Launch);

} // namespace hipshift::sim

#endif
