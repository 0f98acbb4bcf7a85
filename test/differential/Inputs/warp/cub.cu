// Sweeps the parts of CUB whose results depend on the width of a warp.
#include "sweep.h"

#include <cub/cub.cuh>

constexpr int Items = 4;
constexpr int MaxThreads = 160;

struct Larger {
  __device__ unsigned operator()(unsigned A, unsigned B) const { return A < B ? B : A; }
};

struct Before {
  __device__ bool operator()(unsigned A, unsigned B) const { return A < B; }
};

/// Whole warps drop out at random, so the halves of a wavefront diverge.
__device__ bool warpSitsOut() { return Sweep::ofWarp(20) % 4 == 0; }

__device__ void fill(unsigned (&Values)[Items]) {
  for (int Item = 0; Item < Items; ++Item)
    Values[Item] = Sweep::edgyWord(Item);
}

__device__ void noteAll(Sweep S, const unsigned (&Values)[Items]) {
  for (unsigned Value : Values)
    S.note(Value);
}

template <class Reduce, int Width> __global__ void reduce(Sweep S) {
  __shared__ typename Reduce::TempStorage Storage[MaxThreads / Width];
  if (warpSitsOut())
    return;
  Reduce Warp(Storage[S.thread() / Width]);
  const unsigned Word = S.edgyWord(0);
  const bool First = S.lane() % Width == 0, Head = S.ofThread(1) % 5 == 0;
  const unsigned Sum = Warp.Sum(Word);
  const unsigned Largest = Warp.Reduce(Word, Larger(), 1 + S.ofWarp(2) % Width);
  const unsigned Segment = Warp.HeadSegmentedSum(Word, Head);
  S.note(First ? Sum : 0);
  S.note(First ? Largest : 0);
  S.note(First || Head ? Segment : 0);
}

template <class Scan, int Width> __global__ void scan(Sweep S) {
  __shared__ typename Scan::TempStorage Storage[MaxThreads / Width];
  if (warpSitsOut())
    return;
  Scan Warp(Storage[S.thread() / Width]);
  unsigned Values[Items];
  Warp.InclusiveSum(S.edgyWord(0), Values[0], Values[1]);
  Warp.ExclusiveScan(S.edgyWord(1), Values[2], 77u, Larger());
  Values[3] = Warp.Broadcast(S.edgyWord(2), S.ofWarp(3) % Width);
  noteAll(S, Values);
}

__global__ void warpItems(Sweep S) {
  using Load = cub::WarpLoad<unsigned, Items, cub::WARP_LOAD_STRIPED>;
  using Store = cub::WarpStore<unsigned, Items, cub::WARP_STORE_TRANSPOSE>;
  using Exchange = cub::WarpExchange<unsigned, Items>;
  using Sort = cub::WarpMergeSort<unsigned, Items>;
  __shared__ struct {
    Load::TempStorage ForLoad;
    Store::TempStorage ForStore;
    Exchange::TempStorage ForExchange;
    Sort::TempStorage ForSort;
    unsigned Tile[32 * Items];
  } Storage[MaxThreads / 32];
  if (warpSitsOut())
    return;
  auto &Own = Storage[S.thread() / 32];
  unsigned Values[Items];
  fill(Values);
  Sort(Own.ForSort).Sort(Values, Before());
  noteAll(S, Values);
  Exchange(Own.ForExchange).BlockedToStriped(Values, Values);
  noteAll(S, Values);
  Store(Own.ForStore).Store(Own.Tile, Values);
  __syncwarp();
  Load(Own.ForLoad).Load(Own.Tile, Values, S.ofWarp(5) % (32 * Items), 9u);
  noteAll(S, Values);
}

template <int Width> __global__ void shuffles(Sweep S) {
  const unsigned Mask = cub::WarpMask<Width>(S.lane() / Width);
  const int By = S.ofWarp(0) % Width, Bound = S.ofWarp(1) % Width;
  const Hash Value = S.ofThread(2);
  S.note(Mask);
  S.note(cub::ShuffleUp<Width>(Value, By, Bound, Mask));
  S.note(cub::ShuffleDown<Width>(Value, By, Bound, Mask));
  S.note(cub::ShuffleIndex<Width>(Value, By, Mask));
  S.note(cub::MatchAny<3>(S.edgyWord(3)));
}

