// Writes the short form of hip-cc, which takes the usual flags and those that the Makefiles use.

#ifndef HIPSHIFT_BUILD_MAKE_SHORTCOMPILER_H
#define HIPSHIFT_BUILD_MAKE_SHORTCOMPILER_H

#include "Build/Make/Evaluate/Evaluation.h"
#include "hipshift/Build/Build.h"

namespace hipshift::make {

/// Ported and Runs are of the edited Makefiles. Adds nothing, and returns false, unless the short
/// form does all that they can ask of it in any arm.
bool addShortCompiler(const BuildContext &Context, const Tree &Ported,
                      llvm::ArrayRef<Evaluation> Runs, Findings &Out);

} // namespace hipshift::make

#endif
