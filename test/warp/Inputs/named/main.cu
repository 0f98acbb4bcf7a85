// Roles that meet at barriers which hold only a part of the block.
#include "show.h"
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#define ARRIVE(Name, Threads) asm volatile("bar.arrive %0, %1;" ::"r"(Name), "r"(Threads) : "memory")

__device__ void meet(int Name, int Threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(Name), "r"(Threads) : "memory");
}

__global__ void handOver(int *Out) {
  __shared__ int Tile[32];
  enum { Filled = 1, Emptied = 2 };
  for (int Round = 0; Round < 4; ++Round)
    if (threadIdx.x < 32) {
      Tile[threadIdx.x] = Round * 50 + threadIdx.x;
      ARRIVE(Filled, 96);
      meet(Emptied, 96);
    } else {
      meet(Filled, 96);
      Out[threadIdx.x - 32] += Tile[31 - threadIdx.x % 32];
      ARRIVE(Emptied, 96);
    }
}

// Groups of whole wavefronts need no more room, so the block may be a full one.
__global__ void inGroups(int *Out) {
  __shared__ int Tile[1024];
  const int Group = threadIdx.x / 128;
  for (int Round = 0; Round <= Group; ++Round) {
    Tile[threadIdx.x] = threadIdx.x + Round;
    __barrier_sync_count(Group + 1, 128);
    Out[threadIdx.x] += Tile[threadIdx.x ^ 127];
    asm volatile("barrier.sync %0, 128;" ::"r"(Group + 1) : "memory");
  }
}

__global__ void threeWarps(int *Out) {
  __shared__ int Tile[192];
  Tile[threadIdx.x] = threadIdx.x;
  meet(1 + threadIdx.x / 96, 96);
  Out[threadIdx.x] = Tile[threadIdx.x / 96 * 96 + 95 - threadIdx.x % 96];
}

using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void byObjects(int *Out) {
  __shared__ Barrier Filled, Emptied;
  __shared__ int Tile[32];
  if (threadIdx.x == 0) {
    init(&Filled, blockDim.x);
    init(&Emptied, blockDim.x);
  }
  __syncthreads();
  for (int Round = 0; Round < 3; ++Round)
    if (threadIdx.x < warpSize) {
      Emptied.arrive_and_wait();
      Tile[threadIdx.x] = Round + 3 * threadIdx.x;
      (void)Filled.arrive();
    } else {
      (void)Emptied.arrive();
      Filled.arrive_and_wait();
      Out[threadIdx.x - 32] += Tile[threadIdx.x % 32];
    }
}

__global__ void byPipeline(int *Out) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> State;
  __shared__ int Tiles[2][32];
  const auto Block = cooperative_groups::this_thread_block();
  const bool Produces = Block.thread_rank() < 32;
  auto Pipe = cuda::make_pipeline(Block, &State, Produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int Round = 0; Round < 5; ++Round)
    if (Produces) {
      Pipe.producer_acquire();
      Tiles[Round % 2][threadIdx.x] = Round * threadIdx.x;
      Pipe.producer_commit();
    } else {
      Pipe.consumer_wait();
      Out[threadIdx.x - 32] += Tiles[Round % 2][31 - threadIdx.x % 32];
      Pipe.consumer_release();
    }
}

__global__ void dropping(int *Out) {
  __shared__ Barrier Round;
  if (threadIdx.x == 0)
    init(&Round, blockDim.x);
  __syncthreads();
  for (int Step = 0; Step < 4; ++Step) {
    if (threadIdx.x % 5 == Step) {
      Round.arrive_and_drop();
      return;
    }
    Round.arrive_and_wait();
    ++Out[threadIdx.x];
  }
}

int main() {
  clear();
  handOver<<<1, 96>>>(cells());
  show("hand-over");
  inGroups<<<1, 1024>>>(cells());
  show("in groups");
  threeWarps<<<1, 192>>>(cells());
  show("three warps");
  byObjects<<<1, 96>>>(cells());
  show("barrier objects");
  byPipeline<<<1, 96>>>(cells());
  show("pipeline");
  dropping<<<1, 96>>>(cells());
  show("dropping out");
}
