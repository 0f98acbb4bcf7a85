// SPDX-License-Identifier: MIT-0
// Groups that are any set of lanes of one warp, and the partitions that make them.
// For AMD GPUs. Include "cooperative_groups.h" instead.
//
// A member's rank is the number of members in the lanes below it. Sources, distances and the bits
// of a vote are in ranks, not in lanes.
#ifndef HIPSHIFT_GROUPS_COALESCED_H
#define HIPSHIFT_GROUPS_COALESCED_H

#include "groups_block.h"

#include <type_traits>

namespace hipshift {
namespace cooperative_groups {
namespace detail {

/// What tiles and coalesced groups share: their lanes, and their place among their siblings.
class WarpGroup : public thread_group {
public:
  __device__ __forceinline__ WarpGroup(unsigned Members, unsigned Rank, unsigned Count)
      : thread_group(Scope::Warp, Members), Place(Rank), Siblings(Count) {}

  __device__ __forceinline__ unsigned meta_group_rank() const { return Place; }
  __device__ __forceinline__ unsigned meta_group_size() const { return Siblings; }

  __device__ __forceinline__ int any(int Vote) const { return any_sync(Lanes, Vote); }
  __device__ __forceinline__ int all(int Vote) const { return ballot_sync(Lanes, Vote) == Lanes; }

  __device__ __forceinline__ friend unsigned lanesOf(const WarpGroup &Team) { return Team.Lanes; }

private:
  unsigned Place;
  unsigned Siblings;
};

__device__ __forceinline__ unsigned countOf(unsigned Lanes) {
  return static_cast<unsigned>(__builtin_popcount(Lanes));
}

/// The caller's share of Lanes, when they are dealt out in runs of Size.
__device__ __forceinline__ unsigned runOf(unsigned Lanes, unsigned Size) {
  if (Size == 0 || Size > 32 || (Size & (Size - 1)) != 0)
    __builtin_trap();
  const unsigned First = countOf(Lanes & lanemask_lt()) & ~(Size - 1);
  const unsigned From = Lanes & ~0u << wavefront::positionOfRank(Lanes, First);
  if (countOf(From) <= Size)
    return From;
  return From & ~(~0u << wavefront::positionOfRank(From, Size));
}

} // namespace detail

class coalesced_group : public detail::WarpGroup {
public:
  __device__ __forceinline__ explicit coalesced_group(const WarpGroup &Team) : WarpGroup(Team) {}

  __device__ __forceinline__ unsigned num_threads() const { return detail::countOf(Lanes); }
  __device__ __forceinline__ unsigned size() const { return num_threads(); }
  __device__ __forceinline__ unsigned thread_rank() const {
    return detail::countOf(Lanes & lanemask_lt());
  }
  __device__ __forceinline__ void sync() const { syncwarp(Lanes); }

  template <class Type>
  __device__ __forceinline__ Type shfl(HIPSHIFT_MAYBE_UNSET Type Value, int Source) const {
    const unsigned Rank = static_cast<unsigned>(Source) & 31;
    return wavefront::readInWarp(Value, Rank == 0 ? static_cast<unsigned>(__builtin_ctz(Lanes))
                                                  : wavefront::positionOfRank(Lanes, Rank));
  }
  template <class Type>
  __device__ __forceinline__ Type shfl_up(HIPSHIFT_MAYBE_UNSET Type Value, int Delta) const {
    return fromRankOrSelf(Value, thread_rank() - static_cast<unsigned>(Delta));
  }
  template <class Type>
  __device__ __forceinline__ Type shfl_down(HIPSHIFT_MAYBE_UNSET Type Value, unsigned Delta) const {
    return fromRankOrSelf(Value, thread_rank() + Delta);
  }

  __device__ __forceinline__ unsigned ballot(int Vote) const {
    return asRanks(ballot_sync(Lanes, Vote));
  }
  template <class Type> __device__ __forceinline__ unsigned match_any(Type Value) const {
    return asRanks(match_any_sync(Lanes, Value));
  }
  template <class Type>
  __device__ __forceinline__ unsigned match_all(Type Value, int &AllMatch) const {
    return asRanks(match_all_sync(Lanes, Value, &AllMatch));
  }

private:
  template <class Type>
  __device__ __forceinline__ Type fromRankOrSelf(Type Value, unsigned Rank) const {
    return wavefront::readInWarp(Value,
                                 Rank < size() ? wavefront::positionOfRank(Lanes, Rank) : laneid());
  }

  __device__ __forceinline__ unsigned asRanks(unsigned Chosen) const {
    if (Lanes == ~0u)
      return Chosen;
    unsigned Ranks = 0;
    for (; Chosen != 0; Chosen &= Chosen - 1)
      Ranks |= 1u << detail::countOf(Lanes & (Chosen - 1) & ~Chosen);
    return Ranks;
  }
};

__device__ __forceinline__ coalesced_group coalesced_threads() {
  return coalesced_group({activemask(), 0, 1});
}

/// Splits a block, or a group within a warp, into groups of a power of two up to 32 threads.
__device__ __forceinline__ thread_group tiled_partition(const thread_group &Parent, unsigned Size) {
  unsigned Lanes = Parent.Lanes;
  if (Parent.Extent != thread_group::Scope::Warp) {
    const unsigned Rest = thread_block::num_threads() - (thread_block::thread_rank() & ~31u);
    Lanes = Rest < 32 ? (1u << Rest) - 1 : ~0u;
  }
  return thread_group(thread_group::Scope::Warp, detail::runOf(Lanes, Size));
}

__device__ __forceinline__ coalesced_group tiled_partition(const coalesced_group &Parent,
                                                           unsigned Size) {
  const unsigned Lanes = detail::runOf(lanesOf(Parent), Size);
  if (Parent.size() <= Size)
    return Parent;
  return coalesced_group({Lanes, Parent.thread_rank() / Size, (Parent.size() + Size - 1) / Size});
}

__device__ __forceinline__ coalesced_group binary_partition(const detail::WarpGroup &Parent,
                                                            bool Side) {
  const unsigned Ayes = ballot_sync(lanesOf(Parent), Side);
  const unsigned Noes = lanesOf(Parent) & ~Ayes;
  const bool Split = Ayes != 0 && Noes != 0;
  return coalesced_group({Side ? Ayes : Noes, Split && Side ? 1u : 0u, Split ? 2u : 1u});
}

/// Groups are numbered in the order of their first lanes.
template <class Label>
__device__ __forceinline__ coalesced_group labeled_partition(const detail::WarpGroup &Parent,
                                                             Label Key) {
  static_assert(std::is_integral<Label>::value, "a label is an integer or a pointer");
  const unsigned Peers = match_any_sync(lanesOf(Parent), Key);
  const unsigned Firsts = ballot_sync(lanesOf(Parent), (Peers & lanemask_lt()) == 0);
  return coalesced_group(
      {Peers, detail::countOf(Firsts & (Peers - 1) & ~Peers), detail::countOf(Firsts)});
}

template <class Pointee>
__device__ __forceinline__ coalesced_group labeled_partition(const detail::WarpGroup &Parent,
                                                             Pointee *Key) {
  return labeled_partition(Parent, reinterpret_cast<unsigned long long>(Key));
}

__device__ __forceinline__ coalesced_group labeled_partition(const detail::WarpGroup &Parent,
                                                             bool Key) {
  return binary_partition(Parent, Key);
}

} // namespace cooperative_groups
} // namespace hipshift

#endif
