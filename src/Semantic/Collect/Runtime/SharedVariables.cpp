// Finds the `__shared__` variables that each kernel uses, itself and through its callees.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/SharedMemory.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hipshift {
namespace {

std::optional<Span> ifValid(Span Where) {
  return Where.valid() ? std::optional(Where) : std::nullopt;
}

class KernelWalk {
public:
  KernelWalk(CollectContext &Unit, const FunctionDecl *Kernel) : Unit(Unit) {
    enter(Kernel);
    while (!Pending.empty())
      walkFunction(Pending.pop_back_val());
  }

  std::vector<SharedVariable> variables() const {
    return {llvm::make_second_range(Variables).begin(), llvm::make_second_range(Variables).end()};
  }
  bool callsUnseen() const { return CallsUnseen; }

private:
  /// A library's template may call back into the project.
  void enter(const FunctionDecl *Function) {
    if (!Function || Function->isInvalidDecl() || !Seen.insert(Function->getCanonicalDecl()).second)
      return;
    const bool Own = Unit.inProject(Function->getLocation());
    const FunctionDecl *Definition = nullptr;
    if ((Own || Function->isTemplateInstantiation()) && Function->hasBody(Definition))
      Pending.push_back(Definition);
    else if (Own && !Function->isImplicit() && !Function->isDefaulted() &&
             !Function->isTemplateInstantiation() && Function->hasAttr<CUDADeviceAttr>())
      CallsUnseen = true;
  }

  void walkFunction(const FunctionDecl *Function) {
    Current = Function;
    InBody = false;
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function)) {
      for (const CXXCtorInitializer *Initialiser : Constructor->inits())
        walk(Initialiser->getInit());
      enter(Constructor->getParent()->getDestructor());
    }
    InBody = true;
    walk(Function->getBody());
  }

  SharedVariable &entryOf(const VarDecl *Variable) {
    auto [Entry, IsNew] = Variables.try_emplace(Variable);
    SharedVariable &Found = Entry->second;
    if (!IsNew)
      return Found;
    Found.Name = ifValid(Unit.spelled(Variable->getLocation()));
    if (!Variable->hasExternalStorage() && !Variable->getType()->isIncompleteType())
      Found.Bytes = Unit.context().getTypeSizeInChars(Variable->getType()).getQuantity();
    if (Variable->isLocalVarDecl()) {
      Found.Statement = ifValid(Unit.spelled(Statements.lookup(Variable)));
      Found.CanBeHidden = Found.Statement.has_value();
    } else {
      llvm::raw_string_ostream Name(Found.Qualified);
      PrintingPolicy Policy = Unit.context().getPrintingPolicy();
      Policy.SuppressUnwrittenScope = true;
      Variable->printQualifiedName(Name, Policy);
    }
    return Found;
  }

  void use(const VarDecl *Variable, const DeclRefExpr *Use) {
    SharedVariable &Found = entryOf(Variable);
    // This is the reference that an earlier draft declared.
    if (Declaring && Declaring->getDeclName() == Variable->getDeclName())
      return;
    Found.CanBeHidden &= InBody && !Use->hasQualifier() && !Use->hasExplicitTemplateArgs();
    if (Variable->isLocalVarDecl() && Variable->getLexicalDeclContext() == Current)
      return;
    const Span Body = Unit.spelled(Current->getBody()->getBeginLoc());
    Found.CanBeHidden &= Body.valid();
    if (Body.valid() && !llvm::is_contained(Found.Users, Body))
      Found.Users.push_back(Body);
  }

  void name(const DeclRefExpr *Use) {
    enter(dyn_cast<FunctionDecl>(Use->getDecl()));
    const auto *Variable = dyn_cast<VarDecl>(Use->getDecl());
    if (Variable && Variable->hasAttr<CUDASharedAttr>() && !Variable->isInvalidDecl() &&
        !Variable->getType()->isDependentType() && Unit.inProject(Variable->getLocation()))
      use(Variable, Use);
  }

  void declare(const DeclStmt *Statement) {
    for (const Decl *Declared : Statement->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared)) {
        Statements[Variable] = Statement->getSourceRange();
        llvm::SaveAndRestore Around(Declaring, Variable);
        walk(Variable->getInit());
      }
  }

  void call(const CallExpr *Call) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    if (Unit.inProject(Call->getBeginLoc()) && !Call->isInstantiationDependent() &&
        !isa<CXXPseudoDestructorExpr>(Call->getCallee()))
      CallsUnseen |= !Call->getDirectCallee() || (Method && Method->isVirtual());
  }

  /// A branch that a constant rules out takes no memory.
  void walk(const Stmt *S) {
    if (!S)
      return;
    bool Taken = false;
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && If->getCond() && !If->getCond()->isInstantiationDependent() &&
        If->getCond()->EvaluateAsBooleanCondition(Taken, Unit.context()))
      return walk(Taken ? If->getThen() : If->getElse());
    if (const auto *Statement = dyn_cast<DeclStmt>(S))
      return declare(Statement);
    // A lambda's body is walked where it is called.
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      for (const Expr *Captured : Lambda->capture_inits())
        walk(Captured);
      return;
    }
    if (const auto *Use = dyn_cast<DeclRefExpr>(S))
      name(Use);
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      enter(dyn_cast<FunctionDecl>(Member->getMemberDecl()));
    else if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
      enter(Made->getConstructor());
    else if (const auto *Call = dyn_cast<CallExpr>(S))
      call(Call);
    else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      walkOutsideBody(Argument->getExpr());
    else if (const auto *Field = dyn_cast<CXXDefaultInitExpr>(S))
      walkOutsideBody(Field->getExpr());
    for (const Stmt *Child : S->children())
      walk(Child);
  }

  void walkOutsideBody(const Stmt *S) {
    llvm::SaveAndRestore Around(InBody, false);
    walk(S);
  }

  CollectContext &Unit;
  llvm::DenseSet<const Decl *> Seen;
  SmallVector<const FunctionDecl *> Pending;
  llvm::DenseMap<const VarDecl *, SourceRange> Statements;
  llvm::MapVector<const VarDecl *, SharedVariable> Variables;
  bool CallsUnseen = false;

  const FunctionDecl *Current = nullptr;
  const VarDecl *Declaring = nullptr;
  bool InBody = false;
};

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *D) override {
    if (!D->hasAttr<CUDAGlobalAttr>() || !D->doesThisDeclarationHaveABody() || !D->getBody() ||
        D->isDependentContext())
      return true;
    const KernelWalk Walk(Unit, D);
    Unit.add<KernelShared>(Unit.spelled(D->getBody()->getBeginLoc()), D->getQualifiedNameAsString(),
                           Walk.variables(), Walk.callsUnseen());
    return true;
  }
};

} // namespace

void collectSharedVariables(CollectContext &Unit) {
  if (Unit.OnDevice)
    Collector(Unit).run();
}

} // namespace hipshift
