// Clang's warning of a missing return names only a bracket. This adds what the function returns.

#include "Semantic/Collect/Parse.h"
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
    for (Fact *Each : Warnings)
      if (Each->Where == Last)
        Each->mark(Trait::Defaultable);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *E) override {
    return !E->hasExplicitResultType() || VisitFunctionDecl(E->getCallOperator());
  }

  std::vector<Fact *> Warnings;
};

} // namespace

void describeMissingReturns(Parse &Unit) {
  Collector Found(Unit);
  for (Fact &Each : Unit.Facts)
    if (Each.Kind == FactKind::MissingReturn)
      Found.Warnings.push_back(&Each);
  if (!Found.Warnings.empty())
    Found.run();
}

} // namespace hipshift
