// Says what the checks could not vouch for, and keeps what only an option leads to from being an
// error.

#ifndef HIPSHIFT_DRIVER_PIPELINE_UNCHECKED_H
#define HIPSHIFT_DRIVER_PIPELINE_UNCHECKED_H

#include "Checks.h"

namespace hipshift {

struct FailedParse {
  std::string Cause;
  bool ByMachine = false;
};

/// Adds a diagnostic for each unit whose check failed or was cut short, and counts those units.
void reportUnchecked(const PortInputs &In, const std::map<VariantId, FailedParse> &Failures,
                     bool Settled, FinalSources &Sources);

/// Was this found under a setting that is not the default, in a file that has another check?
bool isFromOption(const Project &Code, const Fact &Found);

/// Makes warnings of the errors that the rules do not find without such facts.
void softenOptionErrors(const PortInputs &In, const RuleEngine &Engine, FinalSources &Sources);

} // namespace hipshift

#endif
