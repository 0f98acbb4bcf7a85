#include "SoftwareTextures.h"
#include "Rules/Runtime/RunTimeSources.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Architectures.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Mappings/NameGroups.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace hipshift {
namespace {

struct Replacement {
  StringRef Target;
  StringRef Header;
  bool ProvesTextures;
};

const Replacement *findReplacement(StringRef Name) {
  static const StringMap<Replacement> Table = [] {
    StringMap<Replacement> Rows;
    readEmbeddedTable("mappings/software-textures.tsv", {"name", "target", "header", "proof"},
                      [&](Cells Row) { Rows[Row[0]] = {Row[1], Row[2], Row[3] == "yes"}; });
    return Rows;
  }();
  if (!Name.consume_back("_v2"))
    Name.consume_back("_v1");
  const auto Found = Table.find(Name);
  return Found == Table.end() ? nullptr : &Found->second;
}

bool provesTextures(const NameUse &Use) {
  const Replacement *Row = findReplacement(Use.Row->Name);
  return Row && Row->ProvesTextures;
}

/// HIP's hardware has only black for a border, and says nothing of another colour.
bool coloursBorder(const Source &In) {
  return In.Scan.mentions({"cudaAddressModeBorder", "CU_TR_ADDRESS_MODE_BORDER"}) &&
         In.Scan.mentions({"borderColor"});
}

/// A file by itself may declare a reference, or describe a copy of an array, and show nothing else.
bool hintsAtTextures(const Source &In) {
  return In.Scan.mentions({"srcArray", "dstArray"}) ||
         any_of(In.Scan.findAny({"texture", "surface"}),
                [&](uint32_t Index) { return In.Scan.is(Index + 1, "<"); });
}

bool isTextureFunction(StringRef Name) {
  return isIn(NameGroup::TextureFunction, Name) && findReplacement(Name);
}

bool hasSoftwareTextures(const Source &In) {
  return any_of(In.Scan.Includes,
                [](const Include &Line) { return isSoftwareTextureHeader(Line.Name); });
}

} // namespace

bool isTextureHandle(StringRef Handle) {
  return any_of(integerHandles(), [&](const HandleRow &Row) {
    return Row.Hip == Handle && findReplacement(Row.Cuda);
  });
}

bool isSoftwareTextureHeader(StringRef Header) { return Header.contains("hipshift/tex_"); }

