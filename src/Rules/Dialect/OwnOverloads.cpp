// Keeps the project's own functions and operators in force where HIP has some of the same name.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// An operator that is HIP's in effect becomes a template, which loses the tie under any compiler.
/// Every other declaration is made to win it, which only Clang can do.
void separateFromHips(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::OwnOverload)) {
    if (!Each.is(Trait::Twinned))
      continue;
    bool GivesWay = all_of(Context.Facts.at(FactKind::OwnOverload, Each.Where),
                           [](const Fact &Same) { return Same.is(Trait::ElementWise); });
    Change &Made =
        Out.change(Rule::OwnOverload, ChangeKind::Portable,
                   {Edit::insert(Each.Where.File, Each.Where.Begin,
                                 GivesWay ? "template <class = void> " : "HIPSHIFT_PREFERRED ")});
    if (!GivesWay)
      Made.needs("hipshift/preferred.h");
  }
}

void restoreOwnOperators(const RuleContext &Context, Findings &Out) {
  for (const Fact &Use : Context.Facts.of(FactKind::DisplacedOperator)) {
    ArrayRef<Span> Operands = ArrayRef(Use.Related).drop_front();
    bool Agreed =
        all_of(Context.Facts.at(FactKind::DisplacedOperator, Use.Where), [&](const Fact &Same) {
          return Same.Values == Use.Values && ArrayRef(Same.Related).drop_front() == Operands;
        });
    if (Operands.empty() || !Agreed || !all_of(Operands, [](Span Each) { return Each.valid(); })) {
      Diagnostic &Made = Out.error(Rule::DisplacedOperator, Use.Where,
                                   "HIP's element-wise 'operator" + Use.Name +
                                       "' would be called here in place of the project's; "
                                       "give the project's a name and call it by that");
      if (Use.Related.front().valid())
        Made.note(Use.Related.front(), "the project's operator is declared here");
      continue;
    }
    SmallVector<Edit> Casts;
    for (auto [Operand, Type] : zip(Operands, Use.Values))
      Casts.append(
          {Edit::before(Operand, "static_cast<" + Type + ">("), Edit::after(Operand, ")")});
    Out.change(Rule::DisplacedOperator, ChangeKind::Portable, Casts);
  }
}

} // namespace hipshift
