// Makes the small edits that Clang's errors point at, in code that nvcc takes as it is.

#include "Rules/Names/Spelling.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// Turns `T a[n] = {0};` into a declaration and a statement. Length is a token of `n`.
static void clearAfterDeclaring(const ScannedFile &Scan, uint32_t Length, Findings &Out) {
  uint32_t Open = Length;
  while (Open != None && !Scan.is(Open, "{") && !Scan.is(Open, ";"))
    Open = Scan.next(Open);
  uint32_t Close = Scan.partner(Open);
  if (Close == None || !Scan.is(Close + 1, ";") ||
      !Scan.text({Open + 1, Close}).trim("{}.fu0 ").empty())
    return;
  uint32_t Last = Open - (Scan.is(Open - 1, "=") ? 2 : 1);
  uint32_t Name = Last;
  while (Scan.is(Name, "]") && Scan.partner(Name) != None)
    Name = Scan.partner(Name) - 1;
  if (!Scan.isWord(Name))
    return;
  Span Initialiser{Scan.id(), Scan.Tokens[Last].End, Scan.Tokens[Close].End};
  Out.change(Rule::GnuExtension, ChangeKind::Portable,
             {Edit::replace(Initialiser, "; __builtin_memset(" + Scan.text(Name) + ", 0, sizeof " +
                                             Scan.text(Name) + ")")});
}

static Rule ruleOf(const Fact &Repair) { return *findRule(Repair.Name); }

/// The last name of the `a::B<T>::c` that starts at Index.
static uint32_t lastNameFrom(const ScannedFile &Scan, uint32_t Index) {
  for (Index += Scan.is(Index, "::");;) {
    uint32_t Last = Scan.is(Index + 1, "<") ? templateClose(Scan, Index + 1) : Index;
    if (Last == None || !Scan.is(Last + 1, "::"))
      return Index;
    Index = Last + (Scan.is(Last + 2, "template") ? 3 : 2);
  }
}

/// The token that lacks a `template` before it. Clang names that one, or the start of its
/// qualifier.
static uint32_t findTemplateMember(const ScannedFile &Scan, uint32_t Index) {
  auto IsMember = [&] { return is_contained({".", "->", "::"}, Scan.text(Index - 1)); };
  if (!IsMember())
    Index = lastNameFrom(Scan, Index);
  // Clang reads `a.f<1>(x)` as two comparisons, and has the same complaint about a real one.
  return IsMember() && templateClose(Scan, Index + 1) != None ? Index : None;
}

static void insertText(const ScannedFile &Scan, const Fact &Repair, Findings &Out) {
  uint32_t Offset = Repair.Where.Begin;
  if (Repair.Detail == "template ") {
    uint32_t Member = findTemplateMember(Scan, Scan.tokenAt(Offset));
    if (Member == None)
      return;
    Offset = Scan.Tokens[Member].Begin;
  }
  Out.change(ruleOf(Repair), namesHip(Repair.Detail) ? ChangeKind::HipOnly : ChangeKind::Portable,
             {Edit::insert(Scan.id(), Offset, Repair.Detail)});
}

static void dropSpecifiers(const ScannedFile &Scan, const Fact &Ignored, Findings &Out) {
  TokenRange Whole = declarationAround(Scan, Scan.tokenAt(Ignored.Where.Begin));
  if (!containsAny(Scan, Whole, {Ignored.Detail}))
    return;
  for (uint32_t Index = Whole.First; Index < Whole.End; ++Index)
    if (is_contained(Ignored.Values, Scan.text(Index)))
      Out.change(Rule::IgnoredSpecifier, ChangeKind::Portable,
                 {Edit::remove(withLayout(*Scan.Source, Scan.span(Index)))});
}

/// Removes the `#pragma unroll` that holds a token, or those that come right before it.
static void dropUnroll(const ScannedFile &Scan, uint32_t Index, Findings &Out) {
  auto Drop = [&](uint32_t Line) {
    const Directive &Own = Scan.Directives[Line];
    if (Own.Kind == DirectiveKind::Pragma &&
        is_contained({"unroll", "nounroll"}, Scan.text(Own.operands().First)))
      Out.change(Rule::StrayUnroll, ChangeKind::Portable, {Edit::remove(Own.Lines)});
    return Own.Tokens.First;
  };
  if (Index < Scan.size() && Scan.Tokens[Index].Directive != None)
    return void(Drop(Scan.Tokens[Index].Directive));
  while (Index > 0 && Scan.Tokens[Index - 1].Directive != None)
    Index = Drop(Scan.Tokens[Index - 1].Directive);
}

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

void applyRepairs(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::Repair))
    insertText(Context.scan(Each.Where.File), Each, Out);
  for (const Fact &Each : Context.Facts.of(FactKind::MissingOverload))
    requireHeader(Out, ruleOf(Each), Each.Where, Each.Detail);
  for (const Fact &Each : Context.Facts.of(FactKind::IgnoredSpecifier))
    dropSpecifiers(Context.scan(Each.Where.File), Each, Out);
  for (auto [Kind, Repair] : {std::pair(FactKind::InitialisedArray, &clearAfterDeclaring),
                              std::pair(FactKind::StrayUnroll, &dropUnroll),
                              std::pair(FactKind::SkippedInitialiser, &encloseCase)})
    for (const Fact &Each : Context.Facts.of(Kind)) {
      const ScannedFile &Scan = Context.scan(Each.Where.File);
      Repair(Scan, Scan.tokenAt(Each.Where.Begin), Out);
    }
}

} // namespace hipshift
