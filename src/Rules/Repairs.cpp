// Applies the small repairs that Clang's errors point at: the `template`, `typename` and `this->`
// that nvcc does without, and two habits that it shares with g++.

#include "Rule.h"

namespace hipshift {

void applyRepairs(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::Repair)) {
    const ScannedFile &Scan = Context.scan(Each.Where.File);
    uint32_t First = Scan.tokenAt(Each.Where.Begin);
    Edit Insertion = Edit::insert(Each.Where.File, Each.Where.Begin, Each.Detail);
    if (Each.Name == "zeroed-array") {
      // The fact is at the array's length.
      while (First != None && !Scan.is(First, "{") && !Scan.is(First, ";"))
        First = Scan.next(First);
      if (Scan.is(First, "{") && Scan.is(First + 2, "}") &&
          Scan.text(First + 1).rtrim(".fu0").empty())
        Out.change("gnu-extension", ChangeKind::Portable, {Edit::remove(Scan.span(First + 1))});
    } else if (Each.Name == "gnu-extension") {
      Out.change("gnu-extension", ChangeKind::Portable, {Insertion});
    } else if (Each.Detail != "template " || templateClose(Scan, First + 1) != None) {
      // Clang reads `a.f<1>(x)` as two comparisons, and has the same complaint about a real one.
      Out.change("dependent-name", ChangeKind::Portable, {Insertion});
    }
  }
}

} // namespace hipshift
