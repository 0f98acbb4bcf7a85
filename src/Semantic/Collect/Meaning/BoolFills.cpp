// Finds the calls that fill bools with a byte other than 0 or 1. nvcc tests such a bool against
// zero. Clang takes its byte for the number 0 or 1.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !Callee->getIdentifier() || Call->isInstantiationDependent() ||
        Call->getNumArgs() < 3 || Unit.inProject(Callee->getLocation()))
      return true;
    const bool HasPitch = isIn(NameGroup::PitchedFill, Callee->getName());
    if (!HasPitch && !isIn(NameGroup::Fill, Callee->getName()))
      return true;
    const Expr &Memory = *Call->getArg(0)->IgnoreParenCasts(),
               &Value = *Call->getArg(HasPitch ? 2 : 1);
    const QualType Type = Memory.getType();
    const QualType Items =
        Unit.context().getBaseElementType(Type->isPointerType() ? Type->getPointeeType() : Type);
    const std::optional<llvm::APSInt> Constant = Value.getIntegerConstantExpr(Unit.context());
    if (Items->isBooleanType() && !Value.isKnownToHaveBooleanValue() &&
        !(Constant && (Constant->getExtValue() & 0xfe) == 0))
      Unit.add<BoolFill>(
          Unit.spelled(Value.getSourceRange()), Unit.spelled(Memory.getSourceRange()),
          Function && Function->isTemplateInstantiation(), Unit.used(Call->getBeginLoc()));
    return true;
  }
};

} // namespace

void collectBoolFills(CollectContext &Unit) { Collector(Unit).run(); }

} // namespace hipshift