TexturePlan planTextures(const RuleContext &Context) {
  TexturePlan Plan;
  const bool WasInSoftware = any_of(Context.Code.Sources, hasSoftwareTextures);
  if (!WasInSoftware && none_of(Context.Names, provesTextures) &&
      (Context.Options.SeesAllFiles || none_of(Context.Code.Sources, hintsAtTextures)))
    return Plan;

  const std::vector<Architecture> Gpus = findArchitectures(Context.Options.Architectures);
  const auto NoUnits = find_if(Gpus, [](const Architecture &Gpu) { return !Gpu.HasTextures; });
  const auto NoFilter = find_if(Gpus, [](const Architecture &Gpu) { return !Gpu.FiltersLinearly; });
  const bool HasGraphics = any_of(Gpus, [](const Architecture &Gpu) { return Gpu.HasGraphics; });
  for (const NameUse &Use : Context.Names) {
    const StringRef Name = Use.Row->Name;
    if (!Context.isShared(Use.span()))
      continue;
    if (isIn(NameGroup::TextureNeedsHardware, Name) ||
        (Name == "nvrtcCreateProgram" && runTimeKernelsMayName(Context, isTextureFunction)) ||
        (HasGraphics && isIn(NameGroup::TextureFromGraphics, Name)))
      Plan.Obstacles.push_back(&Use);
    else if (NoUnits != Gpus.end() && isIn(NameGroup::TextureFunction, Name) && provesTextures(Use))
      Plan.Needs.push_back({&Use, Rule::NoTextures,
                            (NoUnits->Name + " has no texture units for '" + Name + "'").str()});
    else if (NoFilter != Gpus.end() && isIn(NameGroup::LinearFilterMode, Name))
      Plan.Needs.push_back(
          {&Use, Rule::LinearFilter,
           ("HIP refuses linear filtering of float textures on " + NoFilter->Name).str()});
    else if (isIn(NameGroup::TextureNeedsSoftware, Name))
      Plan.Needs.push_back(
          {&Use, Rule::NoTextures,
           ("HIP's own textures do not give CUDA's results with '" + Name + "'").str()});
    else if (Name.ends_with_insensitive("border") && coloursBorder(*Use.In))
      Plan.Needs.push_back({&Use, Rule::NoTextures, "HIP's own textures have no border colour"});
  }
  const auto IsOfTexture = [](const auto &Use) { return isTextureHandle(Use.Handle); };
  const bool UsesIntegers =
      Context.Options.SeesAllFiles && (any_of(Context.Facts.of<PointerAsInteger>(), IsOfTexture) ||
                                       any_of(Context.Facts.of<IntegerAsPointer>(), IsOfTexture));
  // Files that are ported apart must agree, so the GPUs decide for them.
  const bool ForAnyProject =
      NoUnits != Gpus.end() || (!Context.Options.SeesAllFiles && NoFilter != Gpus.end());
  const bool IsWanted = WasInSoftware || ForAnyProject || UsesIntegers;
  if (Plan.Obstacles.empty()) {
    Plan.InSoftware = !Context.Options.ForHiprtc && (IsWanted || !Plan.Needs.empty());
    return Plan;
  }

  // Code that the build leaves out gives way to code that it compiles.
  const auto IsCompiled = [&](const NameUse *Use) { return Context.isCompiled(Use->span()); };
  if (const auto Built = find_if(Plan.Obstacles, IsCompiled); Built != Plan.Obstacles.end()) {
    Plan.Obstacles = {*Built};
    return Plan;
  }
  const bool BuildWantsSoftware =
      any_of(Plan.Needs, [&](const TexturePlan::Need &Need) { return IsCompiled(Need.Use); }) ||
      (IsWanted && any_of(Context.Names, [&](const NameUse &Use) {
         return provesTextures(Use) && IsCompiled(&Use);
       }));
  Plan.InSoftware = !Context.Options.ForHiprtc && BuildWantsSoftware;
  return Plan;
}

void SoftwareRows::replaceRows(MutableArrayRef<NameUse> Uses) {
  for (NameUse &Use : Uses)
    if (const Replacement *With = findReplacement(Use.Row->Name)) {
      const NameRow &Own = *Use.Row;
      const NameRow New{Own.Name,     Own.Kind, With->Target, Status::Exact, {},
                        With->Header, {},       {},           Own.Owner};
      Use.Row = &ByOwnRow.try_emplace(&Own, New).first->second;
    }
}

void includeSoftwareTextures(const RuleContext &Context, Findings &Out) {
  for (const NameUse &Use : Context.Names)
    if (Use.Row->Target == Use.Row->Name && isSoftwareTextureHeader(Use.Row->Header))
      requireHeader(Out, Rule::ApiName, Use.span(), Use.Row->Header);
}

void reportRefusedTextures(const RuleContext &Context, const TexturePlan &Plan, Findings &Out) {
  std::set<std::pair<FileId, Rule>> Reported;
  if (Plan.InSoftware) {
    for (const NameUse *Use : Plan.Obstacles)
      if (Reported.emplace(Use->In->id(), Rule::NoTextures).second)
        Out.error(Rule::NoTextures, Use->span(),
                  "'" + Use->Row->Name.str() +
                      "' works only with HIP's own textures, and this port has them in software");
    return;
  }
  const NameUse *Obstacle = Plan.Obstacles.empty() ? nullptr : Plan.Obstacles.front();
  for (const TexturePlan::Need &Need : Plan.Needs)
    if (Need.Use->Row->State == Status::Exact &&
        Reported.emplace(Need.Use->In->id(), Need.Id).second)
      Out.error(Need.Id, Need.Use->span(),
                Need.Why + ", and textures in software cannot work with " +
                    (Obstacle ? "'" + Obstacle->Row->Name.str() + "' at " +
                                    Context.Files.describe(Obstacle->span())
                              : "hipRTC"));
}

} // namespace hipshift
