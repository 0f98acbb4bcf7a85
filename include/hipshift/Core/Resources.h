// The files of mappings/ and support/, which are embedded in the executable.

#ifndef HIPSHIFT_CORE_RESOURCES_H
#define HIPSHIFT_CORE_RESOURCES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace hipshift {

struct Resource {
  /// From the top of the repository, as `mappings/libraries.tsv`. A support header's lacks the
  /// folder of its group, as in `support/warp.h`.
  const char *Path;
  const char *Begin;
  const char *End; ///< Points at a zero byte.

  llvm::StringRef text() const { return {Begin, static_cast<size_t>(End - Begin)}; }
};

/// All resources, sorted by path. The build generates the definition.
llvm::ArrayRef<Resource> allResources();
/// The resources whose path starts with Prefix.
llvm::ArrayRef<Resource> resourcesUnder(llvm::StringRef Prefix);
std::optional<llvm::StringRef> findResource(llvm::StringRef Path);
/// A resource that the program is built with.
llvm::StringRef resource(llvm::StringRef Path);

llvm::StringRef toolVersion();

} // namespace hipshift

#endif
