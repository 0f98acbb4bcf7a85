// What a command of the ported build still lacks for the sources that it compiles or links.

#ifndef HIPSHIFT_BUILD_MAKE_NEEDS_H
#define HIPSHIFT_BUILD_MAKE_NEEDS_H

#include "Build/HipCc.h"
#include "Build/Make/Evaluate/Evaluation.h"
#include "hipshift/Build/Build.h"

namespace hipshift::make {

struct Lacks {
  bool HipCompiler = false; ///< A host compiler runs it, and hip-cc must.
  bool HostFlags = false;
  bool Rdc = false;
  bool Runtime = false;

  bool any() const { return HipCompiler || HostFlags || Rdc || Runtime; }
};

Lacks lacksOf(const BuildContext &Context, const Evaluation &Run, size_t Index);

} // namespace hipshift::make

#endif
