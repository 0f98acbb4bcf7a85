// nvcc returns from a function that has no `return`. Clang takes its end for unreachable, and
// deletes the code that leads there.

#include "Rules/Engine/Rule.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

void addMissingReturns(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::MissingReturn)) {
    if (Context.Code.findUnit(Each.Unit)->Lang != Language::Hip)
      continue;
    if (Each.is(Trait::Defaultable) && !Context.Code[Each.Where.File].InCUnit)
      Out.change(Rule::MissingReturn, ChangeKind::Portable,
                 {lastStatement(Context.scan(Each.Where.File), Each.Where, "return {};")});
    else
      Out.warning(Rule::MissingReturn, Each.Where,
                  "this function can end without a return, and Clang deletes the code that leads "
                  "here; return a value if that can happen");
  }
}

} // namespace hipshift
