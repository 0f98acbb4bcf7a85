#include "Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::python {
namespace {

bool inWord(char C) { return isAlnum(C) || C == '_' || !isASCII(C); }
bool isLineEnd(char C) { return C == '\n' || C == '\r'; }

class Lexer {
public:
  Lexer(StringRef Text, bool InBrackets, std::optional<Failure> &Failed)
      : Rest(Text), InBrackets(InBrackets), Failed(Failed) {}

  std::vector<Token> run() {
    Rest.consume_front("\xEF\xBB\xBF");
    bool LineIsEmpty = true;
    while (!Failed) {
      StringRef Blank = Rest.take_while([](char C) { return C == ' ' || C == '\t' || C == '\f'; });
      Rest = Rest.drop_front(Blank.size());
      if (Rest.starts_with("#"))
        Rest = Rest.drop_until(isLineEnd);
      if (Rest.empty())
        break;
      bool CountsLines = Open.empty() && !InBrackets;
      if (isLineEnd(Rest[0])) {
        if (CountsLines && !std::exchange(LineIsEmpty, true))
          add(TokenKind::LineEnd, 0);
        Rest = Rest.drop_front();
        continue;
      }
      if (std::exchange(LineIsEmpty, false) && CountsLines)
        indent(Blank);
      if (!Rest.consume_front("\\\r\n") && !Rest.consume_front("\\\n"))
        readToken();
    }
    if (!Open.empty())
      fail(Open.back(), "this bracket is never closed");
    if (!LineIsEmpty && !InBrackets)
      add(TokenKind::LineEnd, 0);
    if (!Failed)
      indent("");
    add(TokenKind::End, 0);
    return std::move(Tokens);
  }

private:
  void fail(const char *Where, StringRef Message) {
    if (!Failed)
      Failed = Failure{Where, Message.str()};
  }

  void add(TokenKind What, size_t Size) {
    Tokens.push_back({What, Rest.take_front(Size)});
    Rest = Rest.drop_front(Size);
  }

  void indent(StringRef Blank) {
    constexpr size_t TabStop = 8;
    size_t Column = 0;
    for (char C : Blank)
      Column = C == '\f' ? 0 : C == '\t' ? (Column / TabStop + 1) * TabStop : Column + 1;
    if (Column > Columns.back()) {
      Columns.push_back(Column);
      add(TokenKind::Indent, 0);
    }
    for (; Column < Columns.back(); Columns.pop_back())
      add(TokenKind::Dedent, 0);
    if (Column != Columns.back())
      fail(Rest.begin(), "this line's indentation matches no block around it");
  }

  /// The prefix and the quote, if a literal starts here.
  StringRef opening() const {
    StringRef Prefix = Rest.take_front(3).take_while(inWord);
    StringRef After = Rest.drop_front(Prefix.size());
    if ((!After.starts_with("'") && !After.starts_with("\"")) ||
        !is_contained<StringRef>({"", "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt"},
                                 Prefix.lower()))
      return {};
    bool IsLong = After.starts_with("'''") || After.starts_with("\"\"\"");
    return Rest.take_front(Prefix.size() + (IsLong ? 3 : 1));
  }

  void readToken() {
    if (!opening().empty())
      return Tokens.push_back(readLiteral(0));
    if (isDigit(Rest[0]) || (Rest[0] == '.' && Rest.size() > 1 && isDigit(Rest[1])))
      return add(TokenKind::Number, numberSize());
    if (inWord(Rest[0]))
      return add(TokenKind::Word, Rest.take_while(inWord).size());
    for (StringRef Symbol :
         {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==",
          "!=",  "->",  ":=",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "@="})
      if (Rest.starts_with(Symbol))
        return add(TokenKind::Symbol, Symbol.size());
    if (!StringRef("()[]{}+-*/%&|^~@<>=.,:;").contains(Rest[0]))
      return fail(Rest.begin(), "this character has no meaning in Python");
    if (StringRef("([{").contains(Rest[0])) {
      Open.push_back(Rest.begin());
    } else if (size_t Closing = StringRef(")]}").find(Rest[0]); Closing != StringRef::npos) {
      if (Open.empty() || *Open.back() != "([{"[Closing])
        return fail(Rest.begin(), "this bracket closes none");
      Open.pop_back();
    }
    add(TokenKind::Symbol, 1);
  }

