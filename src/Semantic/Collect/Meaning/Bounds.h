// The least and the greatest value that an expression of device code can have.
//
// The bounds only spare edits that would change nothing, so whatever is not understood has all the
// values of its type. One thing is assumed: the left operand of `%` is not negative.

#ifndef HIPSHIFT_SEMANTIC_BOUNDS_H
#define HIPSHIFT_SEMANTIC_BOUNDS_H

#include "DeviceCode.h"
#include "Interval.h"
#include "clang/AST/ParentMap.h"
#include <map>

namespace hipshift {

class Bounds {
public:
  Bounds(const clang::ASTContext &Context, const DeviceCode &Code) : Context(Context), Code(Code) {}

  Interval of(const clang::Expr &E);
  Interval of(clang::QualType Type) const;

private:
  /// How one function uses its variables.
  struct Body {
    explicit Body(const clang::FunctionDecl &F);
    void noteUses(const clang::Stmt *S, bool InLambda);

    clang::ParentMap Parents;
    /// Each variable with every statement and expression that holds a change of it.
    llvm::DenseSet<std::pair<const clang::Decl *, const clang::Stmt *>> Changes;
    /// Those that may be changed through a pointer, a reference or a lambda.
    llvm::DenseSet<const clang::Decl *> Escaped;
  };

  /// One variable of one function.
  struct Local {
    const clang::VarDecl &Variable;
    const Body &In;
    bool isChangedIn(const clang::Stmt *S) const { return In.Changes.contains({&Variable, S}); }
    bool isNamedBy(const clang::Expr &E) const;
  };

  // Expressions, in Bounds.cpp.
  Interval valueOf(const clang::Expr &E);
  Interval compute(const clang::Expr &E);
  Interval resultOf(const clang::CallExpr &Call);

  // Variables, in VariableBounds.cpp.
  Interval valueAt(const clang::VarDecl &Variable, const clang::Expr &Use);
  Interval firstValue(const clang::VarDecl &Variable);
  Interval before(Local Name, const clang::Stmt &S);
  Interval inBlock(Local Name, const clang::CompoundStmt &Block, const clang::Stmt &S);
  Interval inLoop(Local Name, const clang::Stmt &Loop, const clang::Stmt &S);
  Interval after(Local Name, const clang::Stmt &S);
  Interval given(Local Name, Interval Known, const clang::Expr *Condition, bool Holds);

  const clang::ASTContext &Context;
  const DeviceCode &Code;
  std::map<const clang::FunctionDecl *, Body> Bodies;
  /// The arguments of the calls that are being followed.
  llvm::DenseMap<const clang::Decl *, Interval> Arguments;
  /// Ends cycles, and keeps one question from costing much.
  unsigned StepsLeft = 0;
};

} // namespace hipshift

#endif
