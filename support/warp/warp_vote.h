// SPDX-License-Identifier: MIT-0
// Votes, matches and reductions within a 32-lane warp, on AMD GPUs. Include "warp.h" instead.
//
// Lanes that run a call together may pass different masks, so each takes the wavefront's answer
// and keeps the part that its own mask names. Loops here run the same way for every active lane:
// a cross-lane instruction after a divergent exit would not see the lanes that it is meant to.
#ifndef HIPSHIFT_WARP_VOTE_H
#define HIPSHIFT_WARP_VOTE_H

#include "wavefront.h"

namespace hipshift {

/// The caller's place in its warp, from 0 to 31.
__device__ __forceinline__ unsigned laneid() { return wavefront::lane() & 31; }

__device__ __forceinline__ unsigned activemask() { return wavefront::warpBallot(true); }

/// The lanes are together already; this orders their memory accesses.
__device__ __forceinline__ void syncwarp(unsigned = ~0u) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

__device__ __forceinline__ unsigned ballot_sync(unsigned Mask, int Vote) {
  return wavefront::warpBallot(wavefront::pinnedVote(Vote)) & Mask;
}

__device__ __forceinline__ int any_sync(unsigned Mask, int Vote) {
  return ballot_sync(Mask, Vote) != 0;
}

__device__ __forceinline__ int all_sync(unsigned Mask, int Vote) { return !any_sync(Mask, !Vote); }

__device__ __forceinline__ int uni_sync(unsigned Mask, int Vote) {
  const unsigned Ayes = ballot_sync(Mask, Vote);
  const unsigned Noes = ballot_sync(Mask, !Vote);
  return Ayes == 0 || Noes == 0;
}

/// The position of the Offset-th set bit of Mask, counting up or down from bit Base; ~0u if none.
__device__ __forceinline__ unsigned fns(unsigned Mask, unsigned Base, int Offset) {
  if (Base > 31)
    return ~0u;
  if (Offset == 0)
    return (Mask >> Base & 1) != 0 ? Base : ~0u;
  const unsigned Before = Offset > 0 ? Mask & ~(~0u << Base) : Mask & ~(~1u << Base);
  const unsigned Rank = static_cast<unsigned>(__builtin_popcount(Before)) +
                        static_cast<unsigned>(Offset) - (Offset > 0);
  return Rank < static_cast<unsigned>(__builtin_popcount(Mask))
             ? wavefront::positionOfRank(Mask, Rank)
             : ~0u;
}

namespace wavefront {

// What a match compares: the bits of the value, so that 0.0 and -0.0 differ and a NaN equals
// itself.
__device__ __forceinline__ unsigned keyOf(int Value) { return static_cast<unsigned>(Value); }
__device__ __forceinline__ unsigned keyOf(unsigned Value) { return Value; }
__device__ __forceinline__ unsigned keyOf(float Value) {
  return __builtin_bit_cast(unsigned, Value);
}
__device__ __forceinline__ Mask keyOf(long Value) { return static_cast<Mask>(Value); }
__device__ __forceinline__ Mask keyOf(unsigned long Value) { return Value; }
__device__ __forceinline__ Mask keyOf(long long Value) { return static_cast<Mask>(Value); }
__device__ __forceinline__ Mask keyOf(unsigned long long Value) { return Value; }
__device__ __forceinline__ Mask keyOf(double Value) { return __builtin_bit_cast(Mask, Value); }

/// Key as lane Source has it. Every active lane must name the same source.
__device__ __forceinline__ unsigned broadcast(unsigned Key, int Source) {
  return static_cast<unsigned>(__builtin_amdgcn_readlane(Key, Source));
}

__device__ __forceinline__ Mask broadcast(Mask Key, int Source) {
  return static_cast<Mask>(broadcast(static_cast<unsigned>(Key >> 32), Source)) << 32 |
         broadcast(static_cast<unsigned>(Key), Source);
}

/// The active lanes that have the caller's key. Takes one round for each distinct key.
template <class Type> __device__ __forceinline__ Mask lanesWithKey(Type Key) {
  Mask Peers = 0;
  for (Mask Pending = ballot(true); Pending != 0;) {
    const bool Same = Key == broadcast(Key, __builtin_ctzll(Pending));
    const Mask Round = ballot(Same);
    Peers = Same ? Round : Peers;
    Pending &= ~Round;
  }
  return Peers;
}

/// Combines Value over the active lanes of Lanes, with an associative, commutative operation.
/// It is fastest where those are a whole segment of Width lanes.
template <unsigned Width = 32, class Type, class Operation>
__device__ __forceinline__ Type reduce(unsigned Lanes, Type Value, Operation Combine) {
  const unsigned Members = Lanes & activemask();
  if (ballot(Members != ~0u >> (32 - Width) << (laneid() & ~(Width - 1))) == 0) {
#pragma unroll
    for (unsigned Flip = Width / 2; Flip != 0; Flip /= 2)
      Value = Combine(Value, read(Value, lane() ^ Flip));
    return Value;
  }
  // The members form a list. Each round doubles the stretch of it that a member has combined.
  const unsigned End = 32;
  const unsigned Later = Members & (~1u << laneid());
  unsigned Next = Later != 0 ? static_cast<unsigned>(__builtin_ctz(Later)) : End;
  while (ballot(Next != End) != 0) {
    const Type Rest = readInWarp(Value, Next);
    const unsigned AfterNext = readInWarp(Next, Next);
    Value = Next != End ? Combine(Value, Rest) : Value;
    Next = Next != End ? AfterNext : End;
  }
  return readInWarp(Value, static_cast<unsigned>(__builtin_ffs(static_cast<int>(Members)) - 1));
}

} // namespace wavefront

template <class Type>
__device__ __forceinline__ unsigned match_any_sync(unsigned Mask, Type Value) {
  return wavefront::warpPart(wavefront::lanesWithKey(wavefront::keyOf(Value))) & Mask;
}

template <class Type>
__device__ __forceinline__ unsigned match_all_sync(unsigned Mask, Type Value, int *AllMatch) {
  const unsigned Members = Mask & activemask();
  const auto Key = wavefront::keyOf(Value);
  const unsigned First = static_cast<unsigned>(__builtin_ffs(static_cast<int>(Members)) - 1);
  const int Agreed = all_sync(Mask, Key == wavefront::readInWarp(Key, First));
  *AllMatch = Agreed;
  return Agreed ? Members : 0;
}

#define HIPSHIFT_WARP_REDUCTION(Name, Type, Result)                                                \
  __device__ __forceinline__ Type Name(unsigned Mask, Type Value) {                                \
    return wavefront::reduce(Mask, Value, [](Type Left, Type Right) { return Result; });           \
  }
HIPSHIFT_WARP_REDUCTION(reduce_add_sync, unsigned, Left + Right)
HIPSHIFT_WARP_REDUCTION(reduce_min_sync, unsigned, Left < Right ? Left : Right)
HIPSHIFT_WARP_REDUCTION(reduce_min_sync, int, Left < Right ? Left : Right)
HIPSHIFT_WARP_REDUCTION(reduce_max_sync, unsigned, Left < Right ? Right : Left)
HIPSHIFT_WARP_REDUCTION(reduce_max_sync, int, Left < Right ? Right : Left)
HIPSHIFT_WARP_REDUCTION(reduce_and_sync, unsigned, (Left & Right))
HIPSHIFT_WARP_REDUCTION(reduce_or_sync, unsigned, Left | Right)
HIPSHIFT_WARP_REDUCTION(reduce_xor_sync, unsigned, Left ^ Right)
#undef HIPSHIFT_WARP_REDUCTION

/// A signed sum wraps around.
__device__ __forceinline__ int reduce_add_sync(unsigned Mask, int Value) {
  return static_cast<int>(reduce_add_sync(Mask, static_cast<unsigned>(Value)));
}

} // namespace hipshift

#endif
