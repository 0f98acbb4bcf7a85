// Finds the project's templates, and whether the unit instantiates each. Clang knows the types in a
// template only once it does.

#include "CollectContext.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (F->doesThisDeclarationHaveABody() && F->getBody() && !F->isDefaulted())
      note(*F, F->getBody()->getBeginLoc());
    return true;
  }

  bool VisitCXXRecordDecl(CXXRecordDecl *Class) override {
    if (Class->isCompleteDefinition() && !Class->isLambda())
      note(*Class, Class->getBraceRange().getBegin());
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    if (FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator()) {
      VisitFunctionDecl(Generic->getTemplatedDecl());
      for (FunctionDecl *Instance : Generic->specializations())
        VisitFunctionDecl(Instance);
    }
    return true;
  }

  void report() {
    for (const auto &[Opening, Text] : Patterns)
      Unit.add<TemplateText>(Unit.spelled(Text), Instantiated.contains(Opening));
  }

private:
  /// An instantiation has the places of its pattern, so the bracket that opens it names both.
  void note(const Decl &D, SourceLocation Opening) {
    if (Opening.isInvalid())
      return;
    if (D.isTemplated())
      Patterns.try_emplace(Opening, D.getSourceRange());
    else if (!D.isInvalidDecl())
      Instantiated.insert(Opening);
  }

  llvm::DenseMap<SourceLocation, SourceRange> Patterns;
  llvm::DenseSet<SourceLocation> Instantiated;
};

} // namespace

void collectTemplates(CollectContext &Unit) {
  Collector Found(Unit);
  Found.run();
  Found.report();
}

} // namespace hipshift
