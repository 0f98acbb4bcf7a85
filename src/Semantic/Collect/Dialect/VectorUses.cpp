// Finds where a vector is initialised in a way that only CUDA's plain structs allow.
//
// Clang rejects most of these. It then keeps the written list in a RecoveryExpr, whose context
// gives the type. Of a template's instantiation it keeps no body at all, so there the pattern is
// read with the instantiation's arguments.

#include "Initialisers.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/Template.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectWalker {
public:
  Collector(CollectContext &Unit, Initialisers::Resolver Resolve)
      : ProjectWalker(Unit), Match(Unit, Resolve), Resolve(Resolve) {}

  /// The instantiations that Clang gave up on.
  std::vector<FunctionDecl *> Abandoned;

  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (F->isTemplateInstantiation() && F->isInvalidDecl() && F->getTemplateInstantiationPattern())
      Abandoned.push_back(F);
    return true;
  }

  bool VisitVarDecl(VarDecl *D) override {
    if (!D->getInit())
      return true;
    initialise(D->getType(), *D->getInit(), D->isDirectInit());
    if (D->getType()->getContainedAutoType())
      takeAsItIs(*D->getInit());
    return true;
  }

  bool VisitCallExpr(CallExpr *E) override {
    if (const FunctionDecl *Callee = E->getDirectCallee(); Callee && Callee->getPrimaryTemplate())
      passAsTheyAre(*Callee, {E->getArgs(), E->getNumArgs()});
    return true;
  }

  bool VisitFieldDecl(FieldDecl *D) override {
    std::optional<Vector> Type = asVector(Unit.context().getBaseElementType(D->getType()));
    if (D->getInClassInitializer())
      initialise(D->getType(), *D->getInClassInitializer(),
                 D->getInClassInitStyle() == ICIS_ListInit);
    else if (Type && D->isInvalidDecl()) // Clang has dropped its initialiser.
      Unit.add<VectorList>(Unit.spelled(D->getLocation()), ListForm::Declarator, Type->name());
    return true;
  }

  bool TraverseConstructorInitializer(CXXCtorInitializer *Init) override {
    if (Init->isWritten() && Init->isAnyMemberInitializer())
      initialise(Init->getAnyMember()->getType(), *Init->getInit(), /*Direct=*/true);
    return ProjectWalker::TraverseConstructorInitializer(Init);
  }

  bool TraverseLambdaExpr(LambdaExpr *E) override {
    llvm::SaveAndRestore<const FunctionDecl *> Around(Function, E->getCallOperator());
    return ProjectWalker::TraverseLambdaExpr(E);
  }

  bool VisitReturnStmt(ReturnStmt *S) override {
    if (!Function || !S->getRetValue())
      return true;
    // `return T{...}` fails as a RecoveryExpr too, which starts before its list.
    const Expr &Value = *S->getRetValue();
    if (Function->getDeclaredReturnType()->getContainedAutoType() ||
        (isLambdaCallOperator(Function) && Match.isIndex(Value)))
      takeAsItIs(Value);
    const auto *Failed = dyn_cast<RecoveryExpr>(&Value);
    if (!Failed || (Failed->subExpressions().size() == 1 &&
                    Failed->subExpressions()[0]->getBeginLoc() == Value.getBeginLoc()))
      initialise(Function->getReturnType(), Value, /*Direct=*/false);
    return true;
  }

  /// `float4{1}` is accepted, and before ROCm 7 fills every element.
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override {
    if (E->getConstructor()->isTemplateInstantiation())
      passAsTheyAre(*E->getConstructor(), {E->getArgs(), E->getNumArgs()});
    std::optional<Vector> Type = asVector(E->getType());
    if (Type && Type->Rank > 1 && E->isListInitialization() && E->getNumArgs() == 1 &&
        !E->getConstructor()->isCopyOrMoveConstructor())
      Unit.add<VectorList>(Unit.spelled(E->getParenOrBraceRange()), ListForm::Direct, Type->name(),
                           /*Count=*/1);
    return true;
  }

  bool VisitCXXUnresolvedConstructExpr(CXXUnresolvedConstructExpr *E) override {
    if (E->isListInitialization())
      Match.initialise(E->getTypeAsWritten(), *E->getArg(0), /*Direct=*/true);
    return true;
  }

  /// In a pattern, an assignment whose type is not known yet.
  bool VisitBinaryOperator(BinaryOperator *E) override {
    if (E->getOpcode() == BO_Assign && E->isTypeDependent())
      Match.initialise(typeOfPlace(*E->getLHS()), *E->getRHS());
    return true;
  }

  bool VisitRecoveryExpr(RecoveryExpr *E) override {
    ArrayRef<Expr *> Parts = E->subExpressions();
    if (Parts.empty())
      return true;
    if (SmallVector<const FunctionDecl *> Candidates = functionsNamedBy(*Parts[0]);
        !Candidates.empty())
      Match.pass(Candidates, Parts.drop_front());
    else if (Parts.size() == 3 && operatorOf(Parts) == tok::question)
      for (const Expr *Arm : Parts.drop_front())
        takeAsItIs(*Arm);
    else if (Parts.size() == 2 && Match.isIndex(*Parts[0]) && !isa<InitListExpr>(Parts[1]) &&
             operatorOf(Parts) != tok::equal)
      operands(Parts);
    else if (Parts.size() == 2 && operatorOf(Parts) != tok::comma)
      Match.initialise(Parts[0]->getType(), *Parts[1]);
    else if (E->getBeginLoc() != Parts[0]->getBeginLoc() && !E->getType()->isDependentType())
      initialise(E->getType(), *E, /*Direct=*/true); // `T{...}` or `T(...)`.
    return true;
  }

