// What CMake's commands find when they ask about the toolkit.
//
// The editor writes these answers in place of the questions, and the interpreter takes the same, so
// the check sees the build that the port will make. Arguments may be expanded or as written.

#ifndef HIPSHIFT_BUILD_CMAKE_ANSWERS_H
#define HIPSHIFT_BUILD_CMAKE_ANSWERS_H

#include "Build/CMake/Evaluate/Interpreter.h"
#include "Build/Probes.h"

namespace hipshift::cmake {

struct Answer {
  std::vector<std::pair<std::string, std::string>> Variables;
  std::string Target = {};   ///< An imported target that the command declares.
  bool IsNvidiaOnly = false; ///< The two vendors' machines answer differently.
  bool IsGuess = false;      ///< It stands for what a program would have printed.
};

/// Absent if the command asks nothing about the toolkit. Owner is the script that holds it.
std::optional<Answer> answerOf(llvm::StringRef Command, Values Args, const Script &Owner,
                               const Workspace &Tree, Vendor Machine);

/// Whether the toolkit has a file. Absent if the path may be of something else.
std::optional<Probed> probePath(llvm::StringRef Path, const Workspace &Tree, Vendor Machine);

/// Whether a machine has the toolkit's library, header or function of this name, if it is one.
std::optional<Probed> probeName(llvm::StringRef Name, const Mappings &Tables, Vendor Machine);

/// The name of the package in an argument of pkg_check_modules, if it is one of the toolkit's.
std::optional<llvm::StringRef> toolkitModule(llvm::StringRef Argument, const Mappings &Tables);

} // namespace hipshift::cmake

#endif
