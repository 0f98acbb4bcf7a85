// The paths that a source or a build file names, found before any of them is parsed.

#ifndef HIPSHIFT_PROJECT_REFERENCES_H
#define HIPSHIFT_PROJECT_REFERENCES_H

#include "hipshift/Core/File.h"
#include <vector>

namespace hipshift {

enum class ReferenceKind : uint8_t {
  Include, ///< By `#include`, or by Make's `include`.
  Input,   ///< A prerequisite in a Makefile, or an argument in CMake.
  Mention, ///< Any other word, which matters only if it names code.
  Target,  ///< A file that a Makefile makes.
};

struct Reference {
  /// As written, without a variable in front of it. It may be a glob.
  llvm::StringRef Path;
  ReferenceKind Kind;
};

std::vector<Reference> findReferences(const File &From);

} // namespace hipshift

#endif
