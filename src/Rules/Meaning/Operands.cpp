// Operands of device code from which Clang would conclude too much, or for which HIP has another
// overload than CUDA.

#include "CallSites.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

void portTestedDivisors(const RuleContext &Context, Findings &Out) {
  for (const TestedDivisor &Divisor : Context.Facts.of<TestedDivisor>())
    passThrough(Context, Rule::TestedDivisor, Divisor.Where, "divisor", "hipshift/operands.h", Out);
}

void portChosenNegations(const RuleContext &Context, Findings &Out) {
  for (const ChosenNegation &Negation : Context.Facts.of<ChosenNegation>())
    passThrough(Context, Rule::ChosenNegation, Negation.Where, "pinned", "hipshift/operands.h",
                Out);
}

void portIntegerExponents(const RuleContext &Context, Findings &Out) {
  for (const IntegerExponent &Exponent : Context.Facts.of<IntegerExponent>()) {
    const StringRef Text = Context.Files.text(Exponent.Where);
    if (all_of(Text, isDigit) && !Text.starts_with("0"))
      Out.change(Rule::IntegerExponent, ChangeKind::Portable, {Edit::after(Exponent.Where, ".0")});
    else
      Out.change(Rule::IntegerExponent, ChangeKind::Portable,
                 {Edit::before(Exponent.Where, "(double)("), Edit::after(Exponent.Where, ")")});
  }
}

} // namespace hipshift
