#include "Effects.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace hipshift {

bool Place::overlaps(const Place &Other) const {
  const bool IsPointer = Variable && Variable->getType()->isPointerType();
  return Root != Nowhere && Root == Other.Root && Variable == Other.Variable &&
         (!Member || !Other.Member || Member == Other.Member) &&
         (!Element || !Other.Element || Element == Other.Element) &&
         (ThroughPointer == Other.ThroughPointer || !IsPointer);
}

bool Place::operator==(const Place &Other) const {
  return std::tie(Root, Variable, Member, ThroughPointer, InCallee, AssumedOf, Element) ==
         std::tie(Other.Root, Other.Variable, Other.Member, Other.ThroughPointer, Other.InCallee,
                  Other.AssumedOf, Other.Element);
}

bool Effects::changes(const Place &Where) const {
  return llvm::any_of(Writes, [&](const Place &Written) { return Written.overlaps(Where); });
}

/// Many functions that could change their object only return a part of it, as `getWidth` does. One
/// is taken to change it if it is called twice, or if its name says so.
static bool isPlausible(const Place &Written, const Place &Used) {
  const FunctionDecl &Writer = *Written.AssumedOf;
  return &Writer == Used.AssumedOf || Writer.getOverloadedOperator() == OO_Call ||
         (Writer.getIdentifier() && isIn(NameGroup::Consuming, Writer.getName().lower()));
}

bool Effects::changesWhatIsUsedBy(const Effects &Other, bool CountAssumed) const {
  return llvm::any_of(Writes, [&](const Place &Written) {
    const auto IsChanged = [&](const Place &Used) {
      return Written.overlaps(Used) &&
             (!Written.AssumedOf || (CountAssumed && isPlausible(Written, Used)));
    };
    return llvm::any_of(Other.Reads, IsChanged) || llvm::any_of(Other.Writes, IsChanged);
  });
}

static void note(SmallVectorImpl<Place> &Places, const Place &Where) {
  if (Where.Root != Place::Nowhere && !llvm::is_contained(Places, Where))
    Places.push_back(Where);
}

static void noteUpdate(Effects &Found, const Place &Where) {
  note(Found.Reads, Where);
  note(Found.Writes, Where);
}

static Place throughPointer(Place Where) {
  Where.ThroughPointer = true;
  return Where;
}

static bool mentions(const Stmt *S, const Decl &Variable) {
  const auto *Use = dyn_cast_or_null<DeclRefExpr>(S);
  return (Use && Use->getDecl() == &Variable) ||
         (S && llvm::any_of(S->children(), [&](auto *Child) { return mentions(Child, Variable); }));
}

/// What a local pointer or reference was first given, which stands for it.
static const Expr *originOf(const Expr &E) {
  const auto *Use = dyn_cast<DeclRefExpr>(&E);
  const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  return Variable && Variable->isLocalVarDecl() && Variable->hasLocalStorage() &&
                 !mentions(Variable->getInit(), *Variable)
             ? Variable->getInit()
             : nullptr;
}

static Place pointeeOf(const Expr &Pointer) {
  const Expr &E = *Pointer.IgnoreParenCasts();
  if (isa<CXXThisExpr>(E))
    return {Place::This};
  if (E.getType()->isArrayType())
    return placeOf(E);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E); Unary && Unary->getOpcode() != UO_Deref)
    return Unary->getOpcode() == UO_AddrOf ? placeOf(*Unary->getSubExpr())
                                           : pointeeOf(*Unary->getSubExpr());
  if (const auto *Sum = dyn_cast<BinaryOperator>(&E); Sum && Sum->isAdditiveOp())
    return pointeeOf(*Sum->getLHS());
  const Place First = originOf(E) ? pointeeOf(*originOf(E)) : Place();
  return First.Root != Place::Nowhere ? First : throughPointer(placeOf(E));
}

