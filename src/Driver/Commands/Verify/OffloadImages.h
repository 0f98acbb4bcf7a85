// Reads the section `.llvm.offloading`, in which Clang's new offload driver keeps relocatable
// device code. LLVM's own reader refuses the format of any later Clang than itself.

#ifndef HIPSHIFT_DRIVER_COMMANDS_OFFLOADIMAGES_H
#define HIPSHIFT_DRIVER_COMMANDS_OFFLOADIMAGES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace hipshift {

/// The GPU of each image, with its features, as `gfx90a:xnack+`. They are views of Section.
llvm::Expected<std::vector<llvm::StringRef>> gpusOfOffloadImages(llvm::StringRef Section);

} // namespace hipshift

#endif
