// The syntax of Meson's language, without loss.
//
// A node's parts lie inside it, in order, and what is between them is punctuation, blanks and
// comments. So a file is its root with any parts replaced, whatever its bytes.

#ifndef HIPSHIFT_BUILD_MESON_SYNTAX_H
#define HIPSHIFT_BUILD_MESON_SYNTAX_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace hipshift::meson {

enum class Form : uint8_t {
  Name,
  Number,
  String,       ///< Text is its value.
  FormatString, ///< Likewise, with its `@NAME@` still in it.
  Array,
  Dictionary,
  Pair, ///< A key and a value. For a keyword argument, Text is the keyword.
  Call,
  Method, ///< The object, and then the arguments.
  Index,
  Unary,
  Binary,
  Ternary,
  Brackets,
  Assignment, ///< Text is `=` or `+=`. The parts are the variable and the value.
  If,         ///< Conditions, each with its block, and then any block of `else`.
  Foreach,    ///< One or two variables, the items, and a block.
  Jump,
  Block,
};

struct Node {
  Form Is = Form::Block;
  Span Where;
  std::string Text; ///< The name, the operator or the keyword.
  std::vector<const Node *> Parts;
  const Node *Parent = nullptr;
  unsigned Height = 0;

  bool calls(llvm::StringRef Name) const { return Is == Form::Call && Text == Name; }
  /// Of a call or a method.
  llvm::ArrayRef<const Node *> positional() const;
  /// The value of a keyword argument, or null.
  const Node *keyword(llvm::StringRef Name) const;
  /// Visits this node and then all that are inside it.
  void walk(llvm::function_ref<void(const Node &)> Visit) const;
};

struct SyntaxError {
  Span Where;
  std::string Message;
};

class Syntax {
public:
  explicit Syntax(const File &Source);
  Syntax(const Syntax &) = delete;

  /// The block that is the whole file. It has no parts if there is an error.
  const Node &root() const { return Nodes.back(); }
  std::string print() const;

  const File &Source;
  std::optional<SyntaxError> Error;

private:
  std::deque<Node> Nodes;
};

/// A string literal with this value.
std::string quoted(llvm::StringRef Text);

} // namespace hipshift::meson

#endif