private:
  void initialise(QualType Target, const Expr &Value, bool Direct) {
    const auto *Failed = dyn_cast<RecoveryExpr>(&Value);
    if (!Failed) {
      if (Value.getType().isNull() || Value.getType()->isVoidType()) // A list in a pattern.
        Match.initialise(Target, Value, Direct);
      return;
    }
    ArrayRef<const Expr *> Parts = Failed->subExpressions();
    bool InBrackets = Direct && !Parts.empty() &&
                      (Parts.size() > 1 || Parts[0]->getEndLoc() != Failed->getEndLoc());
    if (InBrackets && !asVector(Resolve(Target)))
      Match.construct(Target, Parts);
    else if (Parts.size() == 1)
      Match.initialise(Target, *Parts[0], Direct && !InBrackets);
  }

  /// HIP's threadIdx and its relatives hold nothing, and give the index of whichever thread reads
  /// them. So where a type is deduced from one, it must be CUDA's.
  void takeAsItIs(const Expr &Value) {
    const auto *Name = dyn_cast<DeclRefExpr>(Value.IgnoreUnlessSpelledInSource()->IgnoreParens());
    if (Name && Match.isIndex(*Name) && !Unit.inProject(Name->getDecl()->getLocation()))
      Unit.add<IndexConversion>(Unit.spelled(Name->getSourceRange()),
                                Name->getDecl()->getName().ends_with("Dim") ? IndexType::Dim3
                                                                            : IndexType::Uint3);
  }

  void passAsTheyAre(const FunctionDecl &Callee, ArrayRef<const Expr *> Arguments) {
    const auto *Space = dyn_cast<NamespaceDecl>(Callee.getDeclContext());
    if (Space && Space->getName() == "hipshift")
      return;
    for (const Expr *Argument : Arguments)
      if (const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
          Class && Class->getName().starts_with("__hip_builtin_"))
        takeAsItIs(*Argument);
  }

  /// In CUDA the project's operator takes the indices as uint3.
  void operands(ArrayRef<Expr *> Parts) {
    for (const Expr *Argument : Parts)
      if (Match.isIndex(*Argument))
        Unit.add<IndexConversion>(Unit.spelled(Argument->getSourceRange()), IndexType::Uint3);
  }

  tok::TokenKind operatorOf(ArrayRef<Expr *> Parts) const {
    SourceLocation End = Parts[0]->getEndLoc();
    if (End.isMacroID() &&
        !Lexer::isAtEndOfMacroExpansion(End, Unit.sources(), Unit.context().getLangOpts()))
      End = Unit.sources().getSpellingLoc(End);
    std::optional<clang::Token> Next =
        Lexer::findNextToken(End, Unit.sources(), Unit.context().getLangOpts());
    return Next ? Next->getKind() : tok::unknown;
  }

  /// The type of `x`, `x[i]` or `*x`, where only that of x is known in a pattern.
  QualType typeOfPlace(const Expr &Place) const {
    const Expr *Inner = nullptr;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Place))
      Inner = Element->getLHS();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(&Place);
             Unary && Unary->getOpcode() == UO_Deref)
      Inner = Unary->getSubExpr();
    if (!Inner)
      return Place.getType();
    QualType Outer = typeOfPlace(*Inner);
    return Outer->isPointerType() || Outer->isArrayType()
               ? Outer->isPointerType() ? Outer->getPointeeType()
                                        : Unit.context().getAsArrayType(Outer)->getElementType()
               : Place.getType();
  }

  static SmallVector<const FunctionDecl *> functionsNamedBy(const Expr &Callee) {
    SmallVector<const NamedDecl *> Named;
    if (const auto *Overloads = dyn_cast<OverloadExpr>(&Callee))
      append_range(Named, Overloads->decls());
    else if (const auto *Member = dyn_cast<MemberExpr>(&Callee))
      Named = {Member->getMemberDecl()};
    else if (const auto *Name = dyn_cast<DeclRefExpr>(Callee.IgnoreImpCasts()))
      Named = {Name->getDecl()};
    SmallVector<const FunctionDecl *> Functions;
    for (const NamedDecl *Found : Named)
      if (const FunctionDecl *F = Found->getUnderlyingDecl()->getAsFunction())
        Functions.push_back(F);
    return Functions;
  }

  Initialisers Match;
  Initialisers::Resolver Resolve;
};

