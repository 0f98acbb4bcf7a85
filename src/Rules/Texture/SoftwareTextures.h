// Whether a port reads its textures with the GPU's texture units or in software.
//
// Handles and arrays of the two kinds do not mix, so the choice is one for the whole project. It
// rests on names, and on whether a parse has found a handle that is used as the integer it is in
// CUDA.

#ifndef HIPSHIFT_RULES_TEXTURE_SOFTWARETEXTURES_H
#define HIPSHIFT_RULES_TEXTURE_SOFTWARETEXTURES_H

#include "Rules/Engine/Rule.h"
#include <map>

namespace hipshift {

struct TexturePlan {
  /// A use that the texture units of a GPU that was asked for cannot serve.
  struct Need {
    const NameUse *Use;
    Rule Id;
    std::string Why;
  };

  bool InSoftware = false;
  std::vector<Need> Needs;
  /// Uses that cannot work with software: the first that the build compiles, or else all.
  std::vector<const NameUse *> Obstacles;
};

TexturePlan planTextures(const RuleContext &Context);

/// The rules that follow the plan. The engine has made it before any rule, and so calls them
/// itself.
void portTextureReferences(const RuleContext &Context, const TexturePlan &Plan, Findings &Out);
void reportRefusedTextures(const RuleContext &Context, const TexturePlan &Plan, Findings &Out);

/// Handle is the name of one of HIP's types.
bool isTextureHandle(llvm::StringRef Handle);
bool isSoftwareTextureHeader(llvm::StringRef Header);

/// The rows of mappings/software-textures.tsv, made as they are needed.
class SoftwareRows {
public:
  void replaceRows(llvm::MutableArrayRef<NameUse> Uses);

private:
  std::map<const NameRow *, NameRow> ByOwnRow;
};

} // namespace hipshift

#endif
