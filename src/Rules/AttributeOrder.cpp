// Moves a standard attribute to the front of its declaration, as in `__shared__ alignas(16) T x`.
//
// nvcc takes one among the specifiers. ROCm 6's Clang does not take one even after `__shared__`
// alone, and since later ones do, no parse shows the fault.

#include "Rule.h"

using namespace llvm;

namespace hipshift {

/// The last token of the standard attribute that starts at First, or None.
static uint32_t attributeEnd(const ScannedFile &Scan, uint32_t First) {
  if (Scan.is(First, "alignas"))
    return Scan.is(First + 1, "(") ? Scan.partner(First + 1) : None;
  return Scan.is(First, "[") && Scan.is(First + 1, "[") ? Scan.partner(First) : None;
}

void orderAttributes(const RuleContext &Context, Findings &Out) {
  static constexpr std::array<StringRef, 7> Spaces = {
      "__shared__",   "__device__",  "__host__",       "__global__",
      "__constant__", "__managed__", "__forceinline__"};
  static constexpr std::array<StringRef, 4> Others = {"static", "extern", "inline", "constexpr"};
  for (const Source &In : Context.Code.Sources) {
    const ScannedFile &Scan = In.Scan;
    for (uint32_t Index = 1; Index < Scan.size(); ++Index) {
      uint32_t Last = attributeEnd(Scan, Index);
      if (Last == None || !Scan.inCode(Index))
        continue;
      TokenRange Specifiers{Index, Index};
      for (uint32_t Before = Index - 1;
           Scan.previous(Before + 1) == Before &&
           (is_contained(Spaces, Scan.text(Before)) || is_contained(Others, Scan.text(Before)));
           --Before)
        Specifiers.First = Before;
      // A lambda's attributes have no other place.
      if (!containsAny(Scan, Specifiers, Spaces) || Scan.is(Specifiers.First - 1, "]"))
        continue;
      Out.change("attribute-order", ChangeKind::Portable,
                 {Edit::replace(Scan.span({Specifiers.First, Last + 1}),
                                {Piece{"", Scan.span({Index, Last + 1})},
                                 Piece{" ", Scan.span(Specifiers)}})});
    }
  }
}

} // namespace hipshift
