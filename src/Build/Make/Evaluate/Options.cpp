// Evaluates a Makefile again under each switch that it offers its users, one at a time.

#include "Build/Make/Make.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr StringLiteral Opposites[][2] = {{"0", "1"},        {"no", "yes"},    {"off", "on"},
                                          {"false", "true"}, {"n", "y"},       {"NO", "YES"},
                                          {"OFF", "ON"},     {"FALSE", "TRUE"}};

/// Empty for a value that is no switch's.
StringRef oppositeOf(StringRef Value) {
  for (const auto &[Off, On] : Opposites)
    if (Value == Off || Value == On)
      return Value == Off ? On : Off;
  return {};
}

class SwitchFinder {
public:
  SwitchFinder(const Tree &Project, const Evaluation &Default) : Default(Default) {
    for (FileId Id : Default.Makefiles)
      if (const Syntax &Text = Project.makefiles().at(Id); !Text.Error)
        append_range(Statements, make_pointer_range(Text.Statements));
    for (const Statement *Next : Statements)
      if (Next->Kind == StatementKind::Assignment)
        Assigned[Next->Name].push_back(Next);
  }

  Settings run() && {
    for (const Statement *Next : Statements) {
      if (Next->Kind == StatementKind::Assignment && Next->Operator == "?=")
        add(Next->Name, oppositeOf(Next->Value.trim()));
      else if (Next->Keyword == "ifdef" || Next->Keyword == "ifndef")
        add(Next->Value.trim(), Assigned.contains(Next->Value.trim()) ? "" : "1");
      else if (Next->Keyword == "ifeq" || Next->Keyword == "ifneq")
        addComparison(*Next);
    }
    return std::move(Found);
  }

private:
  void addComparison(const Statement &Test) {
    auto [Left, Right] = *comparedOperands(Test.Value);
    StringRef Literal = (Left.contains('$') ? Right : Left).trim().trim('"');
    forAllReferences(Test.Value, [&](const Reference &Ref) {
      if (!add(Ref.name(), Literal) && defaultOf(Ref.name()) == Literal)
        add(Ref.name(), oppositeOf(Literal));
    });
  }

  /// A variable is the user's to set if the Makefiles give it one plain value, or none.
  std::optional<StringRef> defaultOf(StringRef Name) const {
    auto Own = Assigned.find(Name);
    if (Own == Assigned.end())
      return "";
    const Statement &First = *Own->second.front();
    if (First.Value.contains('$') || First.Operator == "!=" || First.Operator == "+=" ||
        (Own->second.size() > 1 && First.Operator != "?="))
      return std::nullopt;
    return First.Value.trim();
  }

  bool add(StringRef Name, StringRef Value) {
    std::optional<StringRef> Old = defaultOf(Name);
    std::string Setting = (Name + "=" + Value).str();
    auto IsSet = [&](StringRef Given) { return Given.split('=').first == Name; };
    // A variable with no value and no switch's test comes from the machine, as OS does.
    if (Name.empty() || Value.empty() || !Old || *Old == Value ||
        StringRef(Setting).contains('$') ||
        (!Assigned.contains(Name) && oppositeOf(Value).empty()) || any_of(Default.Given, IsSet))
      return false;
    if (!is_contained(Found, Setting))
      Found.push_back(std::move(Setting));
    return true;
  }

  const Evaluation &Default;
  std::vector<const Statement *> Statements;
  StringMap<std::vector<const Statement *>> Assigned;
  Settings Found;
};

std::vector<Unit> unitsOf(const Evaluation &Run, bool InDefaultGoal) {
  std::vector<Unit> Units;
  for (const Invocation &Command : Run.Invocations)
    if (Command.InDefaultGoal == InDefaultGoal)
      append_range(Units, Command.Units);
  return Units;
}

bool callsNvcc(const Evaluation &Run) {
  return any_of(Run.Invocations, [](const Invocation &Command) {
    return takesNvccFlags(Command.Tool) && !Command.Units.empty();
  });
}

} // namespace

void readMakeOptions(const Tree &Project, const Mappings &Tables, const Evaluation &Default,
                     BuildModel &Model) {
  if (!callsNvcc(Default))
    return;
  std::vector<Unit> Plain = unitsOf(Default, /*InDefaultGoal=*/true);
  addOptionalUnits("make's other goals", Plain, unitsOf(Default, /*InDefaultGoal=*/false), Model);
  for (auto [Index, Setting] : enumerate(SwitchFinder(Project, Default).run())) {
    if (Index >= MostSettings) {
      Model.UnreadSettings.push_back(Setting);
      continue;
    }
    Settings Given = Default.Given;
    Given.push_back(Setting);
    Evaluation Other = evaluate(Project, Tables, Default.Entry, std::move(Given));
    if (Other.Stops.size() <= Default.Stops.size())
      addOptionalUnits(Setting, Plain, unitsOf(Other, /*InDefaultGoal=*/true), Model);
  }
}

} // namespace hipshift::make
