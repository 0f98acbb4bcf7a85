// nvcc lets a `case` label jump over the initialiser of a variable, and Clang does not. Braces end
// the variable's scope before that label.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The statements around a token, from the label before them to the one after.
static TokenRange caseAround(const ScannedFile &Scan, uint32_t Index, TokenRange Switch) {
  TokenRange Case{Switch.First, Switch.End};
  for (uint32_t Next = Switch.First; Next < Switch.End; ++Next) {
    if (Scan.is(Next, "case") || Scan.is(Next, "default")) {
      if (Next > Index)
        return {Case.First, Next};
      while (Next < Index && !Scan.is(Next, ":"))
        ++Next;
      Case.First = Next + 1;
    } else if (Scan.partner(Next) != None) {
      Next = std::max(Next, Scan.partner(Next));
    }
  }
  return Case;
}

/// Puts braces around a case, unless a later one uses what it declares.
static void encloseCase(const ScannedFile &Scan, uint32_t Variable, Findings &Out) {
  if (Scan.scopeAt(Variable) == None || Scan.macroAt(Variable))
    return;
  TokenRange Switch = Scan.Scopes[Scan.scopeAt(Variable)].Body;
  TokenRange Case = caseAround(Scan, Variable, Switch);
  if (Case.First == Switch.First || !Case.contains(Variable) ||
      Scan.armAt(Scan.Tokens[Case.First - 1].Begin) !=
          Scan.armAt(Scan.Tokens[Case.End - 1].Begin) ||
      Scan.Tokens[Case.End - 1].Directive != None)
    return;
  for (uint32_t Index = Case.First; Index < Case.End; ++Index)
    if (Scan.isWord(Index) && Scan.scopeAt(Index) == Scan.scopeAt(Variable) &&
        (Index == Variable || isDeclared(Scan, Index)) && !Scan.is(Index - 2, "(") &&
        containsAny(Scan, {Case.End, Switch.End}, {Scan.text(Index)}))
      return;
  Out.change(Rule::CaseScope, ChangeKind::Portable,
             {Edit::after(Scan.span(Case.First - 1), " {"),
              Edit::insert(Scan.id(), Scan.Tokens[Case.End - 1].End, " }")});
}

void encloseCases(const RuleContext &Context, Findings &Out) {
  for (const SkippedInitialiser &Variable : Context.Facts.of<SkippedInitialiser>()) {
    const ScannedFile &Scan = Context.scan(Variable.Where.File);
    encloseCase(Scan, Scan.tokenAt(Variable.Where.Begin), Out);
  }
}

} // namespace hipshift
