// Gives a shift by the operand's width or more the result that it has on NVIDIA's GPUs.
//
// Where no parse shows the operand's width, the form of the count decides. The calls are plain
// shifts for a smaller count, so they are right for every type.

#include "Rules/Meaning/CallSites.h"
#include "Rules/Text/MacroText.h"
#include "Rules/Text/Sight.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {
namespace {

void callInstead(const ScannedFile &Scan, Span Shift, Span Operator, bool Left, Findings &Out) {
  const bool Assigns = Scan.text(Scan.tokenAt(Operator.Begin)).ends_with("=");
  Out.change(Rule::WideShift, ChangeKind::Portable,
             {Edit::before(Shift, Twine("hipshift::shift") + (Left ? "Left" : "Right") +
                                      (Assigns ? "InPlace(" : "(")),
              Edit::replace(withSpaceBefore(Scan, Operator), ","), Edit::after(Shift, ")")})
      .needs("hipshift/shift.h");
}

/// Finds in one file's tokens the shifts whose count is built to reach the width.
class UntypedShifts {
public:
  UntypedShifts(const ScannedFile &Scan, const MacroText &Macros) : Scan(Scan), Macros(Macros) {}

  /// The tokens of the shift whose operator is at Index, if it is one to edit.
  TokenRange shiftAt(uint32_t Index) const {
    const uint32_t Last = Scan.is(Index + 1, "(") ? Scan.partner(Index + 1) : Index + 1;
    if (Last >= Scan.size() || !endsOperand(Last + 1) || !mayReachWidth({Index + 1, Last + 1}) ||
        templateOpen(Scan, Index) != None || !isForDevice(Index))
      return {};
    const TokenRange Operand = operandBefore(Index);
    bool MayBeStream = containsAny(Scan, Operand, {"<<", "cout", "cerr"});
    if (Operand.empty() || MayBeStream || rotates(Operand, Index))
      return {};
    return {Operand.First, Last + 1};
  }

private:
  bool isForDevice(uint32_t Index) const {
    if (const Macro *Around = Scan.macroAt(Index))
      return Around->TakesArguments;
    return isInFunctionForDevice(Scan, Index) || isInDeviceFunction(Scan, Index, &Macros);
  }

  bool endsOperand(uint32_t Next) const {
    return Scan.next(Next - 1) != Next ||
           !is_contained({"+", "-", "*", "/", "%", "(", "[", ".", "->", "::", "<<", "##"},
                         Scan.text(Next));
  }

  /// Without its brackets; for a variable of the function, its first value.
  TokenRange valueOf(TokenRange Written) const {
    while (Scan.is(Written.First, "(") && Scan.partner(Written.First) == Written.End - 1)
      Written = {Written.First + 1, Written.End - 1};
    if (Written.size() != 1 || !Scan.isWord(Written.First))
      return Written;
    ArrayRef<uint32_t> Uses = Scan.find(Scan.text(Written.First));
    const uint32_t Start = definitionAround(Scan, Written.First).First;
    for (uint32_t Use : make_range(lower_bound(Uses, Start), lower_bound(Uses, Written.First)))
      if (Scan.is(Use + 1, "=") && isDeclared(Scan, Use))
        if (auto Values = splitAtCommas(Scan, {Use + 2, declarationAround(Scan, Use).End});
            !Values.empty() && Values.front().End <= Written.First)
          return valueOf(Values.front());
    return Written;
  }

  /// A literal, `warpSize`, or a macro that is a literal.
  std::optional<uint64_t> numberAt(uint32_t Index) const {
    StringRef Text = Scan.text(Index);
    if (Text == "warpSize")
      return 32;
    if (ArrayRef<MacroText::Definition> Known = Macros.definitionsOf(Text); !Known.empty())
      Text = Known.front().Scan->text(Known.front().Defined->Body).trim("()");
    uint64_t Value = 0;
    return Text.rtrim("uUlL").getAsInteger(0, Value) ? std::nullopt : std::optional(Value);
  }

  bool isWidth(uint32_t Index) const { return numberAt(Index) == 32 || numberAt(Index) == 64; }

