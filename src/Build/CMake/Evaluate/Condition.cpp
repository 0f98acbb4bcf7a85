// The conditions of `if` and `while`.

#include "Interpreter.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

int compareVersions(StringRef Left, StringRef Right) {
  while (!Left.empty() || !Right.empty()) {
    unsigned A = 0, B = 0;
    to_integer(Left.take_while(isDigit), A, 10);
    to_integer(Right.take_while(isDigit), B, 10);
    if (A != B)
      return A < B ? -1 : 1;
    Left = Left.split('.').second;
    Right = Right.split('.').second;
  }
  return 0;
}

/// Absent if Operator is no comparison.
std::optional<bool> compare(StringRef Left, StringRef Operator, StringRef Right) {
  int Order = 0;
  bool Comparable = true;
  if (Operator.consume_front("VERSION_")) {
    Order = compareVersions(Left, Right);
  } else if (Operator.consume_front("STR") || Operator.consume_front("PATH_")) {
    Order = Left.compare(Right);
  } else {
    double A = 0, B = 0;
    Comparable = to_float(Left, A) && to_float(Right, B);
    Order = (A > B) - (A < B);
  }
  if (!is_contained({"EQUAL", "LESS", "GREATER", "LESS_EQUAL", "GREATER_EQUAL"}, Operator))
    return std::nullopt;
  return Comparable && (Order == 0 ? Operator.ends_with("EQUAL")
                                   : Operator.starts_with(Order < 0 ? "LESS" : "GREATER"));
}

} // namespace

static bool isToolkitEnvironment(StringRef Name) {
  return Name.consume_front("ENV{") && Name.consume_back("}") && isToolkitVariable(Name);
}

class Interpreter::Condition {
public:
  Condition(Interpreter &State, ArrayRef<Operand> Operands, Span Where)
      : State(State), Rest(Operands), Where(Where) {}

  /// In CMake, AND and OR have one precedence.
  bool evaluate() {
    bool Result = negation();
    while (at("AND") || at("OR")) {
      bool Both = take().Text == "AND";
      bool Other = negation();
      Result = Both ? Result && Other : Result || Other;
    }
    return Result;
  }

private:
  static constexpr unsigned MaxNesting = 100;

  bool at(StringRef Word) const { return !Rest.empty() && !Rest[0].Quoted && Rest[0].Text == Word; }
  Operand take() { return Rest.empty() ? Operand{"", true} : Rest.consume_front(); }

  std::string valueOf(const Operand &Each) const {
    const std::string *Value = Each.Quoted ? nullptr : State.lookup(Each.Text);
    return Value ? *Value : Each.Text;
  }

  bool negation() {
    bool Negated = false;
    for (; at("NOT"); take())
      Negated = !Negated;
    if (!at("(") || Nesting > MaxNesting)
      return test() != Negated;
    SaveAndRestore Deeper(Nesting, Nesting + 1);
    take();
    bool Result = evaluate();
    take();
    return Result != Negated;
  }

  std::optional<bool> unary() {
    if (at("DEFINED") || at("TARGET") || at("COMMAND") || at("POLICY") || at("EXISTS") ||
        at("IS_DIRECTORY") || at("IS_ABSOLUTE")) {
      std::string Operator = take().Text;
      std::string Name = take().Text;
      if (Operator == "DEFINED")
        return State.lookup(Name) || isToolkitEnvironment(Name);
      if (Operator == "TARGET")
        return State.IsTarget(Name);
      if (Operator == "COMMAND")
        return State.Routines.contains(StringRef(Name).lower());
      if (Operator == "IS_ABSOLUTE")
        return StringRef(Name).starts_with("/");
      if (Operator == "IS_DIRECTORY" && State.fileAt(Name))
        return false;
      return Operator == "POLICY" || State.exists(Name) || State.IsInstalled(Name, Where);
    }
    return std::nullopt;
  }

  bool matches(StringRef Text, StringRef Pattern) {
    SmallVector<StringRef> Groups;
    bool Found = matchRegex(Pattern, Text, Groups);
    for (auto [Index, Group] : enumerate(Groups))
      State.set("CMAKE_MATCH_" + std::to_string(Index), Group);
    return Found;
  }

  bool truth(const Operand &Each) {
    double Number = 0;
    if (is_contained<StringRef>({"ON", "YES", "TRUE", "Y"}, StringRef(Each.Text).upper()))
      return true;
    if (isOff(Each.Text) || to_float(Each.Text, Number))
      return Number != 0;
    if (!Each.Quoted && !State.lookup(Each.Text))
      State.Choices.push_back({Each.Text, "ON", Where});
    return !Each.Quoted && !isOff(State.get(Each.Text));
  }

  bool test() {
    if (std::optional<bool> Result = unary())
      return *Result;
    if (at(")") || at("AND") || at("OR"))
      return false;
    Operand Left = take();
    if (Rest.size() < 2 || Rest[0].Quoted)
      return truth(Left);
    const std::string &Operator = Rest[0].Text;
    const Operand &Right = Rest[1];
    std::optional<bool> Result = compare(valueOf(Left), Operator, valueOf(Right));
    if (Operator == "MATCHES")
      Result = matches(valueOf(Left), Right.Text);
    if (Operator == "IN_LIST")
      Result = is_contained(splitList(State.get(Right.Text)), valueOf(Left));
    if (!Result)
      return truth(Left);
    if (!*Result && Operator == "STREQUAL" && !Left.Quoted)
      State.Choices.push_back({Left.Text, Right.Text, Where});
    Rest = Rest.drop_front(2);
    return *Result;
  }

  Interpreter &State;
  ArrayRef<Operand> Rest;
  Span Where;
  unsigned Nesting = 0;
};

bool Interpreter::holds(const Command &Test) {
  std::vector<Operand> Operands = operands(Test);
  return Condition(*this, Operands, Test.Where).evaluate();
}

} // namespace hipshift::cmake
