// The flags that every ported HIP compile gets, by mappings/build/default-flags.tsv.
//
// Most define what C++ leaves undefined, in the way that nvcc's users have come to rely on. They
// go before the project's own flags, so that those win.

#ifndef HIPSHIFT_BUILD_DEFAULTFLAGS_H
#define HIPSHIFT_BUILD_DEFAULTFLAGS_H

#include <string>
#include <vector>

namespace hipshift {

std::vector<std::string> defaultHipFlags();

/// The same for a command that the user writes, where nothing else optimises device code as nvcc
/// does.
std::vector<std::string> standaloneHipFlags();

} // namespace hipshift

#endif
