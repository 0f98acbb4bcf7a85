// Finds overloads that have become one function because their CUDA types are one type in HIP,
// and, for each call, where the type of each argument is spelled.

#include "Parse.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (F->isImplicit() || F->isTemplateInstantiation() || !F->getDeclName().isIdentifier() ||
        none_of(F->parameters(), [&](ParmVarDecl *P) { return originOf(*P).valid(); }))
      return true;
    Fact &Found = Unit.add(FactKind::Overload, Unit.spelled(F->getLocation()),
                           F->getQualifiedNameAsString(), signatureOf(*F));
    for (const ParmVarDecl *Parameter : F->parameters())
      Found.Related.push_back(originOf(*Parameter));
    if (F->doesThisDeclarationHaveABody())
      Found.Values = {"body"};
    return true;
  }

  bool VisitCallExpr(CallExpr *E) override {
    const FunctionDecl *Callee = E->getDirectCallee();
    if (!Callee || !Unit.inProject(Callee->getLocation()) ||
        !Callee->getDeclName().isIdentifier() ||
        none_of(Callee->parameters(), [&](ParmVarDecl *P) { return originOf(*P).valid(); }))
      return true;
    Fact &Found = Unit.add(FactKind::OverloadCall, Unit.spelled(nameOf(*E)),
                           Callee->getQualifiedNameAsString(), signatureOf(*Callee));
    for (const Expr *Argument : E->arguments())
      Found.Related.push_back(originOf(*Argument));
    return true;
  }

private:
  static SourceLocation nameOf(const CallExpr &E) {
    return E.getCallee()->IgnoreParenImpCasts()->getExprLoc();
  }

  std::string signatureOf(const FunctionDecl &F) const {
    std::string Text;
    for (const ParmVarDecl *Each : F.parameters())
      Text += Each->getType().getCanonicalType().getUnqualifiedType().getAsString() + ";";
    return Text;
  }

  /// The name of the HIP type that this type is built on, followed through the project's aliases.
  Span originOf(const TypeSourceInfo *Written) const {
    for (TypeLoc Type = Written ? Written->getTypeLoc() : TypeLoc(); Type;
         Type = Type.getNextTypeLoc()) {
      if (auto Alias = Type.getAs<TypedefTypeLoc>())
        return Unit.inProject(Alias.getDecl()->getLocation())
                   ? originOf(Alias.getDecl()->getTypeSourceInfo())
                   : ifHips(*Alias.getDecl(), Alias.getNameLoc());
      if (auto Tag = Type.getAs<TagTypeLoc>())
        return ifHips(*Tag.getDecl(), Tag.getNameLoc());
    }
    return {};
  }

  Span ifHips(const NamedDecl &D, SourceLocation Where) const {
    bool Hips = D.getIdentifier() &&
                StringRef(D.getQualifiedNameAsString()).starts_with_insensitive("hip") &&
                !Unit.inProject(D.getLocation());
    return Hips ? Unit.spelled(Where) : Span();
  }

  Span originOf(const DeclaratorDecl &D) const {
    const auto *Variable = dyn_cast<VarDecl>(&D);
    if (Variable && D.getType()->getContainedAutoType() && Variable->getInit() &&
        !Variable->getInit()->containsErrors())
      return originOf(*Variable->getInit());
    return originOf(D.getTypeSourceInfo());
  }

  Span originOf(const ValueDecl *D, SourceLocation Use) const {
    const auto *Declared = dyn_cast_or_null<DeclaratorDecl>(D);
    if (Declared && Unit.inProject(D->getLocation()))
      return originOf(*Declared);
    return D ? ifHips(*D, Use) : Span();
  }

  Span originOf(const Expr &Argument) const {
    const Expr *E = Argument.IgnoreParenImpCasts();
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return originOf(Call->getDirectCallee(), nameOf(*Call));
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return originOf(Name->getDecl(), Name->getLocation());
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return originOf(Member->getMemberDecl(), Member->getMemberLoc());
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
      return originOf(Cast->getTypeInfoAsWritten());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      return originOf(*Element->getBase());
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return originOf(*Unary->getSubExpr());
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return originOf(*Choice->getTrueExpr());
    const auto *Assignment = dyn_cast<BinaryOperator>(E);
    return Assignment ? originOf(*Assignment->getRHS()) : Span();
  }
};

} // namespace

void collectOverloads(Parse &Unit) { Collector(Unit).run(); }

} // namespace hipshift
