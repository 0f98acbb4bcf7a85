// Says where an edit may bring a call of a C++ function into text that had none.

#ifndef HIPSHIFT_RULES_CALLSITES_H
#define HIPSHIFT_RULES_CALLSITES_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

/// Not in a file that C includes, and not in a macro that an `#if` evaluates.
bool mayHoldCall(const RuleContext &Context, Span Where);

/// Passes the expression at Where through a function of a support header, if it may hold a call.
void passThrough(const RuleContext &Context, Rule Id, Span Where, llvm::StringRef Function,
                 llvm::StringRef Header, Findings &Out);

/// The operator's span, with the spaces before it if its left operand ends on the same line.
Span withSpaceBefore(const ScannedFile &Scan, Span Operator);

} // namespace hipshift

#endif
