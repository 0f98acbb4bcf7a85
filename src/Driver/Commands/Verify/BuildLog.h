// Turns what CMake, Make, compilers and linkers printed into diagnostics that say what to do, by
// mappings/build/build-errors.tsv.

#ifndef HIPSHIFT_DRIVER_COMMANDS_BUILDLOG_H
#define HIPSHIFT_DRIVER_COMMANDS_BUILDLOG_H

#include "hipshift/Core/Diagnostic.h"
#include "hipshift/Mappings/Mappings.h"

namespace hipshift {

/// Folders are where the log's relative paths may start, each absolute. The files that the
/// diagnostics point into are added to Files, whose root is the port, shown as Shown.
std::vector<Diagnostic> explainBuildLog(llvm::StringRef Log, llvm::ArrayRef<std::string> Folders,
                                        const Mappings &Tables, llvm::StringRef Shown,
                                        FileSet &Files);

} // namespace hipshift

#endif
