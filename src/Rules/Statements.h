// Lays out the statements that rules add.

#ifndef HIPSHIFT_RULES_STATEMENTS_H
#define HIPSHIFT_RULES_STATEMENTS_H

#include "Rule.h"

namespace hipshift {

/// Adds Statement to the block that Bracket closes: on a line of its own if the bracket has one,
/// indented like the block's first statement.
Edit lastStatement(const ScannedFile &Scan, Span Bracket, llvm::StringRef Statement);

} // namespace hipshift

#endif