static Place objectOf(const CallExpr &Call) {
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call)) {
    const Expr *Object = Member->getImplicitObjectArgument();
    return !Object                              ? Place()
           : Object->getType()->isPointerType() ? pointeeOf(*Object)
                                                : placeOf(*Object);
  }
  return argumentsOf(Call).size() < Call.getNumArgs() ? placeOf(*Call.getArg(0)) : Place();
}

/// The N of a call like `get<N>(tuple)` or `tuple.get<N>()`, which hands out one element.
static std::optional<int64_t> elementTakenBy(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const TemplateArgumentList *Given = Callee ? Callee->getTemplateSpecializationArgs() : nullptr;
  if (!Given || Given->size() == 0 || Given->get(0).getKind() != TemplateArgument::Integral ||
      !Call.isGLValue() || argumentsOf(Call).size() != (isa<CXXMemberCallExpr>(Call) ? 0 : 1))
    return std::nullopt;
  return Given->get(0).getAsIntegral().tryExtValue();
}

static Place elementOf(Place Whole, const CallExpr &Call) {
  Whole.Element = Whole.Element ? Whole.Element : elementTakenBy(Call);
  return Whole;
}

Place placeOf(const Expr &Whole) {
  const Expr &E = *Whole.IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E); Use && isa<VarDecl>(Use->getDecl())) {
    const bool IsAlias = Use->getDecl()->getType()->isReferenceType();
    const Place First = IsAlias && originOf(E) ? placeOf(*originOf(E)) : Place();
    return First.Root != Place::Nowhere
               ? First
               : Place{Place::Declared, cast<VarDecl>(Use->getDecl())->getCanonicalDecl(), nullptr,
                       IsAlias};
  }
  if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    if (const auto *Static = dyn_cast<VarDecl>(Member->getMemberDecl()))
      return {Place::Declared, Static->getCanonicalDecl()};
    Place Object = Member->isArrow() ? pointeeOf(*Member->getBase()) : placeOf(*Member->getBase());
    Object.Member = Object.Member ? Object.Member : Member->getMemberDecl();
    return Object;
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return pointeeOf(*Element->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E); Unary && Unary->isGLValue())
    return Unary->getOpcode() == UO_Deref ? pointeeOf(*Unary->getSubExpr())
                                          : placeOf(*Unary->getSubExpr());
  if (const auto *Set = dyn_cast<BinaryOperator>(&E); Set && Set->isAssignmentOp())
    return placeOf(*Set->getLHS());
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call || !(Call->isGLValue() || Call->getType()->isPointerType()))
    return {};
  // A function that hands out a reference: to its object, to its argument, or to a single instance.
  if (const Place Object = objectOf(*Call); Object.Root != Place::Nowhere)
    return elementOf(throughPointer(Object), *Call);
  if (Call->getNumArgs() > 0)
    return elementOf(placeOf(*Call->getArg(0)), *Call);
  return Call->getDirectCallee() && Call->isGLValue()
             ? Place{Place::Declared, Call->getDirectCallee()->getCanonicalDecl()}
             : Place();
}

/// What a branch does on the way to an exit or an exception does not count.
static bool givesUp(const Stmt &S) {
  const auto *Block = dyn_cast<CompoundStmt>(&S);
  const auto *Last = Block ? dyn_cast_or_null<Expr>(Block->body_back()) : nullptr;
  const auto *Call = Last ? dyn_cast<CallExpr>(Last->IgnoreImplicit()) : nullptr;
  return (Last && isa<CXXThrowExpr>(Last->IgnoreImplicit())) ||
         (Call && Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn());
}

Effects EffectFinder::of(const Expr &E) {
  Effects Found;
  add(&E, Found);
  return Found;
}

