// Works out what the ported sources ask of their build.

#ifndef HIPSHIFT_DRIVER_PIPELINE_NEEDS_H
#define HIPSHIFT_DRIVER_PIPELINE_NEEDS_H

#include "Drafts.h"

namespace hipshift {

BuildContext describeNeeds(const PortInputs &In, const FinalSources &Sources);

/// Adds what crosses units to Needs, and the linker's faults and edits to Sources.
std::vector<DeviceLink> linkUnits(const PortInputs &In, FinalSources &Sources, BuildContext &Needs);

/// Fills in the libraries that the port uses, and the flags that a build of its own would need.
void describeFlags(const BuildContext &Needs, const FinalSources &Sources, Port &Result);

} // namespace hipshift

#endif
