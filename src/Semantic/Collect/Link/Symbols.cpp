// The symbols that a unit defines and those that it needs from other units, for the host and for
// the device. A need counts only if code that the compiler emits can reach it.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Link.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace hipshift {
namespace {

template <typename Attribute> bool spells(const Decl &D) {
  return any_of(D.specific_attrs<Attribute>(), [](const Attribute *A) { return !A->isImplicit(); });
}

bool isDeviceVariable(const Decl &D) {
  return isa<VarDecl>(D) && !D.hasAttr<CUDASharedAttr>() &&
         (spells<CUDADeviceAttr>(D) || spells<CUDAConstantAttr>(D) || D.hasAttr<HIPManagedAttr>());
}

SymbolKind kindOf(const ValueDecl &D) {
  if (isa<VarDecl>(D))
    return isDeviceVariable(D) ? SymbolKind::DeviceVariable : SymbolKind::Host;
  if (D.hasAttr<CUDAGlobalAttr>())
    return SymbolKind::Kernel;
  if (!D.hasAttr<CUDADeviceAttr>())
    return SymbolKind::Host;
  return D.hasAttr<CUDAHostAttr>() ? SymbolKind::SharedFunction : SymbolKind::DeviceFunction;
}

/// A name that is the same in every unit. Mangling would do, but not on an AST with errors in it.
std::string keyOf(const ValueDecl &D) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  if (Function ? Function->isExternC() : cast<VarDecl>(D).isExternC())
    return D.getNameAsString();
  PrintingPolicy Policy(D.getASTContext().getLangOpts());
  Policy.PrintAsCanonical = true;
  std::string Key;
  llvm::raw_string_ostream Out(Key);
  D.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  const auto *Type =
      Function ? Function->getType().getCanonicalType()->getAs<FunctionProtoType>() : nullptr;
  if (!Type)
    return Key;
  Out << '(';
  interleaveComma(Type->param_types(), Out,
                  [&](QualType Parameter) { Parameter.print(Out, Policy); });
  Out << (Type->isConst() ? ") const" : ")");
  return Key;
}

struct Reference {
  const ValueDecl *To = nullptr;
  SourceLocation Where;
};

/// What one function's body or one variable's initialiser refers to.
class BodyScanner : public DynamicRecursiveASTVisitor {
public:
  BodyScanner(const ASTContext &Context, std::vector<Reference> &Found)
      : Context(Context), Found(Found) {
    ShouldVisitImplicitCode = true;
  }

