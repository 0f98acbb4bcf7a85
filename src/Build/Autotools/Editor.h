// Ports Autoconf packages.
//
// configure is any shell script, so its probes are not rewritten. It runs hipshift/configure.sh
// first, which lays out a stand-in for the toolkit that they find. Only the paths that it spells,
// and the words of Makefiles that never pass through it, are edited.

#ifndef HIPSHIFT_BUILD_AUTOTOOLS_EDITOR_H
#define HIPSHIFT_BUILD_AUTOTOOLS_EDITOR_H

#include "Evaluation.h"

namespace hipshift::autotools {

/// What the packages of a tree ask of hipshift/configure.sh.
struct ScriptNeeds {
  std::set<std::string> Words;     ///< All that their probes spell.
  std::set<std::string> Variables; ///< Those for the toolkit's folder.
  /// Under `--keep-cuda`, what each variable of the edited Makefiles is for CUDA, and for HIP.
  std::map<std::string, std::pair<std::string, std::string>> Switched;
  bool WrapsCompilers = false;
  bool HasLinkStep = false;
};

/// Reports the files that do not parse. Returns whether there are none.
bool checkSyntax(const Package &Own, const Evaluation &Default, Findings &Out);

void portPackage(const BuildContext &Context, const Package &Own, const Evaluation &Default,
                 ScriptNeeds &Needs, Findings &Out);

void addConfigureScript(const BuildContext &Context, const ScriptNeeds &Needs, Findings &Out);

} // namespace hipshift::autotools

#endif