/// Type as it is in an instantiation; Type itself if that cannot be told.
QualType substitute(Sema &Semantics, FunctionDecl &Instance, QualType Type) {
  // The canonical type names no local alias. Local classes and variables no longer exist.
  QualType Open = Type.getCanonicalType();
  QualType Core = Semantics.Context.getBaseElementType(Open.getNonReferenceType());
  if (!isa<TemplateTypeParmType, DependentNameType, TemplateSpecializationType>(Core) ||
      Core->containsUnexpandedParameterPack())
    return Type;
  Sema::ContextRAII Inside(Semantics, &Instance);
  Sema::InstantiatingTemplate Instantiating(Semantics, Instance.getLocation(), &Instance);
  Sema::SFINAETrap Quiet(Semantics);
  LocalInstantiationScope Locals(Semantics);
  QualType Result = Semantics.SubstType(Core, Semantics.getTemplateInstantiationArgs(&Instance),
                                        Instance.getLocation(), {});
  if (Result.isNull() || !Open.getNonReferenceType()->isArrayType())
    return Result.isNull() ? Type : Result;
  // A bound may depend on a local constant; an array that is long enough matches lists alike.
  return Semantics.Context.getConstantArrayType(Result, llvm::APInt(32, UINT16_MAX), nullptr,
                                                ArraySizeModifier::Normal, 0);
}

} // namespace

void collectVectorUses(CollectContext &Unit) {
  if (Unit.Job.What.Lang == Language::C)
    return;
  auto AsWritten = [](QualType Type) { return Type; };
  Collector Whole(Unit, AsWritten);
  Whole.walk();
  for (FunctionDecl *Instance : Whole.Abandoned) {
    auto InInstance = [&](QualType Type) {
      return substitute(Unit.Compiler.getSema(), *Instance, Type);
    };
    Collector(Unit, InInstance).TraverseDecl(Instance->getTemplateInstantiationPattern());
  }
}

} // namespace hipshift
