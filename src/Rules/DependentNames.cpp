// Adds the `template`, `typename` and `this->` that nvcc does without.

#include "Rule.h"

namespace hipshift {

void repairDependentNames(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::Repair)) {
    const ScannedFile &Scan = Context.scan(Each.Where.File);
    // Clang reads `a.f<1>(x)` as two comparisons, and has the same complaint about a real one.
    if (Each.Detail == "template " &&
        templateClose(Scan, Scan.tokenAt(Each.Where.Begin) + 1) == None)
      continue;
    Out.change("dependent-name", ChangeKind::Portable,
               {Edit::insert(Each.Where.File, Each.Where.Begin, Each.Detail)});
  }
}

} // namespace hipshift
