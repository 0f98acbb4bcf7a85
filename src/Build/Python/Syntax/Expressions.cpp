#include "Parser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::python {
namespace {

/// The binary operators, from the loosest to the tightest.
enum Precedence : uint8_t { Or, And, Compare, BitOr, BitXor, BitAnd, Shift, Sum, Product, Operand };

} // namespace

bool Parser::atName() const {
  return at(TokenKind::Word) &&
         !is_contained({"and",    "as",     "assert", "async",    "await",  "break", "class",
                        "def",    "del",    "elif",   "else",     "except", "for",   "finally",
                        "from",   "global", "if",     "import",   "in",     "is",    "continue",
                        "lambda", "not",    "or",     "nonlocal", "pass",   "raise", "return",
                        "try",    "while",  "with",   "yield"},
                       peek().Text);
}

bool Parser::atExpression() const {
  return atName() || at(TokenKind::Number) || at(TokenKind::Literal) ||
         is_contained({"(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await"},
                      peek().Text);
}

Node Parser::name() {
  if (!atName())
    fail("a name is missing here");
  StringRef Text = take().Text;
  return {Kind::Name, Text, Text, {}};
}

Node Parser::strings() {
  Node Made = start(Kind::String);
  while (at(TokenKind::Literal)) {
    const Token &Taken = take();
    Node Literal{Kind::Literal, Taken.Text, Taken.Opening, {}};
    for (const FieldText &Field : Taken.Fields) {
      Parser Inner(Field.Expression, /*InBrackets=*/true, Depth + 1, Failed);
      Node Whole = around(Kind::Field, Inner.expressions());
      if (Inner.at("for"))
        Whole.Parts[0] = Inner.comprehension(std::move(Whole.Parts[0]));
      if (!Inner.at(TokenKind::End))
        Inner.fail("the field should end here");
      Whole.Text = Field.Whole;
      Whole.Name = Field.Whole.drop_back().substr(1 + Field.Expression.size()).trim();
      Literal.Parts.push_back(std::move(Whole));
    }
    Made.Parts.push_back(std::move(Literal));
  }
  return finish(std::move(Made));
}

Node Parser::comprehension(Node Item) {
  Node Made = around(Kind::Comprehension, std::move(Item));
  while (at("for") || at("async") || at("if")) {
    SaveAndRestore Keep(Depth, Depth + static_cast<unsigned>(Made.Parts.size()));
    if (accept("if")) {
      Made.Parts.push_back(binary(Or));
      continue;
    }
    Node Loop = start(Kind::Loop);
    accept("async");
    expect("for");
    Loop.Parts.push_back(listOf(&Parser::target));
    expect("in");
    Loop.Parts.push_back(binary(Or));
    Made.Parts.push_back(finish(std::move(Loop)));
  }
  return finish(std::move(Made));
}

Node Parser::display(Kind What, StringRef Closing) {
  Node Made = start(What);
  take();
  bool HasComma = false;
  while (!at(Closing) && !at(TokenKind::End)) {
    Node Item = at("yield") ? expressions() : item();
    if (Closing == "}" && accept(":")) {
      Item = around(Kind::Pair, std::move(Item));
      Item.Parts.push_back(expression());
      Item = finish(std::move(Item));
    } else if (Closing == "}" && Item.Name != "**") {
      Made.What = Kind::List;
    }
    Made.Parts.push_back(at("for") || at("async") ? comprehension(std::move(Item))
                                                  : std::move(Item));
    if (!accept(","))
      break;
    HasComma = true;
  }
  expect(Closing);
  // Brackets that only group are a chain of one operand, so that they belong to a node.
  if (!HasComma && Made.Parts.size() == 1 &&
      (What == Kind::Tuple || Made[0].is(Kind::Comprehension)))
    Made.What = Kind::Chain;
  return finish(std::move(Made));
}

Node Parser::atom() {
  if (at(TokenKind::Literal))
    return strings();
  if (at(TokenKind::Number) || at("..."))
    return {Kind::Number, take().Text, {}, {}};
  if (at("("))
    return display(Kind::Tuple, ")");
  if (at("["))
    return display(Kind::List, "]");
  if (at("{"))
    return display(Kind::Dict, "}");
  if (!atName())
    fail("an expression is missing here");
  return name();
}

void Parser::arguments(Node &Call) {
  while (!at(")") && !at(TokenKind::End)) {
    Node Argument = start(Kind::Keyword);
    if (atName() && peek(1).Text == "=") {
      Argument.Name = take().Text;
      take();
      Argument.Parts.push_back(expression());
    } else {
      Argument = item();
    }
    Call.Parts.push_back(at("for") || at("async") ? comprehension(std::move(Argument))
                                                  : finish(std::move(Argument)));
    if (!accept(","))
      break;
  }
  expect(")");
}

Node Parser::index() {
  Node First = at(":") ? Node{Kind::Absent, peek().Text.take_front(0), {}, {}} : item();
  if (!at(":"))
    return First;
  Node Made = around(Kind::Slice, std::move(First));
  while (Made.Parts.size() < 3 && accept(":"))
    Made.Parts.push_back(atExpression() ? expression() : absent());
  return finish(std::move(Made));
}

