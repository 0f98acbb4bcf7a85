// Finds the launches and kernels that ask for more than the least that any GPU has: threads along
// one axis, and the stack of a thread.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/Constants.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace hipshift {
namespace {

constexpr uint64_t UsualLocalBytes = uint64_t(64) * 1024;

/// Notes the large locals of a kernel and its callees.
class KernelMemory {
public:
  explicit KernelMemory(CollectContext &Unit) : Unit(Unit) {}

  void use(const Decl *D) {
    if (!D || !Unit.inProject(D->getLocation()) || D->isInvalidDecl() ||
        !Seen.insert(D->getCanonicalDecl()).second)
      return;
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      walk(Function->getBody());
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable || Variable->hasExternalStorage() || Variable->getType()->isDependentType() ||
        Variable->getType()->isIncompleteType() || Variable->getType()->isReferenceType())
      return;
    const uint64_t Bytes = Unit.context().getTypeSizeInChars(Variable->getType()).getQuantity();
    // A constant table goes to constant memory.
    if (Bytes > UsualLocalBytes && Variable->hasLocalStorage() &&
        !Variable->getType().isConstant(Unit.context()))
      Unit.add<LargeLocal>(Unit.used(Variable->getLocation()), Bytes);
  }

private:
  /// A branch that a constant rules out takes no memory.
  void walk(const Stmt *S) {
    if (!S)
      return;
    bool Taken = false;
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && If->getCond() && !If->getCond()->isInstantiationDependent() &&
        If->getCond()->EvaluateAsBooleanCondition(Taken, Unit.context()))
      return walk(Taken ? If->getThen() : If->getElse());
    if (const auto *Call = dyn_cast<CallExpr>(S);
        Call && llvm::is_contained({Builtin::BIalloca, Builtin::BI__builtin_alloca},
                                   Call->getBuiltinCallee()))
      Unit.add<DeviceAlloca>(Unit.used(Call->getBeginLoc()));
    if (const auto *Use = dyn_cast<DeclRefExpr>(S))
      use(Use->getDecl());
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      use(Member->getMemberDecl());
    for (const Stmt *Child : S->children())
      walk(Child);
  }

  CollectContext &Unit;
  llvm::DenseSet<const Decl *> Seen;
};

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *D) override {
    if (Unit.OnDevice && D->hasAttr<CUDAGlobalAttr>() && D->doesThisDeclarationHaveABody() &&
        !D->isDependentContext())
      KernelMemory(Unit).use(D);
    return true;
  }

  bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr *E) override {
    const CallExpr *Config = E->getConfig();
    if (Unit.OnDevice || !Config || Config->getNumArgs() < 3)
      return true;
    const Constants &Known = constants();
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      const uint64_t Threads = Known.extentOf(Config->getArg(0), Axis).value_or(0) *
                               Known.extentOf(Config->getArg(1), Axis).value_or(0);
      if (Threads > UINT32_MAX)
        Unit.add<WideLaunch>(Unit.used(E->getBeginLoc()), Axis, Threads);
    }
    return true;
  }

private:
  const Constants &constants() {
    if (!Cached || CachedFor != Function)
      Cached.emplace(Unit.context(), Function ? Function->getBody() : nullptr);
    CachedFor = Function;
    return *Cached;
  }

  std::optional<Constants> Cached;
  const FunctionDecl *CachedFor = nullptr;
};

} // namespace

void collectLaunchSizes(CollectContext &Unit) { Collector(Unit).run(); }

} // namespace hipshift
