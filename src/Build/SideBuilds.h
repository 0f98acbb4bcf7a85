// Tells a tree's own build from those that only lie in its folders, such as one for experiments.

#ifndef HIPSHIFT_BUILD_SIDEBUILDS_H
#define HIPSHIFT_BUILD_SIDEBUILDS_H

#include "hipshift/Build/BuildSystem.h"

namespace hipshift {

/// If a build at the root compiles kernels, finds the others that it neither runs nor names. Their
/// commands are cleared, and the errors that concern them alone become warnings. Returns the files
/// that are theirs alone.
std::set<FileId> setAsideOtherBuilds(const BuildContext &Context,
                                     llvm::ArrayRef<PortedBuild *> Builds, Findings &Out);

} // namespace hipshift

#endif