Node Parser::postfix() {
  SaveAndRestore Keep(Depth);
  Node Made = atom();
  while (at(".") || at("(") || at("[")) {
    descend();
    if (accept(".")) {
      Made = around(Kind::Attribute, std::move(Made));
      Made.Name = name().Name;
    } else if (accept("(")) {
      Made = around(Kind::Call, std::move(Made));
      arguments(Made);
    } else {
      take();
      Made = around(Kind::Subscript, std::move(Made));
      Made.Parts.push_back(listOf(&Parser::index));
      expect("]");
    }
    Made = finish(std::move(Made));
  }
  return Made;
}

Node Parser::unary() {
  SaveAndRestore Keep(Depth);
  descend();
  if (at("-") || at("+") || at("~") || at("await")) {
    Node Made = start(Kind::Unary, peek().Text);
    take();
    Made.Parts.push_back(unary());
    return finish(std::move(Made));
  }
  Node Base = postfix();
  if (!at("**"))
    return Base;
  Node Made = around(Kind::Chain, std::move(Base));
  Made.Parts.push_back({Kind::Operator, take().Text, "**", {}});
  Made.Parts.push_back(unary());
  return finish(std::move(Made));
}

StringRef Parser::operatorOf(unsigned Level) const {
  static constexpr StringLiteral Operators[] = {" or ",    " and ", " < > == >= <= != in is ",
                                                " | ",     " ^ ",   " & ",
                                                " << >> ", " + - ", " * / // % @ "};
  StringRef Text = peek().Text;
  if (Level == Compare && Text == "not" && peek(1).Text == "in")
    return "not in";
  if (Level == Compare && Text == "is" && peek(1).Text == "not")
    return "is not";
  bool Matches = !Text.empty() && Text.size() <= 3 && Operators[Level].contains(Text) &&
                 Operators[Level].contains((" " + Text + " ").str());
  return Matches ? Text : "";
}

Node Parser::binary(unsigned Level) {
  if (Level == Operand)
    return unary();
  if (Level == Compare && at("not")) {
    SaveAndRestore Keep(Depth);
    descend();
    Node Made = start(Kind::Unary, "not");
    take();
    Made.Parts.push_back(binary(Compare));
    return finish(std::move(Made));
  }
  Node First = binary(Level + 1);
  if (operatorOf(Level).empty())
    return First;
  Node Made = around(Kind::Chain, std::move(First));
  for (StringRef Name; !(Name = operatorOf(Level)).empty();) {
    Node Operator = start(Kind::Operator, Name);
    take();
    if (Name.contains(' '))
      take();
    Made.Parts.push_back(finish(std::move(Operator)));
    Made.Parts.push_back(binary(Level + 1));
  }
  return finish(std::move(Made));
}

void Parser::parameters(Node &Owner, StringRef Closing) {
  while (!at(Closing) && !at(TokenKind::End)) {
    Node Made = start(Kind::Parameter);
    bool IsMarked = accept("*") || accept("**") || accept("/");
    if (!IsMarked || atName())
      name();
    Made.Name = finish(Made).Text;
    Made.Parts.push_back(Closing != ":" && accept(":") ? item() : absent());
    Made.Parts.push_back(accept("=") ? expression() : absent());
    Owner.Parts.push_back(finish(std::move(Made)));
    if (!accept(","))
      break;
  }
  expect(Closing);
}

Node Parser::expression() {
  SaveAndRestore Keep(Depth);
  descend();
  if (at("lambda")) {
    Node Made = start(Kind::Lambda);
    take();
    parameters(Made, ":");
    Made.Parts.push_back(expression());
    return finish(std::move(Made));
  }
  Node First = binary(Or);
  if (!accept("if"))
    return First;
  Node Made = around(Kind::Choice, std::move(First));
  Made.Parts.push_back(binary(Or));
  expect("else");
  Made.Parts.push_back(expression());
  return finish(std::move(Made));
}

Node Parser::item() {
  if (at("*") || at("**")) {
    Node Made = start(Kind::Spread, peek().Text);
    take();
    Made.Parts.push_back(expression());
    return finish(std::move(Made));
  }
  Node First = expression();
  if (!accept(":="))
    return First;
  Node Made = around(Kind::Binding, std::move(First));
  Made.Parts.push_back(expression());
  return finish(std::move(Made));
}

Node Parser::target() {
  Node Made = start(Kind::Spread, "*");
  if (!accept("*"))
    return binary(BitOr);
  Made.Parts.push_back(binary(BitOr));
  return finish(std::move(Made));
}

Node Parser::listOf(Node (Parser::*Element)()) {
  Node First = (this->*Element)();
  if (!at(","))
    return First;
  Node Made = around(Kind::Tuple, std::move(First));
  while (accept(",") && (atExpression() || (Element == &Parser::index && at(":"))))
    Made.Parts.push_back((this->*Element)());
  return finish(std::move(Made));
}

Node Parser::expressions() {
  Node Made = start(Kind::Unary, "yield");
  if (!accept("yield"))
    return listOf(&Parser::item);
  if (accept("from") || atExpression())
    Made.Parts.push_back(listOf(&Parser::item));
  return finish(std::move(Made));
}

} // namespace hipshift::python
