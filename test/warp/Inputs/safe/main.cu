// Loops and branches that resemble the faults, and need no edit and no diagnostic.
#include <cooperative_groups.h>

__device__ int Mutex, Total, Arrived;

static __device__ void lock(int *Word) {
  while (atomicCAS(Word, 0, 1) != 0) {
  }
}

static __device__ void update() {
  lock(&Mutex);
  ++Total;
  atomicExch(&Mutex, 0);
}

__device__ bool isFirst(int Thread) { return !Thread; }

__global__ void elected(int Leader) {
  if (threadIdx.x == 0)
    update();
  if (Total > 3 && threadIdx.x == blockDim.x - 1)
    update();
  if (threadIdx.x == Leader)
    update();
  if (cooperative_groups::this_thread_block().thread_rank() == 0)
    update();
  if (!isFirst(threadIdx.x))
    return;
  update();
}

__global__ void electedInRows() {
  if (threadIdx.x + threadIdx.y * blockDim.x == 0)
    update();
}

__global__ void alone() { update(); }

__global__ void oneWarp() {
  if (threadIdx.x % 32 == 0)
    update();
}

__global__ void lockFree(int *Word, volatile int *Fresh, int Value) {
  int Old = *Word, Assumed;
  do {
    Assumed = Old;
    Old = atomicCAS(Word, Assumed, Assumed * Value);
  } while (Old != Assumed);
  while (true) {
    const int Seen = *Fresh;
    if (Seen >= Value || atomicCAS(Word, Seen, Value) == Seen)
      break;
  }
}

__global__ void probe(int *Table, int Key) {
  for (int Slot = Key % 64; atomicCAS(&Table[Slot], -1, Key) != -1;)
    Slot = (Slot + 1) % 64;
}

__global__ void queue(int *Out, int Count) {
  int Job;
  while ((Job = atomicAdd(&Total, 1)) < Count)
    Out[Job] = 1;
}

__global__ void findRoot(volatile int *Parent) {
  int Node = threadIdx.x;
  while (Parent[Node] != Node)
    Node = Parent[Node];
  Parent[threadIdx.x] = Node;
}

__global__ void untilStable(int *Cells) {
  __shared__ volatile int Changed;
  do {
    Changed = 0;
    __syncthreads();
    if (Cells[threadIdx.x]-- > 0)
      Changed = 1;
    __syncthreads();
  } while (Changed);
}

__global__ void waitForBlocks(volatile int *Flags, volatile int *FromHost) {
  while (!*FromHost) {
  }
  if (threadIdx.x == 0) {
    atomicAdd(&Arrived, 1);
    while (atomicAdd(&Arrived, 0) < gridDim.x) {
    }
  }
  while (blockIdx.x > 0 && Flags[blockIdx.x - 1] == 0) {
  }
  Flags[blockIdx.x] = 1;
}

__global__ void wholeWarps(int *Out, int Mode) {
  if (threadIdx.x < 32)
    Out[0] = __shfl_sync(~0u, Mode, 0);
  else
    Out[1] = __shfl_sync(~0u, Mode, 1);
  if (threadIdx.x % 32 < 16)
    Out[2] = __shfl_sync(0x0000ffff, Mode, 0);
  else
    Out[3] = __shfl_sync(0xffff0000, Mode, 16);
  if (Mode)
    __syncthreads();
  else
    __syncthreads();
}

__global__ void claimSlot(int *Slots, int Key) {
  while (atomicCAS(&Slots[clock() % 64], -1, Key) != -1) {
  }
}

// A chained scan with a ticket for each block: its first warp looks back, and one lane publishes.
__global__ void lookBack(volatile int *Status) {
  __shared__ int Tile;
  if (threadIdx.x == 0)
    Tile = atomicAdd(&Arrived, 1);
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  int Seen;
  while ((Seen = Status[max(Tile - 1 - (int)threadIdx.x, 0)]) == 0) {
  }
  Seen = __reduce_add_sync(~0u, Seen);
  if (threadIdx.x == 0)
    Status[Tile] = Seen;
}

__global__ void afterSameThread(volatile int *Flags) {
  const int Own = blockIdx.x * blockDim.x + threadIdx.x;
  while (blockIdx.x > 0 && !Flags[Own - (int)blockDim.x]) {
  }
  Flags[Own] = 1;
}

__global__ void wholeWavefronts(int *Out) {
  if (threadIdx.x < 128) {
    Out[threadIdx.x] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    Out[threadIdx.x] = Out[0];
  }
}

__global__ void tree(int *Out) {
  __shared__ int Sums[256], Tile[16][17];
  Sums[threadIdx.x] = Out[threadIdx.x];
  Sums[threadIdx.x] += Sums[threadIdx.x] / 2;
  Tile[threadIdx.x / 16][threadIdx.x % 16] = 1;
  __syncthreads();
  for (int Half = 128; Half > 0; Half /= 2) {
    if (threadIdx.x < Half) {
      const int Other = Sums[threadIdx.x + Half];
      Sums[threadIdx.x] += Other;
    }
    __syncthreads();
  }
  Out[threadIdx.x] = Sums[0] + Tile[threadIdx.x % 16][threadIdx.x / 16];
}

int main() {
  const dim3 Warp(32);
  alone<<<64, 1>>>();
  oneWarp<<<64, Warp>>>();
}

__global__ void sharedQueue(int *Done, int Count) {
  int Item = 0;
  while (Item < Count) {
    if (threadIdx.x % 32 == 0)
      Item = atomicAdd(&Arrived, 1);
    Item = __shfl_sync(~0u, Item, 0);
    Done[Item] = 1;
  }
}

__global__ void sharedChain(const volatile int *Links) {
  int Next = 1;
  while (Next != 0) {
    if (threadIdx.x % 32 == 0)
      Next = Links[Next];
    Next = __shfl_sync(~0u, Next, 0);
  }
}

__global__ void firstWarpOnly() {
  if (threadIdx.x >= 32)
    return;
  for (int Old = 1; Old != 0; Old = __shfl_sync(~0u, Old, 0))
    if (threadIdx.x == 0)
      Old = atomicCAS(&Mutex, 0, 1);
  atomicExch(&Mutex, 0);
}
