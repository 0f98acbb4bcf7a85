// Keeps the project's own functions and operators in force where HIP has some of the same name.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// An operator that is HIP's in effect becomes a template, which loses the tie under any compiler.
/// Every other declaration is made to win it, which only Clang can do.
void separateFromHips(const RuleContext &Context, Findings &Out) {
  for (const OwnOverload &Own : Context.Facts.of<OwnOverload>()) {
    if (!Own.Clashes)
      continue;
    bool GivesWay =
        all_of(Context.Facts.at<OwnOverload>(Own.Where), std::mem_fn(&OwnOverload::ElementWise));
    Change &Made =
        Out.change(Rule::OwnOverload, ChangeKind::Portable,
                   {Edit::insert(Own.Where.File, Own.Where.Begin,
                                 GivesWay ? "template <class = void> " : "HIPSHIFT_PREFERRED ")});
    if (!GivesWay)
      Made.needs("hipshift/preferred.h");
  }
}

void restoreOwnOperators(const RuleContext &Context, Findings &Out) {
  for (const DisplacedOperator &Use : Context.Facts.of<DisplacedOperator>()) {
    bool Agreed = all_of(Context.Facts.at<DisplacedOperator>(Use.Where),
                         [&](const DisplacedOperator &Same) { return Same.Casts == Use.Casts; });
    if (Use.Casts.empty() || !Agreed ||
        !all_of(Use.Casts, [](const OperandCast &Cast) { return Cast.Operand.valid(); })) {
      Diagnostic &Made = Out.error(Rule::DisplacedOperator, Use.Where,
                                   "HIP's element-wise 'operator" + Use.Symbol +
                                       "' would be called here in place of the project's; "
                                       "give the project's a name and call it by that");
      if (Use.Own.valid())
        Made.note(Use.Own, "the project's operator is declared here");
      continue;
    }
    SmallVector<Edit> Casts;
    for (const auto &[Operand, Type] : Use.Casts)
      Casts.append(
          {Edit::before(Operand, "static_cast<" + Type + ">("), Edit::after(Operand, ")")});
    Out.change(Rule::DisplacedOperator, ChangeKind::Portable, Casts);
  }
}

} // namespace hipshift
