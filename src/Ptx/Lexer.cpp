#include "Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::ptx {

static StringRef skipBlanks(StringRef Text) {
  for (;;) {
    Text = Text.ltrim();
    if (Text.starts_with("//"))
      Text = Text.split('\n').second;
    else if (Text.starts_with("/*") && Text.drop_front(2).contains("*/"))
      Text = Text.drop_front(2).split("*/").second;
    else
      return Text;
  }
}

static bool isWordPart(char C) { return isAlnum(C) || C == '_' || C == '$' || C == '.'; }

/// A word may hold `::`, and the `%=` that makes a label unique.
static size_t wordEnd(StringRef Text, size_t At) {
  while (At < Text.size()) {
    const StringRef Rest = Text.drop_front(At);
    if (Rest.starts_with("::") || Rest.starts_with("%="))
      At += 2;
    else if (isWordPart(Rest.front()))
      ++At;
    else
      break;
  }
  return At;
}

static size_t numberEnd(StringRef Text) {
  const size_t End = wordEnd(Text, 0);
  const bool Decimal =
      Text.take_front(End).drop_back().find_first_not_of("0123456789.") == StringRef::npos;
  const StringRef Rest = Text.drop_front(End);
  if (Decimal && toLower(Text[End - 1]) == 'e' && (Rest.starts_with("-") || Rest.starts_with("+")))
    return wordEnd(Text, End + 1);
  return End;
}

static Token lexOne(StringRef Text) {
  if (Text.starts_with("%%"))
    return {Token::Word, Text.slice(1, wordEnd(Text, 2))};
  if (Text.starts_with("%[") && Text.contains(']'))
    return {Token::Operand, Text.slice(1, wordEnd(Text, Text.find(']') + 1))};
  if (Text.starts_with("%") && Text.size() > 1 && isDigit(Text[1]))
    return {Token::Operand, Text.slice(1, wordEnd(Text, 1))};
  if (isDigit(Text[0]) || (Text[0] == '.' && Text.size() > 1 && isDigit(Text[1])))
    return {Token::Number, Text.take_front(numberEnd(Text))};
  if (isWordPart(Text[0]) || Text[0] == '%')
    return {Token::Word, Text.take_front(wordEnd(Text, 1))};
  return {Token::Symbol, Text.take_front(Text.starts_with("<<") || Text.starts_with(">>") ? 2 : 1)};
}

std::vector<Token> lex(StringRef Template) {
  std::vector<Token> Tokens;
  for (StringRef Rest = skipBlanks(Template); !Rest.empty();) {
    Tokens.push_back(lexOne(Rest));
    Rest = skipBlanks(Rest.drop_front(Tokens.back().Text.end() - Rest.begin()));
  }
  Tokens.emplace_back();
  return Tokens;
}

} // namespace hipshift::ptx
