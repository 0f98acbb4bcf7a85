// Finds the calls and operators of host code whose result depends on an order that C++ leaves open.
// nvcc hands host code to g++, which evaluates arguments from right to left. Clang goes from left
// to right, as nvcc does in device code.

#include "Effects.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace hipshift {
namespace {

bool holdsLambda(const Stmt *S) {
  return S && (isa<LambdaExpr>(S) || llvm::any_of(S->children(), holdsLambda));
}

/// The argument as it is written, without the conversion or copy that its parameter asks for.
const Expr &written(const Expr &Argument) { return *Argument.IgnoreUnlessSpelledInSource(); }

const VarDecl *variableNamedBy(const Expr &E) {
  const auto *Use = dyn_cast<DeclRefExpr>(E.IgnoreParenLValueCasts());
  return Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
}

class Collector : public ProjectWalker {
public:
  using ProjectWalker::ProjectWalker;

  bool TraverseLambdaExpr(LambdaExpr *E) override {
    return !runsOnHost(*E->getCallOperator()) || ProjectWalker::TraverseLambdaExpr(E);
  }

  /// A launch is visited before its configuration, whose values are not arguments in the text.
  bool VisitCallExpr(CallExpr *E) override {
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E))
      Configuration = Launch->getConfig();
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
    if (E == Configuration)
      return true;
    if (!Operator || Operator->getOperator() == OO_Call)
      check(*E, ArrayRef(E->getArgs(), E->getNumArgs()).drop_front(Operator != nullptr));
    else if (Operator->isInfixBinaryOp() &&
             isUnordered(BinaryOperator::getOverloadedOpcode(Operator->getOperator())))
      check(*E, {E->getArg(0), E->getArg(1)}, Operator->getOperatorLoc());
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *E) override {
    if (!E->isListInitialization())
      check(*E, {E->getArgs(), E->getNumArgs()});
    return true;
  }

  /// Where the operands can be swapped, g++ reads a plain variable after the other operand.
  bool VisitBinaryOperator(BinaryOperator *E) override {
    const bool Swaps = E->isComparisonOp() || E->isBitwiseOp() || E->getOpcode() == BO_Add ||
                       E->getOpcode() == BO_Mul;
    if (Swaps && variableNamedBy(*E->getLHS()))
      check(*E, {E->getLHS(), E->getRHS()}, E->getOperatorLoc());
    return true;
  }

