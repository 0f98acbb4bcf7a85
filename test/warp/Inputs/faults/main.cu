// A line that must get a diagnostic ends in a comment with its severity and rule.
#include "waits.cuh"
#include <cuda/barrier>

#define WAIT_FOR(Test) while (!(Test)) // error warp-spin
#define LAUNCH(Kernel) Kernel<<<1, 64>>>(nullptr)

__device__ int Mutex, Total;
__device__ void elsewhere();

// Lanes of one warp.

__global__ void votesUnderLock(Latch *Latches, const int *Keys) {
  Latch &Own = Latches[Keys[threadIdx.x]];
  Own.take();
  Total += __ballot_sync(__activemask(), Total);
  Own.give();
}

__global__ void waitForLane() {
  __shared__ int Ready;
  if (threadIdx.x == 0)
    atomicExch(&Ready, 1);
  else
    await(&Ready);
}

__global__ void waitForRow(volatile int *Solved, const int *Needs) {
  const int Row = blockIdx.x * blockDim.x + threadIdx.x;
  WAIT_FOR(Solved[Needs[Row]]) {}
  Solved[Row] = 1;
}

__global__ void tangled(volatile int *Solved) {
  while (true) { // error warp-lock-loop
    if (!Solved[threadIdx.x + 1])
      continue;
    Solved[threadIdx.x] = 1;
    break;
  }
}

__global__ void splitShuffle(int *Out) {
  if (threadIdx.x & 1) // error warp-split-call
    Out[0] = total(1);
  else
    Out[1] = total(2);
}

__global__ void splitBarrier(int *Out) {
  if (threadIdx.x < 8) { // error warp-split-call
    Out[threadIdx.x] = 1;
    __syncthreads();
    return;
  }
  __syncthreads();
}

__global__ void rolesByLane(cuda::barrier<cuda::thread_scope_block> &Full) {
  if (threadIdx.x % 2 != 0)
    Full.arrive_and_wait(); // error barrier-in-branch
  else
    (void)Full.arrive();
}

// Warps of a kernel that cannot be spread.

__global__ void tooLarge(int *Out) {
  if (threadIdx.x < 32) // error warp-split-call
    __syncthreads();
  else
    __syncthreads();
}

__global__ void byAddress(int *Out) {
  bool Held = true;
  while (Held) { // error warp-spin
    if (threadIdx.x % 32 == 3)
      Held = (atomicOr(&Mutex, 4) & 4) != 0;
    Held = __shfl_sync(~0u, Held, 3);
  }
  atomicAnd(&Mutex, ~4);
}

__device__ int loadAcquire(int *From) {
  int Value;
  asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(Value) : "l"(From));
  return Value;
}

__global__ void sharesLaunch(int *Ready) {
  if (threadIdx.x < 32)
    atomicExch(Ready, 1);
  else
    while (!loadAcquire(Ready)) { // error warp-spin
    }
}

__global__ void ordinary(int *) {}

__global__ void callsPointer(void (*Work)()) {
  threadIdx.x / 32 == 1 ? __syncthreads() : __syncthreads(); // error warp-split-call
  Work();
}

__global__ void callsOut(int *) {
  if (threadIdx.x < 96) // error warp-split-call
    __syncthreads();
  else
    __syncthreads();
  elsewhere();
}

__global__ void indexInPtx(int *) {
  unsigned Thread;
  asm("mov.u32 %0, %%tid.x;" : "=r"(Thread));
  if (Thread < 32) // error warp-split-call
    __syncthreads();
  else
    __syncthreads();
}

template <int Producer> __global__ void neverLaunched(volatile int *Ready) {
  if (threadIdx.x == Producer)
    *Ready = 1;
  else if (threadIdx.x == 0)
    while (!*Ready) { // error warp-spin
    }
}
template __global__ void neverLaunched<32>(volatile int *);

__global__ void ofAnySize(int *) {
  if (threadIdx.x < 32)
    __syncthreads();
  else
    __syncthreads();
}

void (*Kept)(int *) = byAddress;

void launch(int Threads) {
  tooLarge<<<1, 1024>>>(nullptr);
  LAUNCH(sharesLaunch);
  LAUNCH(ordinary);
  callsPointer<<<1, 64>>>(nullptr);
  callsOut<<<1, 128>>>(nullptr);
  indexInPtx<<<1, 64>>>(nullptr);
  ofAnySize<<<1, Threads>>>(nullptr); // warning warp-spread
}
