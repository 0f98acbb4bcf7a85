// Runs tasks in forked processes, which see the parent's memory as it is at that moment.
//
// A worker has no environment: CPATH, HIP_PATH and their relatives must not change a port. Each
// gets Options.Seconds of processor time. The caller must have no other thread.

#ifndef HIPSHIFT_SEMANTIC_WORKERS_H
#define HIPSHIFT_SEMANTIC_WORKERS_H

#include "hipshift/Semantic/Parser.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <optional>
#include <string>

namespace hipshift {

/// A worker failed for a reason that is not in its input, such as a lack of memory or descriptors.
class MachineError : public llvm::ErrorInfo<MachineError, llvm::StringError> {
public:
  static inline char ID = 0; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
  using ErrorInfo::ErrorInfo;
};

struct Task {
  /// Runs in a process of its own.
  std::function<std::string()> Work;
  /// Gets what Work returned, in this process, or an error if it crashed or took too long.
  std::function<void(llvm::Expected<std::string>)> Done;
};

/// How many workers run at a time.
size_t workerCount(const ParserOptions &Options);

/// Asks for a task whenever there is room for one. Ends when there is none, and none is running.
void runInWorkers(llvm::function_ref<std::optional<Task>()> Next, const ParserOptions &Options);

/// Runs one, and waits for it. A worker may call this too.
llvm::Expected<std::string> runInWorker(llvm::function_ref<std::string()> Work,
                                        const ParserOptions &Options);

} // namespace hipshift

#endif
