// Applies the small repairs that Clang's errors point at: the `template`, `typename` and `this->`
// that nvcc does without, and two habits that it shares with g++.

#include "Rule.h"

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
  Out.change("gnu-extension", ChangeKind::Portable,
             {Edit::replace(Initialiser, "; __builtin_memset(" + Scan.text(Name) + ", 0, sizeof " +
                                             Scan.text(Name) + ")")});
}

void applyRepairs(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::Repair)) {
    const ScannedFile &Scan = Context.scan(Each.Where.File);
    uint32_t First = Scan.tokenAt(Each.Where.Begin);
    Edit Insertion = Edit::insert(Each.Where.File, Each.Where.Begin, Each.Detail);
    if (Each.Name == "zeroed-array") {
      clearAfterDeclaring(Scan, First, Out);
    } else if (Each.Name == "gnu-extension") {
      Out.change("gnu-extension", ChangeKind::Portable, {Insertion});
    } else if (Each.Detail != "template " || templateClose(Scan, First + 1) != None) {
      // Clang reads `a.f<1>(x)` as two comparisons, and has the same complaint about a real one.
      Out.change("dependent-name", ChangeKind::Portable, {Insertion});
    }
  }
}

} // namespace hipshift
