// Finds CUDA code in text that is not read as a source, by mappings/cuda-signs.tsv.
//
// Text that only speaks of CUDA, or that has it in a comment, does not count.

#ifndef HIPSHIFT_PROJECT_CUDASIGNS_H
#define HIPSHIFT_PROJECT_CUDASIGNS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace hipshift {

enum class CudaCode : uint8_t {
  Any,
  Unportable, ///< Only what the HIP compiler refuses as it is.
};

/// The part of Text that is the first sign of such code.
std::optional<llvm::StringRef> findCudaCode(llvm::StringRef Text, CudaCode Wanted);

/// The first line of a script that is no comment and that Pattern, a regular expression, matches.
std::optional<llvm::StringRef> findInScript(llvm::StringRef Text, llvm::StringRef Pattern);

/// Hands Visit each line of a file until it returns false. The file may be binary, or compressed by
/// gzip. Little of it is in memory at a time, so a very long line comes in pieces.
llvm::Error streamLines(llvm::StringRef Path, llvm::function_ref<bool(llvm::StringRef)> Visit);

} // namespace hipshift

#endif
