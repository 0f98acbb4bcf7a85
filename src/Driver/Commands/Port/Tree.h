// Reads a project and ports it in memory: the first half of `port` and of `scan`.

#ifndef HIPSHIFT_DRIVER_COMMANDS_TREE_H
#define HIPSHIFT_DRIVER_COMMANDS_TREE_H

#include "Driver/Commands/Console.h"
#include "hipshift/Core/Port.h"
#include "llvm/Support/Error.h"

namespace hipshift {

/// A project that was read and ported in memory.
struct PortedTree {
  Port Made;
  Settings Chosen;
  std::vector<std::string> Architectures;
  std::vector<std::string> Only;
  std::vector<std::string> Unreadable;
  std::vector<std::string> BuildFolders;
};

/// Output is the port's own folder, resolved, if there is one.
llvm::Expected<PortedTree> portTree(const Request &Asked, const Console &Screen,
                                    llvm::StringRef Output = {});

} // namespace hipshift

#endif
