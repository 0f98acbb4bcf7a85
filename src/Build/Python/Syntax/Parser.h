// A recursive-descent parser. After the first error it sees only the end of the file, so every
// loop ends without a test of its own.

#ifndef HIPSHIFT_BUILD_PYTHON_PARSER_H
#define HIPSHIFT_BUILD_PYTHON_PARSER_H

#include "Lexer.h"
#include "llvm/ADT/Twine.h"

namespace hipshift::python {

class Parser {
public:
  Parser(llvm::StringRef Text, bool InBrackets, unsigned Depth, std::optional<Failure> &Failed)
      : Tokens(lex(Text, InBrackets, Failed)), LastEnd(Text.begin()), Depth(Depth), Failed(Failed) {
  }

  /// Those up to the end of the block or of the file.
  void statements(Node &Block);

private:
  const Token &peek(size_t Ahead = 0) const {
    return Failed || Next + Ahead >= Tokens.size() ? Tokens.back() : Tokens[Next + Ahead];
  }
  bool at(TokenKind What) const { return peek().What == What; }
  bool at(llvm::StringRef Text) const { return peek().Text == Text; }
  const Token &take();
  template <typename Wanted> bool accept(Wanted What) { return at(What) && (take(), true); }
  void expect(llvm::StringRef Text);
  void fail(const llvm::Twine &Message);
  /// Counts one more level of the tree. The caller restores Depth.
  void descend();
  /// A node that starts at the next token, or with a first part. finish() sets its end.
  Node start(Kind What, llvm::StringRef Name = {}) const;
  static Node around(Kind What, Node First);
  Node finish(Node Made) const;
  Node absent() const { return {Kind::Absent, {LastEnd, 0}, {}, {}}; }

  // Expressions.cpp
  bool atName() const;
  bool atExpression() const;
  Node name();
  Node atom();
  Node strings();
  Node display(Kind What, llvm::StringRef Closing);
  Node comprehension(Node Item);
  Node postfix();
  void arguments(Node &Call);
  Node index();
  Node unary();
  llvm::StringRef operatorOf(unsigned Level) const;
  Node binary(unsigned Level);
  Node expression();
  Node item();
  Node target();
  /// One element, or a tuple of several with no brackets.
  Node listOf(Node (Parser::*Element)());
  Node expressions();
  void parameters(Node &Owner, llvm::StringRef Closing);

  // Statements.cpp
  Node block();
  void line(Node &Block);
  Node simple();
  Node assignment();
  llvm::StringRef dottedName();
  Node import();
  std::optional<Node> compound();
  Node definition(Kind What);
  Node tryStatement();
  Node withStatement();
  Node matchStatement();
  bool lineEndsInColon() const;
  size_t afterBrackets(size_t Ahead) const;

  std::vector<Token> Tokens;
  size_t Next = 0;
  const char *LastEnd;
  unsigned Depth;
  std::optional<Failure> &Failed;
};

} // namespace hipshift::python

#endif
