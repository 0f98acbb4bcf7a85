// Clang's warning of a missing return names only a bracket. This adds what the function returns.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hipshift {
namespace {

std::optional<StandInResult> standInFor(const FunctionDecl &F) {
  QualType Type = F.getReturnType();
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  if (F.getDeclaredReturnType()->getContainedAutoType() || Type->isRValueReferenceType())
    return std::nullopt;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F); Type->isReferenceType())
    return Method && Method->isInstance() && !Method->isConst() && Method->getParent() == Class
               ? StandInResult::Self
               : StandInResult::Reference;
  if (!Class || !Class->hasDefinition() || Class->isAggregate() || Class->hasDefaultConstructor())
    return StandInResult::Empty;
  return std::nullopt;
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (!F->doesThisDeclarationHaveABody() || !F->getBody())
      return true;
    Span Last = Unit.spelled(F->getBody()->getEndLoc());
    if (const std::optional<StandInResult> Value = standInFor(*F);
        Value && !Unit.Facts.at<MissingReturn>(Last).empty())
      Unit.add<ValidReturn>(Last, *Value);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *E) override {
    return !E->hasExplicitResultType() || VisitFunctionDecl(E->getCallOperator());
  }
};

} // namespace

void collectEmptyReturns(CollectContext &Unit) {
  if (!Unit.Facts.of<MissingReturn>().empty())
    Collector(Unit).run();
}

} // namespace hipshift
