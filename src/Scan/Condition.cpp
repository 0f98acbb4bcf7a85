#include "hipshift/Scan/Condition.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace hipshift {
namespace {

using Value = std::optional<int64_t>;

int precedence(StringRef Operator) {
  return StringSwitch<int>(Operator)
      .Case("||", 1)
      .Case("&&", 2)
      .Cases({"|", "^", "&"}, 3)
      .Cases({"==", "!="}, 4)
      .Cases({"<", ">", "<=", ">="}, 5)
      .Cases({"<<", ">>"}, 6)
      .Cases({"+", "-"}, 7)
      .Cases({"*", "/", "%"}, 8)
      .Default(0);
}

Value apply(StringRef Operator, Value Left, Value Right) {
  if (Operator == "&&" && (Left == 0 || Right == 0))
    return 0;
  if (Operator == "||" && (Left.value_or(0) != 0 || Right.value_or(0) != 0))
    return 1;
  if (!Left || !Right)
    return std::nullopt;
  int64_t A = *Left;
  int64_t B = *Right;
  return StringSwitch<Value>(Operator)
      .Case("&&", 1)
      .Case("||", 0)
      .Case("==", A == B)
      .Case("!=", A != B)
      .Case("<", A < B)
      .Case(">", A > B)
      .Case("<=", A <= B)
      .Case(">=", A >= B)
      .Case("+", checkedAdd(A, B))
      .Case("-", checkedSub(A, B))
      .Case("*", checkedMul(A, B))
      .Case("/", B > 0 ? Value(A / B) : std::nullopt)
      .Default(std::nullopt);
}

class Evaluator {
public:
  Evaluator(const ScannedFile &Scan, TokenRange Range, MacroLookup Lookup)
      : Scan(Scan), Rest(Range), Lookup(Lookup) {}

  Value whole() {
    Value Result = binary(1);
    return Rest.empty() ? Result : std::nullopt;
  }

private:
  StringRef peek() const { return Rest.empty() ? "" : Scan.text(Rest.First); }
  StringRef take() { return Rest.empty() ? "" : Scan.text(Rest.First++); }
  bool consume(StringRef Text) { return peek() == Text && !take().empty(); }

  Value binary(int Lowest) {
    Value Left = operand();
    while (precedence(peek()) >= Lowest) {
      StringRef Operator = take();
      Left = apply(Operator, Left, binary(precedence(Operator) + 1));
    }
    return Left;
  }

  Value operand() {
    if (consume("!"))
      return apply("==", operand(), 0);
    if (consume("(")) {
      Value Inner = binary(1);
      return consume(")") ? Inner : std::nullopt;
    }
    if (consume("defined")) {
      bool Bracketed = consume("(");
      std::optional<bool> Defined = Lookup(take()).Defined;
      return Defined && (!Bracketed || consume(")")) ? Value(*Defined) : skipBracket(Bracketed);
    }
    bool IsWord = Scan.isWord(Rest.First);
    StringRef Text = take();
    if (peek() == "(" && Scan.partner(Rest.First) != None) {
      TokenRange Operand{Rest.First + 1, Scan.partner(Rest.First)};
      Rest.First = Operand.End + 1;
      return Text == "__has_include" && Scan.is(Operand.First, "<") && !Operand.empty()
                 ? Lookup(Scan.text(Operand)).Value
                 : std::nullopt;
    }
    int64_t Number = 0;
    if (IsWord)
      return Lookup(Text).Value;
    return Text.rtrim("uUlL").getAsInteger(0, Number) ? std::nullopt : Value(Number);
  }

  Value skipBracket(bool Bracketed) {
    if (Bracketed)
      consume(")");
    return std::nullopt;
  }

  const ScannedFile &Scan;
  TokenRange Rest;
  MacroLookup Lookup;
};

} // namespace

std::optional<bool> conditionHolds(const ScannedFile &Scan, uint32_t ArmIndex, MacroLookup Lookup) {
  // The evaluator recurses once for each token at worst.
  constexpr uint32_t LongestCondition = 2000;
  const Directive &Line = Scan.Directives[Scan.Arms[ArmIndex].Directive];
  StringRef Name = Scan.text(Line.Tokens.First + 1);
  if (Line.Kind == DirectiveKind::Else)
    return true;
  if (Line.operands().empty() || Line.Tokens.size() > LongestCondition)
    return std::nullopt;
  if (Name.ends_with("def")) {
    std::optional<bool> Defined = Lookup(Scan.text(Line.operands().First)).Defined;
    return Defined ? std::optional(*Defined != Name.ends_with("ndef")) : std::nullopt;
  }
  Value Result = Evaluator(Scan, Line.operands(), Lookup).whole();
  return Result ? std::optional(*Result != 0) : std::nullopt;
}

std::optional<bool> armIsTaken(const ScannedFile &Scan, uint32_t ArmIndex, MacroLookup Lookup) {
  std::optional<bool> Own = conditionHolds(Scan, ArmIndex, Lookup);
  for (uint32_t Earlier = Scan.Arms[ArmIndex].First; Earlier != ArmIndex && Own != false;
       Earlier = Scan.Arms[Earlier].Next) {
    std::optional<bool> Holds = conditionHolds(Scan, Earlier, Lookup);
    if (Holds != false)
      Own = Holds ? std::optional(false) : std::nullopt;
  }
  return Own;
}

bool testsPresence(const ScannedFile &Scan, uint32_t Index) {
  if (Scan.Tokens[Index].Directive == None)
    return false;
  StringRef Before = Scan.text(Index - 1);
  return Before == "defined" || (Before == "(" && Scan.is(Index - 2, "defined")) ||
         (Before.ends_with("def") && Scan.is(Index - 2, "#"));
}

} // namespace hipshift
