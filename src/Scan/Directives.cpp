#include "Structure.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace hipshift {

static DirectiveKind kindOf(StringRef Name) {
  return StringSwitch<DirectiveKind>(Name)
      .Cases({"include", "include_next"}, DirectiveKind::Include)
      .Case("define", DirectiveKind::Define)
      .Case("undef", DirectiveKind::Undef)
      .Cases({"if", "ifdef", "ifndef"}, DirectiveKind::If)
      .Cases({"elif", "elifdef", "elifndef"}, DirectiveKind::Elif)
      .Case("else", DirectiveKind::Else)
      .Case("endif", DirectiveKind::Endif)
      .Case("pragma", DirectiveKind::Pragma)
      .Case("error", DirectiveKind::Error)
      .Default(DirectiveKind::Other);
}

static void readInclude(ScannedFile &Scan, uint32_t Index) {
  const Directive &Line = Scan.Directives[Index];
  if (Line.operands().empty())
    return;
  uint32_t Open = Scan.Tokens[Line.operands().First].Begin;
  StringRef Rest = StringRef(Scan.Source->Text).slice(Open, Line.Lines.End);
  bool Angled = Rest.starts_with("<");
  size_t Close = Rest.find(Angled ? '>' : '"', 1);
  if ((Angled || Rest.starts_with("\"")) && Close != StringRef::npos)
    Scan.Includes.push_back({Index,
                             Rest.slice(1, Close),
                             {Scan.id(), Open + 1, Open + static_cast<uint32_t>(Close)},
                             Angled});
}

static void readMacro(ScannedFile &Scan, uint32_t Index) {
  TokenRange Rest = Scan.Directives[Index].operands();
  if (Rest.empty() || !Scan.isWord(Rest.First))
    return;
  Macro New;
  New.Directive = Index;
  New.Name = Rest.First++;
  New.TakesArguments = !Rest.empty() && Scan.is(Rest.First, "(") &&
                       Scan.Tokens[Rest.First].Begin == Scan.Tokens[New.Name].End;
  while (New.TakesArguments && !Rest.empty() && !Scan.is(Rest.First++, ")")) {
    if (Scan.isWord(Rest.First - 1))
      New.Parameters.push_back(Scan.text(Rest.First - 1));
    else if (Scan.is(Rest.First - 1, "...") && !Scan.isWord(Rest.First - 2))
      New.Parameters.push_back("__VA_ARGS__");
  }
  New.Body = Rest;
  Scan.Macros.push_back(std::move(New));
}

/// Ends the arm Open if the directive does, starts one if it does, and returns the arm that
/// follows.
static uint32_t readConditional(ScannedFile &Scan, uint32_t Index, uint32_t Open) {
  const Directive &Line = Scan.Directives[Index];
  uint32_t New = Scan.Arms.size();
  Span Body{Scan.id(), Line.Lines.End, static_cast<uint32_t>(Scan.Source->Text.size())};
  if (Line.Kind == DirectiveKind::If) {
    Scan.Arms.push_back({Index, None, Open, New, None, Body, false});
    return New;
  }
  if (Open == None)
    return None;
  Arm &Closed = Scan.Arms[Open];
  Closed.Closer = Index;
  Closed.Body.End = std::max(Closed.Body.Begin, Line.Lines.Begin);
  if (Line.Kind == DirectiveKind::Endif)
    return Closed.Parent;
  Closed.Next = New;
  Scan.Arms.push_back({Index, None, Closed.Parent, Closed.First, None, Body, false});
  return New;
}

/// An include guard tests a macro that its first line defines, and holds all the file's code.
static void findIncludeGuard(ScannedFile &Scan) {
  if (Scan.Arms.empty() || Scan.Arms[0].Next != None || Scan.Arms[0].Closer == None)
    return;
  Arm &First = Scan.Arms[0];
  const Directive &Test = Scan.Directives[First.Directive];
  const Directive &Definition = Scan.Directives[First.Directive + 1];
  uint32_t Name = Test.Tokens.End - (Scan.is(Test.Tokens.End - 1, ")") ? 2 : 1);
  bool Negated = Scan.is(Test.Tokens.First + 1, "ifndef") || Scan.is(Test.Tokens.First + 2, "!");
  First.IsIncludeGuard = Negated && Definition.Kind == DirectiveKind::Define &&
                         Scan.is(Definition.operands().First, Scan.text(Name)) &&
                         Scan.Directives[First.Closer].Tokens.End + 2 >= Scan.size();
}

void readDirectives(ScannedFile &Scan) {
  uint32_t Open = None;
  for (uint32_t Index = 0; Index < Scan.Directives.size(); ++Index) {
    Directive &Line = Scan.Directives[Index];
    Line.Kind = kindOf(Scan.text(Scan.next(Line.Tokens.First)));
    if (Line.Kind == DirectiveKind::Include)
      readInclude(Scan, Index);
    else if (Line.Kind == DirectiveKind::Define)
      readMacro(Scan, Index);
    else if (Line.Kind >= DirectiveKind::If && Line.Kind <= DirectiveKind::Endif)
      Open = readConditional(Scan, Index, Open);
  }
  findIncludeGuard(Scan);
}

} // namespace hipshift
