// Finds what runs before `main` and uses a kernel or a device variable of its own unit. nvcc
// registers them with the runtime before the unit's constructors run, and Clang after.

#include "DeviceCode.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitVarDecl(VarDecl *Variable) override {
    if (Variable->hasAttr<HIPManagedAttr>())
      Managed = Unit.used(Variable->getLocation());
    if (Variable->isFileVarDecl() && !Variable->isTemplated() && !isOnDevice(*Variable) &&
        Variable->getInit() && !Variable->hasConstantInitialization())
      addIfUsesDevice(*Variable,
                      [&](StmtVisit Visit) { forEachEvaluated(Variable->getInit(), Visit); });
    return true;
  }

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (F->hasAttr<ConstructorAttr>() && F->doesThisDeclarationHaveABody())
      addIfUsesDevice(*F, [&](StmtVisit Visit) { forEachEvaluated(*F, Visit); });
    return true;
  }

  void report() {
    if (First.valid())
      Unit.add<EarlyDeviceUse>(First, Managed);
  }

private:
  /// Clang also marks every constexpr variable as being on the device.
  static bool isOnDevice(const VarDecl &Variable) {
    return llvm::any_of(Variable.attrs(), [](const Attr *Specifier) {
      return isa<HIPManagedAttr>(Specifier) ||
             (isa<CUDADeviceAttr, CUDAConstantAttr>(Specifier) && !Specifier->isImplicit());
    });
  }

  /// Libraries are searched too: a `thrust::device_vector` fills itself with a kernel.
  void addIfUsesDevice(const Decl &Early, llvm::function_ref<void(StmtVisit)> Walk) {
    bool Uses = false;
    const auto Visit = [&](const Stmt &S) {
      const auto *Use = dyn_cast<DeclRefExpr>(&S);
      const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
      Uses |= Variable && isOnDevice(*Variable) && Variable->getDefinition() &&
              !Use->isNonOdrUse() && !Variable->getType().isConstant(Unit.context());
      const FunctionDecl *Callee = definitionNamedBy(S);
      Uses |= Callee && Callee->hasAttr<CUDAGlobalAttr>();
      if (Callee && runsOnHost(*Callee))
        Reached.insert(Callee);
    };
    if (First.valid())
      return;
    Walk(Visit);
    for (; !Uses && Searched < Reached.size(); ++Searched)
      forEachEvaluated(*Reached[Searched], Visit);
    if (Uses)
      First = Unit.used(Early.getLocation());
  }

  Span First;
  std::optional<Span> Managed;
  FunctionSet Reached;
  size_t Searched = 0;
};

} // namespace

void collectEarlyDeviceUses(CollectContext &Unit) {
  if (!Unit.isHip() || Unit.OnDevice)
    return;
  Collector Uses(Unit);
  Uses.run();
  Uses.report();
}

} // namespace hipshift
