// Some of AMD's data-centre GPUs have no texture units, or ones that do not interpolate.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Architectures.h"
#include "hipshift/Mappings/NameGroups.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

/// The device functions are `tex2D`, `texCubemapLod`, `surf1Dwrite` and the like.
static bool isTextureFunction(const NameRow &Row) {
  return Row.Kind == NameKind::Function && Row.Owner->Name == "runtime" &&
         isIn(NameGroup::TextureFunction, Row.Name);
}

/// Is linear filtering chosen here, for a texture that holds floats? Code that reads integers as
/// normalised floats says so nearby.
static bool choosesLinearFilter(const NameUse &Use) {
  if (!isIn(NameGroup::LinearFilterMode, Use.Row->Target))
    return false;
  const ScannedFile &Scan = Use.scan();
  const Scope *Function = Scan.functionAt(Use.Tokens.First);
  if (Function && containsAny(Scan, Function->Body, {"cudaReadModeNormalizedFloat"}) &&
      !containsAny(Scan, Function->Body, {"cudaReadModeElementType"}))
    return false;
  return !is_contained({"==", "!=", "case"}, Scan.text(Scan.previous(Use.Tokens.First))) &&
         !is_contained({"==", "!="}, Scan.text(Use.Tokens.End));
}

void reportMissingTextures(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const auto NoTextures =
      find_if(Targets, [](const Architecture &Gpu) { return !Gpu.HasTextures; });
  for (const NameUse &Use : Context.Names)
    if (NoTextures != Targets.end() && isTextureFunction(*Use.Row))
      Out.error(Rule::NoTextures, Use.span(),
                NoTextures->Name + " has no texture units, so '" + Use.Row->Name +
                    "' does not compile for it; use a pointer to linear memory");
}

void reportLinearFilters(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const auto NoFilter = find_if(
      Targets, [](const Architecture &Gpu) { return Gpu.HasTextures && !Gpu.FiltersLinearly; });
  std::set<FileId> Warned;
  for (const NameUse &Use : Context.Names)
    if (NoFilter != Targets.end() && choosesLinearFilter(Use) && Context.isCompiled(Use.span()) &&
        Warned.insert(Use.In->id()).second)
      Out.warning(Rule::LinearFilter, Use.span(),
                  "HIP refuses linear filtering of float textures on " + NoFilter->Name +
                      "; fetch the neighbours and interpolate in the kernel");
}

} // namespace hipshift
