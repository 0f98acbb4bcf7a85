// Finds calls of min, max and the maths library that HIP resolves otherwise than nvcc does.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Device.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hipshift {
namespace {

/// The name in a call, and the functions that it may mean.
struct Callee {
  StringRef Name;
  SourceRange Written; ///< With the `::` before it, if there is one.
  SmallVector<const FunctionDecl *, 1> Candidates;
};

/// Absent unless the callee is a plain or a `::` name without template arguments.
template <class Reference> std::optional<Callee> nameOf(const Reference &E) {
  const IdentifierInfo *Word = E.getNameInfo().getName().getAsIdentifierInfo();
  NestedNameSpecifier Qualifier = E.getQualifier();
  if (!Word || E.hasExplicitTemplateArgs() ||
      (Qualifier && Qualifier.getKind() != NestedNameSpecifier::Kind::Global))
    return std::nullopt;
  return Callee{Word->getName(), E.getSourceRange(), {}};
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitCallExpr(CallExpr *E) override {
    const auto *Reference = dyn_cast<DeclRefExpr>(E->getCallee()->IgnoreParenImpCasts());
    const FunctionDecl *Chosen = E->getDirectCallee();
    std::optional<Callee> Called = Reference && Chosen ? nameOf(*Reference) : std::nullopt;
    if (!Called || Unit.inProject(Chosen->getLocation()))
      return true;
    if (Called->Name == "atomicAdd" && E->getNumArgs() > 0 && pointsToReal(*E->getArg(0)))
      Unit.add<RealAtomicAdd>(Unit.used(E->getBeginLoc()));
    Called->Candidates = {Chosen};
    ArrayRef<Expr *> Arguments(E->getArgs(), E->getNumArgs());
    checkMinMax(*Called, Arguments, Chosen->getReturnType());
    if ((!Function || runsOnHost(*Function)) && Chosen->isExternC() && widensFloats(Arguments))
      Unit.add<WidenedCall>(Unit.spelled(Called->Written), Called->Name);
    return true;
  }

  /// A call that found no overload, or several, keeps its callee and arguments here.
  bool VisitRecoveryExpr(RecoveryExpr *E) override {
    ArrayRef<Expr *> Parts = E->subExpressions();
    const auto *Lookup =
        Parts.empty() ? nullptr : dyn_cast<UnresolvedLookupExpr>(Parts.front()->IgnoreParens());
    std::optional<Callee> Called = Lookup ? nameOf(*Lookup) : std::nullopt;
    if (!Called)
      return true;
    for (const NamedDecl *Found : Lookup->decls())
      if (const FunctionDecl *Candidate = Found->getUnderlyingDecl()->getAsFunction())
        Called->Candidates.push_back(Candidate);
    checkMinMax(*Called, Parts.drop_front(), QualType());
    return true;
  }

private:
  bool pointsToReal(const Expr &Address) const {
    QualType Target = Address.getType().getCanonicalType()->getPointeeType();
    return Target == Unit.context().FloatTy || Target == Unit.context().DoubleTy;
  }

  /// Are the floating-point arguments all floats that the call turns into doubles?
  bool widensFloats(ArrayRef<Expr *> Arguments) const {
    bool Widens = false;
    for (const Expr *Argument : Arguments) {
      if (bareType(Argument->getType()) != Unit.context().DoubleTy)
        continue;
      if (bareType(Argument->IgnoreImpCasts()->getType()) != Unit.context().FloatTy)
        return false;
      Widens = true;
    }
    return Widens;
  }

  QualType promoted(QualType Type) const {
    QualType Bare = bareType(Type);
    return Unit.context().isPromotableIntegerType(Bare)
               ? bareType(Unit.context().getPromotedIntegerType(Bare))
               : Bare;
  }

  /// The result of CUDA's overload for these arguments. Null if it has none.
  QualType cudaResult(const Expr &First, const Expr &Second) const {
    const ASTContext &Types = Unit.context();
    QualType Left = promoted(First.IgnoreImpCasts()->getType());
    QualType Right = promoted(Second.IgnoreImpCasts()->getType());
    auto BothOf = [&](QualType Lesser, QualType Greater) {
      return (Left == Lesser || Left == Greater) && (Right == Lesser || Right == Greater);
    };
    const std::pair<QualType, QualType> Families[] = {{Types.IntTy, Types.UnsignedIntTy},
                                                      {Types.LongTy, Types.UnsignedLongTy},
                                                      {Types.LongLongTy, Types.UnsignedLongLongTy},
                                                      {Types.FloatTy, Types.DoubleTy}};
    for (auto [Lesser, Greater] : Families)
      if (BothOf(Lesser, Greater))
        return Left == Right ? Left : Greater;
    return {};
  }

  /// Where HIP's overload has the result type of CUDA's, it has its value too.
  void checkMinMax(const Callee &Called, ArrayRef<Expr *> Arguments, QualType HipResult) {
    if ((Called.Name != "min" && Called.Name != "max") || Arguments.size() != 2 ||
        none_of(Called.Candidates, [](const FunctionDecl *F) { return isHips(*F); }))
      return;
    QualType Result = cudaResult(*Arguments[0], *Arguments[1]);
    if (!Result.isNull() && (HipResult.isNull() || promoted(HipResult) != Result))
      Unit.add<MinMaxCall>(Unit.spelled(Called.Written), Called.Name);
  }
};

} // namespace

void collectMathsCalls(CollectContext &Unit) {
  if (Unit.isHip())
    Collector(Unit).run();
}

} // namespace hipshift
