// Decides which checks must be parsed again after the draft has changed.
//
// An edit in an arm that a unit's preprocessor skipped cannot change that unit's parse. Without
// this, one such edit in a common header would have every unit parsed twice.

#ifndef HIPSHIFT_DRIVER_PIPELINE_RECHECKS_H
#define HIPSHIFT_DRIVER_PIPELINE_RECHECKS_H

#include "Checks.h"

namespace hipshift {

class Rechecks {
public:
  /// Unless SparesSkipped, any edit to a file that a unit may include counts.
  Rechecks(const Project &Code, bool SparesSkipped) : Code(Code), SparesSkipped(SparesSkipped) {}

  /// Drops the jobs whose latest parse, which Facts describe, also holds for this draft. The others
  /// stay needed until they are recorded.
  void keepNeeded(const Draft &Text, const FactSet &Facts, std::vector<ParseJob> &Jobs);
  void record(const ParseJob &Job, const ParseResult &Result);
  /// Its next jobs are needed, whatever the text.
  void forget(VariantId Id);

private:
  /// The passes and GPUs of one variant and release are repeated together.
  struct Latest {
    Language Lang;
    std::string Standard;
    uint64_t Digest;
    std::set<std::string> Generated;
  };

  std::set<VariantId> variantsThatSee(llvm::ArrayRef<Span> Changed, const FactSet &Facts) const;

  const Project &Code;
  bool SparesSkipped;
  std::map<std::pair<VariantId, unsigned>, Latest> Parses;
  Rewrite Earlier;
  std::map<std::string, std::string> EarlierGenerated;
};

} // namespace hipshift

#endif
