// Reads a compilation database, whether nvcc, Clang or a host compiler ran its commands.

#ifndef HIPSHIFT_BUILD_COMPILECOMMANDS_H
#define HIPSHIFT_BUILD_COMPILECOMMANDS_H

#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Project/BuildModel.h"
#include "llvm/Support/Error.h"

namespace hipshift {

struct ListedCommand {
  std::string Folder; ///< Absolute.
  std::string File;
  std::vector<std::string> Words; ///< With response files in their places.
};

/// Appends all that one compile_commands.json lists.
llvm::Error listCompileCommands(llvm::StringRef Path, std::vector<ListedCommand> &Commands);

/// Path is a compile_commands.json or its folder. What it says of a file replaces what Model had.
/// Fails if it cannot be read, or names no file of the project.
llvm::Error readCompileCommands(llvm::StringRef Path, const FileSet &Files, const Mappings &Tables,
                                BuildModel &Model);

} // namespace hipshift

#endif
