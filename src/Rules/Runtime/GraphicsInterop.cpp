// AMD's data-centre GPUs cannot hold an OpenGL context, so they have nothing to share with one.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Architectures.h"

using namespace llvm;

namespace hipshift {

/// A warning and no error: a viewer with no display has the same trouble on NVIDIA's data-centre
/// GPUs, and such programs mostly have a mode that draws nothing.
void reportGraphicsInterop(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const auto *Registers = find_if(Context.Names, [&](const NameUse &Use) {
    return Use.Row->Owner->Name == "gl" && Use.Row->Name.contains("Register") &&
           Context.isShared(Use.span()) && Context.isCompiled(Use.span());
  });
  const auto Headless = find_if(Targets, [](const Architecture &Gpu) { return !Gpu.HasGraphics; });
  if (Registers != Context.Names.end() && Headless != Targets.end())
    Out.warning(Rule::NoGraphics, Registers->span(),
                Headless->Name + " cannot run OpenGL, so '" + Registers->Row->Name +
                    "' fails there; port for a Radeon GPU, or copy the data through the host");
}

} // namespace hipshift
