// Finds the checks of a launch that another runtime call comes before, in the order of the text.
//
// Nearly every program waits for a launch and then checks it, only to report a failure that it does
// not expect. Such a check counts only in a function that tests for a particular error.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseMap.h"

using namespace clang;

namespace hipshift {
namespace {

enum class Step : uint8_t { Other, Launch, Wait, RuntimeCall, Check };

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *D) override {
    if (!D->doesThisDeclarationHaveABody())
      return true;
    Launch = Between = nullptr;
    ExpectsError = namesError(D->getBody());
    forEachCall(D->getBody(), /*Used=*/true,
                [&](const CallExpr &Call, bool Used) { take(Call, Used); });
    return true;
  }

private:
  static bool namesError(const Stmt *S) {
    const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
    if (Name && isa<EnumConstantDecl>(Name->getDecl()))
      return Name->getDecl()->getName().starts_with("hipError");
    return S && llvm::any_of(S->children(), namesError);
  }

  /// Arguments come before the call that takes them.
  static void forEachCall(const Stmt *S, bool Used,
                          llvm::function_ref<void(const CallExpr &, bool)> Visit) {
    if (!S)
      return;
    for (const Stmt *Child : S->children())
      forEachCall(Child,
                  !isa<CompoundStmt>(S) &&
                      !(isa<CastExpr>(S) && cast<CastExpr>(S)->getType()->isVoidType()),
                  Visit);
    if (const auto *Call = dyn_cast<CallExpr>(S))
      Visit(*Call, Used);
  }

  void take(const CallExpr &Call, bool Used) {
    const Step Kind = stepOf(Call);
    if ((Kind == Step::RuntimeCall || (Kind == Step::Wait && ExpectsError)) && Launch && !Between)
      Between = &Call;
    // A result that is thrown away only clears the error.
    if (Kind == Step::Check && Between &&
        (Used || Unit.inProject(Call.getDirectCallee()->getLocation())))
      Unit.add<LateLaunchCheck>(Unit.used(Call.getBeginLoc()), Unit.used(Between->getBeginLoc()));
    if (Kind == Step::Check || Kind == Step::Launch) {
      Launch = Kind == Step::Launch ? &Call : nullptr;
      Between = nullptr;
    }
  }

  Step stepOf(const CallExpr &Call) {
    if (isa<CUDAKernelCallExpr>(Call))
      return Step::Launch;
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || !Callee->getIdentifier())
      return Step::Other;
    if (Unit.inProject(Callee->getLocation()))
      return firstStepOf(*Callee);
    if (isIn(NameGroup::LastErrorRead, Callee->getName()))
      return Step::Check;
    const bool IsRuntime =
        Callee->getName().starts_with("hip") && isAliasOf(Callee->getReturnType(), "hipError_t");
    if (!IsRuntime)
      return Step::Other;
    return isIn(NameGroup::RuntimeWait, Callee->getName()) ? Step::Wait : Step::RuntimeCall;
  }

  /// A function of the project's counts as a check if that is the first thing that it does.
  Step firstStepOf(const FunctionDecl &Callee) {
    if (const auto [Entry, IsNew] = FirstSteps.try_emplace(&Callee, Step::Other); !IsNew)
      return Entry->second;
    Step First = Step::Other;
    forEachCall(Callee.getBody(), /*Used=*/true, [&](const CallExpr &Call, bool) {
      if (First == Step::Other)
        First = stepOf(Call);
    });
    return FirstSteps[&Callee] = First == Step::Check ? First : Step::Other;
  }

  const CallExpr *Launch = nullptr;
  const CallExpr *Between = nullptr;
  bool ExpectsError = false;
  llvm::DenseMap<const FunctionDecl *, Step> FirstSteps;
};

} // namespace

void collectLateLaunchChecks(CollectContext &Unit) {
  if (Unit.isHip() && !Unit.OnDevice)
    Collector(Unit).run();
}

} // namespace hipshift
