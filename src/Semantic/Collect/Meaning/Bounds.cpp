#include "Bounds.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hipshift {

constexpr unsigned MostSteps = 400;
constexpr double LastThread = 1023;

Interval Bounds::of(QualType Type) const {
  if (Type->isDependentType() || !Type->isIntegralOrEnumerationType())
    return {};
  const double Values = std::exp2(Context.getIntWidth(Type));
  return Type->isSignedIntegerOrEnumerationType() ? Interval{-Values / 2, Values / 2 - 1}
                                                  : Interval{0, Values - 1};
}

Interval Bounds::of(const Expr &E) {
  StepsLeft = MostSteps;
  return valueOf(E);
}

Interval Bounds::valueOf(const Expr &E) {
  const Interval Limits = of(E.getType());
  if (StepsLeft == 0 || E.isValueDependent() || E.containsErrors())
    return Limits;
  --StepsLeft;
  Interval Value = compute(*E.IgnoreParens());
  if (E.getType()->isIntegerType())
    Value = Value.truncated();
  return Value.within(Limits) ? Value : Limits;
}

static bool isThreadIndex(const PseudoObjectExpr &E) {
  const auto *Property = dyn_cast<MSPropertyRefExpr>(E.getSyntacticForm());
  const auto *Base = Property ? dyn_cast<OpaqueValueExpr>(Property->getBaseExpr()) : nullptr;
  const auto *Use = Base ? dyn_cast_or_null<DeclRefExpr>(Base->getSourceExpr()) : nullptr;
  return Use && Use->getDecl()->getIdentifier() && Use->getDecl()->getName() == "threadIdx";
}

Interval Bounds::compute(const Expr &E) {
  if (Expr::EvalResult Known; E.getType()->isScalarType() && E.EvaluateAsRValue(Known, Context)) {
    if (Known.Val.isInt()) {
      const double Value = Known.Val.getInt().roundToDouble(Known.Val.getInt().isSigned());
      return {Value, Value};
    }
    if (Known.Val.isFloat() && Context.getTypeSize(E.getType()) <= 64)
      return {Known.Val.getFloat().convertToDouble(), Known.Val.getFloat().convertToDouble()};
  }
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return Cast->getType()->isBooleanType() ? Interval() : valueOf(*Cast->getSubExpr());
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E))
    return valueOf(*Temporary->getSubExpr());
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return valueOf(*Full->getSubExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return applyOperator(Binary->getOpcode(), valueOf(*Binary->getLHS()),
                         valueOf(*Binary->getRHS()));
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E); Unary && Unary->getOpcode() == UO_Minus)
    return applyOperator(BO_Sub, {0, 0}, valueOf(*Unary->getSubExpr()));
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return valueOf(*Choice->getTrueExpr()).joined(valueOf(*Choice->getFalseExpr()));
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E); Use && isa<VarDecl>(Use->getDecl()))
    return valueAt(*cast<VarDecl>(Use->getDecl()), E);
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(&E); Property && isThreadIndex(*Property))
    return {0, LastThread};
  const auto *Call = dyn_cast<CallExpr>(&E);
  return Call ? resultOf(*Call) : Interval();
}

Interval Bounds::resultOf(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return {};
  const ArrayRef<const Expr *> Given = argumentsOf(Call);
  const StringRef Name = Callee->getIdentifier() ? Callee->getName() : "";
  if (Given.size() == 2 && isIn(NameGroup::Lesser, Name))
    return overCorners(valueOf(*Given[0]), valueOf(*Given[1]),
                       [](double A, double B) { return std::min(A, B); });
  if (Given.size() == 2 && isIn(NameGroup::Greater, Name))
    return overCorners(valueOf(*Given[0]), valueOf(*Given[1]),
                       [](double A, double B) { return std::max(A, B); });
  if (Given.size() == 1 && isIn(NameGroup::Rounding, Name)) {
    const Interval Value = valueOf(*Given[0]);
    return {std::floor(Value.Least), std::ceil(Value.Most)};
  }
  if (isIn(NameGroup::Fraction, Name))
    return {0, 1};

  const FunctionDecl *Definition = Callee->getDefinition();
  const auto *Block = Definition ? dyn_cast_or_null<CompoundStmt>(Definition->getBody()) : nullptr;
  const auto *Return =
      Block && Block->size() == 1 ? dyn_cast<ReturnStmt>(Block->body_front()) : nullptr;
  if (!Return || !Return->getRetValue() || Definition->isVirtualAsWritten())
    return {};
  auto Passed = Arguments;
  for (const auto [Parameter, Argument] : llvm::zip(Definition->parameters(), Given))
    Passed[Parameter] = valueOf(*Argument);
  const llvm::SaveAndRestore Following(Arguments, std::move(Passed));
  return valueOf(*Return->getRetValue());
}

} // namespace hipshift
