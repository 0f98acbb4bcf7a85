// The bounds of a local variable, found by walking back from its use to what last set it, through
// the conditions on the way.

#include "Bounds.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace hipshift {

Bounds::Body::Body(const FunctionDecl &F) : Parents(F.getBody()) {
  noteUses(F.getBody(), /*InLambda=*/false);
}

void Bounds::Body::noteUses(const Stmt *S, bool InLambda) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return;
  for (const Stmt *Child : S->children())
    noteUses(Child, InLambda || isa<LambdaExpr>(S));
  const auto *Use = dyn_cast<DeclRefExpr>(S);
  if (!Use || Use->getType().isConstQualified())
    return;
  const Stmt *User = Parents.getParent(S);
  while (isa_and_nonnull<ParenExpr, ConditionalOperator>(User))
    User = Parents.getParent(User);
  const auto *Cast = dyn_cast_or_null<CastExpr>(User);
  if (isa_and_nonnull<LambdaExpr>(User) ||
      (Cast && (Cast->isPRValue() || Cast->getType().isConstQualified())))
    return;
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  const bool IsSet = (Unary && Unary->isIncrementDecrementOp()) ||
                     (Binary && Binary->isAssignmentOp() && Binary->getLHS()->IgnoreParens() == S);
  if (!IsSet || (InLambda && Use->refersToEnclosingVariableOrCapture()))
    Escaped.insert(Use->getDecl());
  for (; S; S = Parents.getParent(S))
    Changes.insert({Use->getDecl(), S});
}

bool Bounds::Local::isNamedBy(const Expr &E) const {
  const auto *Use = dyn_cast<DeclRefExpr>(E.IgnoreParenImpCasts());
  return Use && Use->getDecl() == &Variable;
}

static bool declares(const Stmt *S, const VarDecl &Variable) {
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(S);
  return Declaration && llvm::is_contained(Declaration->decls(), &Variable);
}

Interval Bounds::valueAt(const VarDecl &Variable, const Expr &Use) {
  const auto *Owner = dyn_cast_or_null<FunctionDecl>(Variable.getParentFunctionOrMethod());
  const bool IsAlias = Variable.getType()->isReferenceType() && !Arguments.contains(&Variable);
  if (!Owner || !Owner->getBody() || !Variable.hasLocalStorage() || IsAlias)
    return {};
  const Local Name{Variable, Bodies.try_emplace(Owner, *Owner).first->second};
  return Name.In.Escaped.contains(&Variable) ? Interval() : before(Name, Use);
}

/// A parameter has the values of its arguments, if the unit sees every call that it compiles.
Interval Bounds::firstValue(const VarDecl &Variable) {
  const Interval Limits = of(Variable.getType());
  const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable);
  if (!Parameter)
    return Variable.getInit() ? valueOf(*Variable.getInit()) : Limits;
  if (const auto Passed = Arguments.find(Parameter); Passed != Arguments.end())
    return Passed->second;
  const auto &Owner = *cast<FunctionDecl>(Variable.getParentFunctionOrMethod());
  const auto *Method = dyn_cast<CXXMethodDecl>(&Owner);
  if ((Owner.isExternallyVisible() && !Owner.isInlined() && !Owner.isTemplateInstantiation()) ||
      Owner.hasAttr<CUDAGlobalAttr>() || Owner.isOverloadedOperator() ||
      (Method && Method->isVirtual()) || Code.isAddressTaken(Owner))
    return Limits;
  std::optional<Interval> All;
  for (const CallExpr *Call : Code.callsOf(Owner)) {
    const Interval One = valueOf(*argumentsOf(*Call)[Parameter->getFunctionScopeIndex()]);
    All = One.joined(All.value_or(One));
  }
  return All.value_or(Limits);
}

