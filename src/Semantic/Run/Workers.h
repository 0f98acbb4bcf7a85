// Runs tasks in forked processes, which see the parent's memory as it is at that moment.
//
// A worker has no environment: CPATH, HIP_PATH and their relatives must not change a port.

#ifndef HIPSHIFT_SEMANTIC_WORKERS_H
#define HIPSHIFT_SEMANTIC_WORKERS_H

#include "hipshift/Semantic/Parser.h"
#include "llvm/ADT/ArrayRef.h"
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
  /// An earlier task that must be done before this one starts.
  std::optional<size_t> After;
};

/// Runs at most Options.Jobs at a time, each for at most Options.Seconds, and starts the earliest
/// that can. The caller must have no other thread.
void runInWorkers(llvm::ArrayRef<Task> Tasks, const ParserOptions &Options);

} // namespace hipshift

#endif
