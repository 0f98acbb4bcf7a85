// Finds the shifts in device code whose count may reach the operand's width, as in `(1 << n) - 1`.
// NVIDIA's GPUs then shift every bit out, and AMD's use only the low bits of the count.

#include "Semantic/Collect/Meaning/Bounds.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector {
public:
  Collector(CollectContext &Unit, const DeviceCode &Code)
      : Unit(Unit), Values(Unit.context(), Code) {}

  /// An operator is visited before its operands.
  void visit(const Stmt &S) {
    const auto *E = dyn_cast<BinaryOperator>(&S);
    if (!E || E->isInstantiationDependent() || !E->getType()->isIntegerType())
      return;
    if (E->getOpcode() == BO_Or)
      excuseRotation(*E);
    if ((!E->isShiftOp() && !E->isShiftAssignOp()) || Rotating.contains(E))
      return;
    const double Width = widthOf(*E);
    Interval Count = Values.of(*E->getRHS());
    // A count that is tested only against the width, as in `n < 32 ? ...`, is meant to be natural.
    if (Count.Least <= Values.of(E->getRHS()->getType()).Least)
      Count.Least = 0;
    if (Count.within({0, Width - 1}) || Values.of(*E->getLHS()).within({0, 0}))
      return;
    const Span Whole = Unit.spelled(E->getSourceRange());
    const bool Editable = Whole.valid() && !(E->isShiftAssignOp() && E->refersToBitField());
    Unit.add<WideShift>(Editable ? Whole : Unit.used(E->getOperatorLoc()),
                        /*Left=*/E->getOpcode() == BO_Shl || E->getOpcode() == BO_ShlAssign,
                        Editable ? Unit.spelled(E->getOperatorLoc()) : Span(),
                        /*ByDesign=*/Count.Least >= 0 && Count.Most == Width);
  }

private:
  double widthOf(const BinaryOperator &Shift) const {
    const auto *Assignment = dyn_cast<CompoundAssignOperator>(&Shift);
    return Unit.context().getIntWidth(Assignment ? Assignment->getComputationResultType()
                                                 : Shift.getType());
  }

  /// `x << n | x >> (32 - n)` is x on both kinds of GPU when n is 0 or 32.
  void excuseRotation(const BinaryOperator &Or) {
    const auto *A = dyn_cast<BinaryOperator>(Or.getLHS()->IgnoreParenCasts());
    const auto *B = dyn_cast<BinaryOperator>(Or.getRHS()->IgnoreParenCasts());
    if (A && B && A->isShiftOp() && B->isShiftOp() && A->getOpcode() != B->getOpcode() &&
        isSameExpression(Unit.context(), *A->getLHS(), *B->getLHS()))
      Rotating.insert_range(std::array{A, B});
  }

  CollectContext &Unit;
  Bounds Values;
  llvm::DenseSet<const Expr *> Rotating;
};

} // namespace

void collectWideShifts(CollectContext &Unit) {
  const auto &Code = Unit.shared<DeviceCode>();
  Collector Shifts(Unit, Code);
  for (const FunctionDecl *Function : Code.functions())
    forEachEvaluated(*Function, [&](const Stmt &S) { Shifts.visit(S); });
}

} // namespace hipshift
