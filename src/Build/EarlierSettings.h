// Porting a tree that is a port already, and whose originals are gone, as in a fresh clone.
//
// Its sources no longer show all that their CUDA needed. So the build's generated settings only
// gain what new code needs, and lose nothing.

#ifndef HIPSHIFT_BUILD_EARLIERSETTINGS_H
#define HIPSHIFT_BUILD_EARLIERSETTINGS_H

#include "hipshift/Core/Findings.h"

namespace hipshift {

/// Adds the settings that Files has to those that Out generates. If the new ones add nothing, Out
/// leaves the tree's build logic as it is.
void keepEarlierSettings(const FileSet &Files, Findings &Out);

} // namespace hipshift

#endif
