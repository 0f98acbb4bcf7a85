// Recognises paths in the CUDA Toolkit, by mappings/build/toolkit-paths.tsv.

#ifndef HIPSHIFT_BUILD_TOOLKITPATHS_H
#define HIPSHIFT_BUILD_TOOLKITPATHS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace hipshift {

/// Where readers take the toolkit to be when a build asks the machine.
constexpr llvm::StringLiteral UsualToolkitRoot = "/usr/local/cuda";

/// Is this a usual name, such as CUDA_HOME, for a variable that holds the toolkit's folder?
bool isToolkitVariable(llvm::StringRef Name);

/// The part of an absolute path that is inside a toolkit: `lib64` for `/usr/local/cuda-12/lib64/`,
/// and the empty string for the toolkit's own folder.
std::optional<std::string> toolkitPart(llvm::StringRef Path);

/// Where ROCm has such a part, as `lib` for `lib64/stubs`. Absent if it has no counterpart.
std::optional<llvm::StringRef> rocmPart(llvm::StringRef ToolkitPart);

} // namespace hipshift

#endif
