// Finds the launches and calls whose error is read only after another runtime call has been made.
//
// It follows the order of the text, through the project's functions that the unit defines. Of the
// calls whose result is thrown away, those count that fail in programs that work, such as
// allocations; all do in a function that tests for a particular error.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/SetVector.h"
#include <map>

using namespace clang;

namespace hipshift {
namespace {

/// What a function, or its text so far, does to the last error.
struct Course {
  bool Reads = false;
  bool UsesFirstRead = false; ///< A result that is thrown away only clears the error.
  bool CallsBeforeRead = false;
  /// The calls whose error has not been read: those that a later call has cleared, and the latest.
  llvm::SetVector<const CallExpr *> Cleared;
  const CallExpr *Latest = nullptr;
};

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *D) override {
    if (D->doesThisDeclarationHaveABody())
      courseOf(*D);
    return true;
  }

private:
  static bool namesError(const Stmt *S) {
    const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
    if (Name && isa<EnumConstantDecl>(Name->getDecl()))
      return Name->getDecl()->getName().starts_with("hipError");
    return S && llvm::any_of(S->children(), namesError);
  }

  static bool discards(const Stmt &S, const Stmt *Child) {
    if (const auto *If = dyn_cast<IfStmt>(&S))
      return Child == If->getThen() || Child == If->getElse();
    if (const auto *Loop = dyn_cast<ForStmt>(&S))
      return Child == Loop->getBody();
    return isa<CompoundStmt, SwitchCase>(S) ||
           (isa<CastExpr>(S) && cast<CastExpr>(S).getType()->isVoidType());
  }

  /// Arguments come before the call that takes them.
  static void forEachCall(const Stmt *S, bool Used,
                          llvm::function_ref<void(const CallExpr &, bool)> Visit) {
    if (!S)
      return;
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S);
    for (const Stmt *Child : S->children())
      if (!Launch || Child != Launch->getConfig())
        forEachCall(Child, isa<FullExpr>(S) ? Used : !discards(*S, Child), Visit);
    if (const auto *Call = dyn_cast<CallExpr>(S))
      Visit(*Call, Used);
  }

  /// A function that is being followed has done nothing yet, which ends recursion.
  const Course &courseOf(const FunctionDecl &Definition) {
    const auto [Entry, IsNew] = Courses.try_emplace(&Definition);
    if (!IsNew)
      return Entry->second;
    Course Own;
    const bool ExpectsError = namesError(Definition.getBody());
    forEachCall(Definition.getBody(), /*Used=*/true, [&](const CallExpr &Call, bool Used) {
      append(Own, courseOf(Call, Used, ExpectsError));
    });
    return Entry->second = std::move(Own);
  }

  Course courseOf(const CallExpr &Call, bool Used, bool ExpectsError) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    const StringRef Name = Callee && Callee->getIdentifier() ? Callee->getName() : "";
    Course Step;
    if (isa<CUDAKernelCallExpr>(Call)) {
      Step.CallsBeforeRead = true;
      Step.Latest = &Call;
    } else if (Callee && Unit.inProject(Callee->getLocation()) && Callee->getDefinition()) {
      Step = courseOf(*Callee->getDefinition());
    } else if (isIn(NameGroup::LastErrorRead, Name)) {
      Step.Reads = true;
      Step.UsesFirstRead = Used;
    } else if (isAliasOf(Call.getType(), "hipError_t")) {
      Step.CallsBeforeRead = true;
      if (!Used && (ExpectsError || isIn(NameGroup::MayFail, Name)))
        Step.Latest = &Call;
    }
    return Step;
  }

  void append(Course &Own, const Course &Next) {
    if (Next.CallsBeforeRead && Own.Latest)
      Own.Cleared.insert(std::exchange(Own.Latest, nullptr));
    if (!Own.Reads) {
      Own.CallsBeforeRead |= Next.CallsBeforeRead;
      Own.Reads = Next.Reads;
      Own.UsesFirstRead = Next.UsesFirstRead;
    }
    if (Next.Reads) {
      for (const CallExpr *Lost : Own.Cleared.takeVector())
        if (Next.UsesFirstRead)
          Unit.add<ClearedError>(Unit.spelled(Lost->getSourceRange()),
                                 /*OfLaunch=*/isa<CUDAKernelCallExpr>(Lost));
      Own.Latest = nullptr;
    }
    Own.Cleared.insert_range(Next.Cleared);
    Own.Latest = Next.Latest ? Next.Latest : Own.Latest;
  }

  std::map<const FunctionDecl *, Course> Courses;
};

} // namespace

void collectClearedErrors(CollectContext &Unit) {
  if (!Unit.OnDevice)
    Collector(Unit).run();
}

} // namespace hipshift
