#include "DeviceCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hipshift {

void forEachEvaluated(const Stmt *S, StmtVisit Visit) {
  if (!S || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S))
    return;
  Visit(*S);
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  for (const Stmt *Child : S->children())
    if (!Lambda || Child != Lambda->getBody())
      forEachEvaluated(Child, Visit);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    forEachEvaluated(Default->getExpr(), Visit);
}

void forEachEvaluated(const FunctionDecl &Definition, StmtVisit Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      forEachEvaluated(Member->getInit(), Visit);
  forEachEvaluated(Definition.getBody(), Visit);
}

const FunctionDecl *definitionNamedBy(const Stmt &S) {
  const Decl *Named = nullptr;
  if (const auto *Use = dyn_cast<DeclRefExpr>(&S))
    Named = Use->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(&S))
    Named = Member->getMemberDecl();
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    Named = Construction->getConstructor();
  else if (const auto *Lambda = dyn_cast<LambdaExpr>(&S))
    Named = Lambda->getCallOperator();
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
  const FunctionDecl *Definition = Function ? Function->getDefinition() : nullptr;
  return Definition && !Definition->isDependentContext() ? Definition : nullptr;
}

ArrayRef<const Expr *> argumentsOf(const CallExpr &Call) {
  const bool HasObject =
      isa<CXXOperatorCallExpr>(Call) && isa_and_nonnull<CXXMethodDecl>(Call.getDirectCallee());
  return ArrayRef(Call.getArgs(), Call.getNumArgs()).drop_front(HasObject);
}

bool leaves(const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return !Block->body_empty() && leaves(Block->body_back());
  return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt>(S);
}

bool isSameExpression(const ASTContext &Context, const Expr &A, const Expr &B) {
  llvm::FoldingSetNodeID First, Second;
  A.IgnoreParenCasts()->Profile(First, Context, /*Canonical=*/true);
  B.IgnoreParenCasts()->Profile(Second, Context, /*Canonical=*/true);
  return First == Second;
}

Span spelledAtUse(const CollectContext &Unit, const Expr &E) {
  const SourceManager &Sources = Unit.sources();
  const auto Outwards = [&](SourceLocation Token, bool AtEnd) {
    SmallVector<SourceLocation> Places = {Token};
    for (SourceLocation Outer; Token.isMacroID(); Places.push_back(Token = Outer)) {
      const auto Length = static_cast<SourceLocation::IntTy>(Lexer::MeasureTokenLength(
          Sources.getSpellingLoc(Token), Sources, Unit.Compiler.getLangOpts()));
      if (AtEnd ? !Sources.isAtEndOfImmediateMacroExpansion(Token.getLocWithOffset(Length), &Outer)
                : !Sources.isAtStartOfImmediateMacroExpansion(Token, &Outer))
        break;
    }
    return Places;
  };
  const SmallVector<SourceLocation> Ends = Outwards(E.getEndLoc(), /*AtEnd=*/true);
  const SmallVector<SourceLocation> Begins = Outwards(E.getBeginLoc(), /*AtEnd=*/false);
  for (const SourceLocation Begin : llvm::reverse(Begins))
    for (const SourceLocation End : llvm::reverse(Ends))
      if (Sources.getFileID(Begin) == Sources.getFileID(End))
        return Unit.spelled({Begin, End});
  return Unit.spelled(E.getSourceRange());
}

namespace {

/// Finds the functions that are marked for the device.
class MarkedFunctions : public ProjectVisitor {
public:
  MarkedFunctions(CollectContext &Unit, FunctionSet &Found) : ProjectVisitor(Unit), Found(Found) {}

  bool VisitFunctionDecl(FunctionDecl *F) override {
    const auto *Device = F->getAttr<CUDADeviceAttr>();
    const bool Marked = F->hasAttr<CUDAGlobalAttr>() || (Device && !Device->isImplicit());
    if (Marked && F->doesThisDeclarationHaveABody() && !F->isDependentContext())
      Found.insert(F);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *E) override {
    if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      for (FunctionDecl *Instance : Generic->specializations())
        VisitFunctionDecl(Instance);
    return VisitFunctionDecl(E->getCallOperator());
  }

  /// A table of functions is filled outside any function.
  bool VisitVarDecl(VarDecl *Variable) override {
    if (Variable->hasAttr<CUDADeviceAttr>() || Variable->hasAttr<CUDAConstantAttr>())
      forEachEvaluated(Variable->getInit(), [&](const Stmt &S) {
        if (isa<DeclRefExpr>(S) && definitionNamedBy(S))
          InTables.push_back(definitionNamedBy(S));
      });
    return true;
  }

  SmallVector<const FunctionDecl *> InTables;

private:
  FunctionSet &Found;
};

} // namespace

DeviceCode::DeviceCode(CollectContext &Unit) : Unit(Unit) {
  if (!Unit.OnDevice)
    return;
  MarkedFunctions Finder(Unit, All);
  Finder.run();
  AddressTaken.insert_range(Finder.InTables);
  // The list grows as lambdas and constexpr functions are reached.
  for (size_t Next = 0; Next < All.size(); ++Next)
    addCallees(*All[Next]);
}

void DeviceCode::addCallees(const FunctionDecl &Caller) {
  llvm::DenseSet<const Stmt *> Callees;
  forEachEvaluated(Caller, [&](const Stmt &S) {
    if (const auto *Call = dyn_cast<CallExpr>(&S); Call && Call->getDirectCallee()) {
      Callees.insert(Call->getCallee()->IgnoreParenImpCasts());
      Calls[Call->getDirectCallee()->getDefinition()].push_back(Call);
    }
    const FunctionDecl *Callee = definitionNamedBy(S);
    if (!Callee || !Unit.inProject(Callee->getLocation()))
      return;
    All.insert(Callee);
    Named[&Caller].insert(Callee);
    if (isa<DeclRefExpr>(S) && !Callees.contains(&S))
      AddressTaken.insert(Callee);
  });
}

FunctionSet DeviceCode::reachedFrom(const FunctionDecl &Start) const {
  FunctionSet Reached;
  Reached.insert(&Start);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    Reached.insert_range(namedBy(*Reached[Next]));
  return Reached;
}

ArrayRef<const FunctionDecl *> DeviceCode::namedBy(const FunctionDecl &Caller) const {
  const auto Found = Named.find(&Caller);
  return Found == Named.end() ? ArrayRef<const FunctionDecl *>() : Found->second.getArrayRef();
}

ArrayRef<const CallExpr *> DeviceCode::callsOf(const FunctionDecl &Callee) const {
  const auto Found = Calls.find(&Callee);
  return Found == Calls.end() ? ArrayRef<const CallExpr *>() : Found->second;
}

} // namespace hipshift
