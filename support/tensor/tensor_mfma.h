// SPDX-License-Identifier: MIT-0
// Products of NVIDIA's fragments on the matrix cores of CDNA GPUs. Include "tensor_product.h".
//
// A matrix instruction reads and writes all 64 lanes whichever are active, so nothing here may run
// unless all are. It multiplies 16 rows by 16 columns, of which each warp of the wavefront supplies
// 8. The products of one warp's rows with the other's columns land in registers that are dropped.
#ifndef HIPSHIFT_TENSOR_MFMA_H
#define HIPSHIFT_TENSOR_MFMA_H

#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) ||    \
    defined(__gfx950__)
#define HIPSHIFT_HAS_MFMA 1

#include "full_wavefronts.h"
#include "tensor_formats.h"
#include "wavefront.h"

namespace hipshift {
namespace tensor {
namespace mfma {

template <class Sum> using Sums = Vector<Sum, 4>;

template <class Operand, int Depth>
HIPSHIFT_TENSOR_FUNCTION Operand pairAt(const uint32_t (&Registers)[Depth], int First) {
  const Vector<uint32_t, 2> Pair = {Registers[First], First + 1 < Depth ? Registers[First + 1] : 0};
  return __builtin_bit_cast(Operand, Pair);
}

// add gives Sum plus the products of A and B. It passes B first, which transposes the result so
// that a lane gets neighbouring columns, as in NVIDIA's layout.

template <int Depth>
HIPSHIFT_TENSOR_FUNCTION Sums<float> add(f16, f16, const uint32_t (&A)[Depth],
                                         const uint32_t (&B)[Depth], Sums<float> Sum) {
  using Operand = Vector<_Float16, 4>;
#pragma unroll
  for (int K = 0; K < Depth; K += 2)
    Sum = __builtin_amdgcn_mfma_f32_16x16x16f16(pairAt<Operand>(B, K), pairAt<Operand>(A, K), Sum,
                                                0, 0, 0);
  return Sum;
}

template <int Depth>
HIPSHIFT_TENSOR_FUNCTION Sums<float> add(bf16, bf16, const uint32_t (&A)[Depth],
                                         const uint32_t (&B)[Depth], Sums<float> Sum) {
  using Operand = Vector<short, 4>;
#pragma unroll
  for (int K = 0; K < Depth; K += 2)
    Sum = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(pairAt<Operand>(B, K), pairAt<Operand>(A, K),
                                                    Sum, 0, 0, 0);
  return Sum;
}

template <int Depth>
HIPSHIFT_TENSOR_FUNCTION Sums<float> add(tf32, tf32, const uint32_t (&A)[Depth],
                                         const uint32_t (&B)[Depth], Sums<float> Sum) {
#pragma unroll
  for (int K = 0; K < Depth; ++K)
    Sum = __builtin_amdgcn_mfma_f32_16x16x4f32(__builtin_bit_cast(float, B[K]),
                                               __builtin_bit_cast(float, A[K]), Sum, 0, 0, 0);
  return Sum;
}

/// Pairs of 16-bit floats that are multiplied as floats.
template <class Pairs> struct Widened : Format<Widened<Pairs>, uint32_t, float> {};

template <class Pairs, int Depth>
HIPSHIFT_TENSOR_FUNCTION Sums<float> add(Widened<Pairs>, Widened<Pairs>, const uint32_t (&A)[Depth],
                                         const uint32_t (&B)[Depth], Sums<float> Sum) {
#pragma unroll
  for (int K = 0; K < 2 * Depth; ++K)
    Sum = __builtin_amdgcn_mfma_f32_16x16x4f32(Pairs::item(B[K / 2], K % 2),
                                               Pairs::item(A[K / 2], K % 2), Sum, 0, 0, 0);
  return Sum;
}

template <int Depth>
HIPSHIFT_TENSOR_FUNCTION Sums<double> add(f64_rn, f64_rn, const double (&A)[Depth],
                                          const double (&B)[Depth], Sums<double> Sum) {
#pragma unroll
  for (int K = 0; K < Depth; ++K)
    Sum = __builtin_amdgcn_mfma_f64_16x16x4f64(B[K], A[K], Sum, 0, 0, 0);
  return Sum;
}

template <int Depth>
HIPSHIFT_TENSOR_FUNCTION Sums<int32_t> add(s8, s8, const uint32_t (&A)[Depth],
                                           const uint32_t (&B)[Depth], Sums<int32_t> Sum) {
#ifdef __gfx90a__
#pragma unroll
  for (int K = 0; K < Depth; ++K)
    Sum = __builtin_amdgcn_mfma_i32_16x16x16i8(int32_t(B[K]), int32_t(A[K]), Sum, 0, 0, 0);
#else
#pragma unroll
  for (int K = 0; K < Depth; K += 2)
    Sum =
        __builtin_amdgcn_mfma_i32_16x16x32_i8(pairAt<long>(B, K), pairAt<long>(A, K), Sum, 0, 0, 0);
#endif
  return Sum;
}

/// The instructions take only signed bytes. An unsigned one is worth 256 times its top bit more.
template <int Depth> struct TopBits {
  uint32_t Registers[Depth];
  HIPSHIFT_TENSOR_FUNCTION explicit TopBits(const uint32_t (&Whole)[Depth]) {
#pragma unroll
    for (int K = 0; K < Depth; ++K)
      Registers[K] = Whole[K] >> 7 & 0x01010101;
  }
};

template <int Depth>
HIPSHIFT_TENSOR_FUNCTION Sums<int32_t> add(s8, u8, const uint32_t (&A)[Depth],
                                           const uint32_t (&B)[Depth], Sums<int32_t> Sum) {
  return add(s8(), s8(), A, B, Sum) +
         256 * add(s8(), s8(), A, TopBits<Depth>(B).Registers, Sums<int32_t>(0));
}

template <bool SignedB, int Depth>
HIPSHIFT_TENSOR_FUNCTION Sums<int32_t> add(u8, Bytes<SignedB> FormatB, const uint32_t (&A)[Depth],
                                           const uint32_t (&B)[Depth], Sums<int32_t> Sum) {
  return add(s8(), FormatB, A, B, Sum) +
         256 * add(s8(), FormatB, TopBits<Depth>(A).Registers, B, Sums<int32_t>(0));
}

template <class Format> struct Takes : std::true_type {};
template <> struct Takes<b1_and> : std::false_type {};
template <> struct Takes<b1_xor> : std::false_type {};
template <> struct Takes<f64_rz> : std::false_type {};
template <> struct Takes<f64_rd> : std::false_type {};
template <> struct Takes<f64_ru> : std::false_type {};

/// The format to multiply in if a factor is subnormal: gfx90a's instructions for 16-bit floats take
/// those for zero, and its instructions for floats do not.
template <class Format> struct Careful {
  using Type = Format;
  template <class Registers> static HIPSHIFT_TENSOR_FUNCTION uint32_t isNeeded(const Registers &) {
    return 0;
  }
};

#if defined(__gfx90a__) && !defined(HIPSHIFT_TENSOR_FLUSH_SUBNORMALS)
template <class Pairs> struct CarefulPairs {
  using Type = Widened<Pairs>;
  template <int Slices, int Depth>
  static HIPSHIFT_TENSOR_FUNCTION uint32_t isNeeded(const uint32_t (&Registers)[Slices][Depth]) {
    using Bits = Vector<uint16_t, 2>;
    // Doubling drops the sign, and the subtraction makes zero the largest of all.
    Bits Least = 0xffff;
#pragma unroll
    for (int At = 0; At < Slices * Depth; ++At)
      Least = __builtin_elementwise_min(
          Least, __builtin_bit_cast(Bits, Registers[At / Depth][At % Depth]) * Bits(2) - Bits(1));
    const Bits LeastNormal = (2 << Pairs::FractionBits) - 1;
    return __builtin_bit_cast(uint32_t, __builtin_elementwise_sub_sat(LeastNormal, Least));
  }
};
template <> struct Careful<f16> : CarefulPairs<f16> {};
template <> struct Careful<bf16> : CarefulPairs<bf16> {};
#endif

// NVIDIA's lane number has the bits (t0 t1 g0 g1 g2 warp), lowest first, where g is the row or
// column and t the place in it. An operand's has them as (g0 warp g1 g2 t0 t1). The instruction for
// doubles deals out its results differently, so it needs B's as (g1 g2 g0 warp t0 t1).

HIPSHIFT_TENSOR_FUNCTION unsigned fragmentLaneOf(unsigned Lane) {
  return Lane >> 4 | (Lane & 1) << 2 | (Lane & 12) << 1 | (Lane & 2) << 4;
}
HIPSHIFT_TENSOR_FUNCTION unsigned fragmentLaneOfDoubleB(unsigned Lane) {
  return Lane >> 4 | (Lane & 4) | (Lane & 3) << 3 | (Lane & 8) << 2;
}

template <class Register, int Slices, int Depth>
HIPSHIFT_TENSOR_FUNCTION void gather(Register (&To)[Slices][Depth],
                                     const Register (&From)[Slices][Depth], unsigned Source) {
#pragma unroll
  for (int At = 0; At < Slices * Depth; ++At)
    To[At / Depth][At % Depth] = wavefront::read(From[At / Depth][At % Depth], Source);
}

/// The inverse of gather.
template <class Sum> HIPSHIFT_TENSOR_FUNCTION Sum scatter(Sum Value, unsigned Target) {
  int Words[sizeof(Sum) / 4];
  __builtin_memcpy(Words, &Value, sizeof Value);
#pragma unroll
  for (int &Word : Words)
    Word = __builtin_amdgcn_ds_permute(int(Target << 2), Word);
  return __builtin_bit_cast(Sum, Words);
}

template <class FormatA, class FormatB, class Sum, class Register, int Rows, int Columns, int Depth>
HIPSHIFT_TENSOR_FUNCTION void addAll(Sum (&D)[Rows][Columns][2], const Register (&A)[Rows][Depth],
                                     const Register (&B)[Columns][Depth], unsigned FragmentLane) {
  const bool SecondWarp = wavefront::lane() & 2;
#pragma unroll
  for (int At = 0; At < Rows * Columns; ++At) {
    Sum(&Own)[2] = D[At / Columns][At % Columns];
    Sums<Sum> Both = 0;
    if (FormatA::InOrder)
      Both = wavefront::read(Vector<Sum, 2>{Own[0], Own[1]}, FragmentLane).xyxy;
    Both = add(FormatA(), FormatB(), A[At / Columns], B[At % Columns], Both);
    Own[0] = scatter<Sum>(SecondWarp ? Both[2] : Both[0], FragmentLane);
    Own[1] = scatter<Sum>(SecondWarp ? Both[3] : Both[1], FragmentLane);
  }
}

/// Whether all 64 lanes are active, and both values are zero in each.
HIPSHIFT_TENSOR_FUNCTION bool zeroInAllLanes(uint32_t First, uint32_t Second) {
  // One comparison tests both, and the products of a tile share the subtraction.
  constexpr int UnsignedLess = 36;
  return __builtin_amdgcn_uicmp(First, __builtin_elementwise_sub_sat(1u, Second), UnsignedLess) ==
         ~0ull;
}

/// Gives Value, after a trap unless all lanes are active. The compiler sees no branch here, so the
/// products of a tile share the test and their permutations.
HIPSHIFT_TENSOR_FUNCTION unsigned inFullWavefront(unsigned Value) {
  asm("s_cmp_eq_u64 exec, -1\n\ts_cbranch_scc1 1f\n\ts_trap 2\n1:" : "+v"(Value) : : "scc");
  return Value;
}

/// As multiplyByShuffles, if every lane of the wavefront is active. Otherwise it returns false.
template <class FormatA, class FormatB, class Sum, class Register, int Rows, int Columns, int Depth>
HIPSHIFT_TENSOR_FUNCTION bool tryMultiply(Sum (&D)[Rows][Columns][2],
                                          const Register (&A)[Rows][Depth],
                                          const Register (&B)[Columns][Depth], std::true_type) {
  using CarefulA = typename Careful<FormatA>::Type;
  constexpr bool TakesAllFactors = std::is_same<CarefulA, FormatA>::value;
  const bool Token = token();
  bool MustBeFull = __builtin_constant_p(Token); // As a constant it would be decided too early.

  // These stand before the test so that the compiler computes the lane numbers only once.
  unsigned FragmentLane = fragmentLaneOf(wavefront::lane());
  if (MustBeFull && TakesAllFactors)
    FragmentLane = inFullWavefront(FragmentLane);
  Register OperandA[Rows][Depth], OperandB[Columns][Depth];
  gather(OperandA, A, FragmentLane);
  gather(OperandB, B, FormatA::InOrder ? fragmentLaneOfDoubleB(wavefront::lane()) : FragmentLane);

  const uint32_t SubnormalA = Careful<FormatA>::isNeeded(A);
  const uint32_t SubnormalB = Careful<FormatB>::isNeeded(B);
  if (MustBeFull || __builtin_expect(zeroInAllLanes(SubnormalA, SubnormalB), 1))
    addAll<FormatA, FormatB>(D, OperandA, OperandB, FragmentLane);
  // A second vote takes fewer instructions than the flags that LLVM makes of an `else`.
  if ((MustBeFull && TakesAllFactors) ||
      __builtin_expect(zeroInAllLanes(SubnormalA, SubnormalB), 1))
    return true;
  if (MustBeFull)
    FragmentLane = inFullWavefront(FragmentLane);
  else if (TakesAllFactors || !zeroInAllLanes(0, 0))
    return false;
  addAll<CarefulA, typename Careful<FormatB>::Type>(D, OperandA, OperandB, FragmentLane);
  return true;
}

template <class FormatA, class FormatB, class Result, class Left, class Right>
HIPSHIFT_TENSOR_FUNCTION bool tryMultiply(Result &, const Left &, const Right &, std::false_type) {
  return false;
}

} // namespace mfma
} // namespace tensor
} // namespace hipshift

#endif
#endif