  size_t numberSize() const {
    auto InDigits = [](char C) { return isDigit(C) || C == '_'; };
    StringRef After = Rest;
    if (After.consume_front_insensitive("0x") || After.consume_front_insensitive("0o") ||
        After.consume_front_insensitive("0b"))
      return 2 + After.take_while([](char C) { return isHexDigit(C) || C == '_'; }).size();
    After = After.drop_while(InDigits);
    if (After.consume_front("."))
      After = After.drop_while(InDigits);
    if (StringRef Exponent = After; Exponent.consume_front_insensitive("e")) {
      if (!Exponent.consume_front("+"))
        Exponent.consume_front("-");
      if (!Exponent.empty() && isDigit(Exponent[0]))
        After = Exponent.drop_while(InDigits);
    }
    After.consume_front_insensitive("j");
    return Rest.size() - After.size();
  }

  Token readLiteral(unsigned Depth) {
    Token Made{TokenKind::Literal, Rest, opening()};
    StringRef Quote = Made.Opening.drop_while(inWord);
    bool HasFields = Made.Opening.find_first_of("fFtT") != StringRef::npos;
    bool IsRaw = Made.Opening.contains_insensitive('r');
    Rest = Rest.drop_front(Made.Opening.size());
    while (!Failed && !Rest.consume_front(Quote)) {
      if (Rest.empty() || (Quote.size() == 1 && isLineEnd(Rest[0])))
        fail(Made.Text.begin(), "this string is never closed");
      else if (HasFields && !IsRaw && Rest.starts_with("\\N{"))
        Rest = Rest.drop_front(3);
      else if (Rest[0] == '\\' && !(HasFields && Rest.starts_with("\\{")))
        Rest = Rest.substr(Rest.starts_with("\\\r\n") ? 3 : 2);
      else if (!HasFields || Rest[0] != '{')
        Rest = Rest.drop_front();
      else if (!Rest.consume_front("{{"))
        Made.Fields.push_back(readField(Depth + 1));
    }
    Made.Text = Made.Text.drop_back(Rest.size());
    return Made;
  }

  FieldText readField(unsigned Depth) {
    StringRef Whole = Rest;
    Rest = Rest.drop_front();
    if (Depth > MostNesting)
      fail(Whole.begin(), "the file nests too deep");
    skipExpression(Depth);
    StringRef Expression = Whole.drop_back(Rest.size()).drop_front().rtrim();
    Expression.consume_back("=");
    while (!Failed && !Rest.consume_front("}")) {
      if (Rest.empty())
        fail(Whole.begin(), "this field is never closed");
      else if (Rest[0] == '{')
        readField(Depth + 1);
      else
        Rest = Rest.drop_front();
    }
    return {Whole.drop_back(Rest.size()), Expression};
  }

  void skipExpression(unsigned Depth) {
    for (int Brackets = 0; !Failed && !Rest.empty();) {
      if (Brackets == 0 && StringRef("}:!").contains(Rest[0]) && !Rest.starts_with("!="))
        return;
      Brackets += StringRef("([{").contains(Rest[0]) - StringRef(")]}").contains(Rest[0]);
      if (!opening().empty())
        readLiteral(Depth);
      else if (Rest[0] == '#')
        Rest = Rest.drop_until(isLineEnd);
      else
        Rest = inWord(Rest[0]) ? Rest.drop_while(inWord) : Rest.drop_front();
    }
  }

  StringRef Rest;
  bool InBrackets;
  std::optional<Failure> &Failed;
  std::vector<Token> Tokens;
  std::vector<const char *> Open;
  std::vector<size_t> Columns{0};
};

} // namespace

std::vector<Token> lex(StringRef Text, bool InBrackets, std::optional<Failure> &Failed) {
  return Lexer(Text, InBrackets, Failed).run();
}

} // namespace hipshift::python
