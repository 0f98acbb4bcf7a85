// Sweeps the warp functions over masks, widths, operands, types and block shapes.
// Only results that CUDA defines are noted.
#include "sweep.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

/// Some lanes of a warp have returned, and the rest are in two teams.
struct Teams {
  unsigned Alive;
  /// What the caller passes as its mask. It may name lanes that are gone.
  unsigned Mask;
  bool First;

  __device__ Teams() {
    const unsigned Rest = Sweep::threads() - Sweep::thread() / 32 * 32;
    const unsigned Split = Sweep::someLanes(4);
    Alive = (Rest < 32 ? (1u << Rest) - 1 : ~0u) & (Sweep::round() % 2 ? Sweep::someLanes(0) : ~0u);
    First = Sweep::isIn(Split);
    Mask = (First ? Split : ~Split) & (Sweep::round() % 4 == 3 ? Alive : ~0u);
  }
  __device__ bool has(unsigned Lane) const { return ((Mask & Alive) >> Lane & 1) != 0; }
};

/// The teams make the call together, each with its mask, or one after the other.
template <void Body(Sweep, const Teams &)> __global__ void inTeams(Sweep S) {
  const Teams T;
  if (!S.isIn(T.Alive))
    return;
  const int Turns = 1 + S.round() / 4 % 2;
  for (int Turn = 0; Turn < Turns; ++Turn)
    if (Turns == 1 || T.First == (Turn == 0))
      Body(S, T);
}

enum Direction { At, Up, Down, Across };

template <class T>
__device__ auto shuffle(Direction Way, unsigned Mask, T Value, int By, int Width) {
  return Way == At     ? __shfl_sync(Mask, Value, By, Width)
         : Way == Up   ? __shfl_up_sync(Mask, Value, By, Width)
         : Way == Down ? __shfl_down_sync(Mask, Value, By, Width)
                       : __shfl_xor_sync(Mask, Value, By, Width);
}

/// The lane that a shuffle reads, which decides only whether its result is defined.
__device__ int sourceOf(Direction Way, int By, int Width) {
  const int Lane = Sweep::lane(), Start = Lane / Width * Width;
  By &= 31;
  const int Source = Way == At     ? Start + By % Width
                     : Way == Up   ? Lane - By
                     : Way == Down ? Lane + By
                                   : Lane ^ By;
  return Source >= Start + Width || (Way == Up && Source < Start) ? Lane : Source;
}

template <Direction Way> __device__ void shuffles(Sweep S, const Teams &T) {
  for (int Width = 1; Width <= 32; Width *= 2) {
    const int By =
        S.round() % 3 ? S.ofWarp(Width) % 34 : static_cast<int>(S.ofThread(Width) % 140) - 70;
    const unsigned Result = shuffle(Way, T.Mask, S.edgyWord(9), By, Width);
    if (T.has(sourceOf(Way, By, Width)))
      S.note(Result);
  }
}

template <class T> __device__ void shuffleAs(Sweep S) {
  const Hash Bits = S.ofThread(0);
  T Value;
  memcpy(static_cast<void *>(&Value), &Bits, sizeof(T));
  S.note(__shfl_sync(~0u, Value, 7));
  S.note(__shfl_up_sync(~0u, Value, 3));
  S.note(__shfl_down_sync(~0u, Value, 5, 8));
  S.note(__shfl_xor_sync(~0u, Value, 17));
}

template <class... Types> __global__ void shuffleTypes(Sweep S) { (shuffleAs<Types>(S), ...); }

__global__ void shuffleUnset(Sweep S) {
  unsigned Ticket;
  if (S.lane() == 5)
    Ticket =
        static_cast<unsigned>(atomicAdd(S.Notes + S.round() * S.threads() + S.thread(), 3ull)) +
        S.thread();
  S.note(__shfl_sync(~0u, Ticket, 5));
}

__device__ int vote() { return Sweep::isIn(Sweep::someLanes(8)) ? Sweep::edgyWord(3) | 256 : 0; }

__device__ void ballots(Sweep S, const Teams &T) { S.note(__ballot_sync(T.Mask, vote())); }
__device__ void anys(Sweep S, const Teams &T) { S.note(__any_sync(T.Mask, vote())); }
__device__ void alls(Sweep S, const Teams &T) { S.note(__all_sync(T.Mask, vote())); }
__device__ void unis(Sweep S, const Teams &T) { S.note(__uni_sync(T.Mask, vote())); }

/// Keys from a small pool, some of which differ only in their sign or their high word.
template <class T> __device__ T key() {
  const Hash Pick = Sweep::ofThread(1) % (1 + Sweep::ofWarp(12) % 3 * Sweep::ofWarp(13) % 12);
  const Hash Bits =
      (Pick & 1) << (8 * sizeof(T) - 1) | (Pick & 2 ? ~0ull >> (65 - 8 * sizeof(T)) : Pick >> 2);
  T Key;
  memcpy(&Key, &Bits, sizeof(T));
  return Key;
}

template <class... Types> __device__ void matchAny(Sweep S, const Teams &T) {
  (S.note(__match_any_sync(T.Mask, key<Types>())), ...);
}

