// Tells the user, once for a project, what its ported tensor-core code costs.

#ifndef HIPSHIFT_RULES_TENSORCORES_H
#define HIPSHIFT_RULES_TENSORCORES_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

/// Products are the ported asm statements that multiply matrices. Those of nvcuda::wmma count too.
void reportTensorCores(const RuleContext &Context, std::vector<Span> Products, Findings &Out);

} // namespace hipshift

#endif
