// Rewrites the extensions of GCC's that nvcc accepts and Clang does not.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

/// Turns `T a[n] = {0};` into a declaration and a statement. Length is a token of `n`.
static void clearAfterDeclaring(const ScannedFile &Scan, uint32_t Length, Findings &Out) {
  uint32_t Open = Length;
  while (Open != None && !Scan.is(Open, "{") && !Scan.is(Open, ";"))
    Open = Scan.next(Open);
  uint32_t Close = Scan.partner(Open);
  if (Close == None || !Scan.is(Close + 1, ";") ||
      !Scan.text({Open + 1, Close}).trim("{}.fu0 ").empty())
    return;
  uint32_t Last = Open - (Scan.is(Open - 1, "=") ? 2 : 1);
  uint32_t Name = Last;
  while (Scan.is(Name, "]") && Scan.partner(Name) != None)
    Name = Scan.partner(Name) - 1;
  if (!Scan.isWord(Name))
    return;
  Span Initialiser{Scan.id(), Scan.Tokens[Last].End, Scan.Tokens[Close].End};
  Out.change(Rule::GnuExtension, ChangeKind::Portable,
             {Edit::replace(Initialiser, "; __builtin_memset(" + Scan.text(Name) + ", 0, sizeof " +
                                             Scan.text(Name) + ")")});
}

/// nvcc reads its preprocessor's output again, so `#define UNROLL #pragma unroll` works there.
static void usePragmaOperator(const ScannedFile &Scan, const Macro &Defined, Findings &Out) {
  const TokenRange Body = Defined.Body;
  if (Defined.TakesArguments || Body.size() < 3 || !Scan.is(Body.First, "#") ||
      !Scan.is(Body.First + 1, "pragma"))
    return;
  std::string Words;
  for (uint32_t Index = Body.First + 2; Index < Body.End; ++Index) {
    if (!Words.empty() && Scan.Tokens[Index - 1].End != Scan.Tokens[Index].Begin)
      Words += ' ';
    for (char Next : Scan.text(Index))
      Words += (Next == '"' || Next == '\\' ? "\\" : "") + std::string(1, Next);
  }
  Out.change(Rule::GnuExtension, ChangeKind::Portable,
             {Edit::replace(Scan.span(Body), "_Pragma(\"" + Words + "\")")});
}

/// Turns `(-1 << n)` or `(~0 << n)` into a shift of the same bits without a sign.
static void shiftUnsigned(const ScannedFile &Scan, uint32_t Shift, Findings &Out) {
  const uint32_t First = Shift - 2;
  if (!is_contained({"-", "~"}, Scan.text(First)) || !all_of(Scan.text(Shift - 1), isDigit) ||
      !is_contained({"(", "=", ",", "&", "|", "^", "return", "case"}, Scan.text(First - 1)))
    return;
  const auto EndsOperand = [&](uint32_t Index) {
    return is_contained({")", "]", "}", ",", ";", "&", "|", "^", "?", ":", "<<", "==", "!="},
                        Scan.text(Index));
  };
  uint32_t Last = Shift;
  while (Scan.next(Last) != None && !EndsOperand(Scan.next(Last))) {
    Last = Scan.next(Last);
    if (Scan.partner(Last) != None)
      Last = std::max(Last, Scan.partner(Last));
  }
  const Span Whole = Scan.span({First, Last + 1});
  Out.change(Rule::GnuExtension, ChangeKind::Portable,
             {Edit::before(Whole, "int((unsigned)"), Edit::after(Whole, ")")});
}

void portGnuExtensions(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources)
    for (const Macro &Defined : In.Scan.Macros)
      usePragmaOperator(In.Scan, Defined, Out);
  for (const InitialisedArray &Array : Context.Facts.of<InitialisedArray>()) {
    const ScannedFile &Scan = Context.scan(Array.Where.File);
    clearAfterDeclaring(Scan, Scan.tokenAt(Array.Where.Begin), Out);
  }
  for (const ArrayRef<NegativeShift> Seen : Context.Facts.byPlace<NegativeShift>()) {
    const ScannedFile &Scan = Context.scan(Seen.front().Where.File);
    shiftUnsigned(Scan, Scan.tokenAt(Seen.front().Where.Begin), Out);
  }
  for (const ZeroOrderedWithPointer &Zero : Context.Facts.of<ZeroOrderedWithPointer>())
    Out.change(Rule::GnuExtension, ChangeKind::Portable,
               {Edit::insert(Zero.Where.File, Zero.Where.Begin, "(void *)")});
}

} // namespace hipshift
