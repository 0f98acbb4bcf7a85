// Follows an expression to where its value comes from, along one chain of calls.
//
// The analysis of warps is heuristic and flow-insensitive: a variable is followed only if it has
// one definition, and whatever cannot be followed is left as it is.

#ifndef HIPSHIFT_SEMANTIC_WARP_VALUES_H
#define HIPSHIFT_SEMANTIC_WARP_VALUES_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>
#include <map>
#include <optional>

namespace hipshift::warp {

/// A function, and the call that led to it.
struct Frame {
  const clang::FunctionDecl *Function;
  /// The call, or the construction of the object. Null for the first frame and for a destructor.
  const clang::Expr *Site = nullptr;
  const Frame *Caller = nullptr;
  unsigned Depth = 0;
};

struct Value {
  const clang::Expr *Node;
  const Frame *In;

  Value with(const clang::Expr *Other) const { return {Other, In}; }
};

struct Definition {
  const clang::Stmt *At;
  const clang::Expr *Source; ///< Null if the variable is stepped, or changed through a reference.
};

/// Calls Visit on Root and what is under it, but not under a node for which it returns false.
void forEachNode(const clang::Stmt *Root, llvm::function_ref<bool(const clang::Stmt *)> Visit);
bool anyNode(const clang::Stmt *Root, llvm::function_ref<bool(const clang::Stmt *)> Matches);
bool contains(const clang::Stmt *Root, const clang::Stmt *Node);

/// Without parentheses, casts and Clang's wrappers.
const clang::Expr *bare(const clang::Expr *Node);
/// The name of the function called, without leading underscores.
llvm::StringRef calleeName(const clang::CallExpr &Call);
/// The object of a call to a member function or operator.
const clang::Expr *objectOf(const clang::CallExpr &Call);
/// The variable that Node names, if each thread has its own and it is no reference.
const clang::VarDecl *localVariable(const clang::Expr *Node);
/// Whether the declaration is one of the support headers'.
bool isSupportCode(const clang::Decl &Declaration);
/// Whether Node names `threadIdx`, `blockIdx`, `blockDim` or `gridDim`, and which.
llvm::StringRef builtinVariable(const clang::Stmt *Node);
/// The same, for the object of a member such as `threadIdx.x`.
llvm::StringRef builtinOf(const clang::MSPropertyRefExpr &Member);

class Values {
public:
  explicit Values(clang::ASTContext &Context) : Context(Context) {}

  /// The project's own definition of the function or constructor that Site calls, if this unit has
  /// it.
  const clang::FunctionDecl *definitionOf(const clang::Expr &Site) const;
  bool isProjectCode(const clang::Decl &Declaration) const;
  /// Null if there is no such definition, or the call is recursive or too deep.
  const Frame *enter(const clang::Expr &Site, const Frame *From);
  const Frame *enterDestructor(const clang::VarDecl &Object, const Frame *From);
  /// What the caller passed, if In or a frame that led to it is of the parameter's function.
  static std::optional<Value> argumentFor(const clang::ParmVarDecl &Parameter, const Frame *In);

  llvm::ArrayRef<Definition> definitions(const clang::VarDecl &Variable);
  /// Looks through parameters, variables that are set once, and functions that only return.
  Value resolve(Value Start);
  std::optional<int64_t> constant(Value Start);
  std::optional<int64_t> sizeOfPointee(clang::QualType Pointer) const;

private:
  using DefinitionMap = llvm::DenseMap<const clang::VarDecl *, llvm::SmallVector<Definition, 1>>;

  std::optional<Value> step(Value Current);
  const clang::FunctionDecl *ownDefinition(const clang::FunctionDecl *Function) const;
  const Frame *enter(const clang::FunctionDecl *Callee, const clang::Expr *Site, const Frame *From);

  clang::ASTContext &Context;
  std::deque<Frame> Frames;
  std::map<const clang::FunctionDecl *, DefinitionMap> Definitions;
  llvm::DenseMap<const clang::Expr *, std::optional<int64_t>> Constants;
};

} // namespace hipshift::warp

#endif
