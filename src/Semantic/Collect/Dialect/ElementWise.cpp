// Runs straight-line code on symbols: each element of each variable holds the text of a term.

#include "ElementWise.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Stmt.h"

using namespace clang;

namespace hipshift {
namespace {

/// A term for each element, or one for a scalar. Empty if it is not known.
using Terms = SmallVector<std::string, 4>;

Terms combine(const Terms &Left, StringRef Symbol, const Terms &Right) {
  Terms Result;
  if (Left.empty() || Right.empty())
    return Result;
  for (size_t Index = 0; Index < std::max(Left.size(), Right.size()); ++Index) {
    std::string First = Left[Index % Left.size()], Second = Right[Index % Right.size()];
    if (Second < First && is_contained({"+", "*", "&", "|", "^"}, Symbol))
      std::swap(First, Second);
    Result.push_back(("(" + First + Symbol + Second + ")").str());
  }
  return Result;
}

Terms applyUnary(StringRef Symbol, const Terms &Operand) { return combine({""}, Symbol, Operand); }

/// The symbol without the `=` of a compound assignment.
StringRef symbolOf(OverloadedOperatorKind Kind) {
  StringRef Symbol = getOperatorSpelling(Kind);
  return isCompoundAssignmentOperator(Kind) ? Symbol.drop_back() : Symbol;
}

class Evaluator {
public:
  Evaluator(const FunctionDecl &Operator, const Vector &Type) : Operator(Operator), Type(Type) {}

  bool matchesHips() {
    SmallVector<Terms, 2> Operands;
    for (const ParmVarDecl *Parameter : Operator.parameters())
      Operands.push_back(Values[Parameter] = symbolsFor(*Parameter));
    OverloadedOperatorKind Kind = Operator.getOverloadedOperator();
    Terms Expected = Operands.size() == 1 ? applyUnary(symbolOf(Kind), Operands[0])
                                          : combine(Operands[0], symbolOf(Kind), Operands[1]);
    const auto *Body = dyn_cast_or_null<CompoundStmt>(Operator.getBody());
    if (Expected.size() != Type.Rank || !Body ||
        !all_of(Body->body(), [&](const Stmt *Statement) { return run(*Statement); }))
      return false;
    bool Compound = isCompoundAssignmentOperator(Kind);
    for (auto [Index, Parameter] : enumerate(Operator.parameters())) {
      bool IsTarget = Compound && Index == 0;
      if (Parameter->getType()->isReferenceType()
              ? Values[Parameter] != (IsTarget ? Expected : Operands[Index])
              : IsTarget)
        return false;
    }
    return Returned ? *Returned == Expected : Compound;
  }

private:
  /// HIP converts a scalar to the element's type first, so no other type gives the same result.
  Terms symbolsFor(const ParmVarDecl &Parameter) const {
    std::string Name = "p" + std::to_string(Parameter.getFunctionScopeIndex());
    QualType Declared = bareType(Parameter.getType());
    if (Declared == Type.Element)
      return {Name};
    Terms Elements;
    if (asVector(Declared) == Type || Declared->isDependentType())
      for (char Member : StringRef("xyzw").take_front(Type.Rank))
        Elements.push_back(Name + Member);
    return Elements;
  }

  bool run(const Stmt &S) {
    if (Returned)
      return false;
    if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
      if (Return->getRetValue())
        Returned = evaluate(*Return->getRetValue());
      return Returned && !Returned->empty();
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
      return all_of(Declaration->decls(), [&](const Decl *D) { return declare(*D); });
    return isa<NullStmt>(S) || (isa<Expr>(S) && !evaluate(cast<Expr>(S)).empty());
  }

  bool declare(const Decl &D) {
    const auto *Local = dyn_cast<VarDecl>(&D);
    if (!Local || !Local->hasLocalStorage() || Local->getType()->isReferenceType())
      return false;
    QualType Declared = bareType(Local->getType());
    if (!(asVector(Declared) == Type || Declared == Type.Element || Declared->isDependentType()))
      return false;
    const auto *Built = dyn_cast_or_null<CXXConstructExpr>(Local->getInit());
    bool Unset = !Local->getInit() || (Built && Built->getNumArgs() == 0);
    Values[Local] = Unset ? Terms(Type.Rank, "?") : evaluate(*Local->getInit());
    return !Values[Local].empty();
  }

  /// The terms that an expression names and can assign to.
  MutableArrayRef<std::string> placeOf(const Expr &Written) {
    const Expr *E = Written.IgnoreUnlessSpelledInSource();
    if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      auto Found = Values.find(Name->getDecl());
      return Found == Values.end() ? MutableArrayRef<std::string>() : Found->second;
    }
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return elementOf(*Member->getBase(), Member->getMemberNameInfo().getAsString());
    const auto *Open = dyn_cast<CXXDependentScopeMemberExpr>(E);
    if (Open && !Open->isImplicitAccess())
      return elementOf(*Open->getBase(), Open->getMember().getAsString());
    return {};
  }

