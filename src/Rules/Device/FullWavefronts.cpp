// Marks the kernels whose matrix products always run on full wavefronts, and so need no slow form.

#include "Rules/Engine/Rule.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Tensor.h"
#include "hipshift/Core/Facts/Warp.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

constexpr uint32_t WavefrontLanes = 64;

/// Is the kernel launched, and only with constant blocks of whole wavefronts?
static bool hasWholeBlocks(ArrayRef<KernelUse> Uses, StringRef Signature) {
  bool IsLaunched = false;
  for (const KernelUse &Use : Uses) {
    if (Use.Signature != Signature || Use.Role == KernelRole::Occupancy)
      continue;
    if (Use.Block.empty() || Use.Block[0] * Use.Block[1] * Use.Block[2] % WavefrontLanes != 0)
      return false;
    IsLaunched = true;
  }
  return IsLaunched;
}

/// Could text that no parse showed launch the kernel, or lead its threads another way?
static bool hasUnseenText(const RuleContext &Context, const ProductKernel &Kernel) {
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index : In.Scan.findAny({Context.Files.text(Kernel.Where)}))
      if (Context.isUntyped(In.Scan.span(Index)))
        return true;
  return any_of(Kernel.Bodies, [&](Span Body) {
    return any_of(Context.scan(Body.File).Arms, [&](const Arm &Inner) {
      return Body.contains(Inner.Body) && Context.isShared(Inner.Body) &&
             !Context.isCompiled(Inner.Body);
    });
  });
}

void markFullWavefronts(const RuleContext &Context, Findings &Out) {
  constexpr StringLiteral Mark = "hipshift::requireFullWavefronts();";
  for (ArrayRef<ProductKernel> Forms : Context.Facts.byPlace<ProductKernel>()) {
    const Span Brace = Forms.front().Brace;
    // A kernel with a layout may give each warp a wavefront, which is then half empty.
    if (!Brace.valid() || !Context.Facts.at<KernelLayout>(Forms.front().Where).empty() ||
        any_of(Forms, [&](const ProductKernel &Form) {
          return !Form.Together || !hasWholeBlocks(Context.Facts.of<KernelUse>(), Form.Signature) ||
                 hasUnseenText(Context, Form) || any_of(Form.Bodies, [&](Span Body) {
                   return Context.Files.text(Body).contains(Mark);
                 });
        }))
      continue;
    Out.change(Rule::TensorCores, ChangeKind::Portable,
               {firstStatement(Context.scan(Brace.File), Brace, Mark, 0)})
        .needs("hipshift/full_wavefronts.h");
  }
}

} // namespace hipshift
