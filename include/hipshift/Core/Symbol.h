// The words in the facts SymbolDefined and SymbolNeeded.

#ifndef HIPSHIFT_CORE_SYMBOL_H
#define HIPSHIFT_CORE_SYMBOL_H

#include "llvm/ADT/StringRef.h"

namespace hipshift::symbol {

// What it is, in Detail. They are worded for diagnostics.
constexpr llvm::StringLiteral Host = "host symbol";
constexpr llvm::StringLiteral Kernel = "kernel";
constexpr llvm::StringLiteral DeviceFunction = "device function";
constexpr llvm::StringLiteral SharedFunction = "host and device function";
constexpr llvm::StringLiteral DeviceVariable = "device variable";

/// The value of a definition that may not be repeated in another unit.
constexpr llvm::StringLiteral Strong = "strong";

// The value of a need: one of these, or the name of the device function that has it.
constexpr llvm::StringLiteral Always = "<always>";
constexpr llvm::StringLiteral Perhaps = "<perhaps>";

} // namespace hipshift::symbol

#endif
