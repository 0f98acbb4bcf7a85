// Copies hip-cc into a port, with the settings that the project needs.
//
// hip-cc is the script that stands in for nvcc. Every build system shares the one copy.

#ifndef HIPSHIFT_BUILD_HIPCC_H
#define HIPSHIFT_BUILD_HIPCC_H

#include "hipshift/Build/Build.h"

namespace hipshift {

void addHipCc(const BuildContext &Context, Findings &Out);

/// Adds hip-ld, through which a host compiler's link gets a device link.
void addLinkStep(Findings &Out);
/// Does device code cross files in a target whose build does not ask for that?
bool addsRdc(const BuildContext &Context);

/// One word for the shell.
std::string shellQuoted(llvm::StringRef Word);
/// An array for Bash.
std::string shellList(llvm::ArrayRef<std::string> Words);
/// Replaces the rest of a support file's line that starts with Start.
void setLine(std::string &Text, llvm::StringRef Start, const std::string &Rest);

/// Adds the hip.mk that ported Makefiles include.
void addHipMk(const BuildOptions &Options, Findings &Out);

} // namespace hipshift

#endif
