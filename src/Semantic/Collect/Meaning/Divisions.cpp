// Finds the integer divisions of device code that are made whether or not the divisor is zero, in
// code that also asks whether it is. No GPU traps, but Clang concludes that it is not zero.
//
// A function that divides by a parameter or tests one does so for its callers too, since it may be
// inlined into them.

#include "Bounds.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace hipshift {
namespace {

/// Value, in the terms of one function, is divided by at Divisor, which may be in a callee.
struct Division {
  const Expr *Value;
  const Expr *Divisor;
};

/// A test of whether Value is zero, or of whether it equals Other.
struct ZeroTest {
  const Expr *Value;
  const Expr *Other = nullptr;
};

struct Summary {
  SmallVector<Division, 0> Unguarded;
  SmallVector<ZeroTest, 0> Tests;
};

class Collector {
public:
  Collector(CollectContext &Unit, const DeviceCode &Code)
      : Unit(Unit), Values(Unit.context(), Code) {}

  /// A function that is being summarised has an incomplete summary, which ends recursion.
  const Summary &summaryOf(const FunctionDecl &Function) {
    const auto [Entry, IsNew] = Summaries.try_emplace(&Function);
    Summary &Own = Entry->second;
    if (!IsNew || !Function.getBody())
      return Own;
    forEachEvaluated(Function.getBody(), [&](const Stmt &S) {
      addTests(S, Own.Tests);
      const auto *Binary = dyn_cast<BinaryOperator>(&S);
      if (Binary && dividesIntegers(*Binary) && Values.of(*Binary->getRHS()).Least <= 0 &&
          !Binary->getRHS()->isEvaluatable(Unit.context()))
        Own.Unguarded.push_back({Binary->getRHS(), Binary->getRHS()});
      if (const auto *Call = dyn_cast<CallExpr>(&S))
        addCall(*Call, Own);
    });
    if (Own.Unguarded.empty())
      return Own;
    const ParentMap Parents(Function.getBody());
    llvm::erase_if(Own.Unguarded, [&](Division Made) { return isGuarded(*Made.Value, Parents); });
    for (const Division Made : Own.Unguarded)
      if (llvm::any_of(Own.Tests, [&](ZeroTest Test) { return asks(Test, *Made.Value); }))
        Unit.add<TestedDivisor>(spelledAtUse(Unit, *Made.Divisor));
    return Own;
  }

private:
  static bool dividesIntegers(const BinaryOperator &E) {
    return llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, E.getOpcode()) &&
           !E.isInstantiationDependent() && E.getType()->isIntegerType() &&
           E.getRHS()->getType()->isIntegerType();
  }

  static std::optional<unsigned> parameterNamedBy(const Expr &E, const FunctionDecl &Function) {
    const auto *Use = dyn_cast<DeclRefExpr>(E.IgnoreParenCasts());
    const auto *Parameter = Use ? dyn_cast<ParmVarDecl>(Use->getDecl()) : nullptr;
    if (!Parameter || Parameter->getDeclContext() != &Function)
      return std::nullopt;
    return Parameter->getFunctionScopeIndex();
  }

  void addCall(const CallExpr &Call, Summary &Own) {
    const FunctionDecl *Callee = definitionNamedBy(*Call.getCallee()->IgnoreParenImpCasts());
    if (!Callee || !Unit.inProject(Callee->getLocation()) || &summaryOf(*Callee) == &Own)
      return;
    const auto ArgumentFor = [&](const Expr &Value) -> const Expr * {
      const std::optional<unsigned> Index = parameterNamedBy(Value, *Callee);
      const Expr *Argument = Index ? argumentsOf(Call)[*Index] : nullptr;
      return Argument && !Argument->isValueDependent() && !Argument->isEvaluatable(Unit.context())
                 ? Argument
                 : nullptr;
    };
    for (const Division Made : summaryOf(*Callee).Unguarded)
      if (const Expr *Argument = ArgumentFor(*Made.Value))
        Own.Unguarded.push_back({Argument, Made.Divisor});
    for (const ZeroTest Test : summaryOf(*Callee).Tests)
      if (const Expr *Argument = Test.Other ? nullptr : ArgumentFor(*Test.Value))
        Own.Tests.push_back({Argument});
  }

