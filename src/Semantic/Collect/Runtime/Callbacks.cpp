// Finds stream callbacks that reach a runtime call which waits for the device. Calls and
// destructors are followed as far as the unit has their bodies; virtual calls only to the function
// that they name.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace hipshift {
namespace {

/// Walks all that one callback runs, until it meets a blocking call.
class Search : public DynamicRecursiveASTVisitor {
public:
  explicit Search(const CollectContext &Unit) : Unit(Unit) { ShouldVisitImplicitCode = true; }

  StringRef Blocking;
  std::optional<Span> LastInProject;

  /// Like the Visit functions, returns false to end the search.
  bool enter(const FunctionDecl *Callee, SourceLocation From) {
    if (!Callee || !Seen.insert(Callee->getCanonicalDecl()).second)
      return true;
    const std::optional<Span> Outer = LastInProject;
    if (From.isValid() && Unit.inProject(From))
      LastInProject = Unit.used(From);
    if (isBlocking(*Callee)) {
      Blocking = Callee->getName();
      return false;
    }
    const auto *Destructor = dyn_cast<CXXDestructorDecl>(Callee);
    if (!TraverseStmt(Callee->getBody()) || (Destructor && !destroyParts(*Destructor->getParent())))
      return false;
    LastInProject = Outer;
    return true;
  }

  bool VisitCallExpr(CallExpr *E) override { return enter(E->getDirectCallee(), E->getBeginLoc()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override {
    return enter(E->getConstructor(), E->getBeginLoc());
  }
  bool VisitCXXDeleteExpr(CXXDeleteExpr *E) override {
    return destroy(E->getDestroyedType(), E->getBeginLoc());
  }
  bool VisitVarDecl(VarDecl *D) override {
    return !D->hasLocalStorage() || destroy(D->getType(), D->getLocation());
  }
  /// A lambda may be handed to another thread. If it is called here, its call is followed.
  bool TraverseLambdaExpr(LambdaExpr *) override { return true; }

private:
  static bool isBlocking(const FunctionDecl &F) {
    return F.getIdentifier() && F.isExternC() && isIn(NameGroup::CallbackDeadlock, F.getName());
  }

  bool destroy(QualType Type, SourceLocation From) {
    const CXXRecordDecl *Class =
        Type.isNull() ? nullptr : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return !Class || !Class->hasDefinition() || enter(Class->getDestructor(), From);
  }

  bool destroyParts(const CXXRecordDecl &Class) {
    return Class.isUnion() ||
           (llvm::all_of(Class.fields(),
                         [&](const FieldDecl *F) { return destroy(F->getType(), {}); }) &&
            llvm::all_of(Class.bases(),
                         [&](const CXXBaseSpecifier &B) { return destroy(B.getType(), {}); }));
  }

  const CollectContext &Unit;
  llvm::SmallPtrSet<const FunctionDecl *, 16> Seen;
};

/// The function that an argument names, through casts, `&`, and variables that it initialises.
const FunctionDecl *functionIn(const Stmt *S, unsigned Depth = 0) {
  constexpr unsigned Deepest = 32;
  if (!S || Depth > Deepest)
    return nullptr;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return Lambda->getCallOperator();
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable ? functionIn(Variable->getInit(), Depth + 1)
                    : dyn_cast<FunctionDecl>(Name->getDecl());
  }
  if (isa<CallExpr>(S) && !isa<CXXMemberCallExpr>(S))
    return nullptr;
  return S->children().empty() ? nullptr : functionIn(*S->child_begin(), Depth + 1);
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitCallExpr(CallExpr *E) override {
    const FunctionDecl *Callee = E->getDirectCallee();
    if (!Callee || !Callee->getIdentifier() || E->getNumArgs() < 2 ||
        !isIn(NameGroup::CallbackQueue, Callee->getName()))
      return true;
    Search Reached(Unit);
    if (!Reached.enter(functionIn(E->getArg(1)), {}))
      Unit.add<BlockingCallback>(Unit.used(E->getArg(1)->getBeginLoc()), Reached.Blocking.str(),
                                 Reached.LastInProject);
    return true;
  }
};

} // namespace

void collectBlockingCallbacks(CollectContext &Unit) {
  if (!Unit.OnDevice)
    Collector(Unit).run();
}

} // namespace hipshift
