// Before ROCm 7 a vector's elements are in a union, which no parse with a later ROCm shows. Finds
// the uses that this rules out: structured bindings, and reads in constant expressions.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitVarDecl(VarDecl *D) override {
    if (isa<DecompositionDecl>(D) && asVector(D->getType()))
      Unit.add<VectorBinding>(Unit.used(D->getLocation()));
    return !D->isConstexpr() || findReads(D->getInit());
  }
  bool VisitStaticAssertDecl(StaticAssertDecl *D) override { return findReads(D->getAssertExpr()); }
  bool VisitConstantExpr(ConstantExpr *E) override { return findReads(E); }
  bool VisitConstantArrayTypeLoc(ConstantArrayTypeLoc Type) override {
    return findReads(Type.getSizeExpr());
  }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Argument) override {
    if (Argument.getArgument().getKind() == TemplateArgument::Expression)
      findReads(Argument.getSourceExpression());
    return ProjectVisitor::TraverseTemplateArgumentLoc(Argument);
  }

private:
  bool findReads(const Stmt *S) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return true;
    if (const auto *Member = dyn_cast<MemberExpr>(S);
        Member && asVector(Member->getBase()->IgnoreImpCasts()->getType()))
      Unit.add<ConstantElement>(Unit.used(Member->getMemberLoc()));
    for (const Stmt *Child : S->children())
      findReads(Child);
    return true;
  }
};

} // namespace

void collectVectorElements(CollectContext &Unit) {
  if (!Unit.OnDevice)
    Collector(Unit).run();
}

} // namespace hipshift