  /// `i % 32` or `i & 31`.
  bool isLane(TokenRange Written) const {
    const uint32_t Last = valueOf(Written).End - 1;
    return (Scan.is(Last - 1, "%") && isWidth(Last)) ||
           (Scan.is(Last - 1, "&") && (numberAt(Last) == 31 || numberAt(Last) == 63));
  }

  bool mayReachWidth(TokenRange Written) const {
    const auto [First, End] = valueOf(Written);
    if (End < First + 3)
      return false;
    if (isWidth(First) && Scan.is(First + 1, "-"))
      return End > First + 3 || !numberAt(First + 2);
    return (Scan.is(End - 2, "+") && numberAt(End - 1) == 1 && isLane({First, End - 2})) ||
           (Scan.is(First + 1, "+") && numberAt(First) == 1 && isLane({First + 2, End}));
  }

  /// Back to the first operator that binds less tightly than a shift.
  TokenRange operandBefore(uint32_t Operator) const {
    const Macro *Around = Scan.macroAt(Operator);
    uint32_t First = Operator;
    while (Scan.previous(First) == First - 1 && First > (Around ? Around->Body.First : 0)) {
      const uint32_t Before = First - 1;
      const StringRef Text = Scan.text(Before);
      if ((Text == ")" || Text == "]") && Scan.partner(Before) != None)
        First = Scan.partner(Before);
      else if (uint32_t Open = templateOpen(Scan, Before); Open != None)
        First = Open;
      else if (Scan.Tokens[Before].Kind == TokenKind::Punctuation
                   ? is_contained({"+", "-", "*", "/", "%", "~", "!", ".", "->", "::", "++", "--",
                                   "##", "<<", ">>"},
                                  Text)
                   : !is_contained({"return", "else", "case", "and", "or"}, Text))
        First = Before;
      else
        break;
    }
    return {First, Operator};
  }

  /// `x << n | x >> (32 - n)` is x on both kinds of GPU when n is 0.
  bool rotates(TokenRange Operand, uint32_t Operator) const {
    const TokenRange Statement = declarationAround(Scan, Operator);
    for (uint32_t Other = Statement.First; Other < Statement.End; ++Other)
      if (Scan.is(Other, Scan.is(Operator, "<<") ? ">>" : "<<") &&
          Scan.text(operandBefore(Other)) == Scan.text(Operand) &&
          containsAny(Scan, {std::min(Other, Operator), std::max(Other, Operator)}, {"|"}))
        return true;
    return false;
  }

  const ScannedFile &Scan;
  const MacroText &Macros;
};

void portUntypedShifts(const RuleContext &Context, Findings &Out) {
  std::optional<MacroText> Macros;
  for (const Source &In : Context.Code.Sources) {
    if (!isCudaCode(In))
      continue;
    const ScannedFile &Scan = In.Scan;
    for (uint32_t Index = 0; Index < Scan.size(); ++Index) {
      const bool Left = Scan.is(Index, "<<");
      if (!(Left || Scan.is(Index, ">>")) || !Scan.inCode(Index) ||
          (In.InHostUnit && Scan.macroAt(Index)) || !Context.isUntyped(Scan.span(Index)))
        continue;
      if (!Macros)
        Macros.emplace(Context.Code);
      TokenRange Shift = UntypedShifts(Scan, *Macros).shiftAt(Index);
      auto IsThis = [&](const WideShift &Typed) { return Typed.Operator == Scan.span(Index); };
      if (!Shift.empty() && none_of(Context.Facts.within<WideShift>(Scan.span(Shift)), IsThis))
        callInstead(Scan, Scan.span(Shift), Scan.span(Index), Left, Out);
    }
  }
}

} // namespace

void portWideShifts(const RuleContext &Context, Findings &Out) {
  for (const WideShift &Shift : Context.Facts.of<WideShift>())
    if (Shift.Where.contains(Shift.Operator) && Shift.Where != Shift.Operator &&
        mayHoldCall(Context, Shift.Where))
      callInstead(Context.scan(Shift.Where.File), Shift.Where, Shift.Operator, Shift.Left, Out);
    else if (Shift.ByDesign)
      Out.error(Rule::WideShift, Shift.Where,
                "a shift by the whole width gives 0 on NVIDIA's GPUs and the operand on AMD's, "
                "and this one cannot be rewritten; test for that count before shifting");
  portUntypedShifts(Context, Out);
}

} // namespace hipshift
