// Headers name the structs behind CUDA's handles so that they need not include CUDA's. Where HIP's
// handle is a void pointer, such a name becomes `void`, which `struct` can neither declare nor
// name. Nor can it declare a type of a support header's, whose include takes the declaration's
// place.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

void dropHandleClassKeys(const RuleContext &Context, Findings &Out) {
  for (const NameUse &Use : Context.Names) {
    const ScannedFile &Scan = Use.scan();
    const uint32_t Name = Use.Tokens.First;
    const bool IsDeclaration = Scan.is(Name + 1, ";");
    const bool Undeclarable =
        Use.Row->Target == "void" || (IsDeclaration && Use.Row->Target.contains("::"));
    if (!Undeclarable || !(Scan.is(Name - 1, "struct") || Scan.is(Name - 1, "class")))
      continue;
    const Span Dropped =
        IsDeclaration ? withLayout(Use.In->file(), Scan.span({Name - 1, Name + 2}))
                      : Span{Scan.id(), Scan.Tokens[Name - 1].Begin, Scan.Tokens[Name].Begin};
    Out.change(Rule::VectorDeclaration, ChangeKind::HipOnly, {Edit::remove(Dropped)})
        .Headers.assign(!Use.Row->Header.empty(), Use.Row->Header.str());
  }
}

} // namespace hipshift
