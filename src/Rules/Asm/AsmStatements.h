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
  /// String literals that come before Template, with a directive between.
  std::vector<TokenRange> TemplateStart = {};
};

/// A statement as one arm of the `#if` chain inside it leaves it.
struct AsmArm {
  const Directive *Opener; ///< Null for the `#else` that the chain lacks.
  AsmStatement Statement;
};

struct AsmArms {
  std::vector<AsmArm> All;
  const Directive *Closer;
};

/// In the order of the text. A macro that only spells `asm volatile` counts as the keyword.
std::vector<AsmStatement> findAsmStatements(const ScannedFile &Scan, const MacroText &Macros);

/// For a statement that is not readable, if its only directives are those of one chain, and each
/// arm leaves a readable one.
std::optional<AsmArms> splitAtArms(const ScannedFile &Scan, const AsmStatement &Found);

/// May the expression be evaluated twice, or not at all, to the same effect?
bool isRepeatable(const ScannedFile &Scan, TokenRange Expression);

} // namespace hipshift

#endif