void EffectFinder::add(const Stmt *S, Effects &Found) {
  if (!S || isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(S))
    return;
  for (const Stmt *Child : S->children())
    if (!Child || !isa<IfStmt>(S) || !givesUp(*Child))
      add(Child, Found);
  if (const auto *Cast = dyn_cast<CastExpr>(S); Cast && Cast->getCastKind() == CK_LValueToRValue)
    note(Found.Reads, placeOf(*Cast->getSubExpr()));
  else if (const auto *Step = dyn_cast<UnaryOperator>(S); Step && Step->isIncrementDecrementOp())
    noteUpdate(Found, placeOf(*Step->getSubExpr()));
  else if (const auto *Update = dyn_cast<CompoundAssignOperator>(S))
    noteUpdate(Found, placeOf(*Update->getLHS()));
  else if (const auto *Set = dyn_cast<BinaryOperator>(S); Set && Set->isAssignmentOp())
    note(Found.Writes, placeOf(*Set->getLHS()));
  else if (const auto *Call = dyn_cast<CallExpr>(S))
    addCall(*Call, Found);
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    addInvocation({*Made->getConstructor(), {}, {Made->getArgs(), Made->getNumArgs()}}, Found);
  else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    add(Default->getExpr(), Found);
}

void EffectFinder::addCall(const CallExpr &Call, Effects &Found) {
  if (elementTakenBy(Call) && !Unit.inProject(Call.getDirectCallee()->getLocation()))
    return;
  if (const FunctionDecl *Callee = Call.getDirectCallee())
    addInvocation({*Callee, objectOf(Call), argumentsOf(Call)}, Found);
  else
    note(Found.Writes, pointeeOf(*Call.getCallee()));
}

static Place passedBy(const Expr &Argument) {
  if (Argument.isPRValue() && Argument.getType()->isPointerType())
    return pointeeOf(Argument);
  const auto *Copy = dyn_cast<CXXConstructExpr>(Argument.IgnoreImplicit());
  return placeOf(Copy && Copy->getNumArgs() == 1 ? *Copy->getArg(0) : Argument);
}

void EffectFinder::addInvocation(const Invocation &Call, Effects &Found) {
  const FunctionDecl *Definition = Call.Callee.getDefinition();
  const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
  if (!Definition || !Unit.inProject(Definition->getLocation()) || Definition->isTrivial() ||
      (Method && Method->isVirtual()))
    return addDeclared(Call, Found);
  const bool IsLambda = Method && Method->getParent()->isLambda();
  const auto ForCaller = [&](const Place &Own) {
    Place Outer = Own;
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Own.Variable);
    if (Own.Root == Place::This && !IsLambda)
      Outer = Call.Object;
    else if (Parameter && Parameter->getDeclContext() == Definition &&
             Parameter->getFunctionScopeIndex() < Call.Arguments.size())
      Outer = passedBy(*Call.Arguments[Parameter->getFunctionScopeIndex()]);
    Outer.Member = Outer.Member ? Outer.Member : Own.Member;
    Outer.Element = Outer.Element ? Outer.Element : Own.Element;
    Outer.InCallee = true;
    Outer.AssumedOf = Own.AssumedOf;
    return Outer;
  };
  const Effects &Summary = summaryOf(*Definition);
  for (const Place &Read : Summary.Reads)
    note(Found.Reads, ForCaller(Read));
  for (const Place &Written : Summary.Writes)
    note(Found.Writes, ForCaller(Written));
}

/// A method that has a const twin, as `begin` has, only gives access.
static bool changesObject(const CXXMethodDecl &Method) {
  if (Method.isConst())
    return Method.getOverloadedOperator() == OO_Call && Method.getParent()->isInStdNamespace() &&
           Method.getParent()->getName() == "function";
  return Method.isInstance() && Method.getOverloadedOperator() != OO_Subscript &&
         !isa<CXXConversionDecl>(Method) &&
         llvm::none_of(Method.getParent()->lookup(Method.getDeclName()), [](const NamedDecl *Twin) {
           const auto *Other = dyn_cast_or_null<CXXMethodDecl>(Twin->getAsFunction());
           return Other && Other->isConst();
         });
}

