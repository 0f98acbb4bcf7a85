// PTX's types, and the C++ types that stand for them. Each exists once, so pointers compare.

#ifndef HIPSHIFT_PTX_TYPES_H
#define HIPSHIFT_PTX_TYPES_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace hipshift::ptx {

struct Type {
  enum Kind : uint8_t { Predicate, Unsigned, Signed, Float, Half };

  llvm::StringRef Name; ///< Without its dot, as `u32`.
  llvm::StringRef Cxx;
  Kind Class;
  unsigned Bits;

  bool isInteger() const { return Class == Unsigned || Class == Signed; }
};

const Type *findType(llvm::StringRef Name);
/// The integer type of a width, or null.
const Type *integerType(unsigned Bits, bool Signed = false);
/// The type of the register that an asm constraint letter names, or null.
const Type *constraintType(char Letter);

} // namespace hipshift::ptx

#endif
