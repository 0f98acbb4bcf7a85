// Splits a Makefile into statements.

#include "hipshift/Build/MakeSyntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr size_t NotFound = StringRef::npos;
/// Everything that walks references recurses, so a deeper nest is an error.
constexpr unsigned MaxBracketDepth = 200;

/// One line with its continuations and its line end.
StringRef logicalLine(StringRef Text) {
  for (size_t End = Text.find('\n'); End != NotFound; End = Text.find('\n', End + 1)) {
    StringRef Line = Text.take_front(End);
    Line.consume_back("\r");
    if ((Line.size() - Line.rtrim('\\').size()) % 2 == 0)
      return Text.take_front(End + 1);
  }
  return Text;
}

StringRef firstWord(StringRef Text) {
  return Text.take_until([](char Next) { return isSpace(Next) || Next == '(' || Next == '\\'; });
}

StringRef afterFirstWord(StringRef Text) { return trimBlanks(Text.substr(firstWord(Text).size())); }

bool isTest(StringRef Word) { return is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, Word); }

/// Fills in Result if Code is `NAME = VALUE` with any operator.
bool parseDefinition(StringRef Code, Statement &Result) {
  size_t At = findOutsideReferences(Code, ":=");
  if (At == NotFound)
    return false;
  size_t Equals = Code.find_first_not_of(':', At);
  if (Equals == NotFound || Code[Equals] != '=')
    return false;
  if (At == Equals && At > 0 && StringRef("+?!").contains(Code[At - 1]))
    --At;
  StringRef Name = trimBlanks(Code.take_front(At));
  if (Name.empty() || findOutsideReferences(Name, " \t") != NotFound)
    return false;
  Result.Kind = StatementKind::Assignment;
  Result.Name = Name;
  Result.Operator = Code.slice(At, Equals + 1);
  Result.Value = trimBlanks(Code.substr(Equals + 1));
  return true;
}

/// An assignment or the first line of a `define`, with the words that may come before it.
bool parseAssignment(StringRef Code, Statement &Result) {
  Statement Found = Result;
  for (; !parseDefinition(Code, Found); Code = afterFirstWord(Code)) {
    StringRef Word = firstWord(Code);
    if (Word == "define") {
      Code = afterFirstWord(Code);
      if (!parseDefinition(Code, Found))
        Found.Name = Code;
      Found.Kind = StatementKind::Define;
      break;
    }
    if (!is_contained({"override", "export", "private", "unexport"}, Word))
      return false;
    Found.Override |= Word == "override";
    Found.Export |= Word == "export";
  }
  Result = Found;
  return true;
}

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}

  Syntax parse() {
    if (Rest.starts_with("\xEF\xBB\xBF")) {
      Result.Statements.emplace_back().Text = Rest.take_front(3);
      Rest = Rest.drop_front(3);
    }
    while (!Rest.empty()) {
      Statement &Next = Result.Statements.emplace_back();
      Next.Text = takeLine();
      parseLine(Next);
      if (Next.Kind == StatementKind::Define)
        takeBody(Next);
      checkReferences(Next);
    }
    if (!Tests.empty())
      fail(Tests.back().Where, "this conditional has no 'endif'");
    return std::move(Result);
  }

