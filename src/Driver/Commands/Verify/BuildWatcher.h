// Learns the command line of each compile in a build of the port.
//
// CMake lists them itself. Under any other build, the port's own driver and stand-ins for the host
// compilers on the PATH write each command into a scratch folder.

#ifndef HIPSHIFT_DRIVER_COMMANDS_BUILDWATCHER_H
#define HIPSHIFT_DRIVER_COMMANDS_BUILDWATCHER_H

#include "BuildPlan.h"

namespace hipshift {

struct Compile {
  /// All three are absolute.
  std::string Folder;
  std::string Source;
  std::string Output;
  std::vector<std::string> Words;
};

/// Changes Plan so that its compiles can be learnt. Scratch is an empty folder.
llvm::Error watchBuild(BuildPlan &Plan, const std::string &Scratch);
/// After the build, whether or not it succeeded. They are sorted.
llvm::Expected<std::vector<Compile>> readCompiles(const BuildPlan &Plan,
                                                  const std::string &Scratch);
/// Writes them as a compile_commands.json.
llvm::Error writeCompiles(llvm::ArrayRef<Compile> Compiles, const std::string &Path);

} // namespace hipshift

#endif
