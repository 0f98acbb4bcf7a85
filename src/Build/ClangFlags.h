// Asks the table of Clang's driver about a flag.

#ifndef HIPSHIFT_BUILD_CLANGFLAGS_H
#define HIPSHIFT_BUILD_CLANGFLAGS_H

#include <string>

namespace hipshift {

/// False for a word that would stop `clang++` as an unknown or unsupported argument.
bool isClangFlag(const std::string &Word);

} // namespace hipshift

#endif
