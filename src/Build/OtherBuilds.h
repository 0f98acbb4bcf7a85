// Tells the owners of builds that are not ported what those must pass to the compilers.

#ifndef HIPSHIFT_BUILD_OTHERBUILDS_H
#define HIPSHIFT_BUILD_OTHERBUILDS_H

#include "hipshift/Build/Build.h"

namespace hipshift {

void reportOtherBuilds(const BuildContext &Context,
                       llvm::function_ref<bool(const File &)> IsClaimed, Findings &Out);

/// One line, with no text of the file.
void reportOtherPlatform(const File &Build, Findings &Out);

} // namespace hipshift

#endif
