// Turns a command line into the options of Clang's front end.

#ifndef HIPSHIFT_SEMANTIC_FRONTEND_H
#define HIPSHIFT_SEMANTIC_FRONTEND_H

#include "Overlay.h"
#include "Toolchain.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace hipshift {

/// Null if Clang's driver rejects the arguments. What the driver looks at is not among the
/// observations of Files, but a failure to read is its trouble.
std::shared_ptr<clang::CompilerInvocation> makeInvocation(llvm::ArrayRef<std::string> Arguments,
                                                          Overlay &Files);

/// The folders in which Clang's driver looks for the system's headers. Empty if it cannot tell.
std::string findSystemFolders(const Toolchain &Tools, const Draft &Text);

/// An empty path stands for no precompiled header.
void usePrecompiled(clang::CompilerInvocation &Invocation, const std::string &Path);

/// Clang's own words for why makeInvocation gave nothing.
std::string complaintAbout(llvm::ArrayRef<std::string> Arguments, Overlay &Files);

} // namespace hipshift

#endif
