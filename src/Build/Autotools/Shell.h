// Follows the control flow and the variables of a shell script, and runs no program.
//
// Any text can be followed: what is out of place is skipped, and what is unbalanced runs to the
// end.

#ifndef HIPSHIFT_BUILD_AUTOTOOLS_SHELL_H
#define HIPSHIFT_BUILD_AUTOTOOLS_SHELL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>

namespace hipshift::autotools {

using ShellVariables = std::map<std::string, std::string, std::less<>>;

/// Stands for a program. Stream holds what it reads, and then what it printed. Returns whether it
/// succeeded.
using ProgramRunner =
    llvm::function_ref<bool(llvm::ArrayRef<std::string> Words, std::string &Stream)>;

/// Returns false if the script was given up, for the time or the memory that it would take.
bool followShell(llvm::StringRef Script, ShellVariables &Variables, ProgramRunner Run);

} // namespace hipshift::autotools

#endif
