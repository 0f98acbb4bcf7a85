// Joins the translations of a statement's readings into one that chooses among them while it is
// compiled, by the same text that chose the instruction.

#ifndef HIPSHIFT_RULES_ASMFORMS_H
#define HIPSHIFT_RULES_ASMFORMS_H

#include "AsmReadings.h"
#include "hipshift/Ptx/Ptx.h"

namespace hipshift {

/// Forms has a translation for each reading. In the result, the key's parts are the operands that
/// follow the statement's own.
llvm::Expected<ptx::Translation> joinForms(const Readings &Read,
                                           llvm::ArrayRef<ptx::Translation> Forms);

} // namespace hipshift

#endif
