// The headers that Clang parses with, and the command line of one parse.

#ifndef HIPSHIFT_SEMANTIC_TOOLCHAIN_H
#define HIPSHIFT_SEMANTIC_TOOLCHAIN_H

#include "hipshift/Semantic/Parser.h"

namespace hipshift {

/// One run of Clang's front end.
struct Pass {
  const ParseJob *Job = nullptr;
  bool OnDevice = false;
};

struct Toolchain {
  std::string Executable;
  std::string ResourceFolder;
  std::string Rocm;
  unsigned RocmMajor = 0;
  unsigned RocmMinor = 0;
  std::string Architecture;

  static llvm::Expected<Toolchain> find(const ParserOptions &Options);

  std::string versionHeader() const { return Rocm + "/include/hip/hip_version.h"; }
  /// The arguments that decide what system headers mean. Units that share them can share a
  /// precompiled header.
  std::vector<std::string> sharedArguments(const Pass &Run) const;
  /// The others, but not the file's name.
  std::vector<std::string> ownArguments(const Pass &Run) const;
};

} // namespace hipshift

#endif
