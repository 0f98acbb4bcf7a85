// Finds the local arrays of device code that a counted loop always overruns by one element. nvcc
// drops the access. Clang keeps a small array in one vector register, and loses all of it.

#include "Bounds.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace hipshift {

static const VarDecl *variableNamedBy(const Expr *E) {
  const auto *Use = dyn_cast_or_null<DeclRefExpr>(E ? E->IgnoreParenImpCasts() : nullptr);
  return Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
}

/// The variable of `i`, `i + 1` or `i - 1`.
static const VarDecl *counterIn(const ASTContext &Context, const Expr &Index) {
  const auto *Sum = dyn_cast<BinaryOperator>(Index.IgnoreParenImpCasts());
  return variableNamedBy(Sum && Sum->isAdditiveOp() && Sum->getRHS()->isIntegerConstantExpr(Context)
                             ? Sum->getLHS()
                             : &Index);
}

/// Is Access made in every round of a loop that takes Counter through all its values?
static bool isAlwaysMade(const Expr &Access, const VarDecl &Counter, const ParentMap &Parents) {
  const auto *User = dyn_cast_or_null<UnaryOperator>(Parents.getParentIgnoreParens(&Access));
  if (User && User->getOpcode() == UO_AddrOf)
    return false;
  for (const Stmt *Around = &Access; Around; Around = Parents.getParent(Around)) {
    const auto *Logic = dyn_cast<BinaryOperator>(Around);
    if (isa<IfStmt, SwitchStmt, ConditionalOperator>(Around) || (Logic && Logic->isLogicalOp()))
      return false;
    const auto *Loop = dyn_cast<ForStmt>(Around);
    const auto *Step = Loop ? dyn_cast_or_null<UnaryOperator>(Loop->getInc()) : nullptr;
    if (Step && variableNamedBy(Step->getSubExpr()) == &Counter)
      return true;
  }
  return false;
}

static bool isLengthUsed(const Stmt *S, const VarDecl &Array) {
  const auto *Cast = dyn_cast_or_null<CastExpr>(S);
  if (!S || (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay &&
             variableNamedBy(Cast->getSubExpr())))
    return false;
  return (isa<DeclRefExpr>(S) && cast<DeclRefExpr>(S)->getDecl() == &Array) ||
         llvm::any_of(S->children(), [&](const Stmt *Child) { return isLengthUsed(Child, Array); });
}

void collectOverruns(CollectContext &Unit) {
  const auto &Code = Unit.shared<DeviceCode>();
  Bounds Values(Unit.context(), Code);
  for (const FunctionDecl *Function : Code.functions())
    forEachEvaluated(Function->getBody(), [&](const Stmt &S) {
      const auto *Access = dyn_cast<ArraySubscriptExpr>(&S);
      if (!Access || Access->isInstantiationDependent())
        return;
      const VarDecl *Array = variableNamedBy(Access->getBase());
      const VarDecl *Counter = counterIn(Unit.context(), *Access->getIdx());
      const auto *Type = Array ? Unit.context().getAsConstantArrayType(Array->getType()) : nullptr;
      if (!Type || !Counter || !Array->hasLocalStorage() || !Array->getTypeSourceInfo() ||
          Values.of(*Access->getIdx()).Most != static_cast<double>(Type->getZExtSize()) ||
          !isAlwaysMade(*Access, *Counter, ParentMap(Function->getBody())))
        return;
      const auto Written = Array->getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
      const Span Brackets = Written ? Unit.spelled(Written.getBracketsRange()) : Span();
      Unit.add<OverrunArray>(Brackets.valid() ? Brackets : Unit.used(Array->getLocation()),
                             Type->getZExtSize(),
                             !Brackets.valid() || isLengthUsed(Function->getBody(), *Array));
    });
}

} // namespace hipshift
