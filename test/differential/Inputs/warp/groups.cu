// Sweeps cooperative groups over kinds and sizes of group, operators and block shapes.
#include "sweep.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;

struct Triple {
  short Small;
  short Other;
  float Middle;
  int Large;
};

__device__ void note(Sweep S, dim3 D) { S.note(D.x + 2000 * (D.y + 2000 * D.z)); }

__device__ __noinline__ void noteAnyGroup(Sweep S, cg::thread_group G) {
  S.note(G.size());
  S.note(G.thread_rank());
  G.sync();
}

template <class Group> __device__ void notePlace(Sweep S, const Group &G) {
  S.note(cg::group_size(G));
  S.note(cg::thread_rank(G));
  S.note(G.meta_group_rank());
  S.note(G.meta_group_size());
}

template <class Group> __device__ void noteVotes(Sweep S, const Group &G) {
  const bool Vote = S.isIn(S.someLanes(8));
  const int Key = S.ofThread(1) % (1 + S.ofWarp(12) % 3);
  int Agreed;
  S.note(G.any(Vote));
  S.note(G.all(Vote));
  S.note(G.ballot(Vote));
  S.note(G.match_any(Key));
  S.note(G.match_all(Key, Agreed));
  S.note(Agreed);
}

template <class Group> __device__ void noteShuffles(Sweep S, const Group &G) {
  const int By = S.ofThread(2) % G.size();
  const Triple Moved =
      G.shfl(Triple{short(S.thread()), 1, S.roughFloat(3), int(S.edgyWord(4))}, By);
  S.note(Moved.Small + Moved.Large % 1000);
  S.note(Moved.Middle);
  S.note(G.shfl_up(static_cast<char>(S.thread()), By));
  S.note(G.shfl_down(S.ofThread(5), By));
}

template <class Group> __device__ void noteFolds(Sweep S, const Group &G) {
  const float Real = S.roughFloat(6);
  const unsigned Word = S.edgyWord(7);
  S.note(cg::reduce(G, Real, cg::plus<float>()));
  S.note(cg::reduce(G, Word, cg::plus<unsigned>()));
  S.note(cg::inclusive_scan(G, Real));
  S.note(cg::exclusive_scan(G, Real));
  S.note(cg::exclusive_scan(G, Word, cg::less<unsigned>()));
  S.note(cg::invoke_one_broadcast(G, [](unsigned Size) { return 3 * Size; }, G.size()));
}

__global__ void block(Sweep S) {
  __shared__ unsigned Cells[256];
  cg::thread_block Block = cg::this_thread_block();
  note(S, Block.group_index());
  note(S, Block.thread_index());
  note(S, Block.group_dim());
  note(S, Block.dim_threads());
  Cells[Block.thread_rank()] = S.edgyWord(0);
  cg::sync(Block);
  S.note(Cells[Block.size() - 1 - Block.thread_rank()]);
  Block.barrier_wait(Block.barrier_arrive());
  cg::invoke_one(Block, [](unsigned *Cell) { ++*Cell; }, Cells);
  noteAnyGroup(S, Block);
  S.note(Cells[0]);
}

__device__ unsigned GridCells[6 * 256];

__global__ void grid(Sweep S) {
  unsigned *Cells = GridCells;
  cg::grid_group Grid = cg::this_grid();
  note(S, Grid.block_index());
  note(S, Grid.thread_index());
  note(S, Grid.dim_blocks());
  note(S, Grid.dim_threads());
  note(S, Grid.group_dim());
  S.note(Grid.num_blocks() * 100 + Grid.block_rank());
  S.note(Grid.is_valid());
  Cells[Grid.thread_rank()] = S.edgyWord(0);
  Grid.sync();
  const unsigned Mirrored = Cells[Grid.size() - 1 - Grid.thread_rank()];
  cg::sync(Grid);
  Cells[Grid.thread_rank()] = Mirrored + 1;
  Grid.barrier_wait(Grid.barrier_arrive());
  S.note(Cells[(Grid.thread_rank() + 77) % Grid.size()]);
}

