// Lanes that pass values with no __syncwarp, or by shuffles in both arms of a branch.
#include "show.h"

#define CELL(Index) Cells[Index]

__global__ void neighbours(int *Out) {
  __shared__ int Cells[129];
  CELL(threadIdx.x) = threadIdx.x * 3;
  if (threadIdx.x % 32 != 31)
    Out[threadIdx.x] = CELL(threadIdx.x + 1);
}

template <class Type> __device__ void finish(Type *Sums, int Lane) {
  Sums[Lane] += Sums[Lane + 32];
  Sums[Lane] += Sums[Lane + 16];
  Sums[Lane] += Sums[Lane + 8];
  Sums[Lane] += Sums[Lane + 4];
  Sums[Lane] += Sums[Lane + 2];
  Sums[Lane] += Sums[Lane + 1];
}

__global__ void tail(int *Out) {
  __shared__ int Sums[64];
  Sums[threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  if (threadIdx.x < 32)
    finish(Sums, threadIdx.x);
  if (threadIdx.x == 0)
    Out[0] = Sums[0];
}

__global__ void inLoop(int *Out) {
  extern __shared__ int Pool[];
  const int Own = threadIdx.x;
  Pool[Own] = Own + 1;
  for (int Step = 16; Step > 0; Step /= 2)
    if (Own % 32 < Step)
      Pool[Own] += Pool[Own + Step];
  if (Own % 32 == 0)
    Out[Own / 32] = Pool[Own];
}

__global__ void fromLeader(int *Out) {
  __shared__ int Bases[4];
  const int Warp = threadIdx.x / 32;
  if (threadIdx.x % 32 == 0)
    Bases[Warp] = atomicAdd(&Out[200 + Warp], 5) + 7 * Warp + 1;
  Out[threadIdx.x] = Bases[Warp];
}

__global__ void inBothArms(int *Out) {
  const int Lane = threadIdx.x % 32;
  int Got;
  if (Lane < 16)
    Got = __shfl_xor_sync(~0u, Lane * 2, 16);
  else
    Got = __shfl_xor_sync(~0u, Lane + 100, 16) + 1;
  Out[threadIdx.x] = Got;
}

__global__ void armsByData(int *Out) {
  const int Key = Out[threadIdx.x + 500] + threadIdx.x * 7 % 5;
  if (Key > 1) {
    const unsigned Votes = __ballot_sync(0xffffffff, Key == 3);
    Out[threadIdx.x] = Votes;
  } else {
    Out[threadIdx.x] = __popc(__ballot_sync(0xffffffff, Key == 0));
  }
  Out[threadIdx.x + 100] = Key % 2 ? __shfl_down_sync(~0u, Key, 1) : __shfl_down_sync(~0u, -Key, 2);
}

int main() {
  clear();
  neighbours<<<1, 128>>>(cells());
  show("neighbours");
  tail<<<1, 64>>>(cells());
  show("tail");
  inLoop<<<1, 128, 1024>>>(cells());
  show("in a loop");
  fromLeader<<<1, 128>>>(cells());
  show("from the leader");
  inBothArms<<<1, 64>>>(cells());
  show("both arms");
  armsByData<<<1, 64>>>(cells());
  show("arms by data");
}
