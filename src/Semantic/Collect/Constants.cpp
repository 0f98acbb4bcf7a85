#include "Constants.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hipshift {

constexpr unsigned Deepest = 12;

Constants::Constants(const ASTContext &Context, const Stmt *Body) : Context(Context) {
  findChanges(Body);
}

/// Any use of a variable but reading it, or taking it as a constant, may change it.
void Constants::findChanges(const Stmt *S) {
  if (!S)
    return;
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
      Cast && (Cast->getCastKind() == CK_LValueToRValue || Cast->getType().isConstQualified())) {
    const Expr *Read = Cast->getSubExpr()->IgnoreParens();
    while (const auto *Member = dyn_cast<MemberExpr>(Read))
      Read = Member->getBase()->IgnoreParens();
    if (isa<DeclRefExpr>(Read))
      return;
  }
  if (const auto *Use = dyn_cast<DeclRefExpr>(S); Use && !Use->getType().isConstQualified())
    Changed.insert(Use->getDecl());
  for (const Stmt *Child : S->children())
    findChanges(Child);
}

const Expr *Constants::initialiserOf(const Expr *E) const {
  const auto *Use = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  if (!Variable || isa<ParmVarDecl>(Variable) || Variable->getType()->isReferenceType())
    return nullptr;
  const bool Fixed = Variable->getType().isConstQualified() ||
                     (Variable->isLocalVarDecl() && !Changed.contains(Variable));
  return Fixed ? Variable->getInit() : nullptr;
}

std::optional<uint64_t> Constants::valueOf(const BinaryOperator &E, unsigned Depth) const {
  const std::optional<uint64_t> Left = valueOf(E.getLHS(), Depth + 1);
  const std::optional<uint64_t> Right = Left ? valueOf(E.getRHS(), Depth + 1) : std::nullopt;
  if (!Right)
    return std::nullopt;
  switch (E.getOpcode()) {
  case BO_Add:
    return *Left + *Right;
  case BO_Sub:
    return *Left >= *Right ? std::optional(*Left - *Right) : std::nullopt;
  case BO_Mul:
    return *Left * *Right;
  case BO_Div:
    return *Right != 0 ? std::optional(*Left / *Right) : std::nullopt;
  case BO_Shl:
    return *Right < 64 ? std::optional(*Left << *Right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

/// `min` and `max` of two values, which are no constant expressions in HIP.
std::optional<uint64_t> Constants::extremeOf(const CallExpr &E, unsigned Depth) const {
  const FunctionDecl *Callee = E.getDirectCallee();
  const StringRef Name = Callee && Callee->getIdentifier() ? Callee->getName() : "";
  if ((Name != "min" && Name != "max") || E.getNumArgs() != 2)
    return std::nullopt;
  const std::optional<uint64_t> Left = valueOf(E.getArg(0)->IgnoreImplicit(), Depth + 1);
  const std::optional<uint64_t> Right = valueOf(E.getArg(1)->IgnoreImplicit(), Depth + 1);
  if (!Left || !Right)
    return std::nullopt;
  return Name == "min" ? std::min(Left, Right) : std::max(Left, Right);
}

std::optional<uint64_t> Constants::valueOf(const Expr *E, unsigned Depth) const {
  if (!E || E->getType().isNull() || E->isInstantiationDependent() ||
      !E->getType()->isIntegralOrEnumerationType() || Depth > Deepest)
    return std::nullopt;
  if (Expr::EvalResult Constant; E->EvaluateAsInt(Constant, Context))
    return Constant.Val.getInt().isNegative() ? std::nullopt : Constant.Val.getInt().tryZExtValue();
  const uint64_t Mask =
      llvm::maskTrailingOnes<uint64_t>(std::min(Context.getIntWidth(E->getType()), 64u));
  std::optional<uint64_t> Value;
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    Value = valueOf(Cast->getSubExpr(), Depth);
  else if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    Value = valueOf(*Binary, Depth);
  else if (const auto *Call = dyn_cast<CallExpr>(E))
    Value = extremeOf(*Call, Depth);
  else if (const auto *Full = dyn_cast<FullExpr>(E))
    Value = valueOf(Full->getSubExpr(), Depth);
  else if (const auto *Member = dyn_cast<MemberExpr>(E);
           Member && isa<FieldDecl>(Member->getMemberDecl()))
    Value = extentOf(Member->getBase(), cast<FieldDecl>(Member->getMemberDecl())->getFieldIndex(),
                     Depth + 1);
  else
    Value = valueOf(initialiserOf(E), Depth + 1);
  return Value ? std::optional(*Value & Mask) : std::nullopt;
}

std::optional<uint64_t> Constants::extentOf(const Expr *E, unsigned Axis, unsigned Depth) const {
  if (!E || Depth > Deepest)
    return std::nullopt;
  E = E->IgnoreImplicit()->IgnoreParenCasts();
  const auto *Made = dyn_cast<CXXConstructExpr>(E);
  if (!Made)
    return extentOf(initialiserOf(E), Axis, Depth + 1);
  if (Made->getConstructor()->getParent()->getName() != "dim3")
    return std::nullopt;
  if (Made->getConstructor()->isCopyOrMoveConstructor())
    return extentOf(Made->getArg(0), Axis, Depth + 1);
  return Axis < Made->getNumArgs() ? valueOf(Made->getArg(Axis), Depth + 1) : std::nullopt;
}

} // namespace hipshift
