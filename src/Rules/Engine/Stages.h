// The steps that follow the rules, in the order in which the engine takes them.

#ifndef HIPSHIFT_RULES_STAGES_H
#define HIPSHIFT_RULES_STAGES_H

#include "Rule.h"

namespace hipshift {

/// Turns the errors about PTX in a header's unused functions into warnings, and deletes those.
void deleteUnusedFunctions(const RuleContext &Context, Findings &Out);

/// Reports what Clang rejected in the latest parses and no rule has explained.
void reportCompilerErrors(const RuleContext &Context, Findings &Out);

/// Finds the arms with errors that a portable arm of the same chain can stand in for.
FactSet findArmFallbacks(const RuleContext &Context, const Findings &Found);
void reportArmFallbacks(const RuleContext &Context, Findings &Out);

/// Reports what a toolkit declares and the tables lack.
void reportToolkitNames(const RuleContext &Context, Findings &Out);

/// Drops the changes and diagnostics in text that is not to be ported.
void keepToSharedText(const RuleContext &Context, Findings &Out);
/// Leaves as errors only those that stop the build as it is configured.
void softenUnbuilt(const RuleContext &Context, Findings &Out);

void countUnchecked(const RuleContext &Context, RuleResult &Result);

} // namespace hipshift

#endif
