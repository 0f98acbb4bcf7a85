// nvcc returns from a function that has no `return`. Clang takes its end for unreachable, and
// deletes the code that leads there. The flag -fno-strict-return, which every port gets, stops that
// for all results but references and classes with a destructor, and so covers what gets no edit.

#include "Rules/Engine/Rule.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

void addMissingReturns(const RuleContext &Context, Findings &Out) {
  for (ArrayRef<ValidReturn> Uses : Context.Facts.byPlace<ValidReturn>()) {
    // A template's instances may differ. Those with a reference sort last, and suit all.
    const ValidReturn &End = Uses.back();
    if (Context.Code.variantOf(End).Lang != Language::Hip || Context.Code[End.Where.File].InCUnit)
      continue;
    const StringRef Statement = End.Value == StandInResult::Empty  ? "return {};"
                                : End.Value == StandInResult::Self ? "return *this;"
                                                                   : "return hipshift::NoResult();";
    Change &Made = Out.change(Rule::MissingReturn, ChangeKind::Portable,
                              {lastStatement(Context.scan(End.Where.File), End.Where, Statement)});
    if (End.Value == StandInResult::Reference)
      Made.needs("hipshift/no_result.h");
  }
  for (const BareReturn &Return : Context.Facts.of<BareReturn>())
    Out.change(Rule::MissingReturn, ChangeKind::Portable,
               {Edit::insert(Return.Where.File, Return.Where.Begin, " {}")});
}

} // namespace hipshift