private:
  static bool isUnordered(BinaryOperatorKind Operator) {
    return BinaryOperator::isAdditiveOp(Operator) || BinaryOperator::isMultiplicativeOp(Operator) ||
           BinaryOperator::isBitwiseOp(Operator) || BinaryOperator::isComparisonOp(Operator);
  }

  /// g++ keeps a local variable without an address in a register, and reads it last of all.
  static bool isReadLast(const Expr &Argument, ArrayRef<Effects> All) {
    const auto *Step = dyn_cast<UnaryOperator>(Argument.IgnoreParenLValueCasts());
    const VarDecl *Variable =
        variableNamedBy(Step && Step->isPrefix() ? *Step->getSubExpr() : Argument);
    return Variable && Variable->hasLocalStorage() && Variable->getType()->isScalarType() &&
           llvm::none_of(All, [&](const Effects &Other) {
             return llvm::any_of(Other.Writes, [&](const Place &Written) {
               return Written.InCallee && Written.overlaps(placeOf(Argument));
             });
           });
  }

  /// The first and the last argument that depend on another. Both are 0 if none does.
  static std::pair<size_t, size_t> dependentRun(ArrayRef<const Expr *> Arguments,
                                                ArrayRef<Effects> All, bool CountAssumed) {
    size_t First = Arguments.size(), Last = 0;
    for (const size_t Right : llvm::seq(Arguments.size()))
      for (const size_t Left : llvm::seq(Right))
        if (All[Right].changesWhatIsUsedBy(All[Left], CountAssumed) ||
            (All[Left].changesWhatIsUsedBy(All[Right], CountAssumed) &&
             !isReadLast(*Arguments[Right], All))) {
          First = std::min(First, Left);
          Last = Right;
        }
    return {std::min(First, Last), Last};
  }

  void check(const Expr &Whole, ArrayRef<const Expr *> Arguments, SourceLocation Operator = {}) {
    Arguments = Arguments.take_until([](const Expr *Own) { return Own->isDefaultArgument(); });
    // A constant expression is evaluated from left to right by both.
    if (Arguments.size() < 2 || Whole.isInstantiationDependent() ||
        (Function && (!runsOnHost(*Function) || Function->isConstexpr())) ||
        llvm::none_of(Arguments,
                      [&](const Expr *Own) { return Own->HasSideEffects(Unit.context()); }))
      return;
    const auto All = llvm::map_to_vector(Arguments, [&](auto *Own) { return Finder.of(*Own); });
    const auto [First, Last] = dependentRun(Arguments, All, /*CountAssumed=*/true);
    if (First == Last)
      return;
    std::vector<OrderedArgument> Ordered;
    for (const size_t Index : llvm::seq_inclusive(First, Last))
      Ordered.push_back(describe(*Arguments[Index], ArrayRef(All).take_front(Index), All));
    const Span Where =
        Unit.spelled({Arguments[First]->getBeginLoc(), Arguments[Last]->getEndLoc()});
    if (!Where.valid() || Arguments[First]->getBeginLoc() == Arguments[Last]->getBeginLoc())
      Ordered.front().Form = ArgumentForm::Inseparable;
    // An edit does no harm, but an error needs more than an assumption.
    if (llvm::any_of(Ordered, [](auto &Own) { return Own.Form == ArgumentForm::Inseparable; }) &&
        dependentRun(Arguments, All, /*CountAssumed=*/false).second == 0)
      return;
    Unit.add<ArgumentOrder>(Where.valid() ? Where : Unit.used(Whole.getExprLoc()), Ordered,
                            Operator.isValid() ? std::optional(Unit.spelled(Operator))
                                               : std::nullopt);
  }

  OrderedArgument describe(const Expr &Argument, ArrayRef<Effects> Earlier,
                           ArrayRef<Effects> All) const {
    const Expr &Own = written(Argument);
    const auto *Construction = dyn_cast<CXXConstructExpr>(Argument.IgnoreImplicit());
    const bool IsList = isa<InitListExpr>(Argument.IgnoreImplicit()) ||
                        (Construction && Construction->isListInitialization() &&
                         !isa<CXXTemporaryObjectExpr>(Construction));
    if (!Earlier.empty() && holdsLambda(&Argument))
      return {ArgumentForm::Inseparable, {}};
    if (IsList) {
      const std::optional<Vector> Short = asVector(Argument.getType());
      return {ArgumentForm::BracedList, Short ? Short->name()
                                              : Argument.getType().getUnqualifiedType().getAsString(
                                                    Unit.context().getPrintingPolicy())};
    }
    if (!Argument.getType()->isArithmeticType() && Own.getType()->isIntegerType() &&
        Own.isNullPointerConstant(Unit.context(), Expr::NPC_NeverValueDependent))
      return {ArgumentForm::NullPointer, {}};
    const bool Changes =
        Argument.isPRValue() && Own.isGLValue() && !Own.getType()->isArrayType() &&
        !isReadLast(Argument, All) &&
        llvm::any_of(Earlier, [&](const Effects &Other) { return Other.changes(placeOf(Own)); });
    return {Changes || (!Earlier.empty() && Own.refersToBitField()) ? ArgumentForm::Changing
                                                                    : ArgumentForm::Plain,
            {}};
  }

  EffectFinder Finder{Unit};
  const Expr *Configuration = nullptr;
};

} // namespace

void collectArgumentOrder(CollectContext &Unit) {
  if (Unit.isHip() && !Unit.OnDevice)
    Collector(Unit).walk();
}

} // namespace hipshift
