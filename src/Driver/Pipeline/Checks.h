// Chooses what is checked: which variants of each unit, for which GPUs and ROCm releases.

#ifndef HIPSHIFT_DRIVER_PIPELINE_CHECKS_H
#define HIPSHIFT_DRIVER_PIPELINE_CHECKS_H

#include "Drafts.h"
#include "hipshift/Semantic/Parser.h"

namespace hipshift {

/// A unit's file, and the index of one of its variants.
using VariantId = std::pair<FileId, uint16_t>;

bool isWorthParsing(const PortInputs &In, const FinalSources &Sources, const ProjectUnit &Unit);

class CheckPlan {
public:
  /// Releases has the newest first. First is the first draft, which shows what is worth parsing.
  CheckPlan(const PortInputs &In, const FinalSources &First, std::vector<unsigned> Releases);

  bool includes(const ProjectUnit &Unit, uint16_t Variant) const;
  /// Common, once for each release, GPU and pass that could see it otherwise.
  std::vector<Check> spread(const Check &Common, const ProjectUnit &Unit, uint16_t Variant) const;
  bool isNewest(const Check &What) const { return What.Rocm == Releases.front(); }

  /// From now on, older releases check this variant too.
  void addOlderReleases(VariantId Id) { OnEveryRelease.insert(Id); }
  /// The build's settings that are over the limit.
  const std::vector<std::string> &settingsLeft() const { return Left; }

private:
  void chooseSettings(const FinalSources &First);

  const PortInputs &In;
  std::vector<unsigned> Releases;
  std::vector<std::string> Gpus;     ///< All that were asked for.
  std::vector<std::string> Families; ///< The first of them from each family.
  std::set<FileId> NamingGpus;       ///< The files that test for one GPU.
  std::set<VariantId> Optional;
  std::set<VariantId> OnEveryRelease;
  std::vector<std::string> Left;
};

} // namespace hipshift

#endif
