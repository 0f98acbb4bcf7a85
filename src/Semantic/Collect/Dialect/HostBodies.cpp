// Finds the host functions that the device pass rejects, and that it can do without.
//
// The device pass reads host code to learn which kernels it must instantiate. So a body may be
// hidden from it only if it uses no template but the standard library's.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hipshift {
namespace {

bool isStandard(const Decl &Used) {
  const DeclContext *Scope = Used.getDeclContext();
  while (!Scope->isTranslationUnit() && !Scope->isStdNamespace())
    Scope = Scope->getParent();
  return Scope->isStdNamespace();
}

bool mayInstantiate(const Decl *Used) {
  const FunctionDecl *Function = Used ? Used->getAsFunction() : nullptr;
  return Function && (Function->isTemplated() || Function->isTemplateInstantiation()) &&
         !isStandard(*Function);
}

bool mayNeedDevice(const Stmt *S) {
  if (!S)
    return false;
  if (isa<CUDAKernelCallExpr, LambdaExpr>(S))
    return true;
  const Decl *Used = nullptr;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    Used = Name->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(S))
    Used = Member->getMemberDecl();
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    Used = Made->getConstructor();
  const auto *Unresolved = dyn_cast<OverloadExpr>(S);
  return mayInstantiate(Used) || (Unresolved && any_of(Unresolved->decls(), mayInstantiate)) ||
         any_of(S->children(), mayNeedDevice);
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (!F->doesThisDeclarationHaveABody() || !F->getBody() || F->isTemplated() ||
        F->isTemplateInstantiation() || F->isConstexpr() ||
        F->getDeclaredReturnType()->getContainedDeducedType())
      return true;
    if (holdsError(*F->getBody()) && !mayNeedDevice(F->getBody()))
      Unit.add<HostOnlyBody>(Unit.spelled(F->getBody()->getEndLoc()));
    return true;
  }

private:
  static bool holdsError(const Stmt &S) {
    const auto *Value = dyn_cast<Expr>(&S);
    return Value ? Value->containsErrors()
                 : any_of(S.children(), [](const Stmt *Part) { return Part && holdsError(*Part); });
  }
};

} // namespace

void collectHostBodies(CollectContext &Unit) {
  if (Unit.Job.What.Pass == Side::Device && Unit.Compiler.getDiagnostics().hasErrorOccurred())
    Collector(Unit).run();
}

} // namespace hipshift