// CUB 3 dropped these: the recording uses what they meant.
__global__ void lanes(Sweep S) {
#ifdef RECORDING
  const unsigned Own = 1u << S.lane();
  const unsigned Values[] = {S.lane(), S.thread() / 32, Own - 1, 2 * Own - 1, 0 - 2 * Own, 0 - Own};
#else
  const unsigned Values[] = {cub::LaneId(),     cub::WarpId(),     cub::LaneMaskLt(),
                             cub::LaneMaskLe(), cub::LaneMaskGt(), cub::LaneMaskGe()};
#endif
  for (unsigned Value : Values)
    S.note(Value);
  S.note(CUB_PTX_WARP_THREADS + CUB_WARP_THREADS(0) + CUB_PTX_LOG_WARP_THREADS);
}

template <int X, int Y> __global__ void blockItems(Sweep S) {
  using Load = cub::BlockLoad<unsigned, X, Items, cub::BLOCK_LOAD_WARP_TRANSPOSE, Y>;
  using Store = cub::BlockStore<unsigned, X, Items, cub::BLOCK_STORE_WARP_TRANSPOSE, Y>;
  using Exchange = cub::BlockExchange<unsigned, X, Items, false, Y>;
  __shared__ typename Load::TempStorage ForLoad;
  __shared__ typename Store::TempStorage ForStore;
  __shared__ typename Exchange::TempStorage ForExchange;
  __shared__ unsigned Tile[X * Y * Items];
  const int Valid = S.draw(0, 9) % (X * Y * Items);
  unsigned Values[Items];
  fill(Values);
  Exchange(ForExchange).BlockedToWarpStriped(Values, Values);
  noteAll(S, Values);
  Store(ForStore).Store(Tile, Values);
  __syncthreads();
  cub::LoadDirectWarpStriped(S.thread(), Tile, Values, Valid, 5u);
  noteAll(S, Values);
  fill(Values);
  Exchange(ForExchange).WarpStripedToBlocked(Values);
  noteAll(S, Values);
  __syncthreads();
  cub::StoreDirectWarpStriped(S.thread(), Tile, Values, Valid);
  __syncthreads();
  Load(ForLoad).Load(Tile, Values);
  noteAll(S, Values);
}

/// These are hipCUB's own. The block is not made of whole wavefronts.
template <int X, int Y> __global__ void blockFolds(Sweep S) {
  using Reduce = cub::BlockReduce<unsigned, X, cub::BLOCK_REDUCE_WARP_REDUCTIONS, Y>;
  using Scan = cub::BlockScan<unsigned, X, cub::BLOCK_SCAN_WARP_SCANS, Y>;
  __shared__ typename Reduce::TempStorage ForReduce;
  __shared__ typename Scan::TempStorage ForScan;
  unsigned Values[Items], Total;
  fill(Values);
  const unsigned Sum = Reduce(ForReduce).Sum(Values[0], 1 + S.draw(0, 9) % (X * Y));
  S.note(S.thread() == 0 ? Sum : 0);
  Scan(ForScan).ExclusiveSum(Values, Values, Total);
  noteAll(S, Values);
  S.note(Total);
}

int main() {
  sweep("WarpReduce", reduce<cub::WarpReduce<unsigned>, 32>, WholeWarps);
  sweep("WarpReduce of 8", reduce<cub::WarpReduce<unsigned, 8>, 8>, WholeWarps);
  sweep("WarpScan", scan<cub::WarpScan<unsigned>, 32>, WholeWarps);
  sweep("WarpScan of 16", scan<cub::WarpScan<unsigned, 16>, 16>, WholeWarps);
  sweep("WarpMergeSort, WarpExchange, WarpStore, WarpLoad", warpItems, WholeWarps, 8);
  sweep("shuffles of 32", shuffles<32>, WholeWarps);
  sweep("shuffles of 8", shuffles<8>, WholeWarps);
  sweep("lanes", lanes, AnyShape, 1);
  sweep("warp-striped block of 32", blockItems<32, 1>, {32}, 8);
  sweep("warp-striped block of 96", blockItems<96, 1>, {96}, 8);
  sweep("warp-striped block of 16 by 6", blockItems<16, 6>, {dim3(16, 6)}, 8);
  sweep("warp-striped block of 128", blockItems<128, 1>, {128}, 8);
  sweep("BlockReduce, BlockScan of 32", blockFolds<32, 1>, {32}, 8);
  sweep("BlockReduce, BlockScan of 16 by 6", blockFolds<16, 6>, {dim3(16, 6)}, 8);
}
