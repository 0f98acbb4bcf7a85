// Finds overloads that have become one function because their CUDA types are one type in HIP,
// and, for each call, where the type of each argument is spelled.

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Mappings/Dialect.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace hipshift {
namespace {

struct Origin {
  Span Name;  ///< The type's name, or that of the API function or enumerator that gives the value.
  Span Value; ///< The expression at which the value gets that type.
};

/// The type as the ROCm release that tells the fewest types apart would print it.
std::string loosestSpelling(QualType Type) {
  if (Type->isReferenceType())
    return loosestSpelling(Type->getPointeeType()) +
           (Type->getPointeeType().isConstQualified() ? " const &" : " &");
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (StringRef Untyped = untypedHandle(Alias->getDecl()->getName()); !Untyped.empty())
      return Untyped.str();
  if (Type->isPointerType() && Type->getPointeeType()->isPointerType())
    return loosestSpelling(Type->getPointeeType()) + "*";
  return Type.getCanonicalType().getUnqualifiedType().getAsString();
}

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (F->isImplicit() || F->isTemplateInstantiation() || !takesHipType(*F))
      return true;
    std::vector<Span> TypeNames;
    for (const ParmVarDecl *Parameter : F->parameters())
      TypeNames.push_back(nameOfType(Parameter->getTypeSourceInfo()));
    Unit.add<OverloadDeclaration>(Unit.spelled(F->getLocation()), signatureOf(*F), TypeNames,
                                  F->doesThisDeclarationHaveABody(),
                                  F->getDeclName().isIdentifier());
    return true;
  }

  bool VisitCallExpr(CallExpr *E) override {
    bool HasObject =
        isa<CXXOperatorCallExpr>(E) && isa_and_nonnull<CXXMethodDecl>(E->getCalleeDecl());
    return record(E->getDirectCallee(), nameOf(*E),
                  ArrayRef(E->getArgs(), E->getNumArgs()).drop_front(HasObject));
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override {
    return record(E->getConstructor(), E->getLocation(), {E->getArgs(), E->getNumArgs()});
  }

  /// An argument that comes through a template has one origin for each call of that template.
  void reportCalls() {
    for (const auto &[Callee, Sites] : Calls)
      for (const Site &Caller : takesHipType(*Callee) ? ArrayRef(Sites) : ArrayRef<Site>())
        for (auto [Position, Argument] : llvm::enumerate(Caller.Arguments))
          for (const Origin &From :
               originsOf(*Argument, Unit.spelled(Argument->getSourceRange()), 0))
            Unit.add<OverloadArgument>(Unit.spelled(Caller.Name), signatureOf(*Callee), From.Name,
                                       From.Value, Position);
  }

private:
  struct Site {
    SourceLocation Name;
    ArrayRef<Expr *> Arguments;
  };

  static SourceLocation nameOf(const CallExpr &E) {
    return E.getCallee()->IgnoreParenImpCasts()->getExprLoc();
  }

  bool record(const FunctionDecl *Callee, SourceLocation Name, ArrayRef<Expr *> Arguments) {
    if (Callee && Unit.inProject(Callee->getLocation()))
      Calls[Callee->getCanonicalDecl()].push_back({Name, Arguments});
    return true;
  }

  bool takesHipType(const FunctionDecl &F) const {
    return any_of(F.parameters(),
                  [&](ParmVarDecl *P) { return nameOfType(P->getTypeSourceInfo()).valid(); });
  }

  static Signature signatureOf(const FunctionDecl &F) {
    Signature Result{F.getQualifiedNameAsString(), {}};
    for (const ParmVarDecl *Parameter : F.parameters())
      Result.Parameters.push_back(loosestSpelling(Parameter->getType()));
    return Result;
  }

  /// The name of the HIP type that this type is built on, followed through the project's aliases.
  Span nameOfType(const TypeSourceInfo *Written) const {
    for (TypeLoc Type = Written ? Written->getTypeLoc() : TypeLoc(); Type;
         Type = Type.getNextTypeLoc()) {
      if (auto Alias = Type.getAs<TypedefTypeLoc>())
        return Unit.inProject(Alias.getDecl()->getLocation())
                   ? nameOfType(Alias.getDecl()->getTypeSourceInfo())
                   : ifHips(*Alias.getDecl(), Alias.getNameLoc());
      if (auto Tag = Type.getAs<TagTypeLoc>())
        return ifHips(*Tag.getDecl(), Tag.getNameLoc());
    }
    return {};
  }

  Span ifHips(const NamedDecl &D, SourceLocation Where) const {
    bool Hips = !Unit.inProject(D.getLocation()) &&
                StringRef(D.getQualifiedNameAsString()).starts_with_insensitive("hip");
    return Hips ? Unit.spelled(Where) : Span();
  }

  SmallVector<Origin, 1> originsOf(const ValueDecl *D, SourceLocation Use, Span Value,
                                   unsigned Depth) const {
    const auto *Declared = dyn_cast_or_null<DeclaratorDecl>(D);
    if (!Declared || !Unit.inProject(D->getLocation()))
      return {{D ? ifHips(*D, Use) : Span(), Value}};
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (const Expr *Init = Variable ? Variable->getInit() : nullptr;
        Init && D->getType()->getContainedAutoType())
      return originsOf(*Init, Unit.spelled(Init->IgnoreParenImpCasts()->getSourceRange()),
                       Depth + 1);
    Span Name = nameOfType(Declared->getTypeSourceInfo());
    const auto *Parameter = dyn_cast<ParmVarDecl>(D);
    const auto *Owner = Parameter ? dyn_cast<FunctionDecl>(Parameter->getDeclContext()) : nullptr;
    auto Callers =
        Owner && Owner->getPrimaryTemplate() ? Calls.find(Owner->getCanonicalDecl()) : Calls.end();
    if (Name.valid() || Callers == Calls.end())
      return {{Name, Value}};
    SmallVector<Origin, 1> All;
    for (const Site &Caller : Callers->second)
      if (size_t Index = Parameter->getFunctionScopeIndex(); Index < Caller.Arguments.size())
        append_range(
            All, originsOf(
                     *Caller.Arguments[Index],
                     Unit.spelled(Caller.Arguments[Index]->IgnoreParenImpCasts()->getSourceRange()),
                     Depth + 1));
    return All;
  }

  SmallVector<Origin, 1> originsOf(const Expr &Argument, Span Value, unsigned Depth) const {
    constexpr unsigned LongestChain = 4;
    const Expr *E = Argument.IgnoreParenImpCasts();
    if (Depth > LongestChain)
      return {{{}, Value}};
    // Inside its brackets, a macro's argument is written at each use of the macro.
    if (Span Inner = Unit.spelled(E->getSourceRange());
        Depth == 0 && Inner.valid() && Value == Unit.spelled(Argument.getSourceRange()))
      Value = Inner;
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return originsOf(Call->getDirectCallee(), nameOf(*Call), Value, Depth);
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return originsOf(Name->getDecl(), Name->getLocation(), Value, Depth);
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return originsOf(Member->getMemberDecl(), Member->getMemberLoc(), Value, Depth);
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
      return {{nameOfType(Cast->getTypeInfoAsWritten()), Value}};
    const Expr *Inner = nullptr;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      Inner = Element->getBase();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      Inner = Unary->getSubExpr();
    else if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      Inner = Choice->getTrueExpr();
    else if (const auto *Assignment = dyn_cast<BinaryOperator>(E))
      Inner = Assignment->getRHS();
    return Inner ? originsOf(*Inner, Value, Depth + 1) : SmallVector<Origin, 1>{{{}, Value}};
  }

  llvm::MapVector<const FunctionDecl *, std::vector<Site>> Calls;
};

} // namespace

void collectOverloads(CollectContext &Unit) {
  Collector Found(Unit);
  Found.run();
  Found.reportCalls();
}

} // namespace hipshift
