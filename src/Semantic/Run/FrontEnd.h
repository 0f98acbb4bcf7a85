// Runs Clang's front end in this process.

#ifndef HIPSHIFT_SEMANTIC_FRONTEND_H
#define HIPSHIFT_SEMANTIC_FRONTEND_H

#include "Preamble.h"
#include "ReleaseGap.h"
#include "Toolchain.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace hipshift {

/// The facts of one pass, at places in the draft, and what they were made from.
struct PassResult {
  FactSet Facts;
  std::vector<Observation> Seen;
  /// The cache's keys of what its precompiled headers were made from.
  std::vector<std::string> Sources;
  bool OlderRocmMayDiffer = false;
  std::string Failure;
  bool MachineFailed = false;

  void transfer(Wire &Bytes) {
    Bytes(Facts, Seen, Sources, OlderRocmMayDiffer, Failure, MachineFailed);
  }
};

/// Null if Clang's driver rejects the arguments. What the driver looks at is not among the
/// observations of Files, but a failure to read is its trouble.
std::shared_ptr<clang::CompilerInvocation> makeInvocation(llvm::ArrayRef<std::string> Arguments,
                                                          Overlay &Files);

/// The folders in which Clang's driver looks for the system's headers. Empty if it cannot tell.
std::string findSystemFolders(const Toolchain &Tools, const Draft &Text);

/// An empty path stands for no precompiled header.
void usePrecompiled(clang::CompilerInvocation &Invocation, const std::string &Path);

/// Uses the last of the layers, or the highest under it that the audit allows. Gaps are those to
/// the older releases that are to be asked about.
PassResult runPass(const Toolchain &Tools, const Draft &Text, const ParseJob &Job,
                   llvm::ArrayRef<const Preamble *> Layers, llvm::ArrayRef<ReleaseGap> Gaps);

} // namespace hipshift

#endif
