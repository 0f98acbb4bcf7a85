// Lets atomicAdd on float and double use the GPU's instruction, where that is safe.
//
// By default HIP adds in a compare-and-swap loop, since the instruction does nothing on memory that
// the host or another GPU shares coherently.

#include "CoherentMemory.h"
#include "hipshift/Core/Facts/Device.h"

namespace hipshift {

void useFloatAtomics(const RuleContext &Context, Findings &Out) {
  if (!Context.Facts.of<RealAtomicAdd>().empty() && !mayUseCoherentMemory(Context))
    Out.HipFlags.insert("-munsafe-fp-atomics");
}

} // namespace hipshift
