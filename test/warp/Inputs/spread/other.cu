#include "roles.cuh"

__global__ void inOtherFile(int *Out) {
  __shared__ int Tile[32];
  if (threadIdx.x >= 32)
    Out[threadIdx.x - 32] = consume(Tile, 2);
  if (threadIdx.x < 32)
    produce(Tile, 2);
}