/// A template that forwards its argument, or a C++ function that takes a pointer, seldom writes.
static bool changesArgument(const FunctionDecl &Callee, unsigned Index, bool InProject) {
  if (Index >= Callee.getNumParams())
    return false;
  const QualType Type = Callee.getParamDecl(Index)->getType();
  if (Type->isPointerType())
    return (InProject || Callee.isExternC()) && !Type->getPointeeType().isConstQualified();
  const FunctionDecl *Pattern = Callee.getTemplateInstantiationPattern();
  const bool Forwards = Pattern && llvm::any_of(Pattern->parameters(), [](const ParmVarDecl *Own) {
                          return Own->getType().getNonPackExpansionType()->isRValueReferenceType();
                        });
  return Type->isLValueReferenceType() && !Type->getPointeeType().isConstQualified() && !Forwards;
}

void EffectFinder::addDeclared(const Invocation &Call, Effects &Found) const {
  const FunctionDecl &Callee = Call.Callee;
  const StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const bool InProject = Unit.inProject(Callee.getLocation()) && !Callee.isImplicit();
  const bool MayWrite = !Callee.hasAttr<ConstAttr>() && !Callee.hasAttr<PureAttr>() &&
                        !isIn(NameGroup::Accessor, Name);
  const auto Use = [&](Place Where, bool Writes) {
    Where.InCallee = true;
    Where.AssumedOf = InProject && !Callee.isTrivial() ? Callee.getCanonicalDecl() : nullptr;
    note(Writes && MayWrite ? Found.Writes : Found.Reads, Where);
  };
  if (!InProject && !Method && isIn(NameGroup::Stateful, Name))
    Use({Place::LibraryState}, /*Writes=*/true);
  if (InProject && !Callee.isDefined() && (!Method || Method->isStatic()))
    Use({Place::Declared, Callee.getCanonicalDecl()}, /*Writes=*/true);
  if (Method)
    Use(Call.Object, changesObject(*Method));
  for (const auto [Index, Argument] : llvm::enumerate(Call.Arguments))
    if (Argument->isGLValue() || Argument->getType()->isPointerType())
      Use(passedBy(*Argument), changesArgument(Callee, Index, InProject));
  if ((Name == "strcat" || Name == "strncat") && !Call.Arguments.empty())
    Use(passedBy(*Call.Arguments.front()), /*Writes=*/false);
}

/// A function without parameters that fills a static buffer of its own with text, such as the time
/// of day, leaves the same text there whichever of two calls comes first.
static bool isOwnTextBuffer(const VarDecl &Variable, const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const ArrayType *Array = Variable.getType()->getAsArrayTypeUnsafe();
  return Function.param_empty() && (!Method || Method->isStatic()) &&
         Function.getReturnType()->isPointerType() && Variable.getDeclContext() == &Function &&
         Array && Array->getElementType()->isCharType();
}

/// A function that is being summarised has no effects yet, which ends recursion.
const Effects &EffectFinder::summaryOf(const FunctionDecl &Definition) {
  const auto [Entry, IsNew] = Summaries.try_emplace(&Definition);
  if (!IsNew)
    return Entry->second;
  Effects Own;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      add(Member->getInit(), Own);
  add(Definition.getBody(), Own);
  const auto IsPrivate = [&](const Place &Where) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(Where.Variable);
    return Variable && Variable->hasLocalStorage() && Variable->getDeclContext() == &Definition &&
           !(isa<ParmVarDecl>(Variable) && Where.ThroughPointer);
  };
  llvm::erase_if(Own.Reads, IsPrivate);
  llvm::erase_if(Own.Writes, IsPrivate);
  // What builds on the old text, as an increment or `strcat` does, has read it.
  llvm::erase_if(Own.Writes, [&](const Place &Where) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(Where.Variable);
    return Variable && isOwnTextBuffer(*Variable, Definition) &&
           llvm::none_of(Own.Reads, [&](const Place &Read) { return Read.overlaps(Where); });
  });
  return Entry->second = std::move(Own);
}

} // namespace hipshift
