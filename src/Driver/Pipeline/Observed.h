// Replaces the flags that were read from the build files by those of a real build of the port.

#ifndef HIPSHIFT_DRIVER_PIPELINE_OBSERVED_H
#define HIPSHIFT_DRIVER_PIPELINE_OBSERVED_H

#include "hipshift/Driver/Pipeline.h"

namespace hipshift {

/// A file that the build did not compile keeps what Model has.
llvm::Error readObservedBuild(const ObservedBuild &Build, const FileSet &Files,
                              const Mappings &Tables, BuildModel &Model);

} // namespace hipshift

#endif
