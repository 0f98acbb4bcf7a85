#include "hipshift/Ptx/Types.h"

using namespace llvm;

namespace hipshift::ptx {

// The b types come after the u types, which integerType finds first.
static constexpr Type Types[] = {
    {"pred", "bool", Type::Predicate, 1},
    {"u8", "uint8_t", Type::Unsigned, 8},
    {"u16", "uint16_t", Type::Unsigned, 16},
    {"u32", "uint32_t", Type::Unsigned, 32},
    {"u64", "uint64_t", Type::Unsigned, 64},
    {"b8", "uint8_t", Type::Unsigned, 8},
    {"b16", "uint16_t", Type::Unsigned, 16},
    {"b32", "uint32_t", Type::Unsigned, 32},
    {"b64", "uint64_t", Type::Unsigned, 64},
    {"s8", "int8_t", Type::Signed, 8},
    {"s16", "int16_t", Type::Signed, 16},
    {"s32", "int32_t", Type::Signed, 32},
    {"s64", "int64_t", Type::Signed, 64},
    {"f32", "float", Type::Float, 32},
    {"f64", "double", Type::Float, 64},
    {"f16", "_Float16", Type::Half, 16},
    {"bf16", "__bf16", Type::Half, 16},
    {"f16x2", "hipshift::ptx::f16x2", Type::Half, 32},
    {"bf16x2", "hipshift::ptx::bf16x2", Type::Half, 32},
    {"tf32", "uint32_t", Type::Unsigned, 32},
    {"e4m3x2", "uint16_t", Type::Unsigned, 16},
    {"e5m2x2", "uint16_t", Type::Unsigned, 16},
    // These are only factors of matrices, of which a register holds several.
    {"e4m3", "uint32_t", Type::Unsigned, 32},
    {"e5m2", "uint32_t", Type::Unsigned, 32},
    {"s4", "uint32_t", Type::Unsigned, 32},
    {"u4", "uint32_t", Type::Unsigned, 32},
    {"b1", "uint32_t", Type::Unsigned, 32},
};

const Type *findType(StringRef Name) {
  for (const Type &Each : Types)
    if (Each.Name == Name)
      return &Each;
  return nullptr;
}

const Type *integerType(unsigned Bits, bool Signed) {
  for (const Type &Each : Types)
    if (Each.Bits == Bits && Each.Class == (Signed ? Type::Signed : Type::Unsigned))
      return &Each;
  return nullptr;
}

const Type *constraintType(char Letter) {
  switch (Letter) {
  case 'h':
    return integerType(16);
  case 'r':
    return integerType(32);
  case 'l':
    return integerType(64);
  case 'f':
    return findType("f32");
  case 'd':
    return findType("f64");
  default:
    return nullptr;
  }
}

} // namespace hipshift::ptx
