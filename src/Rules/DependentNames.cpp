// Adds the `template`, `typename` and `this->` that nvcc does without.

#include "Rule.h"

namespace hipshift {

void repairDependentNames(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::Repair))
    Out.change("dependent-name", ChangeKind::Portable,
               {Edit::insert(Each.Where.File, Each.Where.Begin, Each.Detail)});
}

} // namespace hipshift
