// Kernels in which a warp waits for another warp of its block.
#include "roles.cuh"
#include "show.h"
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#define LAUNCH(Kernel, Threads) Kernel<<<1, Threads>>>(cells())

__global__ void ordinary(int *Out) { Out[rankInBlock()] = rankInBlock() + blockDim.y; }

__global__ void afterReturn(int *Out) {
  __shared__ int Tile[32];
  if (rankInBlock() / warpSize == 1) {
    produce(Tile, 2);
    return;
  }
  Out[rankInBlock()] = consume(Tile, 2) + 1000 * threadIdx.y + 10000 * blockDim.x;
}

__global__ void bySwitch(int *Out) {
  __shared__ int Tile[32];
  const auto Block = cg::this_thread_block();
  const auto Warp = cg::tiled_partition<32>(Block);
  switch (Warp.meta_group_rank()) {
  case 1:
    Tile[Warp.thread_rank()] = Block.thread_rank() + Block.size();
    Block.sync();
    break;
  default:
    Block.sync();
    Out[Block.thread_rank()] = Warp.shfl(Tile[Warp.thread_rank()], 3) + Block.thread_index().x;
  }
}

__global__ void byArgument(int *Out, int Producers) {
  __shared__ int Tile[32];
  const int Warp = __shfl_sync(~0u, threadIdx.x >> 5, 0);
  if (Warp < Producers)
    produce(Tile, 2);
  else
    Out[threadIdx.x - 32] = consume(Tile, 2);
}

__global__ void byFlag(int *Out) {
  __shared__ volatile int Turn;
  if (threadIdx.x == 0)
    Turn = (blockDim.x - 1) / 32;
  __syncthreads();
  while (Turn != WARP_ID) {
  }
  Out[threadIdx.x] = Turn + 1;
  __syncwarp();
  if (threadIdx.x % 32 == 0)
    Turn = Turn - 1;
}

// A triangular solve with a warp for each row.
__global__ void byRow(int *Out) {
  volatile int *Solved = Out;
  const int Row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, Lane = threadIdx.x % 32;
  int Sum = 0;
  for (int Column = Lane; Column < Row; Column += 32) {
    while (Solved[Column] == 0) {
    }
    Sum += Solved[Column] % 7;
  }
  for (int Flip = 16; Flip != 0; Flip /= 2)
    Sum += __shfl_xor_sync(~0u, Sum, Flip);
  if (Lane == 0)
    Solved[Row] = Sum + 1;
}

__global__ void warpHoldsLock(int *Out) {
  volatile int *Sums = Out;
  const int Lane = threadIdx.x & 31;
  if (Lane == 0)
    while (atomicCAS(&Out[100], 0, 1) != 0) {
    }
  __syncwarp();
  Sums[Lane] = Sums[Lane] + threadIdx.x;
  __threadfence();
  __syncwarp();
  if (Lane == 0)
    atomicExch(&Out[100], 0);
}

__global__ void warpVotesOnLock(int *Out) {
  volatile int *Sums = Out;
  while (!__any_sync(~0u, threadIdx.x % 32 == 0 && atomicExch(&Out[100], 1) == 0)) {
  }
  Sums[threadIdx.x % 32] = Sums[threadIdx.x % 32] + blockDim.x;
  __threadfence();
  __syncwarp();
  if (threadIdx.x % 32 == 0)
    atomicExch(&Out[100], 0);
}

int main() {
  clear();
  ordinary<<<1, dim3(32, 32)>>>(cells());
  show("ordinary");
  inHelpers<0, 128><<<2, 128>>>(cells());
  show("first warp produces");
  inHelpers<15, 512><<<1, 512>>>(cells());
  show("last warp produces");
  afterReturn<<<1, dim3(16, 6)>>>(cells());
  show("after a return");
  LAUNCH(bySwitch, 96);
  show("by a switch");
  int *Out = cells(), Producers = 1;
  void *Arguments[] = {&Out, &Producers};
  cudaLaunchKernel((void *)byArgument, 1, dim3(160), Arguments, 0, 0);
  show("by an argument");
  inOtherFile<<<1, 64>>>(cells());
  show("in another file");
  byFlag<<<1, 100>>>(cells());
  show("by a flag");
  byRow<<<3, 256>>>(cells());
  show("by row");
  warpHoldsLock<<<2, 128>>>(cells());
  show("a warp holds a lock");
  warpVotesOnLock<<<2, 96>>>(cells());
  show("a warp votes on a lock");
}
