// Keeps the thread limit of `__launch_bounds__`, and drops the hints that HIP reads differently.

#include "Rule.h"

using namespace llvm;

namespace hipshift {

static void portBounds(const ScannedFile &Scan, uint32_t Name, const Call &Bounds, Findings &Out) {
  Span Threads = Scan.span(Bounds.Arguments.front());
  // HIP's is a macro, which splits template arguments at their commas.
  if (splitAtCommas(Scan, Bounds.Arguments.front(), /*KnowsTemplates=*/false).size() > 1)
    Out.change("launch-bounds", ChangeKind::Portable,
               {Edit::before(Threads, "("), Edit::after(Threads, ")")});
  if (Bounds.Arguments.size() == 1)
    return;
  Span Hints{Scan.id(), Threads.End, Scan.span(Bounds.Arguments.back()).End};
  Out.change("launch-bounds", ChangeKind::HipOnly, {Edit::remove(Hints)});
  if (Scan.text(Bounds.Arguments[1]) != "1" || Bounds.Arguments.size() > 2)
    Out.warning("launch-bounds", Scan.span(Name),
                "the minimum of blocks per multiprocessor is dropped, since HIP would read it as "
                "waves per execution unit; results are the same, but speed may differ");
}

void portLaunchBounds(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index = 0; Index < In.Scan.size(); ++Index)
      if (In.Scan.is(Index, "__launch_bounds__") && In.Scan.inCode(Index))
        if (std::optional<Call> Bounds = callAfter(In.Scan, Index);
            Bounds && !Bounds->Arguments.empty())
          portBounds(In.Scan, Index, *Bounds, Out);
}

} // namespace hipshift