template <class... Types> __device__ void matchAll(Sweep S, const Teams &T) {
  int Agreed;
  ((S.note(__match_all_sync(T.Mask, key<Types>(), &Agreed)), S.note(Agreed)), ...);
}

template <class Word> __device__ void arithmetic(Sweep S, const Teams &T) {
  const Word Value = static_cast<Word>(S.edgyWord(2));
  S.note(__reduce_add_sync(T.Mask, Value));
  S.note(__reduce_min_sync(T.Mask, Value));
  S.note(__reduce_max_sync(T.Mask, Value));
}

__device__ void bitwise(Sweep S, const Teams &T) {
  const unsigned Bit = 1u << S.ofThread(2) % 32;
  S.note(__reduce_and_sync(T.Mask, ~Bit));
  S.note(__reduce_or_sync(T.Mask, Bit));
  S.note(__reduce_xor_sync(T.Mask, Bit));
}

__device__ void amongPeers(Sweep S, const Teams &T) {
  S.note(__reduce_add_sync(__match_any_sync(T.Mask, key<int>()), S.edgyWord(2)));
}

__device__ void throughMemory(Sweep S, const Teams &T) {
  __shared__ unsigned Cells[256];
  const unsigned Later = T.Mask & T.Alive & ~1u << S.lane();
  const unsigned Next = S.thread() - S.lane() + __ffs(Later ? Later : T.Mask & T.Alive) - 1;
  unsigned Value = S.edgyWord(5);
  for (unsigned Pass = 0; Pass <= S.thread() / 32 % 3; ++Pass) {
    Cells[S.thread()] = Value;
    __syncwarp(T.Mask);
    Value = 3 * Value + Cells[Next];
    __syncwarp(T.Mask);
  }
  S.note(Value);
}

__global__ void activeLanes(Sweep S) {
  const bool Stays = S.isIn(S.someLanes(0));
  __syncwarp();
  if (!Stays)
    return;
  const unsigned Active = __activemask();
  S.note(Active);
  S.note(warpSize + 0);
}

__global__ void setBits(Sweep S) {
  const unsigned Mask = S.edgyWord(0) & (S.round() % 2 ? S.edgyWord(1) : ~0u);
  for (int Offset = -33; Offset <= 33; ++Offset)
    S.note(__fns(Mask, S.lane(), Offset));
}

// CUDA 13 has no GPU that takes the forms without a mask: the recording uses what they meant.
__global__ void withoutMask(Sweep S) {
  const float Value = S.roughFloat(0);
  const int Vote = vote();
#ifdef RECORDING
  S.note(__shfl_sync(~0u, Value, 37));
  S.note(__shfl_up_sync(~0u, Value, 3, 16));
  S.note(__shfl_down_sync(~0u, Value, 9));
  S.note(__shfl_xor_sync(~0u, Value, 12, 8));
  S.note(__ballot_sync(~0u, Vote));
  S.note(__any_sync(~0u, Vote));
  S.note(__all_sync(~0u, Vote));
#else
  S.note(__shfl(Value, 37));
  S.note(__shfl_up(Value, 3, 16));
  S.note(__shfl_down(Value, 9));
  S.note(__shfl_xor(Value, 12, 8));
  S.note(__ballot(Vote));
  S.note(__any(Vote));
  S.note(__all(Vote));
#endif
}

int main() {
  using Long = long long;
  using ULong = unsigned long long;
  sweep("shfl_sync", inTeams<shuffles<At>>, AnyShape);
  sweep("shfl_up_sync", inTeams<shuffles<Up>>, AnyShape);
  sweep("shfl_down_sync", inTeams<shuffles<Down>>, AnyShape);
  sweep("shfl_xor_sync", inTeams<shuffles<Across>>, AnyShape);
  sweep("shuffles of integers",
        shuffleTypes<signed char, unsigned short, int, long, unsigned long, Long, ULong>,
        WholeWarps, 4);
  sweep("shuffles of floats",
        shuffleTypes<float, double, __half, __half2, __nv_bfloat16, __nv_bfloat162>, WholeWarps, 4);
  sweep("shuffle of a value that one lane set", shuffleUnset, WholeWarps, 4);
  sweep("ballot_sync", inTeams<ballots>, AnyShape);
  sweep("any_sync", inTeams<anys>, AnyShape);
  sweep("all_sync", inTeams<alls>, AnyShape);
  sweep("uni_sync", inTeams<unis>, AnyShape);
  sweep("match_any_sync", inTeams<matchAny<short, unsigned, long, ULong, float, double>>, AnyShape);
  sweep("match_all_sync", inTeams<matchAll<int, Long, unsigned long, float, double>>, AnyShape);
  sweep("reduce_{add,min,max}_sync of int", inTeams<arithmetic<int>>, AnyShape);
  sweep("reduce_{add,min,max}_sync of unsigned", inTeams<arithmetic<unsigned>>, AnyShape);
  sweep("reduce_{and,or,xor}_sync", inTeams<bitwise>, AnyShape);
  sweep("reduce_add_sync among peers", inTeams<amongPeers>, AnyShape);
  sweep("syncwarp", inTeams<throughMemory>, AnyShape);
  sweep("activemask, warpSize", activeLanes, AnyShape);
  sweep("fns", setBits, {64}, 16);
  sweep("shuffles and votes without a mask", withoutMask, WholeWarps);
}
