// Moves a standard attribute to the front of its declaration, as in `__shared__ alignas(16) T x`.
//
// nvcc takes one among the specifiers. ROCm 6's Clang does not take one even after `__shared__`
// alone, and since later ones do, no parse shows the fault.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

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
