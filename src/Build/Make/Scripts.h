// Reads and ports the shell scripts that compile CUDA, compiler wrappers among them.

#ifndef HIPSHIFT_BUILD_MAKE_SCRIPTS_H
#define HIPSHIFT_BUILD_MAKE_SCRIPTS_H

#include "Build/Make/Evaluate/Evaluation.h"
#include "hipshift/Build/Build.h"

namespace hipshift::make {

/// What a script runs if it is started in its own folder and takes every branch.
std::vector<Invocation> readScript(const Tree &Project, const Mappings &Tables, const File &Script);

/// Returns whether any was edited.
bool portScripts(const BuildContext &Context, Findings &Out);

/// Ports a script whose answer decides what is built, if portScripts left it because it compiles
/// nothing. Returns whether it was edited.
bool portProbe(const BuildContext &Context, const File &Script, Findings &Out);

/// Does the word name a script of the project that would run a compiler whose name it is handed?
/// One that compares its arguments with `nvcc` chooses by the name instead.
bool takesCompilerName(const FileSet &Files, llvm::StringRef Word);

} // namespace hipshift::make

#endif