Interval Bounds::before(Local Name, const Stmt &S) {
  const Interval Limits = of(Name.Variable.getType());
  if (StepsLeft == 0)
    return Limits;
  const Stmt *Around = Name.In.Parents.getParent(&S);
  const Stmt *Whole = cast<FunctionDecl>(Name.Variable.getParentFunctionOrMethod())->getBody();
  // Control may come to these from elsewhere, or later.
  if (isa<SwitchCase, LabelStmt, LambdaExpr>(S) || (!Around && &S != Whole))
    return Name.isChangedIn(Whole) ? Limits : firstValue(Name.Variable);
  if (!Around || declares(Around, Name.Variable))
    return firstValue(Name.Variable);
  if (const auto *Block = dyn_cast<CompoundStmt>(Around))
    return inBlock(Name, *Block, S);
  if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Around))
    return inLoop(Name, *Around, S);
  if (const auto *If = dyn_cast<IfStmt>(Around); If && !Name.isChangedIn(If->getCond()) &&
                                                 !Name.isChangedIn(If->getInit()) &&
                                                 (&S == If->getThen() || &S == If->getElse()))
    return given(Name, before(Name, *If), If->getCond(), &S == If->getThen());
  const auto *Set = dyn_cast<BinaryOperator>(Around);
  const bool ComesFirst = (isa<IfStmt>(Around) && &S == *Around->child_begin()) ||
                          (Set && Set->isAssignmentOp() && Name.isNamedBy(*Set->getLHS()));
  if (!ComesFirst && llvm::any_of(Around->children(), [&](const Stmt *Other) {
        return Other != &S && Name.isChangedIn(Other);
      }))
    return Limits;
  const Interval Known = before(Name, *Around);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Around); Choice && &S != Choice->getCond())
    return given(Name, Known, Choice->getCond(), &S == Choice->getTrueExpr());
  if (const auto *Logic = dyn_cast<BinaryOperator>(Around);
      Logic && Logic->isLogicalOp() && &S == Logic->getRHS())
    return given(Name, Known, Logic->getLHS(), Logic->getOpcode() == BO_LAnd);
  return Known;
}

Interval Bounds::inBlock(Local Name, const CompoundStmt &Block, const Stmt &S) {
  const ArrayRef<const Stmt *> All(Block.body_begin(), Block.body_end());
  for (const Stmt *Earlier : llvm::reverse(All.take_until([&](auto *Own) { return Own == &S; }))) {
    if (isa<SwitchCase, LabelStmt>(Earlier))
      return Name.isChangedIn(Earlier) ? of(Name.Variable.getType()) : before(Name, *Earlier);
    const auto *If = dyn_cast<IfStmt>(Earlier);
    if (Name.isChangedIn(Earlier) || declares(Earlier, Name.Variable) ||
        (If && leaves(If->getThen())))
      return after(Name, *Earlier);
  }
  return before(Name, Block);
}

Interval Bounds::inLoop(Local Name, const Stmt &Loop, const Stmt &S) {
  const Interval Limits = of(Name.Variable.getType());
  const auto *For = dyn_cast<ForStmt>(&Loop);
  const auto *While = dyn_cast<WhileStmt>(&Loop);
  const Expr *Condition = For ? For->getCond() : While ? While->getCond() : nullptr;
  if (isa<CXXForRangeStmt>(Loop) && cast<CXXForRangeStmt>(Loop).getLoopVariable() == &Name.Variable)
    return Limits;
  if (For && &S == For->getInit())
    return before(Name, Loop);
  if (Name.isChangedIn(Condition))
    return Limits;
  Interval Known = For && For->getInit() ? after(Name, *For->getInit()) : before(Name, Loop);
  // Each change in the loop lets the variable move on without end in its direction.
  for (const Stmt *Part : Loop.children()) {
    if (!Name.isChangedIn(Part) || (For && Part == For->getInit()))
      continue;
    forEachEvaluated(Part, [&](const Stmt &Inner) {
      const auto *Step = dyn_cast<UnaryOperator>(&Inner);
      const auto *Set = dyn_cast<BinaryOperator>(&Inner);
      if (Step && Step->isIncrementDecrementOp() && Name.isNamedBy(*Step->getSubExpr()))
        Known = Known.joined(Step->isIncrementOp() ? Interval{Known.Most, Limits.Most}
                                                   : Interval{Limits.Least, Known.Least});
      if (!Set || !Set->isAssignmentOp() || !Name.isNamedBy(*Set->getLHS()))
        return;
      const BinaryOperatorKind Kind = Set->getOpcode();
      const bool IsNatural = Kind != BO_Assign && valueOf(*Set->getRHS()).Least >= 0;
      const bool Scales = Known.Least >= 0 && (Kind == BO_MulAssign || Kind == BO_ShlAssign);
      if (IsNatural && (Kind == BO_AddAssign || Scales))
        Known.Most = Limits.Most;
      else if (IsNatural && Kind == BO_SubAssign)
        Known.Least = Limits.Least;
      else if (IsNatural && (Kind == BO_DivAssign || Kind == BO_ShrAssign))
        Known = Known.joined({0, 0});
      else
        Known = Limits;
    });
  }
  const bool IsBody = &S == (For ? For->getBody() : While ? While->getBody() : nullptr);
  return IsBody ? given(Name, Known, Condition, /*Holds=*/true) : Known;
}