  MutableArrayRef<std::string> elementOf(const Expr &Object, StringRef Member) {
    MutableArrayRef<std::string> Whole = placeOf(Object);
    if (Member.empty()) // Before ROCm 7 the elements are in unnamed members.
      return Whole;
    size_t Index = Member.size() == 1 ? StringRef("xyzw").find(Member) : StringRef::npos;
    return Index < Whole.size() ? Whole.slice(Index, 1) : MutableArrayRef<std::string>();
  }

  Terms assign(const Expr &Target, const Terms &Value) {
    MutableArrayRef<std::string> Place = placeOf(Target);
    if (Place.size() != Value.size())
      return {};
    llvm::copy(Value, Place.begin());
    return Value;
  }

  Terms binary(const Expr &Left, OverloadedOperatorKind Kind, const Expr &Right) {
    if (Kind == OO_None || Kind == OO_Comma)
      return {};
    if (Kind == OO_Equal)
      return assign(Left, evaluate(Right));
    Terms Result = combine(evaluate(Left), symbolOf(Kind), evaluate(Right));
    return isCompoundAssignmentOperator(Kind) ? assign(Left, Result) : Result;
  }

  /// In a pattern, an operator on whole vectors may be any of the project's.
  Terms unresolved(const Expr &Left, OverloadedOperatorKind Kind, const Expr &Right) {
    Terms Result = binary(Left, Kind, Right);
    return Kind == OO_Equal || Result.size() == 1 ? Result : Terms();
  }

  Terms gather(ArrayRef<const Expr *> Parts) {
    if (Parts.size() == 1)
      return evaluate(*Parts.front());
    Terms Result;
    for (const Expr *Argument : Parts)
      append_range(Result, evaluate(*Argument));
    return Result.size() == Type.Rank && Parts.size() == Type.Rank ? Result : Terms();
  }

  /// A call of a `make_` function, or of another operator that is element-wise.
  Terms call(const CallExpr &E) {
    const FunctionDecl *Callee = E.getDirectCallee();
    if (const auto *Inner = dyn_cast<CXXOperatorCallExpr>(&E)) {
      if (!Callee && E.getNumArgs() == 2)
        return unresolved(*E.getArg(0), Inner->getOperator(), *E.getArg(1));
      if (!Callee && Inner->getOperator() == OO_Minus && placeOf(*E.getArg(0)).size() == 1)
        return applyUnary("-", evaluate(*E.getArg(0)));
      bool Known = Callee && Callee->getCanonicalDecl() != Operator.getCanonicalDecl() &&
                   (isHips(*Callee) || (Callee->getLocation() < Operator.getLocation() &&
                                        isElementWise(*Callee, Type)));
      return Known && E.getNumArgs() == 2 ? binary(*E.getArg(0), Inner->getOperator(), *E.getArg(1))
                                          : Terms();
    }
    const auto *Open = dyn_cast<OverloadExpr>(E.getCallee());
    std::string Name = Callee ? Callee->getNameAsString()
                       : Open ? Open->getName().getAsString()
                              : "";
    return Name == "make_" + Type.name() && E.getNumArgs() == Type.Rank
               ? gather({E.getArgs(), E.getNumArgs()})
               : Terms();
  }

  Terms evaluate(const Expr &Written) {
    const Expr *E = Written.IgnoreUnlessSpelledInSource();
    if (MutableArrayRef<std::string> Place = placeOf(*E); !Place.empty())
      return Terms(Place.begin(), Place.end());
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return unresolved(*Binary->getLHS(),
                        BinaryOperator::getOverloadedOperator(Binary->getOpcode()),
                        *Binary->getRHS());
    if (const auto *Unary = dyn_cast<UnaryOperator>(E); Unary && Unary->isArithmeticOp())
      return applyUnary(UnaryOperator::getOpcodeStr(Unary->getOpcode()),
                        evaluate(*Unary->getSubExpr()));
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return call(*Call);
    if (const auto *Built = dyn_cast<CXXConstructExpr>(E))
      return gather({Built->getArgs(), Built->getNumArgs()});
    if (const auto *Open = dyn_cast<CXXUnresolvedConstructExpr>(E))
      return gather({Open->arg_begin(), Open->arg_end()});
    if (const auto *List = dyn_cast<InitListExpr>(E))
      return gather(List->inits());
    const auto *Cast = dyn_cast<ExplicitCastExpr>(E);
    return Cast && bareType(Cast->getType()) == Type.Element ? evaluate(*Cast->getSubExpr())
                                                             : Terms();
  }

  const FunctionDecl &Operator;
  const Vector &Type;
  llvm::SmallDenseMap<const Decl *, Terms> Values;
  std::optional<Terms> Returned;
};

} // namespace

bool isElementWise(const FunctionDecl &Operator, const Vector &Type) {
  const FunctionDecl *Definition = Operator.getDefinition();
  return Definition && !isa<CXXMethodDecl>(Definition) &&
         Evaluator(*Definition, Type).matchesHips();
}

} // namespace hipshift
