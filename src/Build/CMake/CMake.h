// What the dispatcher in Build.cpp asks of the CMake code.

#ifndef HIPSHIFT_BUILD_CMAKE_CMAKE_H
#define HIPSHIFT_BUILD_CMAKE_CMAKE_H

#include "hipshift/Build/Build.h"

namespace hipshift::cmake {

void readCMake(const FileSet &Files, const Mappings &Tables, BuildModel &Model);

/// Edits every CMake file of the tree. Gives its projects that build for the GPU.
std::vector<PortedBuild> portCMake(const BuildContext &Context, Findings &Out);

/// Writes a CMakeLists.txt with one program for each `main`.
Commands generateCMake(const BuildContext &Context, Findings &Out);

/// The commands that configure and build the project in a folder of the port.
Commands cmakeCommands(llvm::StringRef Folder, llvm::ArrayRef<std::string> Settings,
                       const BuildOptions &Options);

} // namespace hipshift::cmake

#endif
