// Launches keep their chevrons. Those that are split are closed up, and those made by device code
// are manual work.

#include "Rule.h"

using namespace llvm;

namespace hipshift {

static bool runsOnDevice(const ScannedFile &Scan, uint32_t Index) {
  const Scope *Around = Scan.functionAt(Index);
  return Around && Scan.Tokens[Index].Directive == None &&
         containsAny(Scan, Around->Head, {"__global__", "__device__"}) &&
         !containsAny(Scan, Around->Head, {"__host__"});
}

void portLaunches(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources)
    for (const Launch &Each : findLaunches(In.Scan)) {
      const ScannedFile &Scan = In.Scan;
      for (auto [Triple, Text] : {std::pair(Each.Opening, "<<<"), std::pair(Each.Closing, ">>>")})
        if (Triple.size() > 1)
          Out.change("split-chevrons", ChangeKind::Portable,
                     {Edit::replace(Scan.span(Triple), Text)});
      if (runsOnDevice(Scan, Each.Opening.First))
        Out.error("device-launch", Scan.span(Each.Opening),
                  "HIP cannot launch a kernel from device code; launch it from the host, or make "
                  "it a __device__ function");
    }
}

} // namespace hipshift
