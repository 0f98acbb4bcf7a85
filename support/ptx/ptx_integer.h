// SPDX-License-Identifier: MIT-0
// PTX's integer and bit instructions. Each is defined for every input, as it is in PTX: a shift
// may be as long as it likes, and a field may run off the end of its word.
#ifndef HIPSHIFT_PTX_INTEGER_H
#define HIPSHIFT_PTX_INTEGER_H

#if defined(__HIP__)

#include "ptx.h"

namespace hipshift {
namespace ptx {

template <class T> HIPSHIFT_PTX_FUNCTION T least(T A, T B) { return A < B ? A : B; }
template <class T> HIPSHIFT_PTX_FUNCTION T greatest(T A, T B) { return A < B ? B : A; }

template <class T> HIPSHIFT_PTX_FUNCTION bool isNegative(T A) {
  return std::is_signed<T>::value && A >> (WidthOf<T> - 1) != 0;
}

/// The upper half of the full product.
template <class T> HIPSHIFT_PTX_FUNCTION T mul_hi(T A, T B) {
  constexpr bool Signed = std::is_signed<T>::value;
  using Long = typename std::conditional<Signed, int64_t, uint64_t>::type;
  using Longer = typename std::conditional<Signed, __int128, unsigned __int128>::type;
  using Product = typename std::conditional<sizeof(T) == 8, Longer, Long>::type;
  return static_cast<T>(static_cast<Product>(A) * B >> WidthOf<T>);
}

template <class T> HIPSHIFT_PTX_FUNCTION Unsigned<T> sad(T A, T B, Unsigned<T> Sum) {
  return static_cast<Unsigned<T>>(Sum + static_cast<Unsigned<T>>(greatest(A, B)) -
                                  static_cast<Unsigned<T>>(least(A, B)));
}

// PTX leaves division by zero to the hardware, which gives all ones.
template <class T> HIPSHIFT_PTX_FUNCTION T div(T A, T B) {
  if (std::is_signed<T>::value && B == static_cast<T>(-1))
    return static_cast<T>(0 - static_cast<Unsigned<T>>(A));
  return static_cast<T>(B == 0 ? -1 : A / B);
}

template <class T> HIPSHIFT_PTX_FUNCTION T rem(T A, T B) {
  if (std::is_signed<T>::value && B == static_cast<T>(-1))
    return 0;
  return static_cast<T>(B == 0 ? -1 : A % B);
}

template <class T> HIPSHIFT_PTX_FUNCTION T shl(T A, uint32_t Count) {
  return static_cast<T>(Count < WidthOf<T> ? A << Count : 0);
}

template <class T> HIPSHIFT_PTX_FUNCTION T shr(T A, uint32_t Count) {
  return static_cast<T>(Count < WidthOf<T> ? A >> Count : isNegative(A) ? -1 : 0);
}

/// A word whose lowest Count bits are set.
template <class T> HIPSHIFT_PTX_FUNCTION T lowBits(uint32_t Count) {
  return static_cast<T>(~shl(static_cast<T>(-1), Count));
}

/// The lowest Count bits, extended with zeros or, for a signed type, with the highest of them.
template <class T> HIPSHIFT_PTX_FUNCTION T szext(T A, uint32_t Count) {
  const uint32_t Spare = WidthOf<T> - least(Count, WidthOf<T>);
  return shr(static_cast<T>(shl(static_cast<Unsigned<T>>(A), Spare)), Spare);
}

/// Of a field's start or length, NVIDIA's GPUs read one byte for a 32-bit word, and all for a
/// longer.
template <class T> HIPSHIFT_PTX_FUNCTION uint32_t fieldOperand(uint32_t Given) {
  return sizeof(T) == 4 ? Given & 0xff : Given;
}

template <class T> HIPSHIFT_PTX_FUNCTION T bfe(T A, uint32_t Start, uint32_t Length) {
  return szext(shr(A, fieldOperand<T>(Start)), fieldOperand<T>(Length));
}

template <class T> HIPSHIFT_PTX_FUNCTION T bfi(T Field, T Word, uint32_t Start, uint32_t Length) {
  const T Mask = shl(lowBits<T>(fieldOperand<T>(Length)), fieldOperand<T>(Start));
  return (Word & ~Mask) | (shl(Field, fieldOperand<T>(Start)) & Mask);
}

HIPSHIFT_PTX_FUNCTION uint32_t bmsk(uint32_t Start, uint32_t Length) {
  return shl(lowBits<uint32_t>(Length), Start);
}

template <class T> HIPSHIFT_PTX_FUNCTION uint32_t clz(T A) {
  if (A == 0)
    return WidthOf<T>;
  return static_cast<uint32_t>(sizeof(T) == 8 ? __builtin_clzll(A)
                                              : __builtin_clz(static_cast<uint32_t>(A)));
}

/// The position of the highest bit that differs from the sign, or all ones.
template <class T> HIPSHIFT_PTX_FUNCTION uint32_t bfind(T A) {
  return WidthOf<T> - 1 - clz(static_cast<Unsigned<T>>(isNegative(A) ? ~A : A));
}

template <class T> HIPSHIFT_PTX_FUNCTION uint32_t bfind_shiftamt(T A) {
  const uint32_t Position = bfind(A);
  return Position == ~0u ? Position : WidthOf<T> - 1 - Position;
}

template <class T> HIPSHIFT_PTX_FUNCTION uint64_t product24(T A, T B) {
  return static_cast<uint64_t>(static_cast<int64_t>(szext(A, 24)) * szext(B, 24));
}
template <class T> HIPSHIFT_PTX_FUNCTION uint32_t mul24_lo(T A, T B) {
  return static_cast<uint32_t>(product24(A, B));
}
template <class T> HIPSHIFT_PTX_FUNCTION uint32_t mul24_hi(T A, T B) {
  return static_cast<uint32_t>(product24(A, B) >> 16);
}

/// Any function of three bits, given as its truth table. A constant table folds to a few
/// operations.
HIPSHIFT_PTX_FUNCTION uint32_t lop3(uint32_t A, uint32_t B, uint32_t C, uint32_t Table) {
  const auto Choose = [](uint32_t By, uint32_t One, uint32_t Zero) {
    return (By & One) | (~By & Zero);
  };
  const auto OfC = [&](uint32_t Rows) { return Choose(C, 0 - (Rows >> 1 & 1), 0 - (Rows & 1)); };
  const auto OfB = [&](uint32_t Rows) { return Choose(B, OfC(Rows >> 2), OfC(Rows)); };
  return Choose(A, OfB(Table >> 4), OfB(Table));
}

/// Each nibble of Selector picks a byte of High:Low, or with its top bit the sign of that byte.
HIPSHIFT_PTX_FUNCTION uint32_t prmt(uint32_t Low, uint32_t High, uint32_t Selector) {
  const uint32_t Pairs = (Selector & 0xff) | (Selector & 0xff00) << 8;
  const uint32_t Bytes = (Pairs | Pairs << 4) & 0x0f0f0f0f;
  const uint32_t Picked = __builtin_amdgcn_perm(High, Low, Bytes & 0x07070707);
  const uint32_t Signs = (Picked >> 7 & 0x01010101) * 0xff;
  const uint32_t WantsSign = (Bytes >> 3 & 0x01010101) * 0xff;
  return (Picked & ~WantsSign) | (Signs & WantsSign);
}

/// A named mode of prmt, which is four selectors to choose from.
HIPSHIFT_PTX_FUNCTION uint32_t prmt_from(uint64_t Selectors, uint32_t Low, uint32_t High,
                                         uint32_t Choice) {
  return prmt(Low, High, static_cast<uint32_t>(Selectors >> (Choice & 3) * 16) & 0x7777);
}

/// The nearest value that To can hold.
template <class To, class From> HIPSHIFT_PTX_FUNCTION To saturate(From A) {
  constexpr uint64_t Highest = ~0ull >> (64 - WidthOf<To> + std::is_signed<To>::value);
  constexpr int64_t Lowest = std::is_signed<To>::value ? static_cast<int64_t>(~Highest) : 0;
  if (isNegative(A))
    return static_cast<To>(greatest(static_cast<int64_t>(A), Lowest));
  return static_cast<To>(least(static_cast<uint64_t>(A), Highest));
}

template <class T>
HIPSHIFT_PTX_FUNCTION uint32_t pack_saturated(int32_t High, int32_t Low, uint32_t Rest) {
  const auto Field = [](int32_t A) -> uint32_t { return static_cast<Unsigned<T>>(saturate<T>(A)); };
  return shl(Rest, 2 * WidthOf<T>) | Field(High) << WidthOf<T> | Field(Low);
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
