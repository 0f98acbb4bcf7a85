// Runs passes that have the same flags in one worker, which parses the includes that they share
// once, and forks wherever they part.

#ifndef HIPSHIFT_SEMANTIC_BATCH_H
#define HIPSHIFT_SEMANTIC_BATCH_H

#include "Session.h"

namespace hipshift {

struct Pass {
  size_t Index = 0; ///< Of its job.
  const ParseJob *Job = nullptr;
  Sharing Allowed;
  std::vector<LeadingInclude> Leading;
};

struct PassOutcome {
  size_t Index = 0;
  std::string Result; ///< A PassResult's bytes. Empty if the pass must be tried again.
  Sharing Allowed;    ///< For that try.

  void transfer(Wire &Bytes) { Bytes(Index, Result, Allowed); }
};

/// The bytes of the result that says why a worker gave none.
std::string failedPass(llvm::Error Cause);

/// Passes are sorted by their leading includes. After some seconds it starts no more of them, so
/// that progress shows and idle cores get a share; those have no outcome. Keep is called in the
/// process that made a result, and returns its bytes.
std::vector<PassOutcome> runBatch(const PassContext &Context, const ParserOptions &Options,
                                  llvm::ArrayRef<const Preamble *> Layers,
                                  llvm::ArrayRef<Pass> Passes,
                                  llvm::function_ref<std::string(size_t Index, PassResult)> Keep);

} // namespace hipshift

#endif
