// Gives a floating-point value that does not fit its integer the result that it had.

#include "CallSites.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral Header = "hipshift/narrowing.h";

/// Does a cast that is put before the tokens apply to all of them?
static bool isPostfixExpression(const ScannedFile &Scan, TokenRange Tokens) {
  return (Tokens.size() == 1 && Scan.Tokens[Tokens.First].Kind == TokenKind::Number) ||
         (Scan.is(Tokens.First, "(") && Scan.partner(Tokens.First) == Tokens.End - 1);
}

/// Where the types are fixed, a cast to 32 bits is all that it takes.
static SmallVector<Edit> castToWord(const ScannedFile &Scan, const NarrowConversion &Conversion) {
  const StringRef Cast = Conversion.Signed ? "(int)" : "(unsigned)";
  if (isPostfixExpression(Scan, Scan.tokensIn(Conversion.Operand)))
    return {Edit::before(Conversion.Operand, Cast)};
  return {Edit::before(Conversion.Operand, Cast + "("), Edit::after(Conversion.Operand, ")")};
}

static SmallVector<Edit> castByCall(const ScannedFile &Scan, TokenRange Cast) {
  constexpr StringLiteral Callee = "hipshift::narrowCast";
  if (Scan.is(Cast.First, "static_cast"))
    return {Edit::replace(Scan.span(Cast.First), Callee)};
  if (const uint32_t Close = Scan.partner(Cast.First);
      Scan.is(Cast.First, "(") && Close < Cast.End - 1)
    return {Edit::replace(Scan.span(Cast.First), Callee + "<"),
            Edit::replace(Scan.span(Close), ">("), Edit::after(Scan.span(Cast), ")")};
  const uint32_t Open = Scan.partner(Cast.End - 1);
  if (!Scan.is(Open, "(") || Open <= Cast.First)
    return {};
  const Span Type = Scan.span({Cast.First, Open});
  return {Edit::before(Type, Callee + "<"), Edit::after(Type, ">")};
}

/// `halfCast` does this conversion too, and has taken the cast if another of its uses is of a half.
static bool isHalfCast(const RuleContext &Context, const NarrowConversion &Conversion) {
  return any_of(Context.Facts.within<HalfConversion>(Conversion.Where), [&](const auto &Half) {
    return Half.IsCast && Half.Where.End + 1 >= Conversion.Where.End;
  });
}

static void portConversion(const RuleContext &Context, const NarrowConversion &Conversion,
                           Findings &Out) {
  const ScannedFile &Scan = Context.scan(Conversion.Where.File);
  const TokenRange Tokens = Scan.tokensIn(Conversion.Where);
  if (Conversion.Operand.valid() && !Conversion.InTemplate && !Scan.macroAt(Tokens.First) &&
      Conversion.Operand.File == Conversion.Where.File &&
      !Scan.macroAt(Scan.tokenAt(Conversion.Operand.Begin))) {
    Out.change(Rule::NarrowConversion, ChangeKind::Portable, castToWord(Scan, Conversion));
  } else if (Conversion.Form == ConversionForm::Operand) {
    passThrough(Context, Rule::NarrowConversion, Conversion.Where, "narrowed", Header, Out);
  } else if (Conversion.Form == ConversionForm::Target && Tokens.size() > 1) {
    passThrough(Context, Rule::NarrowConversion, Scan.span({Tokens.First, Tokens.End - 1}),
                "narrowing", Header, Out);
  } else if (mayHoldCall(Context, Conversion.Where) && !isHalfCast(Context, Conversion)) {
    Out.change(Rule::NarrowConversion, ChangeKind::Portable, castByCall(Scan, Tokens))
        .needs(Header);
  }
}

void portConversions(const RuleContext &Context, Findings &Out) {
  for (const NarrowConversion &Conversion : Context.Facts.of<NarrowConversion>())
    portConversion(Context, Conversion, Out);
  for (const OutOfRangeConstant &Constant : Context.Facts.of<OutOfRangeConstant>())
    passThrough(Context, Rule::OutOfRangeConstant, Constant.Where, "saturated", Header, Out);
}

} // namespace hipshift
