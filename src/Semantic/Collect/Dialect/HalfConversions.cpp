// Finds half and bfloat16 values that become integers narrower than int. CUDA's conversions
// saturate at the narrow type's limits, and HIP's wrap around. Also finds where raw halves meet
// integers.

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

  /// A member is visited before its object, and `pair.x.x` is HIP's spelling already.
  bool VisitMemberExpr(MemberExpr *E) override {
    const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
    if (!Field || !isHips(*Field))
      return true;
    if (nameOfRecord(*Field->getParent()) == RawHalf)
      Written.insert(E->getBase()->IgnoreParenImpCasts());
    else if (isRecord(Field->getType(), RawHalf) && !Written.contains(E))
      Unit.add<RawHalfMember>(Unit.spelled(E->getSourceRange()));
    return true;
  }

  bool VisitInitListExpr(InitListExpr *List) override {
    if (const InitListExpr *Full = List->isSemanticForm() ? List : List->getSemanticForm())
      findRawBits(*Full, /*InRaw=*/false);
    return true;
  }

private:
  static constexpr llvm::StringLiteral RawHalf = "__half_raw";

  void findRawBits(const InitListExpr &List, bool InRaw) {
    InRaw |= isRecord(List.getType(), RawHalf);
    for (const Expr *Item : List.inits())
      if (const auto *Inner = dyn_cast_or_null<InitListExpr>(Item))
        findRawBits(*Inner, InRaw);
      else if (InRaw && Item && Item->getType()->isFloat16Type() &&
               Item->IgnoreImpCasts()->getType()->isIntegerType())
        Unit.add<RawHalfBits>(Unit.spelled(Item->getSourceRange()));
  }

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
