// Reads a project and ports it in memory: the first half of `port` and of `scan`.

#ifndef HIPSHIFT_DRIVER_COMMANDS_TREE_H
#define HIPSHIFT_DRIVER_COMMANDS_TREE_H

#include "Driver/Commands/Console.h"
#include "Restored.h"
#include "hipshift/Project/Discover.h"

namespace hipshift {

/// A project that was read and ported in memory.
struct PortedTree {
  Port Made;
  Settings Chosen;
  std::string Output; ///< The port's own folder, resolved, if it has one.
  std::vector<std::string> Architectures;
  std::vector<std::string> Only;
  std::vector<std::string> Unreadable;
  std::map<Omission, std::vector<std::string>> LeftOut; ///< As the user would name them.
  RestoredFiles Restored;
  std::vector<std::string> Added; ///< The files in SRC that in-place runs added.
  bool IsHalfPorted = false;      ///< After this run, it does not yet build for AMD.

  /// Does this run leave the path as it is?
  bool isHeld(llvm::StringRef Path) const;
};

/// Texts to port in place of those of the project's files, by path.
using SourceTexts = llvm::StringMap<std::string>;

/// Output is the port's own folder, resolved, if there is one.
llvm::Expected<PortedTree> portTree(const Request &Asked, const Console &Screen,
                                    llvm::StringRef Output = {}, const SourceTexts &Edited = {});

} // namespace hipshift

#endif
