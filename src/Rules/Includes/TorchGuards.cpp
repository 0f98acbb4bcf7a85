// Keeps a PyTorch extension in the arms that it takes under CUDA, although a ROCm build of PyTorch
// defines USE_ROCM.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/PythonEnvironment.h"

namespace hipshift {

void portTorchGuards(const RuleContext &Context, Findings &Out) {
  if (!usesTorch(Context.Code))
    return;
  for (const Source &In : Context.Code.Sources)
    for (auto [Branch, KnowsHip] : llvm::zip(In.Scan.Arms, In.KnowsHip)) {
      TokenRange Condition = In.Scan.Directives[Branch.Directive].operands();
      for (uint32_t Index = Condition.First; Index < Condition.End && !KnowsHip; ++Index)
        if (In.Scan.is(Index, TorchRocmMacro))
          Out.change(Rule::TorchGuard, ChangeKind::Portable,
                     {Edit::replace(In.Scan.span(Index), "HIPSHIFT_NEVER_DEFINED")});
    }
}

} // namespace hipshift
