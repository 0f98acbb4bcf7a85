// Runs tasks in forked processes, which see the parent's memory as it is at that moment.

#ifndef HIPSHIFT_SEMANTIC_WORKERS_H
#define HIPSHIFT_SEMANTIC_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>

namespace hipshift {

/// Calls Work for each index below Count, each in a process of its own and at most Jobs at a
/// time, and hands what it returned to Done in this process. A task that crashes or takes more
/// than Seconds gives an error instead. The caller must have no other thread.
void runInWorkers(size_t Count, unsigned Jobs, unsigned Seconds,
                  llvm::function_ref<std::string(size_t)> Work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace hipshift

#endif
