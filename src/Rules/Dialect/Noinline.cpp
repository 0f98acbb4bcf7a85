// Under g++, ROCm 6 defines `__noinline__` as nothing and ROCm 7 leaves it undefined. Files that a
// host compiler reads get spellings that mean the same with and without the macro.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

static bool isInAttribute(const ScannedFile &Scan, uint32_t Index) {
  return is_contained({"::", "(", ",", "["}, Scan.text(Index - 1)) &&
         is_contained({")", ",", "]"}, Scan.text(Index + 1));
}

void portNoinline(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index : In.Scan.find("__noinline__")) {
      const ScannedFile &Scan = In.Scan;
      if (In.Visible.empty())
        break;
      if (Scan.inCode(Index) && In.InHostUnit)
        Out.change(
            Rule::Noinline, ChangeKind::Portable,
            {Edit::replace(Scan.span(Index),
                           isInAttribute(Scan, Index) ? "noinline" : "__attribute__((noinline))")});
      // It is a keyword to HIP's compiler, and a macro would break libstdc++'s attributes.
      else if (const Macro *Own = Scan.macroAt(Index);
               Own && Own->Name == Index && !Own->Body.empty())
        Out.change(Rule::Noinline, ChangeKind::HipOnly,
                   {Edit::remove(Scan.Directives[Own->Directive].Lines)});
    }
}

} // namespace hipshift
