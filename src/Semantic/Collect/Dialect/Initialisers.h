// Matches an initialiser with the type that it initialises, by the rules for CUDA's vectors, which
// are plain structs. It adds a fact for each place where HIP's classes need something else.

#ifndef HIPSHIFT_SEMANTIC_INITIALISERS_H
#define HIPSHIFT_SEMANTIC_INITIALISERS_H

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "clang/AST/Expr.h"

namespace hipshift {

class Initialisers {
public:
  /// Gives the type that a type of a template's pattern has in the instantiation at hand.
  using Resolver = llvm::function_ref<clang::QualType(clang::QualType)>;

  Initialisers(CollectContext &Unit, Resolver Resolve) : Unit(Unit), Resolve(Resolve) {}

  /// Direct is for `T x{...}` and `T{...}`, as against `T x = {...}`.
  void initialise(clang::QualType Target, const clang::Expr &Value, bool Direct = false);
  /// Matches the arguments with those parameters on which all candidates that could take them
  /// agree.
  void pass(llvm::ArrayRef<const clang::FunctionDecl *> Candidates,
            llvm::ArrayRef<const clang::Expr *> Arguments);
  void construct(clang::QualType Class, llvm::ArrayRef<const clang::Expr *> Arguments);

  /// Is this dim3, or one of threadIdx and its relatives?
  bool isIndex(const clang::Expr &Value) const;

private:
  using Values = llvm::ArrayRef<const clang::Expr *>;

  clang::QualType typeOf(const clang::Expr &Value) const;
  void convert(clang::QualType Target, const clang::Expr &Value);
  void list(clang::QualType Target, const clang::InitListExpr &List, bool Direct);
  void vector(const Vector &Target, const clang::InitListExpr &List, bool Direct);
  // These two take from Rest what the object needs.
  void members(clang::QualType Aggregate, Values &Rest);
  void member(clang::QualType Target, Values &Rest);

  CollectContext &Unit;
  Resolver Resolve;
};

} // namespace hipshift

#endif