Interval Bounds::after(Local Name, const Stmt &S) {
  const Interval Limits = of(Name.Variable.getType());
  if (StepsLeft == 0)
    return Limits;
  --StepsLeft;
  if (declares(&S, Name.Variable))
    return Name.isChangedIn(&S) ? Limits : firstValue(Name.Variable);
  if (const auto *If = dyn_cast<IfStmt>(&S); If && !Name.isChangedIn(If->getCond()) &&
                                             !Name.isChangedIn(If->getInit()) &&
                                             (Name.isChangedIn(If) || leaves(If->getThen()))) {
    const Interval Otherwise = If->getElse()
                                   ? after(Name, *If->getElse())
                                   : given(Name, before(Name, S), If->getCond(), /*Holds=*/false);
    return leaves(If->getThen()) ? Otherwise : Otherwise.joined(after(Name, *If->getThen()));
  }
  if (!Name.isChangedIn(&S))
    return before(Name, S);
  if (const auto *Block = dyn_cast<CompoundStmt>(&S))
    return after(Name, *Block->body_back());
  const auto *Set =
      isa<Expr>(S) ? dyn_cast<BinaryOperator>(cast<Expr>(S).IgnoreImplicit()) : nullptr;
  return Set && Set->getOpcode() == BO_Assign && Name.isNamedBy(*Set->getLHS())
             ? valueOf(*Set->getRHS())
             : Limits;
}

/// Narrows Known by a condition that holds or does not.
Interval Bounds::given(Local Name, Interval Known, const Expr *Condition, bool Holds) {
  Condition = Condition ? Condition->IgnoreParenImpCasts() : nullptr;
  if (const auto *Not = dyn_cast_or_null<UnaryOperator>(Condition);
      Not && Not->getOpcode() == UO_LNot)
    return given(Name, Known, Not->getSubExpr(), !Holds);
  const bool IsWhole = Name.Variable.getType().getNonReferenceType()->isIntegerType();
  if (Condition && Holds && Name.isNamedBy(*Condition))
    return {IsWhole && Known.Least == 0 ? 1 : Known.Least, Known.Most};
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Condition);
  if (Test && Test->getOpcode() == (Holds ? BO_LAnd : BO_LOr))
    return given(Name, given(Name, Known, Test->getLHS(), Holds), Test->getRHS(), Holds);
  if (!Test || !(Test->isRelationalOp() || Test->isEqualityOp()))
    return Known;
  const bool OnLeft = Name.isNamedBy(*Test->getLHS());
  if (!OnLeft && !Name.isNamedBy(*Test->getRHS()))
    return Known;
  BinaryOperatorKind Kind = Test->getOpcode();
  Kind = OnLeft ? Kind : BinaryOperator::reverseComparisonOp(Kind);
  Kind = Holds ? Kind : BinaryOperator::negateComparisonOp(Kind);
  const Interval Other = valueOf(OnLeft ? *Test->getRHS() : *Test->getLHS());
  const double Gap = Test->getLHS()->getType()->isIntegerType() && (Kind == BO_LT || Kind == BO_GT);
  if (Kind == BO_NE)
    return {Known.Least + (IsWhole && Other.within({Known.Least, Known.Least})),
            Known.Most - (IsWhole && Other.within({Known.Most, Known.Most}))};
  if (Kind != BO_GT && Kind != BO_GE)
    Known.Most = std::min(Known.Most, Other.Most - Gap);
  if (Kind != BO_LT && Kind != BO_LE)
    Known.Least = std::max(Known.Least, Other.Least + Gap);
  return Known;
}

} // namespace hipshift