private:
  struct OpenTest {
    StringRef Where;
    bool InRuleBefore;
    bool InRuleAfterAnArm = false;
    bool HasElse = false;
  };

  void fail(StringRef Where, const Twine &Message) {
    if (!Result.Error)
      Result.Error = {Where, Message.str()};
  }

  StringRef takeLine() {
    StringRef Line = logicalLine(Rest);
    Rest = Rest.drop_front(Line.size());
    return Line;
  }

  void parseLine(Statement &Line) {
    if (InRule && Line.Text.front() == RecipePrefix) {
      Line.Kind = StatementKind::Recipe;
      Line.Recipe = trimBlanks(Line.Text.drop_front());
      return;
    }
    StringRef Code = trimBlanks(Line.Text.take_front(findOutsideReferences(Line.Text, "#")));
    if (Code.empty())
      return;
    if (parseAssignment(Code, Line)) {
      InRule = false;
      if (Line.Name == ".RECIPEPREFIX")
        RecipePrefix = Line.Value.empty() ? '\t' : Line.Value.front();
    } else if (!parseConditional(Code, Line)) {
      parseOther(Code, Line);
    }
  }

  bool parseConditional(StringRef Code, Statement &Line) {
    StringRef Word = firstWord(Code);
    if (isTest(Word)) {
      Line.Kind = StatementKind::If;
      Tests.push_back({Code, InRule});
    } else if (Word != "else" && Word != "endif") {
      return false;
    } else if (Tests.empty()) {
      fail(Code, "this '" + Word + "' has no conditional");
    } else if (Word == "endif") {
      Line.Kind = StatementKind::Endif;
      OpenTest Closed = Tests.pop_back_val();
      InRule |= Closed.InRuleAfterAnArm || (!Closed.HasElse && Closed.InRuleBefore);
    } else {
      Line.Kind = StatementKind::Else;
      OpenTest &Open = Tests.back();
      if (Open.HasElse)
        fail(Code, "this conditional already has an 'else'");
      Code = afterFirstWord(Code);
      Open.HasElse = !isTest(firstWord(Code));
      Open.InRuleAfterAnArm |= std::exchange(InRule, Open.InRuleBefore);
    }
    if (isTest(firstWord(Code))) {
      Line.Keyword = firstWord(Code);
      Line.Value = afterFirstWord(Code);
      if (Line.Keyword.ends_with("eq") && !comparedOperands(Line.Value))
        fail(Code, "'" + Line.Keyword + "' needs two operands");
    }
    return true;
  }

  void parseOther(StringRef Code, Statement &Line) {
    StringRef Word = firstWord(Code);
    bool Includes = is_contained({"include", "-include", "sinclude"}, Word);
    size_t Colon = findOutsideReferences(Code, ":");
    if (Includes ||
        is_contained({"export", "unexport", "vpath", "undefine", "override", "load"}, Word)) {
      Line.Kind = Includes ? StatementKind::Include : StatementKind::Directive;
      Line.Keyword = Word;
      Line.Value = afterFirstWord(Code);
      InRule = false;
    } else if (Colon != NotFound) {
      parseRule(Code, Colon, Line);
    } else {
      Line.Kind = StatementKind::Expression;
      Line.Value = Code;
      std::optional<Reference> Call = leadingReference(Code);
      // It may expand to a rule, unless it calls a function that gives no text.
      InRule =
          Code.contains('$') &&
          !(Call && is_contained({"error", "warning", "info", "eval", "shell"}, Call->Function));
      // Make does not look at the lines of an arm that it skips.
      if (!Code.contains('$') && Tests.empty())
        fail(Code, "this is no rule, assignment or directive (a recipe line starts with a tab)");
    }
  }

  void parseRule(StringRef Code, size_t Colon, Statement &Line) {
    Line.Targets = trimBlanks(Code.take_front(Colon).rtrim('&'));
    StringRef After = trimBlanks(Code.substr(Colon).ltrim(':'));
    size_t Semicolon = findOutsideReferences(After, ";");
    InRule = findOutsideReferences(After, "=") >= Semicolon || !parseAssignment(After, Line) ||
             Line.Kind != StatementKind::Assignment;
    if (!InRule)
      return;
    Line.Kind = StatementKind::Rule;
    Line.Name = Line.Operator = {};
    Line.Value = trimBlanks(After.take_front(Semicolon));
    if (Semicolon != NotFound)
      Line.Recipe = trimBlanks(Line.Text.substr(After.begin() + Semicolon + 1 - Line.Text.begin()));
  }

  void takeBody(Statement &Define) {
    StringRef Heading = Define.Text;
    StringRef Body = Rest;
    unsigned Depth = 1;
    while (Depth > 0 && !Rest.empty()) {
      StringRef Line = takeLine();
      StringRef Word = Line.front() == RecipePrefix ? "" : firstWord(Line.split('#').first.ltrim());
      Depth += Word == "define";
      Depth -= Word == "endef";
      Define.Value = Body.take_front(Line.begin() - Body.begin());
    }
    Define.Value = Define.Value.rtrim("\r\n");
    Define.Text = StringRef(Heading.begin(), Rest.begin() - Heading.begin());
    if (Depth > 0)
      fail(trimBlanks(Heading), "this 'define' has no 'endef'");
  }

  void checkReferences(const Statement &Line) {
    if (Line.Kind == StatementKind::Blank)
      return;
    unsigned Depth[2] = {};
    for (char Next : Line.Text) {
      unsigned &Own = Depth[Next == '{' || Next == '}'];
      Own -= (Next == ')' || Next == '}') && Own > 0;
      if ((Next == '(' || Next == '{') && ++Own > MaxBracketDepth)
        return fail(Line.Text, "brackets nest more than " + Twine(MaxBracketDepth) + " deep");
    }
    for (StringRef Part : {Line.Targets, Line.Name, Line.Value, Line.Recipe}) {
      while (!(Part = Part.substr(Part.find('$'))).empty()) {
        bool Opens = Part.starts_with("$(") || Part.starts_with("${");
        std::optional<Reference> Found = Opens ? leadingReference(Part) : std::nullopt;
        if (Opens && !Found)
          return fail(Part.take_front(2), "this reference is not closed");
        Part = Part.substr(Found ? Found->Text.size() : 2);
      }
    }
  }

  StringRef Rest;
  Syntax Result;
  SmallVector<OpenTest> Tests;
  bool InRule = false;
  char RecipePrefix = '\t';
};

} // namespace

std::string Syntax::print() const {
  std::string Text;
  for (const Statement &Each : Statements)
    Text += Each.Text;
  return Text;
}

Syntax parse(StringRef Text) { return Parser(Text).parse(); }

} // namespace hipshift::make
