// Sets up the parses of a draft as the ported build would set up its compiles.

#ifndef HIPSHIFT_DRIVER_PIPELINE_JOBS_H
#define HIPSHIFT_DRIVER_PIPELINE_JOBS_H

#include "Checks.h"

namespace hipshift {

/// The support headers, and stand-ins for the headers that the build makes from templates.
std::map<std::string, std::string> generatedFiles(const PortInputs &In, const FinalSources &Sources,
                                                  const Rewrite &Edited);

/// One job for each check of the plan, in the order of the units.
std::vector<ParseJob> makeJobs(const PortInputs &In, const FinalSources &Sources,
                               const CheckPlan &Plan, const Draft &Text);

/// The macros that the ported build defines beyond the project's own.
std::set<std::string> portDefines(const PortInputs &In, const LibrarySet &Libraries);

} // namespace hipshift

#endif
