// Works out integers from constants and from local variables that are never changed.

#ifndef HIPSHIFT_SEMANTIC_CONSTANTS_H
#define HIPSHIFT_SEMANTIC_CONSTANTS_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"
#include <optional>

namespace hipshift {

class Constants {
public:
  /// For the expressions in Body, which may be null.
  Constants(const clang::ASTContext &Context, const clang::Stmt *Body);

  /// Absent if it is unknown or negative.
  std::optional<uint64_t> valueOf(const clang::Expr *E, unsigned Depth = 0) const;
  /// One component of a dim3, counted from 0.
  std::optional<uint64_t> extentOf(const clang::Expr *E, unsigned Axis, unsigned Depth = 0) const;
  /// The value that E has, if it names a variable that is never changed; otherwise null.
  const clang::Expr *initialiserOf(const clang::Expr *E) const;

private:
  void findChanges(const clang::Stmt *S);
  std::optional<uint64_t> extremeOf(const clang::CallExpr &E, unsigned Depth) const;
  std::optional<uint64_t> valueOf(const clang::BinaryOperator &E, unsigned Depth) const;

  const clang::ASTContext &Context;
  llvm::DenseSet<const clang::Decl *> Changed;
};

} // namespace hipshift

#endif
