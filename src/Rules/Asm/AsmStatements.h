// Finds GNU asm statements by their tokens, in code and in macros, and takes them apart.

#ifndef HIPSHIFT_RULES_ASMSTATEMENTS_H
#define HIPSHIFT_RULES_ASMSTATEMENTS_H

#include "Rules/Text/MacroText.h"

namespace hipshift {

struct AsmOperand {
  llvm::StringRef Label;
  TokenRange Constraint;
  TokenRange Expression;
};

struct AsmStatement {
  TokenRange Tokens; ///< From the keyword to the last parenthesis.
  TokenRange Template;
  std::vector<AsmOperand> Operands;
  /// False if a directive or a macro hides where its operands are.
  bool Readable = true;
};

/// In the order of the text. A macro that only spells `asm volatile` counts as the keyword.
std::vector<AsmStatement> findAsmStatements(const ScannedFile &Scan, const MacroText &Macros);

/// May the expression be evaluated twice, or not at all, to the same effect?
bool isRepeatable(const ScannedFile &Scan, TokenRange Expression);

} // namespace hipshift

#endif
