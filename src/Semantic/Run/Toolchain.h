// The headers that Clang parses with, and the command line of one parse.

#ifndef HIPSHIFT_SEMANTIC_TOOLCHAIN_H
#define HIPSHIFT_SEMANTIC_TOOLCHAIN_H

#include "hipshift/Semantic/Parser.h"

namespace hipshift {

/// The headers of one ROCm.
struct Release {
  std::string Root;
  unsigned Major = 0;
  unsigned Minor = 0;
};

struct Toolchain {
  std::string Program; ///< Tells this build of hipshift from any other, wherever it is installed.
  std::string ResourceFolder;
  std::vector<Release> Releases; ///< The newest first.
  /// Where Clang's driver finds the C and C++ libraries' headers. Only the cache needs it.
  std::string SystemFolders;

  static llvm::Expected<Toolchain> find(const ParserOptions &Options);

  const Release &release(unsigned Major) const;
  /// The arguments that decide what system headers mean. Units that share them can share a
  /// precompiled header.
  std::vector<std::string> sharedArguments(const Check &What) const;
  /// The others, but not the file's name.
  static std::vector<std::string> ownArguments(const ParseJob &Job);
};

} // namespace hipshift

#endif
