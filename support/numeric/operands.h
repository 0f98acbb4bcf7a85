// SPDX-License-Identifier: MIT-0
// Operands that keep Clang from compiling device code to another meaning than nvcc does. For other
// types, and where the meaning is the same, each function returns its argument.
#ifndef HIPSHIFT_OPERANDS_H
#define HIPSHIFT_OPERANDS_H
#include "both_sides.h"
#ifdef __cplusplus
extern "C++" {
#include <type_traits>

namespace hipshift {
namespace operands {

template <class Type> HIPSHIFT_BOTH_SIDES constexpr Type nonzero(Type Value, std::false_type) {
  return Value;
}
template <class Type> HIPSHIFT_BOTH_SIDES constexpr Type nonzero(Type Value, std::true_type) {
#ifdef __HIP_DEVICE_COMPILE__
  return Value != 0 ? Value : Type(1);
#else
  return Value;
#endif
}

} // namespace operands

/// The byte to fill Memory with, a pointer or an array. For bools that is 0 or 1: Clang reads any
/// other byte as the number that it is.
template <class Memory> HIPSHIFT_BOTH_SIDES constexpr int fillFor(int Byte) {
  using Pointer = typename std::decay<Memory>::type;
  using Item = typename std::remove_all_extents<typename std::remove_pointer<Pointer>::type>::type;
  return std::is_same<typename std::remove_cv<Item>::type, bool>::value ? (Byte & 255) != 0 : Byte;
}

/// The divisor of a quotient that is thrown away if the divisor is zero. Clang would otherwise
/// conclude from the division that it is not, and drop the test.
template <class Type> HIPSHIFT_BOTH_SIDES constexpr Type divisor(Type Value) {
  return operands::nonzero(Value, std::is_integral<Type>());
}

#if defined(__HIP_DEVICE_COMPILE__) && (__clang_major__ == 21 || __clang_major__ == 22)
namespace operands {
template <class Type> HIPSHIFT_BOTH_SIDES Type inRegister(Type Value, std::false_type) {
  return Value;
}
template <class Type> HIPSHIFT_BOTH_SIDES Type inRegister(Type Value, std::true_type) {
  asm("" : "+v"(Value));
  return Value;
}
} // namespace operands
#endif

/// A negation, or the -1 of a product, that must be computed in its own arm of a choice. Clang 21
/// and 22 move it out, and can lose that arm's results on the way.
template <class Type> HIPSHIFT_BOTH_SIDES constexpr Type pinned(Type Value) {
#if defined(__HIP_DEVICE_COMPILE__) && (__clang_major__ == 21 || __clang_major__ == 22)
  using IsNumber =
      std::integral_constant<bool, std::is_arithmetic<Type>::value && sizeof(Type) >= 4>;
  return __builtin_is_constant_evaluated() ? Value : operands::inRegister(Value, IsNumber());
#else
  return Value;
#endif
}

} // namespace hipshift
}
#endif // __cplusplus
#endif
