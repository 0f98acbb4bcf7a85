// The edits that the words of a family of Makefiles need, whatever is built with them.

#ifndef HIPSHIFT_BUILD_MAKE_WORDEDITS_H
#define HIPSHIFT_BUILD_MAKE_WORDEDITS_H

#include "Family.h"
#include "hipshift/Build/Build.h"

namespace hipshift::make {

constexpr Spellings MakeSpellings{"$(HIPSHIFT_CC)", "$(HIPSHIFT_CPPFLAGS)", "$(HIPSHIFT_LIBS)",
                                  "$(ROCM_PATH)", "$(HIP_ARCHITECTURES)"};

struct WordEdits : TextChanges {
  /// Assignments that the CUDA build took from the environment, and that the port must now make.
  std::set<std::string> Defaults;
};

WordEdits editWords(const BuildContext &Context, const Tree &Project, const Family &Group);

/// The runs of words that reach nvcc or its stand-in, in any arm.
std::vector<std::vector<std::string>> nvccWordsOf(const BuildContext &Context, const Tree &Project,
                                                  const Family &Group);

} // namespace hipshift::make

#endif
