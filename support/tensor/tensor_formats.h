// SPDX-License-Identifier: MIT-0
// The number formats of NVIDIA's tensor cores, under their names in PTX. Include "ptx_mma.h" or
// "wmma.h" instead.
//
// A register holds neighbouring factors of one row or column. A format that AMD's instructions lack
// is unpacked, exactly, into `Parts` registers of one that they have. That changes the order of the
// factors, but in the same way on both sides of a product.
#ifndef HIPSHIFT_TENSOR_FORMATS_H
#define HIPSHIFT_TENSOR_FORMATS_H

#include "rounding.h"
#include <stdint.h>

#define HIPSHIFT_TENSOR_FUNCTION __device__ __forceinline__

namespace hipshift {
namespace tensor {

template <class Item, int Count> using Vector = Item __attribute__((ext_vector_type(Count)));

template <class Self, class RegisterType, class SumType> struct Format {
  using Unpacked = Self;
  using Register = RegisterType;
  using Sum = SumType;
  static constexpr int Parts = 1;
  /// Each product is rounded into the running sum, so the order of the additions is defined.
  static constexpr bool InOrder = false;
  static HIPSHIFT_TENSOR_FUNCTION Register part(Register Whole, int) { return Whole; }
};

struct f16 : Format<f16, uint32_t, float> {
  static constexpr int FractionBits = 10;
  static HIPSHIFT_TENSOR_FUNCTION float item(uint32_t Pair, int Index) {
    return __builtin_bit_cast(Vector<_Float16, 2>, Pair)[Index];
  }
};

struct bf16 : Format<bf16, uint32_t, float> {
  static constexpr int FractionBits = 7;
  static HIPSHIFT_TENSOR_FUNCTION float item(uint32_t Pair, int Index) {
    return __builtin_bit_cast(float, Index ? Pair & 0xffff0000 : Pair << 16);
  }
};

struct tf32 : Format<tf32, uint32_t, float> {
  static HIPSHIFT_TENSOR_FUNCTION uint32_t part(uint32_t Whole, int) { return Whole & 0xffffe000; }
};

struct e5m2 : f16 {
  static constexpr int Parts = 2;
  static HIPSHIFT_TENSOR_FUNCTION uint32_t part(uint32_t Whole, int Index) {
    return Whole << 8 * Index & 0xff00ff00;
  }
};

struct e4m3 : f16 {
  static constexpr int Parts = 2;
  static HIPSHIFT_TENSOR_FUNCTION uint32_t part(uint32_t Whole, int Index) {
    const uint32_t High = e5m2::part(Whole, Index), Size = High >> 1 & 0x3f803f80;
    // All ones is NaN: only then does the carry fill the exponent. The factor corrects its bias.
    const uint32_t Bits = (High & 0x80008000) | Size | ((Size + 0x00800080) & 0x40004000);
    return __builtin_bit_cast(uint32_t,
                              __builtin_bit_cast(Vector<_Float16, 2>, Bits) * _Float16(256));
  }
};

template <bool Signed> struct Bytes : Format<Bytes<Signed>, uint32_t, int32_t> {
  static HIPSHIFT_TENSOR_FUNCTION int32_t item(uint32_t Four, int Index) {
    return Signed ? int32_t(int8_t(Four >> 8 * Index)) : int32_t(uint8_t(Four >> 8 * Index));
  }
};
using s8 = Bytes<true>;
using u8 = Bytes<false>;

template <bool Signed> struct Nibbles : s8 {
  static constexpr int Parts = 2;
  static HIPSHIFT_TENSOR_FUNCTION uint32_t part(uint32_t Whole, int Index) {
    const uint32_t Low = Whole >> 4 * Index & 0x0f0f0f0f;
    return Signed ? Low | (Low & 0x08080808) * 0x1e : Low;
  }
};
using s4 = Nibbles<true>;
using u4 = Nibbles<false>;

struct b1_and : Format<b1_and, uint32_t, int32_t> {};
struct b1_xor : Format<b1_xor, uint32_t, int32_t> {};

template <class Self> struct Doubles : Format<Self, double, double> {
  static constexpr bool InOrder = true;
};
struct f64_rn : Doubles<f64_rn> {};
struct f64_rz : Doubles<f64_rz> {};
struct f64_rd : Doubles<f64_rd> {};
struct f64_ru : Doubles<f64_ru> {};

// dot adds the products of two registers' factors to Sum. AMD's own dot product of 16-bit floats is
// no substitute, since on gfx90a it takes subnormal factors for zero.

template <class Pairs, int = Pairs::FractionBits>
HIPSHIFT_TENSOR_FUNCTION float dot(Pairs, Pairs, uint32_t A, uint32_t B, float Sum) {
  return __builtin_fmaf(Pairs::item(A, 1), Pairs::item(B, 1),
                        __builtin_fmaf(Pairs::item(A, 0), Pairs::item(B, 0), Sum));
}

HIPSHIFT_TENSOR_FUNCTION float dot(tf32, tf32, uint32_t A, uint32_t B, float Sum) {
  return __builtin_fmaf(__builtin_bit_cast(float, A), __builtin_bit_cast(float, B), Sum);
}

template <bool SignedA, bool SignedB>
HIPSHIFT_TENSOR_FUNCTION int32_t dot(Bytes<SignedA>, Bytes<SignedB>, uint32_t A, uint32_t B,
                                     int32_t Sum) {
#pragma unroll
  for (int Index = 0; Index < 4; ++Index)
    Sum += Bytes<SignedA>::item(A, Index) * Bytes<SignedB>::item(B, Index);
  return Sum;
}

HIPSHIFT_TENSOR_FUNCTION int32_t dot(b1_and, b1_and, uint32_t A, uint32_t B, int32_t Sum) {
  return Sum + __builtin_popcount(A & B);
}
HIPSHIFT_TENSOR_FUNCTION int32_t dot(b1_xor, b1_xor, uint32_t A, uint32_t B, int32_t Sum) {
  return Sum + __builtin_popcount(A ^ B);
}

#define HIPSHIFT_DOT_OF_DOUBLES(FORMAT, FMA)                                                       \
  HIPSHIFT_TENSOR_FUNCTION double dot(FORMAT, FORMAT, double A, double B, double Sum) {            \
    return FMA(A, B, Sum);                                                                         \
  }
HIPSHIFT_DOT_OF_DOUBLES(f64_rn, __builtin_fma)
HIPSHIFT_DOT_OF_DOUBLES(f64_rz, hipshift::fma_rz)
HIPSHIFT_DOT_OF_DOUBLES(f64_rd, hipshift::fma_rd)
HIPSHIFT_DOT_OF_DOUBLES(f64_ru, hipshift::fma_ru)
#undef HIPSHIFT_DOT_OF_DOUBLES

} // namespace tensor
} // namespace hipshift

#endif
