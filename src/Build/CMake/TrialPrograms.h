// Tells from its tokens what a program does that a build compiles to examine the machine.

#ifndef HIPSHIFT_BUILD_CMAKE_TRIALPROGRAMS_H
#define HIPSHIFT_BUILD_CMAKE_TRIALPROGRAMS_H

#include "hipshift/Mappings/Mappings.h"

namespace hipshift::cmake {

/// It is taken to run on one GPU of generation 8.0.
class TrialProgram {
public:
  TrialProgram(llvm::StringRef Text, const Mappings &Tables);

  bool UsesToolkit = false;
  bool IsPortable = true; ///< A port has every header and name of the toolkit's that it uses.

  /// Absent unless it prints the GPU's generation, or the number of GPUs, with one `printf`.
  std::optional<std::string> printed() const;
  std::string status() const;

private:
  std::string Text;
};

} // namespace hipshift::cmake

#endif
