// The CMake projects of a tree, each configured so that it builds its GPU code.

#ifndef HIPSHIFT_BUILD_CMAKE_PROJECTS_H
#define HIPSHIFT_BUILD_CMAKE_PROJECTS_H

#include "Configuration.h"

namespace hipshift::cmake {

struct Project {
  const File *Top = nullptr;
  Configuration Declared;
  /// What must be set for the GPU code to be built. Empty if the defaults build it.
  std::vector<Setting> Settings;
  /// Beside its CUDA build it has a hand-written HIP build, which Settings select.
  bool HasOwnHipBuild = false;
  bool CudaIsDefault = false;
};

bool isListsFile(const File &Each);
/// The folder of a path in the tree. Empty for the root.
llvm::StringRef folderOf(llvm::StringRef Path);

/// Every CMakeLists.txt that can be a top and that no other reaches, the outermost first.
std::vector<Project> readProjects(const Workspace &Tree, const Mappings &Tables);

/// Reports it if the project builds less, or stops, for want of something that only NVIDIA has.
void reportLostCode(const Workspace &Tree, const Project &Default, Findings &Out);

/// Adds to Model the optional units under each setting that the project offers.
void describeOptions(const Workspace &Tree, const Project &Default, const Mappings &Tables,
                     BuildModel &Model);

} // namespace hipshift::cmake

#endif
