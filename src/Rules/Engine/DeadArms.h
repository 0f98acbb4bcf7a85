// Finds the `#if` behind a compiler's error, so that the error can name its cause.

#ifndef HIPSHIFT_RULES_DEADARMS_H
#define HIPSHIFT_RULES_DEADARMS_H

#include "Rule.h"

namespace hipshift {

// Each gives the directive that opens the chain. It is not valid if there is none in ported text.

Span conditionAround(const RuleContext &Context, Span Where);
/// Is there a declaration of the name that the unit would have seen, but for an arm not taken?
Span conditionThatHides(const RuleContext &Context, const ProjectUnit &Unit, llvm::StringRef Name);

} // namespace hipshift

#endif
