#include "Checks.h"
#include "hipshift/Mappings/Architectures.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

bool isWorthParsing(const PortInputs &In, const FinalSources &Sources, const ProjectUnit &Unit) {
  const Source &Own = In.Code[Unit.File];
  if (Own.file().IsTemplate || (!Unit.Built && Own.Whole != Region::Shared))
    return false;
  // A build that is to be generated needs to know what every source defines.
  return any_of(Unit.Variants, [](const UnitVariant &Way) { return Way.Lang == Language::Hip; }) ||
         (In.Model.Units.empty() && In.Options.PortBuildFiles) ||
         !Sources.usesOf(Unit).Headers.empty();
}

CheckPlan::CheckPlan(const PortInputs &In, const FinalSources &First,
                     std::vector<unsigned> Releases)
    : In(In), Releases(std::move(Releases)), Gpus(In.Options.Build.Architectures) {
  if (Gpus.empty())
    Gpus = {DefaultGpu.str()};
  std::set<StringRef> Seen;
  for (const std::string &Name : Gpus)
    if (std::vector<Architecture> Known = findArchitectures(Name);
        Known.empty() || Seen.insert(Known.front().Family).second)
      Families.push_back(Name);
  auto NamesGpu = [](StringRef Word) {
    return Word.starts_with_insensitive("__gfx") || Word.starts_with("__amdgcn_");
  };
  if (Families.size() < Gpus.size())
    for (const Source &Code : In.Code.Sources)
      if (!Code.Scan.findWords(NamesGpu).empty())
        NamingGpus.insert(Code.id());
  chooseSettings(First);
}

/// Takes whole settings, the cheapest first, while they fit the limit.
void CheckPlan::chooseSettings(const FinalSources &First) {
  std::map<StringRef, std::vector<VariantId>> BySetting;
  size_t Units = 0;
  for (const ProjectUnit &Unit : In.Code.Units) {
    if (!isWorthParsing(In, First, Unit))
      continue;
    ++Units;
    for (auto [Index, Way] : drop_begin(enumerate(Unit.Variants)))
      for (const std::string &Setting : Way.Settings)
        BySetting[Setting].emplace_back(Unit.File, Index);
  }
  std::vector<std::pair<StringRef, std::vector<VariantId>>> ByCost(BySetting.begin(),
                                                                   BySetting.end());
  llvm::sort(ByCost, [](const auto &A, const auto &B) {
    return std::pair(A.second.size(), A.first) < std::pair(B.second.size(), B.first);
  });
  constexpr size_t LeastLimit = 16;
  size_t Limit = std::max(LeastLimit, Units / 4);
  for (const auto &[Setting, Variants] : ByCost) {
    size_t New = count_if(Variants, [&](VariantId Id) { return !Optional.count(Id); });
    if (Optional.size() + New <= Limit)
      Optional.insert(Variants.begin(), Variants.end());
    else
      Left.push_back(Setting.str());
  }
  append_range(Left, In.Model.UnreadSettings);
}

bool CheckPlan::includes(const ProjectUnit &Unit, uint16_t Variant) const {
  return Variant == 0 || Unit.Variants[Variant].Built || Optional.count({Unit.File, Variant});
}

std::vector<Check> CheckPlan::spread(const Check &Common, const ProjectUnit &Unit,
                                     uint16_t Variant) const {
  bool TellsGpusApart = any_of(Unit.Closure, [&](FileId Id) { return NamingGpus.count(Id); });
  std::vector<Check> All;
  auto Add = [&](StringRef Gpu, unsigned Rocm, Side Pass) {
    Check &Next = All.emplace_back(Common);
    Next.Gpu = Gpu;
    Next.Rocm = Rocm;
    Next.Pass = Pass;
  };
  for (unsigned Rocm : ArrayRef(Releases).take_front(
           OnEveryRelease.count({Unit.File, Variant}) ? Releases.size() : 1)) {
    // The host's pass is the same for every GPU.
    Add(DefaultGpu, Rocm, Side::Host);
    if (Common.Lang == Language::Hip)
      for (const std::string &Gpu : TellsGpusApart ? Gpus : Families)
        Add(Gpu, Rocm, Side::Device);
  }
  return All;
}

} // namespace hipshift
