// Clang's warning of a missing return names only a bracket. This adds what the function returns.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hipshift {
namespace {

bool hasEmptyValue(const FunctionDecl &F) {
  QualType Type = F.getReturnType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return !Type->isReferenceType() && !F.getDeclaredReturnType()->getContainedAutoType() &&
         (!Class || !Class->hasDefinition() || Class->isAggregate() ||
          Class->hasDefaultConstructor());
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (!F->doesThisDeclarationHaveABody() || !F->getBody() || !hasEmptyValue(*F))
      return true;
    Span Last = Unit.spelled(F->getBody()->getEndLoc());
    if (!Unit.Facts.at<MissingReturn>(Last).empty())
      Unit.add<EmptyReturnIsValid>(Last);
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
