// Source that a program compiles with NVRTC: files of the tree, and string literals.

#ifndef HIPSHIFT_RULES_RUNTIMESOURCES_H
#define HIPSHIFT_RULES_RUNTIMESOURCES_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

/// The files that the program names in a string and the build does not compile, and those that
/// they include. Empty for a project that does not use NVRTC.
std::set<FileId> findRunTimeFiles(const Mappings &Tables, const Project &Code);

/// Whether source that is compiled at run time may have such a word. It may if the project does not
/// hold its kernels.
bool runTimeKernelsMayName(const RuleContext &Context,
                           llvm::function_ref<bool(llvm::StringRef)> Is);

/// Ports the literals, and builds the support headers that all such source needs into the program.
/// It follows the rules, since it reads what they did to the files.
void portRunTimeSources(const RuleContext &Context, Findings &Out);

} // namespace hipshift

#endif
