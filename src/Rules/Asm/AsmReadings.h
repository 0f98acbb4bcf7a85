// The PTX statements that one asm statement can stand for.
//
// Its text may depend on the arguments of the macro that holds it, on macros that have several
// definitions, and on conditional directives among its string literals. Each combination is a
// reading.

#ifndef HIPSHIFT_RULES_ASMREADINGS_H
#define HIPSHIFT_RULES_ASMREADINGS_H

#include "AsmStatements.h"
#include "hipshift/Ptx/Syntax.h"

namespace hipshift {

struct Reading {
  ptx::Statement Asm; ///< Only the template and the operands are set.
  std::string Key;    ///< What the key's parts spell in this reading, with a space between them.
};

struct Readings {
  std::vector<Reading> All; ///< Never empty, and no two have one key.
  std::vector<Span> Places; ///< Of the operands' expressions.
  /// The parts of the statement's text that tell the readings apart. Each gives a string literal.
  std::vector<Span> KeyParts;
  bool HasDirectives = false;
  /// If not, All has only what the literals that were found spell.
  bool Complete = true;
};

Readings readingsOf(const ScannedFile &Scan, const AsmStatement &Found, const MacroText &Macros);

} // namespace hipshift

#endif
