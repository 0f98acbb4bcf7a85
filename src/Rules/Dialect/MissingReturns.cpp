// nvcc returns from a function that has no `return`. Clang takes its end for unreachable, and
// deletes the code that leads there.

#include "Rules/Engine/Rule.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

void addMissingReturns(const RuleContext &Context, Findings &Out) {
  for (const MissingReturn &End : Context.Facts.of<MissingReturn>()) {
    if (Context.Code.variantOf(End).Lang != Language::Hip)
      continue;
    if (!Context.Facts.at<EmptyReturnIsValid>(End.Where).empty() &&
        !Context.Code[End.Where.File].InCUnit)
      Out.change(Rule::MissingReturn, ChangeKind::Portable,
                 {lastStatement(Context.scan(End.Where.File), End.Where, "return {};")});
    else
      Out.warning(Rule::MissingReturn, End.Where,
                  "this function can end without a return, and Clang deletes the code that leads "
                  "here; return a value if that can happen");
  }
  for (const BareReturn &Return : Context.Facts.of<BareReturn>())
    Out.change(Rule::MissingReturn, ChangeKind::Portable,
               {Edit::insert(Return.Where.File, Return.Where.Begin, " {}")});
}

} // namespace hipshift
