// Python's syntax, up to that of Python 3.14.
//
// A node is a view of its file's text, and its parts lie inside it in the order of the text, so
// nothing is lost and edits can name any node. The parser accepts a little more than Python does:
// it skips `case` patterns and type parameters, and does not ask what may be assigned to.

#ifndef HIPSHIFT_BUILD_PYTHON_SYNTAX_H
#define HIPSHIFT_BUILD_PYTHON_SYNTAX_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace hipshift::python {

/// The comments give a node's Name, if it has one, and then its parts.
enum class Kind : uint8_t {
  Name,
  Number,
  String,        ///< Adjacent literals.
  Literal,       ///< The prefix with the opening quote; the fields of an f-string.
  Field,         ///< The conversion and format; the expression.
  Tuple,         ///< The items, as for the next two.
  List,          ///< Sets too.
  Dict,          ///< Pairs, and Spread nodes.
  Pair,          ///< Key, value.
  Spread,        ///< `*` or `**`; the operand.
  Comprehension, ///< The item, then Loop nodes and conditions.
  Loop,          ///< Target, sequence.
  Keyword,       ///< The parameter; the value.
  Call,          ///< The callee, then the arguments.
  Attribute,     ///< The member; the object.
  Subscript,     ///< Object, index.
  Slice,         ///< Two or three bounds, which may be Absent.
  Unary,         ///< The operator, `await` or `yield`; any operand.
  Chain,         ///< Operands of one precedence, with an Operator between each two.
  Operator,      ///< Its spelling, with one space in `not in` and `is not`.
  Choice,        ///< `A if B else C`.
  Binding,       ///< `A := B`.
  Lambda,        ///< Parameters, then the result.
  Parameter,     ///< The name with its stars; the annotation and the default, which may be Absent.
  Absent,

  Block,    ///< Statements. An expression stands for its own statement.
  Assign,   ///< The operator; the targets, then the value.
  If,       ///< Conditions, each with its block, and any block of `else`.
  For,      ///< Target, sequence, block, and any block of `else`.
  Try,      ///< The blocks that run when nothing is raised, and Handler nodes.
  Handler,  ///< Its parts, as for Compound.
  With,     ///< Expressions, or Pair nodes of one and its target; then the block.
  Function, ///< The name; parameters, any annotation, and the block.
  Class,    ///< The name; bases, and the block.
  Compound, ///< `while`, `match` or `case`: expressions and blocks.
  Import,   ///< The module after `from`, or nothing; Alias nodes.
  Alias,    ///< The dotted name or `*`; any Name after `as`.
  Simple,   ///< `return`, `raise` and other keywords, `@` or `:`; the expressions.
};

struct Node {
  Kind What = Kind::Absent;
  llvm::StringRef Text;
  llvm::StringRef Name;
  std::vector<Node> Parts;

  bool is(Kind Wanted) const { return What == Wanted; }
  const Node &operator[](size_t Index) const { return Parts[Index]; }
};

struct SyntaxError {
  uint32_t Offset = 0;
  std::string Message;
};

struct Tree {
  Node Top; ///< A block whose text is the whole file. After an error it has no parts.
  std::optional<SyntaxError> Error;
};

/// Text must outlive the tree.
Tree parse(llvm::StringRef Text);
/// The text that the node was parsed from, put together from its parts and what lies between them.
std::string print(const Node &Top);
/// Visits parents before their parts, and skips the parts of those for which Visit gives false.
void walk(const Node &Top, llvm::function_ref<bool(const Node &)> Visit);

/// Hands Visit each byte of a literal's value with the text that spells it, and Fill each field.
void decode(const Node &Literal, llvm::function_ref<void(char, llvm::StringRef)> Visit,
            llvm::function_ref<void(const Node &)> Fill);
/// A literal whose value is Text, on one line.
std::string quote(llvm::StringRef Text);

} // namespace hipshift::python

#endif