  void addTests(const Stmt &S, SmallVectorImpl<ZeroTest> &Tests) {
    if (const auto *Cast = dyn_cast<CastExpr>(&S);
        Cast && Cast->getCastKind() == CK_IntegralToBoolean)
      Tests.push_back({Cast->getSubExpr()});
    const auto *Test = dyn_cast<BinaryOperator>(&S);
    if (!Test || !Test->isComparisonOp() || Test->isValueDependent() ||
        !Test->getLHS()->getType()->isIntegerType())
      return;
    for (const auto &[Value, Other] :
         {std::pair(Test->getLHS(), Test->getRHS()), std::pair(Test->getRHS(), Test->getLHS())}) {
      const std::optional<llvm::APSInt> Limit = Other->getIntegerConstantExpr(Unit.context());
      if (Limit && (Limit->isZero() || (Limit->isOne() && Test->isRelationalOp())))
        Tests.push_back({Value});
      else if (!Limit && Test->isEqualityOp())
        Tests.push_back({Value, Other});
    }
  }

  /// A variable also stands for what it was first given.
  bool isSameValue(const Expr &A, const Expr &B) const {
    const auto Origin = [](const Expr &E) -> const Expr & {
      const auto *Use = dyn_cast<DeclRefExpr>(E.IgnoreParenCasts());
      const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
      const Expr *First = Variable && Variable->isLocalVarDecl() ? Variable->getInit() : nullptr;
      return First && !isa<IntegerLiteral>(First->IgnoreParenCasts()) ? *First : E;
    };
    return isSameExpression(Unit.context(), A, B) ||
           isSameExpression(Unit.context(), Origin(A), B) ||
           isSameExpression(Unit.context(), A, Origin(B));
  }

  bool asks(ZeroTest Test, const Expr &Value) const {
    if (!Test.Other)
      return isSameValue(*Test.Value, Value);
    const auto *Difference = dyn_cast<BinaryOperator>(Value.IgnoreParenCasts());
    return Difference && Difference->getOpcode() == BO_Sub &&
           isSameValue(*Test.Value, *Difference->getLHS()) &&
           isSameValue(*Test.Other, *Difference->getRHS());
  }

  bool tests(const Expr *Condition, const Expr &Value) {
    SmallVector<ZeroTest> Tests;
    forEachEvaluated(Condition, [&](const Stmt &S) { addTests(S, Tests); });
    return llvm::any_of(Tests, [&](ZeroTest Test) { return asks(Test, Value); });
  }

  /// Does Earlier test Value, and then leave, stop or give it another value?
  bool guards(const Stmt &Earlier, const Expr &Value) {
    const Expr *Alone = isa<Expr>(Earlier) ? cast<Expr>(Earlier).IgnoreParenImpCasts() : nullptr;
    if (const auto *Assertion = dyn_cast_or_null<ConditionalOperator>(Alone))
      return tests(Assertion->getCond(), Value);
    const auto *If = dyn_cast<IfStmt>(&Earlier);
    if (!If || !tests(If->getCond(), Value))
      return false;
    bool Sets = false;
    forEachEvaluated(If, [&](const Stmt &S) {
      const auto *Set = dyn_cast<BinaryOperator>(&S);
      Sets |= Set && Set->isAssignmentOp() && isSameValue(*Set->getLHS(), Value);
    });
    return Sets || leaves(If->getThen()) || leaves(If->getElse());
  }

  bool isGuarded(const Expr &Value, const ParentMap &Parents) {
    const Stmt *Inner = &Value;
    for (const Stmt *Around; (Around = Parents.getParent(Inner)); Inner = Around) {
      const auto *Logic = dyn_cast<BinaryOperator>(Around);
      const bool Chooses = isa<IfStmt, ConditionalOperator, WhileStmt, ForStmt>(Around) ||
                           (Logic && Logic->isLogicalOp());
      for (const Stmt *Earlier : Around->children()) {
        if (Earlier == Inner)
          break;
        if (Earlier && (Chooses ? tests(dyn_cast<Expr>(Earlier), Value)
                                : isa<CompoundStmt>(Around) && guards(*Earlier, Value)))
          return true;
      }
    }
    return false;
  }

  CollectContext &Unit;
  Bounds Values;
  std::map<const FunctionDecl *, Summary> Summaries;
};

} // namespace

void collectDivisions(CollectContext &Unit) {
  const auto &Code = Unit.shared<DeviceCode>();
  Collector Divisions(Unit, Code);
  for (const FunctionDecl *Function : Code.functions())
    Divisions.summaryOf(*Function);
}

} // namespace hipshift
