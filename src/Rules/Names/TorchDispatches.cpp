// PyTorch's dispatch macros no longer take a tensor's `type()`, and take its `scalar_type()` in
// every release that has a ROCm build.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "hipshift/Scan/Syntax.h"

using namespace llvm;

namespace hipshift {

void portTorchDispatches(const RuleContext &Context, Findings &Out) {
  if (!usesTorch(Context.Code))
    return;
  auto Dispatches = [](StringRef Word) { return Word.starts_with("AT_DISPATCH_"); };
  for (const Source &In : Context.Code.Sources) {
    const ScannedFile &Scan = In.Scan;
    for (uint32_t Name : Scan.findWords(Dispatches)) {
      if (!Scan.is(Name + 1, "(") || Scan.partner(Name + 1) == None)
        continue;
      for (TokenRange Argument :
           splitAtCommas(Scan, {Name + 2, Scan.partner(Name + 1)}, /*KnowsTemplates=*/false))
        if (const uint32_t Member = Argument.End - 3;
            Argument.size() > 4 && is_contained({".", "->"}, Scan.text(Member - 1)) &&
            Scan.is(Member, "type") && Scan.is(Member + 1, "("))
          Out.change(Rule::TorchDispatch, ChangeKind::Portable,
                     {Edit::replace(Scan.span(Member), "scalar_type")});
    }
  }
}

} // namespace hipshift
