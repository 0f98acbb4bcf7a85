// Estimates the stack of the device functions whose need Clang cannot add up for their kernel:
// those that call or are called through a pointer or a virtual function, and the recursive ones.

#include "DeviceCode.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace hipshift {
namespace {

struct Need {
  uint64_t Bytes = 0;
  bool CallsIndirectly = false;
  bool Recursive = false;
  bool Finished = false;
};

class Estimator {
public:
  Estimator(const ASTContext &Context, const DeviceCode &Code) : Context(Context), Code(Code) {}

  Need needOf(const FunctionDecl &Function) {
    if (const auto [Entry, IsNew] = Needs.try_emplace(&Function); !IsNew) {
      Entry->second.Recursive |= !Entry->second.Finished;
      return Entry->second;
    }
    Need Own;
    for (const FunctionDecl *Callee : Code.namedBy(Function)) {
      const Need Inner = needOf(*Callee);
      Own.Bytes = std::max(Own.Bytes, Inner.Bytes);
      Own.CallsIndirectly |= Inner.CallsIndirectly;
    }
    for (const ParmVarDecl *Parameter : Function.parameters())
      Own.Bytes += bytesOf(*Parameter);
    forEachEvaluated(Function, [&](const Stmt &S) {
      if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
        for (const Decl *Declared : Declaration->decls())
          Own.Bytes += bytesOf(*Declared);
      if (const auto *Call = dyn_cast<CallExpr>(&S))
        Own.CallsIndirectly |= isIndirect(*Call);
    });
    Own.Recursive = Needs[&Function].Recursive;
    Own.Finished = true;
    return Needs[&Function] = Own;
  }

private:
  uint64_t bytesOf(const Decl &Declared) const {
    const auto *Variable = dyn_cast<VarDecl>(&Declared);
    if (!Variable || !Variable->hasLocalStorage() || Variable->isInvalidDecl() ||
        Variable->getType()->isDependentType() || Variable->getType()->isReferenceType())
      return 0;
    return Context.getTypeSizeInCharsIfKnown(Variable->getType())
        .value_or(CharUnits::Zero())
        .getQuantity();
  }

  static bool isIndirect(const CallExpr &Call) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
    return Method ? Method->isVirtual()
                  : !Call.getDirectCallee() && !Call.containsErrors() &&
                        !isa<CXXPseudoDestructorExpr>(Call.getCallee()->IgnoreParens());
  }

  const ASTContext &Context;
  const DeviceCode &Code;
  llvm::DenseMap<const FunctionDecl *, Need> Needs;
};

} // namespace

void collectStacks(CollectContext &Unit) {
  const auto &Code = Unit.shared<DeviceCode>();
  Estimator Stacks(Unit.context(), Code);
  for (const FunctionDecl *Function : Code.functions()) {
    const Need Own = Stacks.needOf(*Function);
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    const bool IsTarget = (Method && Method->isVirtual()) || Code.isAddressTaken(*Function);
    const Span Where = Unit.used(Function->getLocation());
    // A target that itself calls indirectly may be calling itself.
    if (Own.Recursive || (IsTarget && Own.CallsIndirectly))
      Unit.add<StackUse>(Where, StackUser::Recursive, Own.Bytes);
    else if (IsTarget)
      Unit.add<StackUse>(Where, StackUser::IndirectCallee, Own.Bytes);
    else if (Own.CallsIndirectly)
      Unit.add<StackUse>(Where, StackUser::IndirectCaller, Own.Bytes);
  }
}

} // namespace hipshift
