// One of Clang's diagnostics, kept after Clang has moved on.
//
// Cures read its id and its typed arguments, whose numbers are those of the `%0` in Clang's
// Diagnostic*Kinds.td. Its message is only shown to the user, since Clang rewords those freely.
// Types and declarations point into the AST, so a report must not outlive that.

#ifndef HIPSHIFT_SEMANTIC_CURES_CLANGREPORT_H
#define HIPSHIFT_SEMANTIC_CURES_CLANGREPORT_H

#include "clang/AST/Decl.h"
#include "clang/Basic/Diagnostic.h"

namespace hipshift {

class ClangReport {
public:
  ClangReport(clang::DiagnosticsEngine::Level Level, const clang::Diagnostic &Info,
              const clang::DeclContext *Around);

  unsigned Id;
  bool IsError;
  clang::SourceLocation Where;
  std::string Message;
  llvm::SmallVector<clang::CharSourceRange, 2> Ranges;
  llvm::SmallVector<clang::FixItHint, 1> Hints;
  const clang::DeclContext *Around; ///< What Clang was parsing. May be null.

  // Each of these is empty, null or absent if the argument is missing or of another kind.
  /// An identifier, the unqualified name of a declaration, or a word such as an operator.
  llvm::StringRef name(size_t Index) const { return argument(Index).Name; }
  clang::QualType type(size_t Index) const { return argument(Index).Type; }
  /// A declaration or a scope. For a class type, the class.
  const clang::NamedDecl *declaration(size_t Index) const { return argument(Index).Declared; }
  std::optional<int64_t> number(size_t Index) const { return argument(Index).Number; }
  /// Does the argument select this value of one of Clang's enumerations?
  template <typename Enum> bool selects(size_t Index, Enum Value) const {
    return number(Index) == static_cast<int64_t>(Value);
  }

  /// Is this the note that says which instantiation led to a diagnostic?
  bool isInstantiationNote() const;
  /// Is any argument a name of HIP's, or a type that is built on one?
  bool namesHip() const;

private:
  struct Argument {
    std::string Name;
    clang::QualType Type;
    const clang::NamedDecl *Declared = nullptr;
    std::optional<int64_t> Number;
  };

  static Argument readArgument(const clang::Diagnostic &Info, unsigned Index);
  const Argument &argument(size_t Index) const;

  std::vector<Argument> Arguments;
};

} // namespace hipshift

#endif
