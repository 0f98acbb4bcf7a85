#include "TensorCores.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

static bool includesWmma(const RuleContext &Context) {
  return any_of(Context.Code.Sources, [&](const Source &In) {
    return any_of(In.Scan.Includes, [&](const Include &Included) {
      return Included.Name == "mma.h" && Context.isShared(Included.Where);
    });
  });
}

void reportTensorCores(const RuleContext &Context, std::vector<Span> Products, Findings &Out) {
  if (includesWmma(Context))
    for (const Source &In : Context.Code.Sources)
      for (uint32_t Index : In.Scan.findAny({"mma_sync", "bmma_sync"}))
        Products.push_back(In.Scan.span(Index));
  erase_if(Products,
           [&](Span Where) { return !Context.isShared(Where) || !Context.isCompiled(Where); });
  if (!Products.empty())
    Out.warning(Rule::TensorCores, *min_element(Products),
                "the project's tensor-core code is ported with NVIDIA's fragment layout, which "
                "makes it slower than code written for AMD's matrix cores; for speed use "
                "hipBLASLt, Composable Kernel or rocWMMA");
}

} // namespace hipshift
