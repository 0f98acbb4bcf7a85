// The second way to write the rules' findings: CUDA's names stay, and so does the CUDA build.
//
// Renames become aliases in headers that only the HIP build sees, and changes that are right only
// under HIP get an `#if` with the original in its other arm.

#ifndef HIPSHIFT_RULES_KEEPCUDA_H
#define HIPSHIFT_RULES_KEEPCUDA_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

/// Lets the renames stand in the files that are to have HIP's names, and generates the header that
/// turns them back for NVIDIA's build.
void useHipNames(const RuleContext &Context, Findings &Out);

/// Takes out of Out the changes that an alias can do, and generates the aliases and the headers
/// that stand in for CUDA's.
void aliasRenames(const RuleContext &Context, Findings &Out);

/// Puts the lines that HIP-only changes touch under a test for HIP.
void fenceHipChanges(const RuleContext &Context, Findings &Out);

} // namespace hipshift

#endif
