// Whether kernels may get memory that the host or another GPU shares coherently. Most of AMD's
// atomic instructions do nothing there.

#ifndef HIPSHIFT_RULES_COHERENTMEMORY_H
#define HIPSHIFT_RULES_COHERENTMEMORY_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

/// False only for whole programs, read in full, that name no such memory. A library's callers may
/// pass any.
bool mayUseCoherentMemory(const RuleContext &Context);

} // namespace hipshift

#endif
