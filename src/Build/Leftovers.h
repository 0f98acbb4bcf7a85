// The last net: CUDA that a build can reach and that no other part of the port has dealt with.

#ifndef HIPSHIFT_BUILD_LEFTOVERS_H
#define HIPSHIFT_BUILD_LEFTOVERS_H

#include "hipshift/Build/Build.h"
#include "hipshift/Build/SideSteps.h"

namespace hipshift {

/// Ports the shell scripts that probe for CUDA, and reports the rest as errors.
void portLeftovers(const BuildContext &Context, SideSteps Steps, Findings &Out);

} // namespace hipshift

#endif
