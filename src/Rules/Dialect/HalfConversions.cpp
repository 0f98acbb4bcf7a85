// Gives half and bfloat16 the conversions that they have in CUDA.

#include "Rules/Meaning/CallSites.h"
#include "Rules/Names/Spelling.h"
#include "Rules/Text/Sight.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral Opening = "hipshift::halfCast<";

/// The edits that turn the cast around Operand into a call. None if it is not written right there.
static SmallVector<Edit> rewriteCast(const ScannedFile &Scan, TokenRange Operand) {
  uint32_t Before = Operand.First - 1;
  if (Scan.is(Before, ")") && Scan.partner(Before) != None) {
    bool InBrackets = Scan.is(Operand.First, "(") && Scan.partner(Operand.First) == Operand.End - 1;
    return {Edit::replace(Scan.span(Scan.partner(Before)), Opening),
            Edit::replace(Scan.span(Before), InBrackets ? ">" : ">("),
            Edit::after(Scan.span(Operand), InBrackets ? "" : ")")};
  }
  if (!Scan.is(Before, "(") || Scan.partner(Before) != Operand.End)
    return {};
  for (uint32_t Open = Before - 1; Open != None && !Scan.is(Open, ";"); Open = Scan.previous(Open))
    if (Scan.is(Open - 1, "static_cast") && templateClose(Scan, Open) == Before - 1)
      return {Edit::replace(Scan.span({Open - 1, Open + 1}), Opening)};
  // `T(x)`, but not `T name(x)` or a constructor's `member(x)`.
  uint32_t Type = Scan.isWord(Before - 1) ? postfixStart(Scan, Before - 1) : None;
  if (Type == None || !Scan.functionAt(Type) || isDeclared(Scan, Before - 1))
    return {};
  Span Name = Scan.span({Type, Before});
  return {Edit::before(Name, Opening), Edit::after(Name, ">")};
}

static void portConversion(const ScannedFile &Scan, ArrayRef<HalfConversion> Uses, Findings &Out) {
  const HalfConversion &First = Uses.front();
  SmallVector<Edit> Edits;
  if (all_of(Uses, [](const HalfConversion &Conversion) { return Conversion.IsCast; }))
    Edits = rewriteCast(Scan, Scan.tokensIn(First.Where));
  bool NamesType = Edits.empty() && First.To && all_of(Uses, [&](const HalfConversion &Conversion) {
                     return Conversion.To == First.To;
                   });
  if (NamesType)
    Edits = {Edit::before(First.Where, Opening + *First.To + ">("), Edit::after(First.Where, ")")};
  if (Edits.empty())
    Edits = {Edit::before(First.Where, "hipshift::halfValue("), Edit::after(First.Where, ")")};
  Out.change(Rule::HalfConversion,
             NamesType && namesHip(*First.To) ? ChangeKind::HipOnly : ChangeKind::Portable, Edits)
      .needs("hipshift/half_cast.h");
}

/// The operand of a cast to an integer narrower than int, if it is Variable or an element of that.
static TokenRange narrowedOperand(const ScannedFile &Scan, uint32_t Variable) {
  TokenRange Operand{Variable - Scan.is(Variable - 1, "*"), Variable + 1};
  while (Scan.is(Operand.End, "[") && Scan.partner(Operand.End) != None)
    Operand.End = Scan.partner(Operand.End) + 1;
  if (is_contained({".", "->", "("}, Scan.text(Operand.End)))
    return {};
  // `(short)x`, `short(x)` or `static_cast<short>(x)`; or `(short)(x)`, whose operand has brackets.
  bool InBrackets = Scan.is(Operand.First - 1, "(") && Scan.is(Operand.End, ")");
  if (InBrackets && Scan.is(Operand.First - 2, ")")) {
    Operand = {Operand.First - 1, Operand.End + 1};
    InBrackets = false;
  }
  if (!InBrackets && !Scan.is(Operand.First - 1, ")"))
    return {};
  uint32_t Type = Operand.First - 2 - (InBrackets && Scan.is(Operand.First - 2, ">"));
  return isIn(NameGroup::NarrowInteger, Scan.text(Type)) ? Operand : TokenRange();
}

/// Without types, follows the variables that a function declares with a 16-bit type. halfCast is a
/// plain cast for any other, so a name that an inner block declares anew does no harm.
static void portUntypedCasts(const RuleContext &Context, const NameUse &Type, Findings &Out) {
  const ScannedFile &Scan = Type.scan();
  uint32_t Variable = Type.Tokens.End;
  while (is_contained({"*", "&", "const", "__restrict__"}, Scan.text(Variable)))
    ++Variable;
  if (!Scan.isWord(Variable))
    return;
  const uint32_t End = definitionAround(Scan, Variable).End;
  for (uint32_t Use = Variable + 1; Use < End; ++Use) {
    TokenRange Operand =
        Scan.is(Use, Scan.text(Variable)) ? narrowedOperand(Scan, Use) : TokenRange();
    if (Operand.empty() || !Context.isUntyped(Scan.span(Use)) ||
        !Context.Facts.within<HalfConversion>(Scan.span(Operand)).empty())
      continue;
    if (SmallVector<Edit> Edits = rewriteCast(Scan, Operand); !Edits.empty())
      Out.change(Rule::HalfConversion, ChangeKind::Portable, Edits).needs("hipshift/half_cast.h");
  }
}

void portHalfConversions(const RuleContext &Context, Findings &Out) {
  for (const NameUse &Use : Context.Names)
    if (Use.Row->Kind == NameKind::Type && isIn(NameGroup::HalfScalar, Use.Row->Target) &&
        isCudaCode(*Use.In) && Context.Now != Stage::Draft)
      portUntypedCasts(Context, Use, Out);

  for (ArrayRef<HalfConversion> Uses : Context.Facts.byPlace<HalfConversion>())
    portConversion(Context.scan(Uses.front().Where.File), Uses, Out);
  for (const RawHalfMember &Member : Context.Facts.of<RawHalfMember>())
    passThrough(Context, Rule::HalfConversion, Member.Where, "rawBits", "hipshift/half_raw.h", Out);
  for (const RawHalfBits &Bits : Context.Facts.of<RawHalfBits>())
    passThrough(Context, Rule::HalfConversion, Bits.Where, "rawHalf", "hipshift/half_raw.h", Out);
  for (const HalfPairList &List : Context.Facts.of<HalfPairList>())
    Out.change(Rule::HalfConversion,
               namesHip(List.Type) ? ChangeKind::HipOnly : ChangeKind::Portable,
               {Edit::insert(List.Where.File, List.Where.Begin, List.Type)});
}

} // namespace hipshift
