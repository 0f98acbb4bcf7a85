// Launches and kernels that ask for more threads or memory than an AMD GPU has.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Architectures.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

void reportWideLaunches(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::WideLaunch))
    Out.warning(Rule::LaunchSize, Each.Where,
                "this launch has " + Twine(Each.Number) + " threads along " + Each.Name +
                    ", and HIP refuses 2^32 or more; use fewer blocks, and let each thread loop");
}

void reportSharedMemory(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const auto Least = min_element(Targets, [](const Architecture &A, const Architecture &B) {
    return A.SharedBytes < B.SharedBytes;
  });
  for (ArrayRef<Fact> Uses : Context.Facts.byPlace(FactKind::SharedMemory)) {
    // A template or a macro may ask for several sizes at one place.
    const Fact &Most =
        *max_element(Uses, [](const Fact &A, const Fact &B) { return A.Number < B.Number; });
    if (Least == Targets.end() || Most.Number <= Least->SharedBytes)
      continue;
    const bool Varies = any_of(Uses, [&](const Fact &Each) { return Each.Number != Most.Number; });
    const std::string Excess = ((Varies ? "up to " : "") + Twine(Most.Number) +
                                " bytes of shared memory, and a block on " + Least->Name + " has " +
                                Twine(Least->SharedBytes) + "; use smaller tiles")
                                   .str();
    if (Most.is(Trait::Declared))
      Out.error(Rule::SharedMemorySize, Most.Where, "this kernel declares " + Excess);
    else
      Out.warning(Rule::SharedMemorySize, Most.Where, "this call fails: it asks for " + Excess);
  }
}

void reportLocalMemory(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const auto Least = min_element(Targets, [](const Architecture &A, const Architecture &B) {
    return A.LocalBytes < B.LocalBytes;
  });
  for (const Fact &Each : Context.Facts.of(FactKind::LocalMemory))
    if (Each.Number == 0 && Context.Options.Rocm < VersionTuple(7))
      Out.error(Rule::LocalMemory, Each.Where,
                "device code can call 'alloca' only from ROCm 7 on; use an array of a fixed size, "
                "or pass --rocm-version 7 if the port need not build on older releases");
    else if (Least != Targets.end() && Each.Number > Least->LocalBytes)
      Out.error(Rule::LocalMemory, Each.Where,
                "this variable takes " + Twine(Each.Number) + " bytes, and a thread on " +
                    Least->Name + " has " + Twine(Least->LocalBytes) +
                    "; give each thread a part of a buffer in global memory");
}

} // namespace hipshift
