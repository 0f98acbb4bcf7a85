// Gives each warp of a kernel a wavefront of its own: see support/warp/spread.h.

#ifndef HIPSHIFT_RULES_SPREADING_H
#define HIPSHIFT_RULES_SPREADING_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

struct SpreadRefusal {
  Span Where;
  std::string Reason;
};

/// Edits the kernel that has this name, all that it calls and its launches, or else nothing.
std::optional<SpreadRefusal> spreadKernel(const RuleContext &Context, Span Name,
                                          llvm::ArrayRef<Span> AllSpread, Findings &Out);

} // namespace hipshift

#endif
