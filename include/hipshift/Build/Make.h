// Reads and ports Makefiles and the shell scripts that call nvcc. docs/makefiles.md has the rules.

#ifndef HIPSHIFT_BUILD_MAKE_H
#define HIPSHIFT_BUILD_MAKE_H

#include "hipshift/Build/Build.h"

namespace hipshift {

/// Adds the targets of the tree's Makefiles, and those of their units that Model lacks.
void readMake(const FileSet &Files, const Mappings &Tables, BuildModel &Model);

/// Ports the Makefiles and the scripts. Returns the Makefiles that compile for the GPU, which are
/// none for a tree with scripts alone.
std::vector<PortedBuild> portMake(const BuildContext &Context, Findings &Out);

} // namespace hipshift

#endif
