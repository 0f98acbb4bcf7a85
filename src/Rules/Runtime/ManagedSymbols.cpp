// Some ROCm releases refuse a `__managed__` variable as the symbol of a call. Its address does the
// same job, so those calls go through hipshift/managed_symbols.h.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {

static StringSet<> managedVariables(const Project &Code) {
  StringSet<> Names;
  for (const Source &In : Code.Sources)
    for (uint32_t Index : In.Scan.find("__managed__"))
      for (uint32_t Next = Index; Next != None && !In.Scan.is(Next, ";"); Next = In.Scan.next(Next))
        if (In.Scan.isWord(Next) && isDeclared(In.Scan, Next))
          Names.insert(In.Scan.text(Next));
  return Names;
}

void portManagedSymbols(const RuleContext &Context, Findings &Out) {
  std::optional<StringSet<>> Managed;
  for (const NameUse &Use : Context.Names) {
    StringRef Name = Use.Row->Name;
    if (!Name.consume_front("cuda") ||
        !(Name.starts_with("GetSymbol") || Name.starts_with("MemcpyToSymbol") ||
          Name.starts_with("MemcpyFromSymbol")))
      continue;
    size_t Symbol = Name.starts_with("MemcpyTo") ? 0 : 1;
    std::optional<Call> Made = Use.call();
    if (!Managed)
      Managed = managedVariables(Context.Code);
    if (!Made || Made->Arguments.size() <= Symbol || Use.In->InCUnit)
      continue;
    TokenRange Variable = Made->Arguments[Symbol];
    // The edit takes in the bracket, so that it overrides the one that ports the name alone.
    if (Managed->contains(Use.scan().text(Variable.End - 1)) && Use.scan().isWord(Variable.First))
      Out.change(Rule::ManagedSymbol, ChangeKind::Portable,
                 {Edit::replace(Use.scan().span({Use.Tokens.First, Made->Open + 1}),
                                "hipshift::managed" + Name + "(")})
          .needs("hipshift/managed_symbols.h");
  }
}

} // namespace hipshift
