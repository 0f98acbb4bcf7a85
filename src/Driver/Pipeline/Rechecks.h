// Decides which units must be parsed again after the draft has changed.
//
// An edit in an arm that a unit's preprocessor skipped cannot change that unit's parse. Without
// this, one such edit in a common header would have every unit parsed twice.

#ifndef HIPSHIFT_DRIVER_PIPELINE_RECHECKS_H
#define HIPSHIFT_DRIVER_PIPELINE_RECHECKS_H

#include "hipshift/Project/Project.h"
#include "hipshift/Semantic/Parser.h"

namespace hipshift {

class Rechecks {
public:
  /// Unless SparesSkipped, any edit to a file that a unit may include counts.
  Rechecks(const Project &Code, bool SparesSkipped) : Code(Code), SparesSkipped(SparesSkipped) {}

  /// Drops the jobs whose latest parse, which Facts describe, also holds for this draft.
  void keepNeeded(const Draft &Text, const FactSet &Facts, std::vector<ParseJob> &Jobs);
  void record(const ParseJob &Job, const ParseResult &Result);

private:
  struct Latest {
    Language Lang;
    std::string Standard;
    uint64_t Digest;
    std::set<std::string> Generated;
    bool Failed;
  };

  std::set<FileId> unitsThatSee(llvm::ArrayRef<Span> Changed, const FactSet &Facts) const;

  const Project &Code;
  bool SparesSkipped;
  std::map<FileId, Latest> Parses;
  Rewrite Earlier;
  std::map<std::string, std::string> EarlierGenerated;
};

} // namespace hipshift

#endif
