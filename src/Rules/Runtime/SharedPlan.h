// Decides which kernels keep shared memory in global memory, as support/tensor/large_shared.h does.
//
// A kernel that needs more than the least of the port's GPUs has is backed, and so is any other
// that would meet one of the edits: through a device function, or a launch that both pass through.

#ifndef HIPSHIFT_RULES_SHAREDPLAN_H
#define HIPSHIFT_RULES_SHAREDPLAN_H

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/SharedMemory.h"

namespace hipshift {

/// Every instantiation of one kernel's text.
using KernelFacts = llvm::ArrayRef<KernelShared>;

struct BackedKernel {
  KernelFacts Facts;
  bool Dynamic = false; ///< It has `extern` variables.
  bool Static = false;  ///< Some of its other variables are moved.
  uint64_t Padding = 0; ///< If Static, the shared memory that it takes up in their place.
};

struct WrappedSize {
  SharedPurpose Purpose = SharedPurpose::Launch;
  uint64_t KeptBytes = 0; ///< The most that one of its kernels holds besides.
};

/// A kernel or a request that exceeds the limit.
struct Excess {
  Span Where;
  std::optional<uint64_t> Bytes; ///< Absent if it is known only at run time.
  bool Declared = false;         ///< The memory is that of the kernel's own variables.
  std::string Obstacle = {};     ///< Why it cannot be backed; empty if it is.
};

struct SharedPlan {
  std::vector<Excess> Excesses;
  std::map<Span, BackedKernel> Kernels; ///< By the opening brace.
  /// By the start of its name, the size from which a variable is moved. 0 for an `extern` one.
  std::map<Span, uint64_t> Moved;
  std::map<Span, WrappedSize> Sizes;
  /// Where the program would otherwise find that a backed kernel does not fit.
  std::set<Span> RaisedLimits;
  uint64_t DynamicBytes = 0; ///< What each block has in global memory for its dynamic part.

  bool moves(const SharedVariable &Variable) const;
};

SharedPlan planSharedMemory(const RuleContext &Context, uint64_t Limit);

} // namespace hipshift

#endif
