// Moves a standard attribute to the front of its declaration, as in `__shared__ alignas(16) T x`.
//
// nvcc takes one among the specifiers. ROCm 6's Clang does not take one even after `__shared__`
// alone, and since later ones do, no parse shows the fault.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The last token of the standard attribute that starts at First, or None.
static uint32_t attributeEnd(const ScannedFile &Scan, uint32_t First) {
  if (Scan.is(First, "alignas"))
    return Scan.is(First + 1, "(") ? Scan.partner(First + 1) : None;
  return Scan.is(First, "[") && Scan.is(First + 1, "[") ? Scan.partner(First) : None;
}

/// The first token of the function's name in `int operator() __device__ (int)`, or None if the
/// specifiers do not stand between a name and its parameters.
static uint32_t nameBefore(const ScannedFile &Scan, TokenRange Specifiers) {
  const uint32_t Close = Scan.is(Specifiers.End, "(") ? Scan.partner(Specifiers.End) : None;
  const uint32_t Last = Specifiers.First - 1;
  if (Close == None || Scan.is(Close + 1, "(") || Scan.is(Close + 1, "[") ||
      Scan.macroAt(Specifiers.First))
    return None;
  for (const uint32_t Length : {1, 2})
    if (Scan.is(Last - Length, "operator") && !Scan.isWord(Last))
      return qualifiedStart(Scan, Last - Length);
  return Scan.isWord(Last) && Scan.previous(Specifiers.First) == Last ? qualifiedStart(Scan, Last)
                                                                      : None;
}

void orderAttributes(const RuleContext &Context, Findings &Out) {
  static constexpr std::array<StringRef, 7> Spaces = {
      "__shared__",   "__device__",  "__host__",       "__global__",
      "__constant__", "__managed__", "__forceinline__"};
  static constexpr std::array<StringRef, 4> Others = {"static", "extern", "inline", "constexpr"};
  auto IsSpecifier = [](StringRef Word) {
    return is_contained(Spaces, Word) || is_contained(Others, Word);
  };
  for (const Source &In : Context.Code.Sources) {
    const ScannedFile &Scan = In.Scan;
    uint32_t Unread = 0;
    for (uint32_t Space : Scan.findAny(Spaces)) {
      if (Space < Unread)
        continue;
      TokenRange Specifiers{Space, Space + 1};
      while (IsSpecifier(Scan.text(Specifiers.First - 1)) &&
             Scan.previous(Specifiers.First) == Specifiers.First - 1)
        --Specifiers.First;
      while (IsSpecifier(Scan.text(Specifiers.End)) &&
             Scan.next(Specifiers.End - 1) == Specifiers.End)
        ++Specifiers.End;
      uint32_t Index = Unread = Specifiers.End;
      if (const uint32_t Name = nameBefore(Scan, Specifiers); Name != None)
        Out.change(Rule::AttributeOrder, ChangeKind::Portable,
                   {Edit::replace(Scan.span({Name, Index}),
                                  {Piece{"", Scan.span(Specifiers)},
                                   Piece{" ", Scan.span({Name, Specifiers.First})}})});
      uint32_t Last = attributeEnd(Scan, Index);
      if (Last == None || !Scan.inCode(Index) || Scan.next(Index - 1) != Index)
        continue;
      // A lambda's attributes have no other place.
      if (Scan.is(Specifiers.First - 1, "]"))
        continue;
      Out.change(Rule::AttributeOrder, ChangeKind::Portable,
                 {Edit::replace(Scan.span({Specifiers.First, Last + 1}),
                                {Piece{"", Scan.span({Index, Last + 1})},
                                 Piece{" ", Scan.span(Specifiers)}})});
    }
  }
}

} // namespace hipshift
