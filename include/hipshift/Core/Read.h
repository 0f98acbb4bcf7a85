// Reads files without holding more of them than was asked for. A pipe or a device may never end.

#ifndef HIPSHIFT_CORE_READ_H
#define HIPSHIFT_CORE_READ_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>

namespace hipshift {

/// The most that is held of any one file of the user's.
constexpr size_t MaxFileBytes = 32 << 20;

/// Hands a file to Take piece by piece, for as long as that returns true. `-` is standard input.
llvm::Error readInPieces(llvm::StringRef Path, llvm::function_ref<bool(llvm::StringRef)> Take);
/// The first Size bytes, or all if there are fewer.
llvm::Expected<std::string> readStart(llvm::StringRef Path, size_t Size);
/// Fails, with the file's name, if it has more than MaxFileBytes.
llvm::Expected<std::string> readWhole(llvm::StringRef Path);

} // namespace hipshift

#endif
