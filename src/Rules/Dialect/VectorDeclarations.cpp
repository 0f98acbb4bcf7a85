// CUDA's vector types are structs and HIP's are aliases, which `struct` cannot name or declare.

#include "Rules/Engine/Rule.h"
#include "VectorNames.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {

/// The `struct` or `class` before the vector's name at Index, past any attribute; or None.
static uint32_t classKeyBefore(const ScannedFile &Scan, uint32_t Index) {
  uint32_t Key = Index - 1;
  while (Scan.is(Key, ")") && Scan.partner(Key) != None)
    Key = Scan.partner(Key) - 2;
  return Scan.is(Key, "struct") || Scan.is(Key, "class") ? Key : None;
}

static bool isAtFileScope(const ScannedFile &Scan, uint32_t Index) {
  uint32_t Around = Scan.scopeAt(Index);
  while (Around != None && Scan.Scopes[Around].Kind == ScopeKind::Linkage)
    Around = Scan.Scopes[Around].Parent;
  return Around == None;
}

/// Names that the project defines as structs are its own.
void dropVectorClassKeys(const RuleContext &Context, Findings &Out) {
  StringSet<> Defined;
  std::vector<std::pair<const Source *, uint32_t>> Mentions;
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index : In.Scan.findWords([](StringRef Word) { return rankOf(Word) != 0; })) {
      if (classKeyBefore(In.Scan, Index) == None)
        continue;
      if (!In.Scan.is(Index + 1, "{") && !In.Scan.is(Index + 1, ":"))
        Mentions.emplace_back(&In, Index);
      else if (Context.isCompiled(In.Scan.span(Index)))
        Defined.insert(In.Scan.text(Index));
    }
  for (auto [In, Index] : Mentions) {
    const ScannedFile &Scan = In->Scan;
    uint32_t Key = classKeyBefore(Scan, Index);
    if (Defined.contains(Scan.text(Index)))
      continue;
    if (!Scan.is(Index + 1, ";") || Scan.is(Key - 1, "friend"))
      Out.change(Rule::VectorDeclaration, ChangeKind::Portable,
                 {Edit::remove({Scan.id(), Scan.Tokens[Key].Begin, Scan.Tokens[Index].Begin})})
          .Headers.assign(Scan.is(Key - 1, "typedef"), "hipshift/vectors.h");
    else if (isAtFileScope(Scan, Index))
      Out.change(Rule::VectorDeclaration, ChangeKind::Portable,
                 {Edit::remove(withLayout(In->file(), Scan.span({Key, Index + 2})))})
          .needs("hipshift/vectors.h");
  }
}

} // namespace hipshift
