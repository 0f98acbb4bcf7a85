// HIP's headers include more of the standard library than CUDA's do, so under `using namespace std`
// a global of the project's may become ambiguous. A `::` says which is meant.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/RuleIds.h"

namespace hipshift {

void qualifyAmbiguousGlobals(const RuleContext &Context, Findings &Out) {
  for (const AmbiguousGlobal &Name : Context.Facts.of<AmbiguousGlobal>())
    Out.change(Rule::StandardName, ChangeKind::Portable,
               {Edit::insert(Name.Where.File, Name.Where.Begin, "::")});
}

} // namespace hipshift
