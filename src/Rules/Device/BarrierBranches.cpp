// Warns where only some threads of a wavefront wait on a barrier, latch or shared pipeline.
//
// A wavefront runs one side of a branch to its end before the other, so a lane that waits there
// keeps its neighbours from arriving. Lanes that leave a loop are held back in the same way.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Warp.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

void checkBarrierBranches(const RuleContext &Context, Findings &Out) {
  std::set<Span> Reported;
  for (const DividedWait &Wait : Context.Facts.of<DividedWait>()) {
    if (!Reported.insert(Wait.Condition.valid() ? Wait.Condition : Wait.Where).second)
      continue;
    Diagnostic &Made = Out.warning(
        Rule::BarrierInBranch, Wait.Where,
        "only some threads reach '" + Context.Files.text(Wait.Where) +
            "'; a wavefront runs one side of a branch at a time, so this hangs if a thread "
            "waits for one of its own 64 on the other side; branch on whole groups of 64");
    if (Wait.Condition.valid())
      Made.note(Wait.Condition, "the threads part here");
  }
}

} // namespace hipshift
