// Launches and kernels that ask for more threads or shared memory than an AMD GPU has.

#include "Rule.h"
#include "hipshift/Mappings/Architectures.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

void reportWideLaunches(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::WideLaunch))
    Out.warning("launch-size", Each.Where,
                "this launch has " + Each.Detail + " threads along " + Each.Name +
                    ", and HIP refuses 2^32 or more; use fewer blocks, and let each thread loop");
}

void reportSharedMemory(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const auto Least = min_element(Targets, [](const Architecture &A, const Architecture &B) {
    return A.SharedBytes < B.SharedBytes;
  });
  for (const Fact &Each : Context.Facts.of(FactKind::SharedMemory)) {
    uint64_t Bytes = 0;
    if (Least == Targets.end() || !to_integer(Each.Detail, Bytes) || Bytes <= Least->SharedBytes)
      continue;
    const std::string Excess =
        (Each.Detail + " bytes of shared memory, and a block on " + Least->Name + " has " +
         Twine(Least->SharedBytes) + "; use smaller tiles")
            .str();
    if (Each.Name == "static")
      Out.error("shared-memory-size", Each.Where, "this kernel declares " + Excess);
    else
      Out.warning("shared-memory-size", Each.Where, "this call fails: it asks for " + Excess);
  }
}

} // namespace hipshift
