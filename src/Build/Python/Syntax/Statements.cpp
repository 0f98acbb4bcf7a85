#include "Parser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::python {

void Parser::statements(Node &Block) {
  while (!at(TokenKind::End) && !at(TokenKind::Dedent)) {
    if (at(TokenKind::Indent))
      fail("this line is indented, but no block starts here");
    else if (std::optional<Node> Made = compound())
      Block.Parts.push_back(finish(std::move(*Made)));
    else
      line(Block);
  }
}

void Parser::line(Node &Block) {
  do
    Block.Parts.push_back(simple());
  while (accept(";") && !at(TokenKind::LineEnd));
  if (!accept(TokenKind::LineEnd))
    fail("the statement should end here");
}

Node Parser::block() {
  SaveAndRestore Keep(Depth);
  descend();
  expect(":");
  bool IsIndented = accept(TokenKind::LineEnd);
  if (IsIndented && !accept(TokenKind::Indent))
    fail("an indented block is missing here");
  Node Made = start(Kind::Block);
  if (IsIndented) {
    statements(Made);
    accept(TokenKind::Dedent);
  } else {
    line(Made);
  }
  return finish(std::move(Made));
}

StringRef Parser::dottedName() {
  Node Made = start(Kind::Name);
  do
    name();
  while (accept("."));
  return finish(Made).Text;
}

Node Parser::import() {
  Node Made = start(Kind::Import);
  if (accept("from")) {
    Node Module = start(Kind::Name);
    bool IsRelative = false;
    while (accept(".") || accept("..."))
      IsRelative = true;
    if (!IsRelative || !at("import"))
      dottedName();
    Made.Name = finish(Module).Text;
  }
  expect("import");
  bool InBrackets = accept("(");
  do {
    Node Alias = start(Kind::Alias);
    Alias.Name = at("*") ? take().Text : dottedName();
    if (accept("as"))
      Alias.Parts.push_back(name());
    Made.Parts.push_back(finish(std::move(Alias)));
  } while (accept(",") && !at(")"));
  if (InBrackets)
    expect(")");
  return finish(std::move(Made));
}

Node Parser::assignment() {
  Node First = expressions();
  if (accept(":")) {
    // The annotation is no part of the tree.
    expression();
    if (!at("=")) {
      Node Made = around(Kind::Simple, std::move(First));
      Made.Name = ":";
      return finish(std::move(Made));
    }
  }
  StringRef Operator = peek().Text;
  if (!at(TokenKind::Symbol) || !Operator.ends_with("="))
    return First;
  Node Made = around(Kind::Assign, std::move(First));
  Made.Name = take().Text;
  do
    Made.Parts.push_back(expressions());
  while (Operator == "=" && accept("="));
  return finish(std::move(Made));
}

Node Parser::simple() {
  if (at("import") || at("from"))
    return import();
  Node Made = start(Kind::Simple, peek().Text);
  if (at("type") && peek(1).What == TokenKind::Word &&
      (peek(2).Text == "=" || peek(2).Text == "[")) {
    Next += afterBrackets(2);
    expect("=");
    Made.Parts.push_back(expression());
  } else if (accept("pass") || accept("break") || accept("continue")) {
    return finish(std::move(Made));
  } else if (is_contained({"return", "raise", "del", "assert", "global", "nonlocal", "@"},
                          Made.Name)) {
    take();
    if (atExpression())
      Made.Parts.push_back(expressions());
    if (Made.Name == "raise" && accept("from"))
      Made.Parts.push_back(expression());
  } else {
    return assignment();
  }
  return finish(std::move(Made));
}

/// How far ahead the token lies that follows any brackets which open there.
size_t Parser::afterBrackets(size_t Ahead) const {
  for (int Open = 0; peek(Ahead).What != TokenKind::End;) {
    Open += is_contained({"(", "[", "{"}, peek(Ahead).Text);
    if (Open == 0)
      break;
    Open -= is_contained({")", "]", "}"}, peek(Ahead++).Text);
    if (Open == 0)
      break;
  }
  return Ahead;
}

bool Parser::lineEndsInColon() const {
  size_t Last = 0;
  while (!peek(Last + 1).Text.empty())
    ++Last;
  return peek(Last).Text == ":";
}

Node Parser::definition(Kind What) {
  Node Made = start(What);
  take();
  Made.Name = name().Name;
  if (at("["))
    Next += afterBrackets(0);
  if (What == Kind::Function) {
    expect("(");
    parameters(Made, ")");
    if (accept("->"))
      Made.Parts.push_back(expression());
  } else if (accept("(")) {
    arguments(Made);
  }
  Made.Parts.push_back(block());
  return Made;
}

Node Parser::tryStatement() {
  Node Made = start(Kind::Try);
  take();
  Made.Parts.push_back(block());
  if (!at("except") && !at("finally"))
    fail("'except' or 'finally' is missing here");
  while (at("except")) {
    Node Handler = start(Kind::Handler);
    take();
    accept("*");
    if (!at(":"))
      Handler.Parts.push_back(expressions());
    if (accept("as"))
      name();
    Handler.Parts.push_back(block());
    Made.Parts.push_back(finish(std::move(Handler)));
  }
  for (StringRef Keyword : {"else", "finally"})
    if (accept(Keyword))
      Made.Parts.push_back(block());
  return Made;
}

Node Parser::withStatement() {
  Node Made = start(Kind::With);
  take();
  bool InBrackets = at("(") && peek(afterBrackets(0)).Text == ":" && accept("(");
  do {
    Node Item = at("yield") ? expressions() : item();
    if (accept("as")) {
      Item = around(Kind::Pair, std::move(Item));
      Item.Parts.push_back(target());
    }
    Made.Parts.push_back(finish(std::move(Item)));
  } while (accept(",") && !at(")"));
  if (InBrackets)
    expect(")");
  Made.Parts.push_back(block());
  return Made;
}

Node Parser::matchStatement() {
  Node Made = start(Kind::Compound, "match");
  take();
  Made.Parts.push_back(expressions());
  expect(":");
  if (!accept(TokenKind::LineEnd) || !accept(TokenKind::Indent))
    fail("an indented block is missing here");
  do {
    expect("case");
    while (!at(":") && !at("if") && !peek().Text.empty())
      Next += std::max<size_t>(afterBrackets(0), 1);
    if (accept("if"))
      Made.Parts.push_back(item());
    Made.Parts.push_back(block());
  } while (!accept(TokenKind::Dedent) && !at(TokenKind::End));
  return Made;
}

std::optional<Node> Parser::compound() {
  if (at("async") && is_contained({"def", "for", "with"}, peek(1).Text)) {
    StringRef Keyword = take().Text;
    std::optional<Node> Made = compound();
    if (Made)
      Made->Text = Keyword;
    return Made;
  }
  if (at("def") || at("class"))
    return definition(at("def") ? Kind::Function : Kind::Class);
  if (at("try"))
    return tryStatement();
  if (at("with"))
    return withStatement();
  if (at("match") && lineEndsInColon())
    return matchStatement();
  Node Made = start(at("if") ? Kind::If : at("for") ? Kind::For : Kind::Compound, peek().Text);
  if (accept("for")) {
    Made.Parts.push_back(listOf(&Parser::target));
    expect("in");
  } else if (!accept("if") && !accept("while")) {
    return std::nullopt;
  }
  do {
    Made.Parts.push_back(expressions());
    Made.Parts.push_back(block());
  } while (Made.is(Kind::If) && accept("elif"));
  if (accept("else"))
    Made.Parts.push_back(block());
  return Made;
}

} // namespace hipshift::python