  void run(const ValueDecl &Owner) {
    if (const auto *Variable = dyn_cast<VarDecl>(&Owner))
      scan(Variable->getInit());
    else
      scan(Owner.getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Owner))
      scanConstructor(*Constructor);
  }

  bool TraverseDecl(Decl *D) override {
    return !isa_and_nonnull<VarDecl>(D) || DynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool TraverseLambdaExpr(LambdaExpr *E) override {
    for (const Expr *Capture : E->capture_inits())
      scan(Capture);
    return true;
  }
  bool TraverseUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *) override { return true; }
  bool TraverseIfStmt(IfStmt *S) override {
    bool Taken = false;
    const Expr *Test = S->getCond();
    if (!Test || S->getInit() || Test->isValueDependent() ||
        !Test->EvaluateAsBooleanCondition(Taken, Context) || Test->HasSideEffects(Context))
      return DynamicRecursiveASTVisitor::TraverseIfStmt(S);
    scan(Taken ? S->getThen() : S->getElse());
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    return E->isNonOdrUse() || add(E->getDecl(), E->getLocation());
  }
  bool VisitMemberExpr(MemberExpr *E) override {
    const auto *Method = dyn_cast<CXXMethodDecl>(E->getMemberDecl());
    bool ThroughTable = Method && Method->isVirtual() && !E->hasQualifier();
    return ThroughTable || E->isNonOdrUse() || add(E->getMemberDecl(), E->getMemberLoc());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override {
    add(E->getConstructor()->getParent()->getDestructor(), E->getLocation());
    return add(E->getConstructor(), E->getLocation());
  }
  bool VisitCXXNewExpr(CXXNewExpr *E) override { return add(E->getOperatorNew(), E->getExprLoc()); }

private:
  void scan(const Stmt *S) { TraverseStmt(const_cast<Stmt *>(S)); }

  /// A constructor stores the address of the table of virtual functions.
  void scanConstructor(const CXXConstructorDecl &Constructor) {
    for (const CXXCtorInitializer *Init : Constructor.inits())
      scan(Init->getInit());
    for (const CXXMethodDecl *Method : Constructor.getParent()->methods())
      if (Method->isVirtual() && !Method->isPureVirtual())
        add(Method, Constructor.getLocation());
  }

  bool add(const ValueDecl *To, SourceLocation Where) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(To);
    if (isa_and_nonnull<FunctionDecl>(To) || (Variable && Variable->hasGlobalStorage()))
      Found.push_back({To, Where});
    return true;
  }

  const ASTContext &Context;
  std::vector<Reference> &Found;
};

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (F->doesThisDeclarationHaveABody() && !F->isTemplated() && !F->isInvalidDecl())
      Defined.insert(F);
    return true;
  }
  bool VisitLambdaExpr(LambdaExpr *E) override {
    if (FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      for (FunctionDecl *Candidate : Generic->specializations())
        VisitFunctionDecl(Candidate);
    return VisitFunctionDecl(E->getCallOperator());
  }
  bool VisitVarDecl(VarDecl *V) override {
    if (V->isFileVarDecl() && !V->isTemplated() && !V->isInvalidDecl() &&
        V->isThisDeclarationADefinition() != VarDecl::DeclarationOnly)
      Defined.insert(V);
    return true;
  }

  void report() {
    SmallVector<const ValueDecl *> Sure, Possible;
    for (const ValueDecl *Symbol : Defined) {
      if (!isEmitted(*Symbol))
        continue;
      bool Exported =
          Symbol->isExternallyVisible() && (isStrong(*Symbol) || isInstantiated(*Symbol));
      if (Exported)
        Unit.add<SymbolDefined>(placeOf(Symbol->getLocation()), keyOf(*Symbol), kindOf(*Symbol),
                                isStrong(*Symbol));
      if (Unit.OnDevice ? isa<VarDecl>(Symbol) || kindOf(*Symbol) == SymbolKind::Kernel
                        : isStrong(*Symbol))
        Sure.push_back(Symbol);
      else if (!Unit.OnDevice || libraryMayCall(*Symbol))
        Possible.push_back(Symbol);
      if (Unit.OnDevice && Exported && isa<FunctionDecl>(Symbol) &&
          kindOf(*Symbol) != SymbolKind::Kernel)
        reportNeeds({Symbol}, NeedCondition::IfCalled, keyOf(*Symbol));
    }
    reportNeeds(Sure, NeedCondition::Always);
    reportNeeds(Possible, NeedCondition::Perhaps);
  }

private:
  bool isEmitted(const ValueDecl &D) const {
    return kindOf(D) != (Unit.OnDevice ? SymbolKind::Host : SymbolKind::DeviceFunction);
  }

  bool isStrong(const ValueDecl &D) const {
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    GVALinkage Linkage = Function ? Unit.context().GetGVALinkageForFunction(Function)
                                  : Unit.context().GetGVALinkageForVariable(cast<VarDecl>(&D));
    return Linkage == GVA_StrongExternal && !D.isWeak();
  }

  static bool isInstantiated(const ValueDecl &D) {
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    TemplateSpecializationKind Kind = Function ? Function->getTemplateSpecializationKind()
                                               : cast<VarDecl>(D).getTemplateSpecializationKind();
    return Kind == TSK_ExplicitInstantiationDefinition ||
           (Kind == TSK_ImplicitInstantiation && kindOf(D) != SymbolKind::Host && D.isUsed());
  }

  /// Kernels of Thrust and CUB, whose bodies are not looked at, call the project's functors.
  static bool libraryMayCall(const ValueDecl &D) {
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    return Function && Function->isOverloadedOperator() && Function->isUsed() &&
           spells<CUDADeviceAttr>(D);
  }

  /// A macro's argument is nearer to the name than the macro is.
  Span placeOf(SourceLocation Name) const { return Unit.spelled(Unit.sources().getFileLoc(Name)); }

  /// The definition that this unit has, if any.
  static const ValueDecl *definitionOf(const ValueDecl &D) {
    if (const auto *Function = dyn_cast<FunctionDecl>(&D))
      return Function->getDefinition();
    const auto &Variable = cast<VarDecl>(D);
    return Variable.getDefinition() ? Variable.getDefinition() : Variable.getActingDefinition();
  }

  /// Does the project declare it for another unit to define?
  bool isImported(const ValueDecl &D) const {
    if (!D.isExternallyVisible() || D.isImplicit() || D.isInvalidDecl() || D.isWeak() ||
        D.hasAttr<AsmLabelAttr>() || D.hasAttr<CUDASharedAttr>() ||
        !Unit.inProject(D.getCanonicalDecl()->getLocation()))
      return false;
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    if (!Function)
      return !cast<VarDecl>(D).hasInit();
    // A template whose instantiation failed has no body either.
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    return !Function->getBuiltinID() && !Function->isInlined() && !Function->isDefaulted() &&
           !Function->isPureVirtual() &&
           (!Pattern || !Pattern->isDefined() ||
            Function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration);
  }

  const std::vector<Reference> &referencesOf(const ValueDecl *Owner) {
    auto [Entry, IsNew] = References.try_emplace(Owner);
    // The host has only a stub for a kernel, and no initialiser for a device variable.
    SymbolKind Kind = kindOf(*Owner);
    if (IsNew &&
        (Unit.OnDevice || (Kind != SymbolKind::Kernel && Kind != SymbolKind::DeviceVariable)))
      BodyScanner(Owner->getASTContext(), Entry->second).run(*Owner);
    return Entry->second;
  }

  void reportNeeds(ArrayRef<const ValueDecl *> Roots, NeedCondition When, StringRef Caller = {}) {
    llvm::SetVector<const ValueDecl *> Reached(Roots.begin(), Roots.end());
    llvm::DenseSet<const Decl *> Reported;
    for (size_t Next = 0; Next < Reached.size(); ++Next)
      for (const Reference &Use : referencesOf(Reached[Next])) {
        if (!isEmitted(*Use.To))
          continue;
        if (const ValueDecl *Own = definitionOf(*Use.To)) {
          if (Unit.inProject(Own->getLocation()) && !Own->isInvalidDecl())
            Reached.insert(Own);
        } else if (isImported(*Use.To) && Reported.insert(Use.To->getCanonicalDecl()).second) {
          Unit.add<SymbolNeeded>(placeOf(Use.Where), keyOf(*Use.To), kindOf(*Use.To),
                                 placeOf(Use.To->getLocation()), placeOf(Use.To->getBeginLoc()),
                                 When, Caller);
        }
      }
  }

  llvm::SetVector<const ValueDecl *> Defined;
  std::map<const ValueDecl *, std::vector<Reference>> References;
};

} // namespace

void collectSymbols(CollectContext &Unit) {
  Collector Found(Unit);
  Found.run();
  Found.report();
}

} // namespace hipshift
