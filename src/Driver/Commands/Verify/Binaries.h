// Finds the programs and libraries that a build made, and the GPU code inside them.

#ifndef HIPSHIFT_DRIVER_COMMANDS_BINARIES_H
#define HIPSHIFT_DRIVER_COMMANDS_BINARIES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <vector>

namespace hipshift {

struct Binary {
  std::string Path;
  std::set<std::string> Architectures; ///< Those with a code object, without their features.
  bool HasKernels = false;
  /// It is linked, and its host code announces kernels to the HIP runtime.
  bool RegistersKernels = false;
  /// It is linked from relocatable device code, which the linker threw away.
  bool LacksDeviceLink = false;
  bool IsObject = false;
  bool CompilesAtRunTime = false;
  bool HasNvidiaCode = false;
};

/// The programs, libraries, objects and code objects under Folder, sorted by path. Nothing in
/// CMake's own folders is among them.
llvm::Expected<std::vector<Binary>> findBinaries(llvm::StringRef Folder);

} // namespace hipshift

#endif
