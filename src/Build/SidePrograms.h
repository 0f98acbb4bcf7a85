// What is known of other programs and projects than compilers and CUDA's libraries, by
// side-programs.tsv and cuda-projects.tsv in mappings/build/.

#ifndef HIPSHIFT_BUILD_SIDEPROGRAMS_H
#define HIPSHIFT_BUILD_SIDEPROGRAMS_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace hipshift {

enum class SideProgram : uint8_t {
  Unknown,
  Interpreter,
  VersionControl,
  Downloader,
  Unpacker,
  Copier,
  Linker,       ///< Makes a link to a file.
  PackageQuery, ///< Prints the flags of the packages that it is asked for.
  Query,        ///< Prints the flags of its own package.
  Wrapper,      ///< A compiler that adds its package's flags, and shows them if asked.
};

SideProgram sideProgramNamed(llvm::StringRef Path);

/// If a project or package of this name is CUDA's alone, what to do in its place. That may be
/// empty.
std::optional<llvm::StringRef> findCudaProject(llvm::StringRef Name);

} // namespace hipshift

#endif
