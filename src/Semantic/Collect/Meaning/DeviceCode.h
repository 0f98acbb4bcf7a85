// The project's functions that a unit may run on the device, and the calls between them.
//
// Templates appear as their instantiations, and a lambda is a function of its own.

#ifndef HIPSHIFT_SEMANTIC_DEVICECODE_H
#define HIPSHIFT_SEMANTIC_DEVICECODE_H

#include "Semantic/Collect/CollectContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

namespace hipshift {

using StmtVisit = llvm::function_ref<void(const clang::Stmt &)>;
using FunctionSet = llvm::SetVector<const clang::FunctionDecl *>;

/// Visits what evaluating S may evaluate, parents first: neither the operand of `sizeof` nor the
/// body of a lambda.
void forEachEvaluated(const clang::Stmt *S, StmtVisit Visit);
/// The same for a definition's member initialisers and body.
void forEachEvaluated(const clang::FunctionDecl &Definition, StmtVisit Visit);

/// The definition of the function that S names or constructs with, if the unit has one.
const clang::FunctionDecl *definitionNamedBy(const clang::Stmt &S);

/// The arguments that go to the callee's parameters, and so not the object of a member operator.
llvm::ArrayRef<const clang::Expr *> argumentsOf(const clang::CallExpr &Call);

/// Does it end with a `return`, `break` or `continue`?
bool leaves(const clang::Stmt *S);

/// Are they written alike, with names that mean the same?
bool isSameExpression(const clang::ASTContext &Context, const clang::Expr &A, const clang::Expr &B);

/// Where E is written in the text that uses it: the macro or the macro's parameter that stands for
/// all of it, if there is one. An edit there does not reach other uses of that macro or argument.
Span spelledAtUse(const CollectContext &Unit, const clang::Expr &E);

class DeviceCode {
public:
  explicit DeviceCode(CollectContext &Unit);

  const FunctionSet &functions() const { return All; }
  /// Start, and the project's functions that it reaches by name.
  FunctionSet reachedFrom(const clang::FunctionDecl &Start) const;
  llvm::ArrayRef<const clang::FunctionDecl *> namedBy(const clang::FunctionDecl &Caller) const;
  llvm::ArrayRef<const clang::CallExpr *> callsOf(const clang::FunctionDecl &Callee) const;
  /// Is it named anywhere in device code but as the callee of a call?
  bool isAddressTaken(const clang::FunctionDecl &F) const { return AddressTaken.contains(&F); }

private:
  void addCallees(const clang::FunctionDecl &Caller);

  CollectContext &Unit;
  FunctionSet All;
  llvm::DenseMap<const clang::FunctionDecl *, FunctionSet> Named;
  llvm::DenseMap<const clang::FunctionDecl *, llvm::SmallVector<const clang::CallExpr *, 1>> Calls;
  llvm::DenseSet<const clang::FunctionDecl *> AddressTaken;
};

} // namespace hipshift

#endif
