// Launches and kernels that ask for more threads or memory than an AMD GPU has.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Architectures.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

void reportWideLaunches(const RuleContext &Context, Findings &Out) {
  for (const WideLaunch &Launch : Context.Facts.of<WideLaunch>())
    Out.error(Rule::LaunchSize, Launch.Where,
              "this launch has " + Twine(Launch.Threads) + " threads along " +
                  Twine("xyz"[Launch.Axis]) +
                  ", and HIP refuses 2^32 or more; use fewer blocks, and let each thread loop");
}

void reportLocalMemory(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const auto Least = min_element(Targets, [](const Architecture &A, const Architecture &B) {
    return A.LocalBytes < B.LocalBytes;
  });
  for (const LargeLocal &Variable : Context.Facts.of<LargeLocal>())
    if (Least != Targets.end() && Variable.Bytes > Least->LocalBytes)
      Out.error(Rule::LocalMemory, Variable.Where,
                "this variable takes " + Twine(Variable.Bytes) + " bytes, and a thread on " +
                    Least->Name + " has " + Twine(Least->LocalBytes) +
                    "; give each thread a part of a buffer in global memory");
}

} // namespace hipshift
