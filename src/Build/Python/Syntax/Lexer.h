// Splits Python into tokens, with its indentation made explicit.

#ifndef HIPSHIFT_BUILD_PYTHON_LEXER_H
#define HIPSHIFT_BUILD_PYTHON_LEXER_H

#include "Syntax.h"

namespace hipshift::python {

/// Python's own parser stops at this many open brackets.
constexpr unsigned MostNesting = 200;

enum class TokenKind : uint8_t { Word, Number, Literal, Symbol, LineEnd, Indent, Dedent, End };

/// `{Expression Format}` in an f-string.
struct FieldText {
  llvm::StringRef Whole;
  llvm::StringRef Expression;
};

struct Token {
  TokenKind What = TokenKind::End;
  llvm::StringRef Text;
  llvm::StringRef Opening = {}; ///< A literal's prefix and quote.
  std::vector<FieldText> Fields = {};
};

struct Failure {
  const char *Where = nullptr;
  std::string Message;
};

/// The last token is End. In brackets, as in the field of an f-string, lines do not matter.
std::vector<Token> lex(llvm::StringRef Text, bool InBrackets, std::optional<Failure> &Failed);

} // namespace hipshift::python

#endif