/// Whole tiles drop out at random, so neighbours in a wavefront diverge.
template <unsigned Size> __global__ void tile(Sweep S) {
  const auto Tile = cg::tiled_partition<Size>(cg::this_thread_block());
  const cg::thread_block_tile<Size> Erased = Tile;
  notePlace(S, Tile);
  notePlace(S, Erased);
  if (S.draw(Tile.meta_group_rank(), 20) % 4 == 0)
    return;
  noteAnyGroup(S, Erased);
  noteVotes(S, Tile);
  noteShuffles(S, Tile);
  S.note(Tile.shfl_xor(S.roughFloat(9), S.ofThread(10) % Size));
  noteFolds(S, Erased);
}

__global__ void nestedTiles(Sweep S) {
  const auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto Eight = cg::tiled_partition<8>(Warp);
  notePlace(S, Eight);
  notePlace(S, cg::tiled_partition<2>(Eight));
  notePlace(S, cg::this_thread());
}

/// Tiles take different numbers of turns, so they cannot be sharing the block's barrier.
template <unsigned Size> __global__ void wideTile(Sweep S) {
  __shared__ cg::block_tile_memory<512> Scratch;
  __shared__ unsigned Cells[512];
  const auto Tile = cg::tiled_partition<Size>(cg::this_thread_block(Scratch));
  notePlace(S, Tile);
  notePlace(S, cg::tiled_partition<32>(Tile));
  for (unsigned Turn = 0; Turn <= Tile.meta_group_rank() % 3; ++Turn) {
    Cells[S.thread()] = S.edgyWord(Turn);
    Tile.sync();
    S.note(Cells[S.thread() ^ (Size - 1)]);
    const bool Vote = S.ofThread(Turn) % (2 * Size) == 0;
    S.note(Tile.any(Vote));
    S.note(Tile.all(!Vote));
    S.note(Tile.shfl(S.ofThread(1), S.draw(Tile.meta_group_rank(), Turn) % Size));
    noteFolds(S, Tile);
  }
}

__global__ void dynamicTiles(Sweep S) {
  const cg::thread_group Tile = cg::tiled_partition(cg::this_thread_block(), 1u << S.round() % 6);
  noteAnyGroup(S, Tile);
  noteAnyGroup(S, cg::tiled_partition(Tile, 1u << S.round() / 6 % 6));
}

__device__ __noinline__ void noteEverything(Sweep S, cg::coalesced_group G) {
  notePlace(S, G);
  noteAnyGroup(S, G);
  noteVotes(S, G);
  noteShuffles(S, G);
  noteFolds(S, G);
}

__global__ void coalesced(Sweep S) {
  const bool Stays = S.isIn(S.someLanes(0));
  __syncwarp();
  if (!Stays)
    return;
  const cg::coalesced_group Active = cg::coalesced_threads();
  noteEverything(S, Active);
  noteEverything(S, cg::tiled_partition(Active, 1u << S.round() % 6));
}

__global__ void binary(Sweep S) {
  const auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  const bool Side = S.isIn(S.someLanes(0));
  const cg::coalesced_group Part = cg::binary_partition(Warp, Side);
  if (Side)
    noteEverything(S, Part);
  else
    noteEverything(S, cg::binary_partition(Part, S.ofThread(11) % 2));
}

__global__ void labeled(Sweep S) {
  const auto Half = cg::tiled_partition<16>(cg::this_thread_block());
  const int Label = S.ofThread(0) % (1 + S.round() % 7);
  const cg::coalesced_group Part = cg::labeled_partition(Half, Label);
  noteEverything(S, Part);
  notePlace(S, cg::labeled_partition(Part, S.Notes + S.ofThread(11) % 2));
  notePlace(S, cg::labeled_partition(Half, Label == 0));
}

