// What one AMD GPU architecture can do, from mappings/architectures.tsv.

#ifndef HIPSHIFT_MAPPINGS_ARCHITECTURES_H
#define HIPSHIFT_MAPPINGS_ARCHITECTURES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace hipshift {

struct Architecture {
  llvm::StringRef Name;   ///< Without its features, as `gfx90a`.
  llvm::StringRef Family; ///< ROCm's headers offer the same to all GPUs of one family.
  /// What HIP reports as the compute capability: the leading digits of the name.
  unsigned Major = 0;
  unsigned Minor = 0;
  uint64_t SharedBytes = 0;
  uint64_t LocalBytes = 0;
  bool HasTextures = true;
  bool FiltersLinearly = true;
  bool HasGraphics = true;
};

/// The architectures that names such as `gfx90a:xnack-` stand for. Those that name no AMD GPU, as
/// `native` does not, are left out. The result holds views of Names.
std::vector<Architecture> findArchitectures(llvm::ArrayRef<std::string> Names);

} // namespace hipshift

#endif
