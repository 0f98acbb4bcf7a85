// Finds dynamic shared memory that may start at an address that does not suit its use. NVIDIA's
// GPUs start it at a multiple of 16 bytes. Clang puts it right after the static shared variables,
// with no more than its declared type's alignment.

#include "DeviceCode.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace hipshift {
namespace {

constexpr int64_t NvidiaAlignment = 16;

bool isDynamicShared(const VarDecl &Variable) {
  return Variable.hasAttr<CUDASharedAttr>() && Variable.hasExternalStorage() &&
         Variable.getType()->isArrayType();
}

/// What a kernel and its callees do with shared memory.
struct SharedUse {
  llvm::SetVector<const VarDecl *> Dynamic;
  bool MayHaveStatic = false;
  int64_t StrictestCast = 1;

  void note(const CollectContext &Unit, const Stmt &S) {
    const auto *Use = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
    if (Variable && isDynamicShared(*Variable))
      Dynamic.insert(Variable);
    else if (Variable && Variable->hasAttr<CUDASharedAttr>())
      MayHaveStatic = true;
    if (const FunctionDecl *Callee = Use ? definitionNamedBy(S) : nullptr;
        Callee && !Unit.inProject(Callee->getLocation()))
      noteLibrary(*Callee);
    const auto *Cast = dyn_cast<ExplicitCastExpr>(&S);
    if (!Cast || !(Cast->getType()->isPointerType() || Cast->isGLValue()))
      return;
    const QualType Target = Cast->isGLValue() ? Cast->getType() : Cast->getType()->getPointeeType();
    if (!Target->isDependentType() && !Target->isIncompleteType() && !Target->isFunctionType())
      StrictestCast =
          std::max(StrictestCast, Unit.context().getTypeAlignInChars(Target).getQuantity());
  }

  /// Block-wide votes and reductions have shared variables of their own.
  void noteLibrary(const FunctionDecl &Callee) {
    if (MayHaveStatic || !Libraries.insert(&Callee).second)
      return;
    forEachEvaluated(Callee, [&](const Stmt &S) {
      const auto *Use = dyn_cast<DeclRefExpr>(&S);
      MayHaveStatic |= Use && Use->getDecl()->hasAttr<CUDASharedAttr>();
      if (const FunctionDecl *Inner = definitionNamedBy(S))
        noteLibrary(*Inner);
    });
  }

  llvm::DenseSet<const FunctionDecl *> Libraries;
};

/// The unit has one variable for all declarations of a name, and any of them may set its alignment.
class Declarations : public ProjectVisitor {
public:
  Declarations(CollectContext &Unit, const llvm::StringSet<> &Names)
      : ProjectVisitor(Unit), Names(Names) {}

  bool VisitVarDecl(VarDecl *Variable) override {
    if (!isDynamicShared(*Variable) || !Names.contains(Variable->getName()) ||
        llvm::any_of(Variable->specific_attrs<AlignedAttr>(), [&](const AlignedAttr *Aligned) {
          return !Aligned->isAlignmentDependent() &&
                 Aligned->getAlignment(Unit.context()) >= NvidiaAlignment * CHAR_BIT;
        }))
      return true;
    const Span Start = Unit.spelled(Variable->getBeginLoc());
    Unit.add<UnalignedShared>(Start.valid() ? Start : Unit.used(Variable->getBeginLoc()));
    return true;
  }

private:
  const llvm::StringSet<> &Names;
};

} // namespace

void collectDynamicShared(CollectContext &Unit) {
  const auto &Code = Unit.shared<DeviceCode>();
  llvm::StringSet<> Names;
  for (const FunctionDecl *Kernel : Code.functions()) {
    if (!Kernel->hasAttr<CUDAGlobalAttr>())
      continue;
    const FunctionSet Reached = Code.reachedFrom(*Kernel);
    bool HasDynamic = false;
    for (const FunctionDecl *Function : Reached)
      forEachEvaluated(*Function, [&](const Stmt &S) {
        const auto *Use = dyn_cast<DeclRefExpr>(&S);
        HasDynamic |=
            Use && isa<VarDecl>(Use->getDecl()) && isDynamicShared(*cast<VarDecl>(Use->getDecl()));
      });
    if (!HasDynamic)
      continue;
    SharedUse Used;
    for (const FunctionDecl *Function : Reached)
      forEachEvaluated(*Function, [&](const Stmt &S) { Used.note(Unit, S); });
    for (const VarDecl *Variable : Used.Dynamic) {
      const QualType Element = Unit.context().getBaseElementType(Variable->getType());
      if (Used.MayHaveStatic && Unit.context().getTypeAlignInChars(Element).getQuantity() <
                                    std::min(Used.StrictestCast, NvidiaAlignment))
        Names.insert(Variable->getName());
    }
  }
  if (!Names.empty())
    Declarations(Unit, Names).run();
}

} // namespace hipshift
