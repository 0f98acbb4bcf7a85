// Finds the text that is written for HIP alone or for NVIDIA alone.

#ifndef HIPSHIFT_PROJECT_REGIONS_H
#define HIPSHIFT_PROJECT_REGIONS_H

#include "hipshift/Project/Project.h"

namespace hipshift {

/// Sets the project's HIP switches, and the regions of its arms. It needs only the scans.
void classifyArms(Project &Code);

/// Does its HIP code define macros that give HIP's API the names of CUDA's?
bool aliasesCudaForHip(const Source &Each, const Mappings &Tables);

/// Is this a file that was written for HIP or ported to it, with nothing of CUDA's left?
bool isAlreadyHip(const Source &Each, const Mappings &Tables);

} // namespace hipshift

#endif
