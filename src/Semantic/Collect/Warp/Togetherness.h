// Proves that all threads of a block call a function together.
//
// Block::variation estimates how far threads are known to part. This answers the opposite question,
// so whatever it cannot follow counts as parting them: memory, references and indirect calls.

#ifndef HIPSHIFT_SEMANTIC_WARP_TOGETHERNESS_H
#define HIPSHIFT_SEMANTIC_WARP_TOGETHERNESS_H

#include "Semantic/Collect/Meaning/DeviceCode.h"
#include "llvm/ADT/DenseSet.h"

namespace hipshift::warp {

/// Follows what differs between the threads of a block through one function and all that it calls,
/// if its own arguments do not differ.
class Togetherness {
public:
  explicit Togetherness(const clang::FunctionDecl &Start, unsigned Depth = 0);

  const FunctionSet &reached() const { return Reached; }
  /// Does each thread make every call of Callee that any thread makes, and at the same point?
  bool allCall(const clang::FunctionDecl &Callee) const {
    return IsUnderstood && !CalledApart.contains(&Callee);
  }

private:
  void walk(const clang::Stmt *Node, bool Apart);
  void walkBranch(const clang::Stmt &Branch, const clang::Expr *Condition, bool Apart);
  void noteJump(const clang::Stmt &Jump, bool Apart);
  void noteCall(const clang::FunctionDecl *Callee, llvm::ArrayRef<const clang::Expr *> Arguments,
                bool Apart);
  void noteChange(const clang::Stmt &Node, bool Apart);
  bool differs(const clang::Expr *Value);
  bool resultDiffers(const clang::CallExpr &Call);
  size_t findings() const;

  const clang::ASTContext &Context;
  const unsigned Depth;
  bool IsUnderstood = true;
  FunctionSet Reached;
  llvm::DenseSet<const clang::FunctionDecl *> CalledApart;
  /// Variables, and functions whose results differ.
  llvm::DenseSet<const clang::Decl *> Differing;
  /// Loops and switches that some threads leave before others.
  llvm::DenseSet<const clang::Stmt *> LeftEarly;
  /// The names of variables that are only read or assigned there. Any other use lets one escape.
  llvm::DenseSet<const clang::Expr *> PlainUses;
  llvm::DenseMap<const clang::FunctionDecl *, bool> ResultsDiffer;

  const clang::FunctionDecl *Current = nullptr;
  llvm::SmallVector<const clang::Stmt *> Around; ///< The loops and switches that the walk is in.
  bool SomeReturned = false;
};

} // namespace hipshift::warp

#endif
