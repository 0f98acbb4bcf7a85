// Ports that are made in several runs.
//
// A tree that keeps CUDA builds for both vendors. Its files can then take HIP's names one by one,
// and it goes on building for both until a last run drops CUDA's build.

#ifndef HIPSHIFT_DRIVER_COMMANDS_STEPS_H
#define HIPSHIFT_DRIVER_COMMANDS_STEPS_H

#include "Tree.h"
#include "hipshift/Driver/Pipeline.h"

namespace hipshift {

/// Fits the options to a tree that an earlier run made to build for both vendors. Refuses a run
/// that would break it.
llvm::Error continueKeptCuda(const Request &Asked, const FileSet &Files, PortedTree &Tree,
                             PortOptions &Options);

/// After a run with --only, says what will not build and why.
llvm::Error reportHalfPorted(const Request &Asked, PortedTree &Tree);

} // namespace hipshift

#endif
