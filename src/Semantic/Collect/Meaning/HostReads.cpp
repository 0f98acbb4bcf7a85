// Finds the constant device variables that host code reads. nvcc gives the host's copy the
// initialiser, and Clang leaves it undefined.

#include "DeviceCode.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitVarDecl(VarDecl *Variable) override {
    if (!Variable->hasGlobalStorage() || Variable->isStaticLocal() || Variable->isTemplated())
      return true;
    for (const Attr *Specifier : Variable->attrs())
      if (isa<CUDADeviceAttr, CUDAConstantAttr>(Specifier) && !Specifier->isImplicit() &&
          !Specifier->isInherited())
        Specified.emplace_back(specifierOf(*Specifier), Variable->getCanonicalDecl());
    if (!Variable->hasAttr<CUDADeviceAttr>() && !Variable->hasAttr<CUDAConstantAttr>())
      forEachEvaluated(Variable->getInit(), [&](const Stmt &S) { visit(S); });
    return true;
  }

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (F->doesThisDeclarationHaveABody() && !F->isDependentContext() && !runsOnDevice(*F))
      OnHost.insert(F);
    else if (F->doesThisDeclarationHaveABody() && !F->isTemplated() && runsOnHost(*F) &&
             !F->isInlined() && F->isExternallyVisible())
      ForOtherUnits.push_back(F);
    return true;
  }

  void report() {
    visitFunctions();
    const auto SurelyRead = Read;
    OnHost.insert_range(ForOtherUnits);
    visitFunctions();
    for (const auto &[Specifier, Variable] : Specified) {
      if (!Read.contains(Variable))
        continue;
      std::optional<Span> Needed;
      for (const auto &[OtherSpecifier, Other] : Specified)
        if (OtherSpecifier == Specifier && AsSymbol.contains(Other))
          Needed = AsSymbol.lookup(Other);
        else if (OtherSpecifier == Specifier && !isConstant(*Other))
          Needed = Unit.used(Other->getLocation());
      if (!Needed || SurelyRead.contains(Variable))
        Unit.add<HostReadConstant>(Specifier, Needed);
    }
  }

private:
  /// HIP's macro, in code or in the body of one of the project's.
  Span specifierOf(const Attr &Specifier) const {
    for (SourceLocation Place = Specifier.getLocation(); Place.isMacroID();) {
      Place = Unit.sources().getImmediateExpansionRange(Place).getBegin();
      const SourceLocation Written = Unit.sources().getSpellingLoc(Place);
      if (Unit.inProject(Written) && !followsHost(Written))
        return Unit.spelled(Written);
    }
    return {};
  }

  /// A macro that says both sides is for functions too, so only its use here may change.
  bool followsHost(SourceLocation Written) const {
    const std::optional<Token> Before =
        Lexer::findPreviousToken(Written, Unit.sources(), Unit.context().getLangOpts(), false);
    return Before && Before->is(tok::raw_identifier) && Before->getRawIdentifier() == "__host__";
  }

  bool isConstant(const VarDecl &Variable) const {
    return Variable.getType().isConstant(Unit.context());
  }

  void visitFunctions() {
    for (; Visited < OnHost.size(); ++Visited)
      forEachEvaluated(*OnHost[Visited], [&](const Stmt &S) { visit(S); });
  }

  /// A call is visited before its arguments.
  void visit(const Stmt &S) {
    if (const FunctionDecl *Callee = definitionNamedBy(S);
        Callee && runsOnHost(*Callee) && Unit.inProject(Callee->getLocation()))
      OnHost.insert(Callee);
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Callee && Callee->getIdentifier() && Callee->getName().contains("Symbol"))
      for (const auto [Parameter, Argument] : llvm::zip(Callee->parameters(), Call->arguments()))
        if (Parameter->getName().equals_insensitive("symbol"))
          forEachEvaluated(Argument, [&](const Stmt &Part) { Symbols.insert(&Part); });
    const auto *Use = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
    if (!Variable || !Variable->hasGlobalStorage() || !isConstant(*Variable))
      return;
    if (Symbols.contains(Use))
      AsSymbol.try_emplace(Variable->getCanonicalDecl(), Unit.used(Use->getLocation()));
    else if (!Use->isNonOdrUse() || !Variable->getType()->isScalarType())
      Read.insert(Variable->getCanonicalDecl());
  }

  SmallVector<std::pair<Span, const VarDecl *>> Specified;
  FunctionSet OnHost;
  size_t Visited = 0;
  /// Functions for both sides that only another unit can show the host to call.
  SmallVector<const FunctionDecl *> ForOtherUnits;
  llvm::DenseSet<const Stmt *> Symbols;
  llvm::DenseMap<const VarDecl *, Span> AsSymbol;
  llvm::DenseSet<const VarDecl *> Read;
};

} // namespace

void collectHostReads(CollectContext &Unit) {
  if (!Unit.isHip() || Unit.OnDevice)
    return;
  Collector Reads(Unit);
  Reads.run();
  Reads.report();
}

} // namespace hipshift
