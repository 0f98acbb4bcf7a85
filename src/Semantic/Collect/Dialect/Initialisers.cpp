#include "Initialisers.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeOrdering.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace hipshift {

static const CXXRecordDecl *definitionOf(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

static bool isAggregate(QualType Type) {
  return Type->isArrayType() || (definitionOf(Type) && definitionOf(Type)->isAggregate());
}

static StringRef className(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getDeclContext()->getRedeclContext()->isTranslationUnit()
             ? Class->getName()
             : "";
}

static bool isUint3(QualType Type) { return asVector(Type) && asVector(Type)->name() == "uint3"; }

/// The vector that the first value of a list goes to, if `{}` and `{0}` mean the same for Type.
static std::optional<Vector> leadingVector(QualType Type) {
  if (Type->isConstantArrayType())
    return leadingVector(QualType(Type->getArrayElementTypeNoTypeQual(), 0));
  const CXXRecordDecl *Class = definitionOf(Type);
  if (Class && Class->isAggregate() && !Class->hasInClassInitializer() && !Class->field_empty() &&
      Class->getNumBases() == 0)
    return leadingVector(Class->field_begin()->getType());
  return asVector(Type);
}

static bool isZero(const Expr &Value) {
  const auto *Integer = dyn_cast<IntegerLiteral>(&Value);
  const auto *Real = dyn_cast<FloatingLiteral>(&Value);
  return Value.getExprLoc().isFileID() &&
         ((Integer && Integer->getValue().isZero()) || (Real && Real->getValue().isZero()));
}

QualType Initialisers::typeOf(const Expr &Value) const {
  QualType Type = Value.IgnoreUnlessSpelledInSource()->getType();
  return Type.isNull() ? Unit.context().DependentTy : bareType(Resolve(Type));
}

bool Initialisers::isIndex(const Expr &Value) const {
  StringRef Name = className(typeOf(Value));
  return Name == "dim3" || Name.starts_with("__hip_builtin_");
}

void Initialisers::initialise(QualType Target, const Expr &Value, bool Direct) {
  Target = bareType(Resolve(Target));
  if (Target->isDependentType())
    return;
  if (const auto *List = dyn_cast<InitListExpr>(&Value))
    list(Target, List->getSyntacticForm() ? *List->getSyntacticForm() : *List, Direct);
  else
    convert(Target, Value);
}

void Initialisers::convert(QualType Target, const Expr &Value) {
  if (isUint3(Target) ? isIndex(Value) : className(Target) == "dim3" && isUint3(typeOf(Value)))
    Unit.add<IndexConversion>(Unit.spelled(Value.getSourceRange()),
                              isUint3(Target) ? IndexType::Uint3 : IndexType::Dim3);
}

void Initialisers::list(QualType Target, const InitListExpr &List, bool Direct) {
  Values Rest = List.inits();
  if (Rest.empty() || any_of(Rest, llvm::IsaPred<PackExpansionExpr>))
    return;
  if (Rest.size() == 1 && (isIndex(*Rest[0]) || isUint3(typeOf(*Rest[0]))) && !isAggregate(Target))
    return convert(Target, *Rest[0]);
  if (std::optional<Vector> Type = asVector(Target))
    return vector(*Type, List, Direct);
  if (!isAggregate(Target))
    return construct(Target, Rest);
  if (std::optional<Vector> Type = leadingVector(Target);
      Type && Rest.size() == 1 && isZero(*Rest[0]))
    Unit.add<VectorList>(Unit.spelled(List.getSourceRange()), ListForm::Braced, Type->name(),
                         /*Count=*/1);
  else if (Rest.size() > 1 || typeOf(*Rest[0]) != Target)
    members(Target, Rest);
}

void Initialisers::vector(const Vector &Target, const InitListExpr &List, bool Direct) {
  const Expr &First = *List.getInit(0);
  unsigned Count = List.getNumInits();
  bool Designated = isa<DesignatedInitExpr>(First);
  // One value may be a vector that is copied.
  bool MayBeCopy =
      Count == 1 && !Designated && (typeOf(First)->isDependentType() || asVector(typeOf(First)));
  if (!MayBeCopy && (Designated || Count < Target.Rank || (Target.Rank == 1 && !Direct)))
    Unit.add<VectorList>(Unit.spelled(List.getSourceRange()),
                         Direct ? ListForm::Direct : ListForm::Braced, Target.name(), Count);
}

void Initialisers::members(QualType Aggregate, Values &Rest) {
  if (const ArrayType *Array = Unit.context().getAsArrayType(Aggregate)) {
    const auto *Sized = dyn_cast<ConstantArrayType>(Array);
    for (uint64_t Left = Sized ? Sized->getZExtSize() : Rest.size(); Left && !Rest.empty(); --Left)
      member(Array->getElementType(), Rest);
    return;
  }
  const CXXRecordDecl &Class = *definitionOf(Aggregate);
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (!Rest.empty() && !isa<DesignatedInitExpr>(Rest.front()))
      member(Base.getType(), Rest);
  for (const FieldDecl *Field : Class.fields()) {
    if (Rest.empty() || Field->isUnnamedBitField())
      continue;
    if (const auto *Named = dyn_cast<DesignatedInitExpr>(Rest.front())) {
      const DesignatedInitExpr::Designator &Name = *Named->getDesignator(0);
      if (Named->size() != 1 || !Name.isFieldDesignator() ||
          Name.getFieldName() != Field->getIdentifier())
        continue;
      initialise(Field->getType(), *Named->getInit());
      Rest = Rest.drop_front();
    } else {
      member(Field->getType(), Rest);
    }
    if (Class.isUnion())
      return;
  }
}

void Initialisers::member(QualType Target, Values &Rest) {
  Target = bareType(Target);
  const Expr &First = *Rest.front();
  QualType Given = typeOf(First);
  std::optional<Vector> Type = asVector(Target);
  if (isa<DesignatedInitExpr>(First) ||
      (!isa<InitListExpr>(First) && Given->isDependentType() && (Type || isAggregate(Target)))) {
    Rest = {}; // There is no telling which objects the remaining values go to.
  } else if (Type && Given->isScalarType()) {
    Values Run = Rest.take_front(Type->Rank);
    Unit.add<VectorList>(Unit.spelled({First.getBeginLoc(), Run.back()->getEndLoc()}),
                         ListForm::Elided, Type->name(), Run.size());
    Rest = Rest.drop_front(Run.size());
  } else if (isAggregate(Target) && !isa<InitListExpr, StringLiteral>(First) && Given != Target) {
    members(Target, Rest);
  } else {
    initialise(Target, First);
    Rest = Rest.drop_front();
  }
}

void Initialisers::construct(QualType Class, Values Arguments) {
  const CXXRecordDecl *Definition = definitionOf(bareType(Resolve(Class)));
  if (!Definition)
    return;
  SmallVector<const FunctionDecl *> Constructors(Definition->ctors());
  for (const FunctionDecl *Candidate : Constructors) {
    const auto *Parameter =
        Candidate->getNumParams() == 0
            ? nullptr
            : dyn_cast_or_null<ClassTemplateSpecializationDecl>(
                  bareType(Candidate->getParamDecl(0)->getType())->getAsCXXRecordDecl());
    if (!Parameter || Parameter->getName() != "initializer_list")
      continue;
    for (const Expr *Element : Arguments)
      initialise(Parameter->getTemplateArgs()[0].getAsType(), *Element);
    return;
  }
  llvm::erase_if(Constructors, [](const FunctionDecl *Candidate) {
    return cast<CXXConstructorDecl>(Candidate)->isCopyOrMoveConstructor();
  });
  if (Definition->getName() == "dim3" && Arguments.size() == 1)
    return convert(bareType(Resolve(Class)), *Arguments[0]);
  pass(Constructors, Arguments);
}

void Initialisers::pass(ArrayRef<const FunctionDecl *> Candidates, Values Arguments) {
  for (auto [Index, Argument] : enumerate(Arguments)) {
    // An index goes to the one overload for uint3 or dim3, whatever the others take.
    bool IsList = isa<InitListExpr>(Argument);
    llvm::SmallSetVector<QualType, 2> Wanted;
    for (const FunctionDecl *Candidate : Candidates) {
      if (Arguments.size() < Candidate->getMinRequiredArguments() ||
          Arguments.size() > Candidate->getNumParams())
        continue;
      QualType Type = bareType(Candidate->getParamDecl(Index)->getType());
      if (IsList ? !Type->isDependentType() : isUint3(Type) || className(Type) == "dim3")
        Wanted.insert(Type);
    }
    if (Wanted.size() == 1 && (IsList || !isIndex(*Argument) || isUint3(Wanted.front())))
      initialise(Wanted.front(), *Argument);
  }
}

} // namespace hipshift
