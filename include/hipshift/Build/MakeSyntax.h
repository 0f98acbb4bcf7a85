// The syntax of GNU Make, without loss.
//
// Every part is a view of the parsed text, and the statements cover all of it in order, whatever
// its bytes. References are parsed on demand, one level at a time.

#ifndef HIPSHIFT_BUILD_MAKESYNTAX_H
#define HIPSHIFT_BUILD_MAKESYNTAX_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace hipshift::make {

enum class StatementKind : uint8_t {
  Blank, ///< Or a comment.
  Assignment,
  Define,
  Rule,
  Recipe,
  If,
  Else, ///< Has a Keyword and a Value if it goes on with another test.
  Endif,
  Include,
  Directive,  ///< `export`, `vpath` and their like.
  Expression, ///< References that are there for their effect, as `$(eval ...)`.
};

struct Statement {
  StatementKind Kind = StatementKind::Blank;
  llvm::StringRef Text; ///< Whole lines, with their line ends.
  llvm::StringRef Keyword;
  llvm::StringRef Targets; ///< Of a rule, or of a target-specific assignment.
  llvm::StringRef Name;
  llvm::StringRef Operator;
  /// What is assigned, defined or included, a rule's prerequisites, or a test's operands.
  llvm::StringRef Value;
  llvm::StringRef Recipe; ///< Also what follows a rule's semicolon.
  bool Override = false;
  bool Export = false;
};

struct SyntaxError {
  llvm::StringRef Where;
  std::string Message;
};

struct Syntax {
  std::vector<Statement> Statements;
  std::optional<SyntaxError> Error; ///< The first. The statements are complete all the same.

  std::string print() const;
};

Syntax parse(llvm::StringRef Text);

/// The two operands of `ifeq` or `ifneq`.
std::optional<std::pair<llvm::StringRef, llvm::StringRef>> comparedOperands(llvm::StringRef Test);

/// `$(NAME)`, `$(NAME:FROM=TO)`, `$@` or `$(FUNCTION A,B)`.
struct Reference {
  llvm::StringRef Text;
  llvm::StringRef Function;
  /// For a variable: its name, then the two sides of any substitution.
  llvm::SmallVector<llvm::StringRef, 3> Arguments;

  bool isVariable() const { return Function.empty(); }
  llvm::StringRef name() const { return isVariable() ? Arguments.front() : llvm::StringRef(); }
};

/// The reference that Text starts with. `$$(X)` counts as one too, as templates expand it later.
std::optional<Reference> leadingReference(llvm::StringRef Text);
/// The reference that is all of Text.
std::optional<Reference> soleReference(llvm::StringRef Text);
/// Visits the references that are not inside another.
void forEachReference(llvm::StringRef Text, llvm::function_ref<void(const Reference &)> Visit);
/// Visits every reference, outer ones first.
void forAllReferences(llvm::StringRef Text, llvm::function_ref<void(const Reference &)> Visit);
/// The first of Characters that is outside every reference and not escaped.
size_t findOutsideReferences(llvm::StringRef Text, llvm::StringRef Characters);
/// Text without the blanks and continued line ends around it.
llvm::StringRef trimBlanks(llvm::StringRef Text);

} // namespace hipshift::make

#endif
