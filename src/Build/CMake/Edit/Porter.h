// Decides which CMake files are edited and where the module is included.

#ifndef HIPSHIFT_BUILD_CMAKE_PORTER_H
#define HIPSHIFT_BUILD_CMAKE_PORTER_H

#include "Build/CMake/Evaluate/Projects.h"
#include "hipshift/Build/BuildSystem.h"

namespace hipshift::cmake {

/// Edits the tree's CMake files and adds the module. Returns the builds that compile for the GPU.
std::vector<PortedBuild> portProjects(const BuildContext &Context, const Workspace &Tree,
                                      llvm::ArrayRef<Project> Projects, Findings &Out);

} // namespace hipshift::cmake

#endif
