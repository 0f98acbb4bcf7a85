// Copies hip-cc into a port, with the settings that the project needs.
//
// hip-cc is the script that stands in for nvcc. Every build system shares the one copy.

#ifndef HIPSHIFT_BUILD_HIPCC_H
#define HIPSHIFT_BUILD_HIPCC_H

#include "hipshift/Build/Build.h"

namespace hipshift {

void addHipCc(const BuildContext &Context, Findings &Out);

namespace make {
/// Adds hip-cc, and the hip.mk that ported Makefiles include.
void addSupportFiles(const BuildContext &Context, Findings &Out);
} // namespace make

} // namespace hipshift

#endif
