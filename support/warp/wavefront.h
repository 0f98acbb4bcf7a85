// SPDX-License-Identifier: MIT-0
// The AMD instructions that the warp functions are made of. Include "warp.h" instead.
//
// Lane numbers and masks here are the wavefront's, unless a name says "warp".
#ifndef HIPSHIFT_WAVEFRONT_H
#define HIPSHIFT_WAVEFRONT_H

#include <hip/hip_runtime.h>

// A shuffle may be given a value that only the source lane has set. Without this attribute Clang
// concludes that every lane took the branch that sets it.
#define HIPSHIFT_MAYBE_UNSET __attribute__((maybe_undef))

namespace hipshift {
namespace wavefront {

using Mask = unsigned long long;

__device__ __forceinline__ bool holdsTwoWarps() {
  // Clang 19 folds the builtin too late to simplify its users; later ones deprecate the macro.
#if __clang_major__ < 20 && defined(__AMDGCN_WAVEFRONT_SIZE__)
  return __AMDGCN_WAVEFRONT_SIZE__ == 64;
#else
  return __builtin_amdgcn_wavefrontsize() == 64;
#endif
}

__device__ __forceinline__ unsigned lane() {
  const unsigned Low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  return holdsTwoWarps() ? __builtin_amdgcn_mbcnt_hi(~0u, Low) : Low;
}

/// The first lane of the caller's warp.
__device__ __forceinline__ unsigned warpStart() { return holdsTwoWarps() ? lane() & 32 : 0; }

/// The 32 bits of Lanes that belong to the caller's warp.
__device__ __forceinline__ unsigned warpPart(Mask Lanes) {
  return static_cast<unsigned>(Lanes >> warpStart());
}

__device__ __forceinline__ Mask ballot(bool Vote) { return __builtin_amdgcn_ballot_w64(Vote); }

/// A vote that the user's code has computed. Clang fuses a ballot with the comparison behind it,
/// and then counts NaN as less or greater, which is also what `isfinite(x)` and `fabs(x) > 0`
/// become.
__device__ __forceinline__ bool pinnedVote(int Vote) {
  if (!__builtin_constant_p(Vote))
    asm("" : "+v"(Vote));
  return Vote != 0;
}

__device__ __forceinline__ unsigned warpBallot(bool Vote) { return warpPart(ballot(Vote)); }

/// The lowest of the lanes. There must be one.
__device__ __forceinline__ unsigned firstOf(Mask Lanes) {
  return static_cast<unsigned>(__builtin_ctzll(Lanes));
}

/// Value as lane Source has it, moved word by word. An inactive lane gives zeros.
template <class Type>
__device__ __forceinline__ Type read(HIPSHIFT_MAYBE_UNSET Type Value, unsigned Source) {
  int Words[(sizeof(Type) + sizeof(int) - 1) / sizeof(int)] = {};
  __builtin_memcpy(Words, static_cast<const void *>(__builtin_addressof(Value)), sizeof(Type));
#pragma unroll
  for (int &Word : Words)
    Word = __builtin_amdgcn_ds_bpermute(static_cast<int>(Source << 2), Word);
  __builtin_memcpy(static_cast<void *>(__builtin_addressof(Value)), Words, sizeof(Type));
  return Value;
}

/// The same, for a lane of the caller's warp.
template <class Type>
__device__ __forceinline__ Type readInWarp(HIPSHIFT_MAYBE_UNSET Type Value, unsigned WarpLane) {
  return read(Value, warpStart() | (WarpLane & 31));
}

/// The position of the set bit of Bits that has Rank set bits below it. There must be one.
__device__ __forceinline__ unsigned positionOfRank(unsigned Bits, unsigned Rank) {
  unsigned Position = 0;
#pragma unroll
  for (unsigned Step = 16; Step != 0; Step /= 2) {
    const unsigned Below = Bits & ((1u << (Position + Step)) - 1);
    if (static_cast<unsigned>(__builtin_popcount(Below)) <= Rank)
      Position += Step;
  }
  return Position;
}

} // namespace wavefront
} // namespace hipshift

#endif
