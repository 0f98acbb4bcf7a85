// Finds the conversions of floating-point values to integers that may not hold them, where no flag
// gives the original's result.
//
// NVIDIA's GPUs saturate at 32 bits and then drop the high bits, while Clang saturates at the
// narrow type's own limits. In host code g++ saturates a constant, and Clang leaves it undefined.

#include "Bounds.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace hipshift {
namespace {

class NarrowConversions {
public:
  NarrowConversions(CollectContext &Unit, const DeviceCode &Code)
      : Unit(Unit), Values(Unit.context(), Code) {}

  /// What converts is visited before the conversion.
  void visit(const Stmt &S, bool InTemplate) {
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S))
      Users[Cast->getSubExpr()] = Cast;
    if (const auto *Set = dyn_cast<BinaryOperator>(&S); Set && Set->getOpcode() == BO_Assign)
      Users[Set->getRHS()] = Set;
    if (const auto *Update = dyn_cast<CompoundAssignOperator>(&S);
        Update && isNarrow(Update->getType()) && !Update->refersToBitField() &&
        Update->getComputationResultType()->isRealFloatingType() &&
        mayNotFit(applyOperator(BinaryOperator::getOpForCompoundAssignment(Update->getOpcode()),
                                Values.of(Update->getType()), Values.of(*Update->getRHS())),
                  Update->getType()))
      Unit.add<NarrowConversion>(upToOperator(*Update), ConversionForm::Target);

    const auto *Conversion = dyn_cast<CastExpr>(&S);
    if (Conversion && Conversion->getCastKind() == CK_FloatingToIntegral &&
        isNarrow(Conversion->getType()) &&
        mayNotFit(Values.of(*Conversion->getSubExpr()), Conversion->getType()))
      add(*Conversion, InTemplate);
  }

private:
  bool isNarrow(QualType Type) const {
    return Type->isBuiltinType() && Type->isIntegerType() && !Type->isBooleanType() &&
           Unit.context().getIntWidth(Type) < Unit.context().getIntWidth(Unit.context().IntTy);
  }

  /// A negative value becomes an unsigned 0 either way.
  bool mayNotFit(Interval Value, QualType Type) const {
    Interval Safe = Values.of(Type);
    if (Type->isUnsignedIntegerType())
      Safe.Least = -HUGE_VAL;
    return !Value.truncated().within(Safe);
  }

  Span upToOperator(const BinaryOperator &Set) const {
    return Unit.spelled({Set.getBeginLoc(), Set.getOperatorLoc()});
  }

  void add(const CastExpr &Conversion, bool InTemplate) {
    const Span Operand = spelledAtUse(Unit, *Conversion.getSubExpr());
    const Expr *User = isa<ExplicitCastExpr>(Conversion) ? &Conversion : Users.lookup(&Conversion);
    ConversionForm Form = ConversionForm::Operand;
    Span Where;
    if (isa_and_nonnull<ExplicitCastExpr>(User)) {
      Form = ConversionForm::Cast;
      Where = Unit.spelled(User->getSourceRange());
    } else if (User && !User->refersToBitField()) {
      Form = ConversionForm::Target;
      Where = upToOperator(*cast<BinaryOperator>(User));
    }
    Unit.add<NarrowConversion>(Where.valid() ? Where : Operand,
                               Where.valid() ? Form : ConversionForm::Operand, Operand,
                               Conversion.getType()->isSignedIntegerType(), InTemplate);
  }

  CollectContext &Unit;
  Bounds Values;
  llvm::DenseMap<const Expr *, const Expr *> Users;
};

class HostConstants : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitCastExpr(CastExpr *E) override {
    if (E->getCastKind() != CK_FloatingToIntegral || E->isValueDependent() ||
        (Function && !runsOnHost(*Function)) || !E->getType()->isBuiltinType())
      return true;
    llvm::APFloat Value(0.0);
    if (!E->getSubExpr()->EvaluateAsFloat(Value, Unit.context()))
      return true;
    llvm::APSInt Whole(Unit.context().getIntWidth(E->getType()),
                       E->getType()->isUnsignedIntegerType());
    bool IsExact = false;
    if (Value.convertToInteger(Whole, llvm::APFloat::rmTowardZero, &IsExact) ==
        llvm::APFloat::opInvalidOp)
      Unit.add<OutOfRangeConstant>(spelledAtUse(Unit, *E->getSubExpr()));
    return true;
  }
};

} // namespace

void collectConversions(CollectContext &Unit) {
  if (Unit.isHip() && !Unit.OnDevice)
    return HostConstants(Unit).run();
  const auto &Code = Unit.shared<DeviceCode>();
  NarrowConversions Conversions(Unit, Code);
  for (const FunctionDecl *Function : Code.functions()) {
    bool InTemplate = false;
    for (const DeclContext *Scope = Function; Scope; Scope = Scope->getParent())
      if (const auto *Around = dyn_cast<FunctionDecl>(Scope))
        InTemplate |= Around->isTemplateInstantiation();
    forEachEvaluated(*Function, [&](const Stmt &S) { Conversions.visit(S, InTemplate); });
  }
}

} // namespace hipshift
