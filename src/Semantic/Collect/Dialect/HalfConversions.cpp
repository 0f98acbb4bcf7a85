// Finds half and bfloat16 values that become integers narrower than int. CUDA's conversions
// saturate at the narrow type's limits, and HIP's wrap around.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  /// A cast is visited before the call that does its work.
  bool VisitExplicitCastExpr(ExplicitCastExpr *E) override {
    Written.insert(E->getSubExpr()->IgnoreImplicit());
    return true;
  }

  bool VisitCXXMemberCallExpr(CXXMemberCallExpr *E) override {
    const auto *Conversion = dyn_cast_or_null<CXXConversionDecl>(E->getMethodDecl());
    if (!Conversion || !isHips(*Conversion) || !isNarrowInteger(E->getType()) ||
        !isIn(NameGroup::HalfScalar, Conversion->getParent()->getName()))
      return true;
    const Expr &Operand = *E->getImplicitObjectArgument();
    bool MayVary = Function && Function->isTemplateInstantiation();
    bool IsCast = Written.contains(E) && !Unit.sources().isMacroArgExpansion(Operand.getBeginLoc());
    Unit.add<HalfConversion>(
        Unit.spelled(Operand.getSourceRange()),
        MayVary ? std::nullopt : std::optional(bareType(E->getType()).getAsString()), IsCast);
    return true;
  }

private:
  bool isNarrowInteger(QualType Type) const {
    return Type->isIntegerType() && !Type->isBooleanType() &&
           Unit.context().getTypeSize(Type) < Unit.context().getTypeSize(Unit.context().IntTy);
  }

  llvm::DenseSet<const Expr *> Written;
};

} // namespace

void collectHalfConversions(CollectContext &Unit) {
  if (Unit.isHip())
    Collector(Unit).run();
}

} // namespace hipshift
