// Keeps the comments and messages of a build file true to its edited commands.

#ifndef HIPSHIFT_BUILD_PROSE_H
#define HIPSHIFT_BUILD_PROSE_H

#include "hipshift/Core/File.h"

namespace hipshift {

/// Grows whole lines that are to be removed over the `#` comment that was about them alone, and
/// over a blank line where two would be left. Nothing before Earliest is taken.
Span withItsComment(const File &In, Span Lines, uint32_t Earliest);

/// Does the message say that something was not found, or must be installed?
bool tellsOfLack(llvm::StringRef Message);
/// The message with HIP's words for CUDA, its versions and nvcc. Names of settings stay.
std::string inHipsWords(llvm::StringRef Message);

} // namespace hipshift

#endif