__global__ void operators(Sweep S) {
  const auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  const Hash Bit = 1ull << S.ofThread(0) % 64;
  S.note(cg::reduce(Warp, ~Bit, cg::bit_and<Hash>()));
  S.note(cg::reduce(Warp, Bit, cg::bit_or<Hash>()));
  S.note(cg::reduce(Warp, Bit, cg::bit_xor<Hash>()));
  S.note(cg::reduce(Warp, double(S.roughFloat(1)), cg::greater<double>()));
  const auto Lopsided = [](unsigned A, unsigned B) { return 3 * A + B; };
  S.note(cg::reduce(Warp, S.edgyWord(2), Lopsided));
  S.note(cg::inclusive_scan(Warp, S.edgyWord(2), Lopsided));
  if (S.isIn(S.someLanes(4)))
    return;
  S.note(cg::reduce(Warp, int(S.edgyWord(3) / 2), cg::less<int>()));
}

template <unsigned Size> __global__ void updates(Sweep S) {
  __shared__ unsigned Cells[8][4];
  const auto Tile = cg::tiled_partition<Size>(cg::this_thread_block());
  unsigned *Own = Cells[Tile.meta_group_rank()];
  if (Tile.thread_rank() < 4)
    Own[Tile.thread_rank()] = 1000;
  Tile.sync();
  using Cell = cuda::atomic_ref<unsigned, cuda::thread_scope_block>;
  const unsigned Word = S.edgyWord(0);
  S.note(cg::inclusive_scan_update(Tile, Cell(Own[0]), Word));
  S.note(cg::exclusive_scan_update(Tile, Cell(Own[0]), Word));
  S.note(cg::exclusive_scan_update(Tile, Cell(Own[1]), Word, cg::bit_xor<unsigned>()));
  cg::reduce_update_async(Tile, Cell(Own[1]), Word, cg::greater<unsigned>());
  cg::reduce_store_async(Tile, Cell(Own[2]), Word, cg::plus<unsigned>());
  cg::reduce_store_async(Tile, Own + 3, Word, cg::less<unsigned>());
  Tile.sync();
  S.note(Own[Tile.thread_rank() % 4]);
}

__device__ uint4 Source[48][32];

__global__ void copies(Sweep S) {
  __shared__ uint4 Target[32];
  const cg::thread_block Block = cg::this_thread_block();
  auto *From = reinterpret_cast<unsigned char *>(Source[S.round()]);
  auto *To = reinterpret_cast<unsigned char *>(Target);
  for (unsigned At = S.thread(); At < sizeof Target; At += S.threads()) {
    From[At] = static_cast<unsigned char>(S.draw(At, 0));
    To[At] = 0;
  }
  Block.sync();
  const unsigned Unit = 1u << S.round() % 5;
  cg::memcpy_async(Block, To + Unit * (S.draw(0, 1) % 3), From + Unit, Unit * (S.draw(0, 2) % 13));
  cg::wait(Block);
  cg::memcpy_async(Block, reinterpret_cast<int *>(To + 256), S.draw(0, 3) % 60,
                   reinterpret_cast<const int *>(From), S.draw(0, 4) % 60);
  cg::wait_prior<0>(Block);
  for (unsigned At = S.thread(); At < sizeof Target; At += S.threads())
    S.note(To[At]);
}

int main() {
  const std::vector<dim3> Wide = {256, {16, 8, 4}};
  sweep("thread_block", block, AnyShape, 4);
  sweep("grid_group", grid, AnyShape, 6, true);
  sweep("tile of 1", tile<1>, AnyShape, 4);
  sweep("tile of 4", tile<4>, WholeWarps);
  sweep("tile of 16", tile<16>, WholeWarps);
  sweep("tile of 32", tile<32>, WholeWarps);
  sweep("nested tiles", nestedTiles, AnyShape, 1);
  sweep("tile of 64", wideTile<64>, Wide, 6);
  sweep("tile of 256", wideTile<256>, Wide, 6);
  sweep("tiles sized at run time", dynamicTiles, AnyShape, 36);
  sweep("coalesced_threads", coalesced, AnyShape, 24);
  sweep("binary_partition", binary, WholeWarps);
  sweep("labeled_partition", labeled, WholeWarps);
  sweep("operators", operators, WholeWarps);
  sweep("atomic updates by a tile of 32", updates<32>, WholeWarps, 4);
  sweep("atomic updates by a tile of 128", updates<128>, Wide, 4);
  sweep("memcpy_async", copies, {1, 50, {8, 4, 3}});
}
