// Finds two floating-point operations of device code that Clang compiles to other values.
//
// HIP's `pow(float, int)` is a float, and CUDA's a double. And Clang 22 moves a negation, which
// costs nothing on AMD's GPUs, out of its arm of a choice; with three arms or more, what that arm
// computes can then be lost.

#include "DeviceCode.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace hipshift {

constexpr unsigned LeastFaultyArms = 3;

static void addIntegerExponent(CollectContext &Unit, const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (Callee && Callee->getIdentifier() && Callee->getName() == "pow" &&
      !Unit.inProject(Callee->getLocation()) && Call->getNumArgs() == 2 &&
      bareType(Call->getType()) == Unit.context().FloatTy &&
      Call->getArg(1)->getType()->isIntegerType())
    Unit.add<IntegerExponent>(spelledAtUse(Unit, *Call->getArg(1)));
}

/// The `-x`, or the `-1` of `x * -1`, that Value is.
static const Expr *negationIn(const ASTContext &Context, const Expr *Value) {
  if (!Value || Value->isValueDependent() || !Value->getType()->isRealFloatingType())
    return nullptr;
  Value = Value->IgnoreParenImpCasts();
  if (const auto *Minus = dyn_cast<UnaryOperator>(Value))
    return Minus->getOpcode() == UO_Minus && Minus->getType()->isRealFloatingType() ? Minus
                                                                                    : nullptr;
  const auto *Product = dyn_cast<BinaryOperator>(Value);
  if (!Product || (Product->getOpcode() != BO_Mul && Product->getOpcode() != BO_MulAssign))
    return nullptr;
  for (const Expr *Factor : {Product->getLHS(), Product->getRHS()})
    if (llvm::APFloat Known(0.0);
        Factor->EvaluateAsFloat(Known, Context) && Known.isExactlyValue(-1))
      return Factor;
  return nullptr;
}

/// The arms of a chain of `if` or `?:`, or the cases of a `switch`. One that is not written is
/// null.
static void addArms(const Stmt *S, SmallVectorImpl<const Stmt *> &Arms) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S); Block && Block->size() == 1)
    return addArms(Block->body_front(), Arms);
  if (isa_and_nonnull<Expr>(S))
    S = cast<Expr>(S)->IgnoreParenImpCasts();
  if (const auto *If = dyn_cast_or_null<IfStmt>(S); If && !If->isConstexpr()) {
    addArms(If->getThen(), Arms);
    addArms(If->getElse(), Arms);
  } else if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(S)) {
    addArms(Choice->getTrueExpr(), Arms);
    addArms(Choice->getFalseExpr(), Arms);
  } else if (const auto *Switch = dyn_cast_or_null<SwitchStmt>(S)) {
    Arms.push_back(Switch->getBody());
    for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
         Case = Case->getNextSwitchCase())
      if (isa<CaseStmt>(Case))
        Arms.push_back(nullptr);
  } else {
    Arms.push_back(S);
  }
}

/// A negation that feeds more arithmetic in its arm becomes part of that instruction, and is safe.
static void addChosenNegations(CollectContext &Unit, const Stmt &S) {
  if (!isa<IfStmt, ConditionalOperator, SwitchStmt>(S))
    return;
  SmallVector<const Stmt *> Arms;
  addArms(&S, Arms);
  if (Arms.size() < LeastFaultyArms)
    return;
  const auto Add = [&](const Expr *Value) {
    if (const Expr *Negation = negationIn(Unit.context(), Value);
        Negation && !Value->isEvaluatable(Unit.context()))
      Unit.add<ChosenNegation>(spelledAtUse(Unit, *Negation));
  };
  for (const Stmt *Arm : Arms) {
    Add(dyn_cast_or_null<Expr>(Arm));
    forEachEvaluated(Arm, [&](const Stmt &Inner) {
      if (const auto *Return = dyn_cast<ReturnStmt>(&Inner))
        Add(Return->getRetValue());
      else if (const auto *Set = dyn_cast<BinaryOperator>(&Inner); Set && Set->isAssignmentOp())
        Add(Set->getOpcode() == BO_Assign ? Set->getRHS() : Set);
    });
  }
}

void collectFloatOperations(CollectContext &Unit) {
  const auto &Code = Unit.shared<DeviceCode>();
  for (const FunctionDecl *Function : Code.functions())
    forEachEvaluated(*Function, [&](const Stmt &S) {
      addIntegerExponent(Unit, S);
      addChosenNegations(Unit, S);
    });
}

} // namespace hipshift
