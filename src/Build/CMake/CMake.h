// CMake for a tree that has no build, and the commands that run any CMake build.

#ifndef HIPSHIFT_BUILD_CMAKE_CMAKE_H
#define HIPSHIFT_BUILD_CMAKE_CMAKE_H

#include "hipshift/Build/Build.h"

namespace hipshift::cmake {

/// Writes a CMakeLists.txt with one program for each `main`.
Commands generateCMake(const BuildContext &Context, Findings &Out);

/// The commands that configure and build the project in a folder of the port.
Commands cmakeCommands(llvm::StringRef Folder, llvm::ArrayRef<std::string> Settings,
                       const BuildOptions &Options);

} // namespace hipshift::cmake

#endif
