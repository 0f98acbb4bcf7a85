// The text of string literals, with the place of each character, for rules that read or edit what
// a program holds as data.

#ifndef HIPSHIFT_RULES_LITERALS_H
#define HIPSHIFT_RULES_LITERALS_H

#include "hipshift/Core/Edit.h"
#include "hipshift/Scan/ScannedFile.h"
#include <optional>

namespace hipshift {

/// Adjacent narrow string literals, joined and with their escapes read.
class Literal {
public:
  Literal(const ScannedFile &Scan, TokenRange Tokens);

  const TokenRange Tokens;
  llvm::StringRef text() const { return Text; }

  /// Where [Begin, End) of the text is written. The text must not be empty.
  Span place(uint32_t Begin, uint32_t End) const;
  /// The edits that put New in place of that part, keeping the quotes between the literals.
  llvm::SmallVector<Edit, 1> replace(uint32_t Begin, uint32_t End, llvm::StringRef New) const;

private:
  struct Character {
    Span Where;
    bool InRawString = false;
  };
  /// One for each of the text. Few literals are ever asked, so they are found on demand.
  llvm::ArrayRef<Character> characters() const;

  const ScannedFile &Scan;
  std::string Text;
  mutable std::vector<Character> Places;
};

/// Those in code and in macros' bodies that are not empty.
std::vector<Literal> findLiterals(const ScannedFile &Scan);

/// The text of one token, if it is a narrow string literal.
std::optional<std::string> valueOfLiteral(llvm::StringRef Spelling);

/// Text as it stands between the quotes of an ordinary literal.
std::string escapeForLiteral(llvm::StringRef Text);

} // namespace hipshift

#endif
