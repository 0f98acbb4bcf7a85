// Reads and ports the shell scripts that compile CUDA, compiler wrappers among them.

#ifndef HIPSHIFT_BUILD_MAKE_SCRIPTS_H
#define HIPSHIFT_BUILD_MAKE_SCRIPTS_H

#include "Build/Make/Evaluate/Evaluation.h"
#include "hipshift/Build/Build.h"

namespace hipshift::make {

/// What a script runs if it is started in its own folder and takes every branch.
std::vector<Invocation> readScript(const Tree &Project, const Mappings &Tables, const File &Script);

/// Returns whether any was edited.
bool portScripts(const BuildContext &Context, Findings &Out);

} // namespace hipshift::make

#endif
