// Finds the shifts in device code whose count is built to reach the operand's width, as in
// `votes << (32 - lane)`. NVIDIA's GPUs then shift every bit out, and AMD's shift by nothing.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Device.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  /// An operator is visited before its operands.
  bool VisitBinaryOperator(BinaryOperator *E) override {
    const auto *Device = Function ? Function->getAttr<CUDADeviceAttr>() : nullptr;
    bool OnDevice =
        Function && (Function->hasAttr<CUDAGlobalAttr>() || (Device && !Device->isImplicit()));
    if (!OnDevice || E->isInstantiationDependent())
      return true;
    if (E->getOpcode() == BO_Or)
      excuseRotation(operation(E->getLHS()), operation(E->getRHS()));
    if (E->isShiftOp() && E->getType()->isIntegerType() && !Rotating.contains(E) &&
        mayReach(E->getRHS(), Unit.context().getTypeSize(E->getType())))
      add(*E);
    return true;
  }

private:
  /// Looks through casts, and through a variable to its first value.
  static const BinaryOperator *operation(const Expr *E, bool ThroughVariable = false) {
    E = E->IgnoreParenCasts();
    const auto *Use = ThroughVariable ? dyn_cast<DeclRefExpr>(E) : nullptr;
    const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
    if (Variable && Variable->isLocalVarDecl() && Variable->getInit())
      E = Variable->getInit()->IgnoreParenCasts();
    return dyn_cast<BinaryOperator>(E);
  }

  std::optional<int64_t> constant(const Expr *E) const {
    Expr::EvalResult Result;
    if (E->isValueDependent() || !E->EvaluateAsInt(Result, Unit.context()))
      return std::nullopt;
    return Result.Val.getInt().tryExtValue();
  }

  /// `x << n | x >> (32 - n)` is x on both kinds of GPU when n is 0.
  void excuseRotation(const BinaryOperator *A, const BinaryOperator *B) {
    if (!A || !B || !A->isShiftOp() || !B->isShiftOp() || A->getOpcode() == B->getOpcode())
      return;
    llvm::FoldingSetNodeID Left, Right;
    A->getLHS()->IgnoreParenCasts()->Profile(Left, Unit.context(), /*Canonical=*/true);
    B->getLHS()->IgnoreParenCasts()->Profile(Right, Unit.context(), /*Canonical=*/true);
    if (Left == Right)
      Rotating.insert_range(std::array{A, B});
  }

  /// Is it `i % 32` or `i & 31`, as the number of a lane is?
  bool countsUpTo(const Expr *E, int64_t Last) const {
    const BinaryOperator *Made = operation(E, /*ThroughVariable=*/true);
    return Made && ((Made->getOpcode() == BO_Rem && constant(Made->getRHS()) == Last + 1) ||
                    (Made->getOpcode() == BO_And && constant(Made->getRHS()) == Last));
  }

  bool mayReach(const Expr *Count, int64_t Width) const {
    if (std::optional<int64_t> Known = constant(Count))
      return *Known >= Width;
    const BinaryOperator *Made = operation(Count, /*ThroughVariable=*/true);
    if (!Made || !Made->isAdditiveOp())
      return false;
    if (Made->getOpcode() == BO_Sub)
      return constant(Made->getLHS()) == Width;
    return (constant(Made->getRHS()) == 1 && countsUpTo(Made->getLHS(), Width - 1)) ||
           (constant(Made->getLHS()) == 1 && countsUpTo(Made->getRHS(), Width - 1));
  }

  void add(const BinaryOperator &Shift) {
    Unit.add<WideShift>(Unit.spelled(Shift.getSourceRange()), /*Left=*/Shift.getOpcode() == BO_Shl,
                        Unit.spelled(Shift.getOperatorLoc()));
  }

  llvm::DenseSet<const Expr *> Rotating;
};

} // namespace

void collectWideShifts(CollectContext &Unit) {
  if (Unit.OnDevice)
    Collector(Unit).run();
}

} // namespace hipshift
