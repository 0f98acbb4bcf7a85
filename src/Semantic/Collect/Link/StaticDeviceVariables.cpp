// Under -fgpu-rdc, Clang gives a file-static device variable an external name once host code uses
// it, but not in the device code that it has emitted by then. This finds the variables for which
// that comes too late.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Link.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    const auto *Variable = dyn_cast<VarDecl>(E->getDecl());
    if (!Variable || E->isNonOdrUse() || !isCandidate(*Variable) || Settled.contains(Variable))
      return true;
    bool OnDevice = !Function || runsOnDevice(*Function);
    // A host template counts only when it is instantiated, at the end of the unit.
    if (!OnDevice && (Function->isTemplated() || Function->isTemplateInstantiation()))
      return true;
    Settled.insert(Variable);
    if (OnDevice)
      Unit.add<LateHostUse>(endOf(*Variable), Variable->getName(),
                            Variable->isInAnonymousNamespace());
    return true;
  }

private:
  bool isCandidate(const VarDecl &V) const {
    return Unit.context().CUDADeviceVarODRUsedByHost.count(&V) && !V.isExternallyVisible() &&
           V.getDeclContext()->getRedeclContext()->isFileContext() && V.getIdentifier() &&
           V.getTemplateSpecializationKind() == TSK_Undeclared && Unit.inProject(V.getLocation());
  }

  /// The semicolon that ends the definition, or the last token of a macro that holds it.
  Span endOf(const VarDecl &V) const {
    const SourceManager &Sources = Unit.sources();
    auto After = [&](SourceLocation Token) {
      return Lexer::findNextToken(Token, Sources, Unit.context().getLangOpts());
    };
    SourceLocation Last = Sources.getExpansionRange(V.getEndLoc()).getEnd();
    std::optional<Token> Next = After(Last);
    if (V.getEndLoc().isMacroID() && Next && !Next->isOneOf(tok::semi, tok::comma))
      return Unit.spelled(Last);
    while (Next && !Next->isOneOf(tok::semi, tok::eof))
      Next = After(Next->getLocation());
    return Next ? Unit.spelled(Next->getLocation()) : Span();
  }

  llvm::DenseSet<const VarDecl *> Settled;
};

} // namespace

void collectStaticDeviceVariables(CollectContext &Unit) {
  if (Unit.OnDevice && !Unit.context().CUDADeviceVarODRUsedByHost.empty())
    Collector(Unit).run();
}

} // namespace hipshift
