// Chooses where new includes go.

#ifndef HIPSHIFT_RULES_PLACEMENT_H
#define HIPSHIFT_RULES_PLACEMENT_H

#include "Rule.h"

namespace hipshift {

/// The start of the first line of an arm, or of the file for None, at which an include may stand:
/// after the opening comment, the include guard and the macros that configure system headers.
/// With AfterSystem, also after the system headers that come next.
uint32_t includePoint(const Source &In, uint32_t Arm, bool AfterSystem);

/// The name with its quotes or brackets, as In must write it.
std::string quoteHeader(const RuleContext &Context, const Source &In, llvm::StringRef Header);
Edit includeAt(const RuleContext &Context, const Source &In, uint32_t Offset,
               llvm::StringRef Header);

/// Adds the includes that Out's changes need, where their files do not have them.
void placeHeaders(const RuleContext &Context, Findings &Out);

} // namespace hipshift

#endif
