// Turns surface references into variables that hold a surface object.
//
// `surface` is a common name, so it has no row: it is CUDA's where its first argument is `void`,
// as in every reference, and the project has no template of that name.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {

static bool declaresOwn(const Source &In) {
  for (uint32_t Index : In.Scan.find("surface"))
    if (In.Scan.is(Index - 2, ">") &&
        is_contained({"struct", "class", "using"}, In.Scan.text(Index - 1)))
      return true;
  return false;
}

/// Does the type at Index start the declaration of a reference, rather than of a parameter, a
/// function or another name for the type?
static bool declaresReference(const ScannedFile &Scan, uint32_t Index, uint32_t Close) {
  for (uint32_t Around = Scan.scopeAt(Index); Around != None; Around = Scan.Scopes[Around].Parent)
    if (!is_contained({ScopeKind::Namespace, ScopeKind::Linkage}, Scan.Scopes[Around].Kind))
      return false;
  uint32_t Before = Scan.previous(Index);
  while (is_contained({"static", "extern", "const"}, Scan.text(Before)))
    Before = Scan.previous(Before);
  return !is_contained({"(", ",", "<", "=", "typedef", "__device__"}, Scan.text(Before)) &&
         Scan.isWord(Close + 1) && !Scan.is(Close + 2, "(");
}

void portSurfaceReferences(const RuleContext &Context, Findings &Out) {
  if (any_of(Context.Code.Sources, declaresOwn))
    return;
  for (const Source &In : Context.Code.Sources) {
    const ScannedFile &Scan = In.Scan;
    if (!Scan.mentions({"surface"}))
      continue;
    StringSet<> Aliases;
    for (uint32_t Index = 0; Index < Scan.size(); ++Index) {
      if (!Aliases.empty() && Aliases.contains(Scan.text(Index)) &&
          declaresReference(Scan, Index, Index))
        Out.change(Rule::SurfaceReference, ChangeKind::Portable,
                   {Edit::before(Scan.span(Index), "__device__ ")});
      if (!Scan.is(Index, "surface") || !Scan.is(Index + 1, "<") || !Scan.is(Index + 2, "void") ||
          Scan.is(Index - 1, "::") || !Scan.inCode(Index))
        continue;
      uint32_t Close = templateClose(Scan, Index + 1);
      if (Close == None)
        continue;
      if (Scan.is(Index - 1, "typedef"))
        Aliases.insert(Scan.text(Close + 1));
      else if (Scan.is(Index - 1, "=") && Scan.is(Index - 3, "using"))
        Aliases.insert(Scan.text(Index - 2));
      StringRef Space = declaresReference(Scan, Index, Close) ? "__device__ " : "";
      Out.change(Rule::SurfaceReference, ChangeKind::Portable,
                 {Edit::before(Scan.span(Index), Space + "hipshift::")})
          .needs("hipshift/surface_reference.h");
    }
  }
}

} // namespace hipshift
