// Operands of device code from which Clang would conclude too much, or for which HIP has another
// overload than CUDA.

#include "CallSites.h"
#include "Rules/Text/Casts.h"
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

/// The first argument, without a cast, of the call in a macro's body that has this argument.
static std::optional<Span> firstArgumentBeside(const ScannedFile &Scan, Span Argument) {
  const uint32_t Token = Scan.tokenAt(Argument.Begin);
  const Macro *Around = Scan.macroAt(Token);
  for (uint32_t Open = Token; Around && Open-- > Around->Body.First;)
    if (const auto Made = Scan.partner(Open) > Token ? callAfter(Scan, Open - 1) : std::nullopt;
        Made && Made->Open == Open) {
      const TokenRange First = withoutCast(Scan, Made->Arguments.front());
      return First.empty() ? std::nullopt : std::optional(Scan.span(First));
    }
  return std::nullopt;
}

void portBoolFills(const RuleContext &Context, Findings &Out) {
  for (const ArrayRef<BoolFill> Fills : Context.Facts.byPlace<BoolFill>()) {
    const BoolFill &Fill = Fills.front();
    const ScannedFile &Scan = Context.scan(Fill.Where.File);
    const auto MacroAt = [&](Span Place) { return Scan.macroAt(Scan.tokenAt(Place.Begin)); };
    const bool IsBeside =
        Fill.Memory.File == Fill.Where.File && MacroAt(Fill.Memory) == MacroAt(Fill.Where);
    const std::optional<Span> Memory =
        IsBeside ? Fill.Memory : firstArgumentBeside(Scan, Fill.Where);
    if (Context.Files.text(Fill.Where).starts_with("hipshift::fillFor"))
      continue;
    if (!Fill.InTemplate && !MacroAt(Fill.Where)) {
      Out.change(Rule::BoolFill, ChangeKind::Portable,
                 {Edit::before(Fill.Where, "(unsigned char)("), Edit::after(Fill.Where, ") != 0")});
    } else if (Memory) {
      Out.change(Rule::BoolFill, ChangeKind::Portable,
                 {Edit::before(Fill.Where,
                               "hipshift::fillFor<decltype(" + Context.Files.text(*Memory) + ")>("),
                  Edit::after(Fill.Where, ")")})
          .needs("hipshift/operands.h");
    } else {
      Out.error(Rule::BoolFill, Fill.Call.valid() ? Fill.Call : Fill.Where,
                "this fills bools with a byte that Clang does not read as true; fill them with 1");
    }
  }
}

} // namespace hipshift
