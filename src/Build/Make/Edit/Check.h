// Compares what the ported Makefiles would run with what the originals would.
//
// This is the net under the editor: whatever it failed to port, or switched off, is an error.

#ifndef HIPSHIFT_BUILD_MAKE_CHECK_H
#define HIPSHIFT_BUILD_MAKE_CHECK_H

#include "Build/Make/Evaluate/Evaluation.h"
#include "hipshift/Build/Build.h"

namespace hipshift::make {

void checkPort(const BuildContext &Context, const Evaluation &Original, const Evaluation &Ported,
               Findings &Out);

/// Reports the programs of a run that no port can stand in for.
void reportPrograms(llvm::ArrayRef<Invocation> Invocations, Findings &Out);

} // namespace hipshift::make

#endif
