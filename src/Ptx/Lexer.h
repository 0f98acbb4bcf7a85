// Splits an asm template into PTX's tokens. Comments are dropped, and `%%` becomes `%`.

#ifndef HIPSHIFT_PTX_LEXER_H
#define HIPSHIFT_PTX_LEXER_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <vector>

namespace hipshift::ptx {

struct Token {
  enum Kind : uint8_t {
    Word, ///< A name with its dots, as `add.u32`, `.reg` or `%tid.x`.
    Number,
    Operand, ///< What follows the percent sign, as `1`, `1.b0` or `[name]`.
    Symbol,
    End,
  };

  Kind Is = End;
  llvm::StringRef Text;

  bool is(llvm::StringRef Spelling) const { return Is == Symbol && Text == Spelling; }
};

/// The last token is End.
std::vector<Token> lex(llvm::StringRef Template);

} // namespace hipshift::ptx

#endif
