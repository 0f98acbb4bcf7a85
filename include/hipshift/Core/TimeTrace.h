// Records where a run's time goes, in the format of Clang's -ftime-trace.
//
// Stages mark themselves with llvm::TimeTraceScope, as Clang's own do. LLVM's recorder knows of one
// process, so each worker leaves its part in a folder, and the parts are joined at the end.

#ifndef HIPSHIFT_CORE_TIMETRACE_H
#define HIPSHIFT_CORE_TIMETRACE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/TimeProfiler.h" // IWYU pragma: export

namespace hipshift {

/// Writes the trace of Run to File. Run is given the folder for its workers' parts.
llvm::Error traceRun(llvm::StringRef File, llvm::function_ref<void(llvm::StringRef Parts)> Run);

/// In a forked process: forgets the parent's events, and records from here on.
void restartTrace();
/// In a forked process: leaves what it has recorded in the folder Parts.
void saveTracePart(llvm::StringRef Parts);

} // namespace hipshift

#endif
