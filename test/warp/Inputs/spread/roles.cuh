#pragma once

#define WARP_ID (threadIdx.x / 32)

// Kernels of both kinds call this.
__device__ inline int rankInBlock() { return threadIdx.y * blockDim.x + threadIdx.x; }

__device__ inline void produce(int *Tile, int Rounds) {
  for (int Round = 0; Round < Rounds; ++Round) {
    Tile[rankInBlock() % 32] = Round * 100 + rankInBlock();
    __syncthreads();
    __syncthreads();
  }
}

__device__ inline int consume(const int *Tile, int Rounds) {
  int Sum = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    __syncthreads();
    Sum += Tile[31 - rankInBlock() % 32];
    __syncthreads();
  }
  return Sum;
}

template <int Producer, int Threads> __global__ void __launch_bounds__(Threads) inHelpers(int *Out) {
  __shared__ int Tile[32];
  if (WARP_ID == Producer)
    produce(Tile, 3);
  else
    Out[blockIdx.x * blockDim.x + threadIdx.x] = consume(Tile, 3);
}

__global__ void inOtherFile(int *Out);
