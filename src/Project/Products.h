// Tells what a build or an installer left in a project's folders from the project itself.

#ifndef HIPSHIFT_PROJECT_PRODUCTS_H
#define HIPSHIFT_PROJECT_PRODUCTS_H

#include "hipshift/Project/Discover.h"
#include "llvm/ADT/StringSet.h"

namespace hipshift {

/// Whether a folder is one that mappings/not-project.tsv describes.
std::optional<Omission> classifyFolder(const std::string &Absolute);
/// What CMake leaves among the sources when it builds there. It names the old folder and nvcc.
bool isCMakeLeftover(const std::string &Absolute);

/// What the project's files say of its products.
struct ProductClues {
  llvm::StringSet<> Targets; ///< The names of the files that Makefiles make.
  llvm::StringSet<> Stems;   ///< The names of the sources, with and without their extensions.
};

enum class Product : uint8_t {
  None,
  Built,
  NvidiaLibrary, ///< Holds NVIDIA's code. It may have been built here, or be someone else's.
};

/// Of a file that is neither code nor a build file. One that cannot be read is no product.
Product classifyProduct(const File &Found, const std::string &Absolute, const ProductClues &Clues);

} // namespace hipshift

#endif
