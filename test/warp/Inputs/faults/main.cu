// A line that must get a diagnostic ends in a comment with its severity and rule.
#include "locks.cuh"
#include <cuda/atomic>

#define LOCK(Word) while (atomicCAS(&(Word), 0, 1)) // error warp-lock
#define WAIT_FOR(Test) while (!(Test))              // warning warp-spin

__device__ int Mutex, Next, Serving, Total;

__global__ void inHeader(Latch *Latches, const int *Keys) {
  Latch &Own = Latches[Keys[threadIdx.x]];
  Own.take();
  ++Total;
  Own.give();
}

template <class Word> __global__ void inTemplate(Word *Lock) {
  acquire(Lock, Word(0));
  ++Total;
  atomicExch(Lock, Word(0));
}
template __global__ void inTemplate(unsigned long long *);

__global__ void inMacro() {
  LOCK(Mutex) {}
  ++Total;
  atomicExch(&Mutex, 0);
}

__global__ void someLanes(int Count) {
  if (blockIdx.x * blockDim.x + threadIdx.x >= Count)
    return;
  for (;;) // error warp-lock
    if (atomicCAS(&Mutex, 0, 1) == 0)
      break;
  ++Total;
  atomicExch(&Mutex, 0);
}

__global__ void flagOnly(unsigned *Bits) {
  bool Held = false;
  while (!Held) { // error warp-lock
    if ((atomicOr(Bits, 4u) & 4u) == 0)
      Held = true;
  }
  ++Total;
  atomicAnd(Bits, ~4u);
}

__global__ void tickets() {
  const int Ticket = atomicAdd(&Next, 1);
  while (atomicAdd(&Serving, 0) != Ticket) { // error warp-lock
  }
  ++Total;
  atomicAdd(&Serving, 1);
}

__global__ void byReference() {
  cuda::atomic_ref<int> Lock(Mutex);
  int Expected = 0;
  while (!Lock.compare_exchange_weak(Expected, 1)) // error warp-lock
    Expected = 0;
  Lock.store(0);
}

__device__ int loadAcquire(int *From) {
  int Value;
  asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(Value) : "l"(From));
  return Value;
}

__global__ void waitInPtx(int *Ready) {
  if (threadIdx.x < 32)
    atomicExch(Ready, 1);
  else
    while (!loadAcquire(Ready)) { // warning warp-spin
    }
}

__global__ void byGoto() {
Again:
  if (atomicCAS(&Mutex, 0, 1) != 0) // error warp-lock
    goto Again;
  atomicExch(&Mutex, 0);
}

__global__ void tangled() {
  while (true) { // error warp-lock-loop
    if (atomicCAS(&Mutex, 0, 1) != 0)
      continue;
    ++Total;
    atomicExch(&Mutex, 0);
    break;
  }
}

__global__ void onePerWarp() {
  const int Lane = threadIdx.x % warpSize;
  if (Lane == 0) {
    while (atomicCAS(&Mutex, 0, 1) != 0) { // warning warp-spin
    }
    atomicExch(&Mutex, 0);
  }
}

__global__ void wholeWarp() {
  bool Held = true;
  while (Held) { // warning warp-spin
    if (threadIdx.x % 32 == 3)
      Held = (atomicOr(&Mutex, 4) & 4) != 0;
    Held = __shfl_sync(~0u, Held, 3);
  }
  atomicAnd(&Mutex, ~4);
}

__device__ int fromLeader(int Value, int Leader) { return __shfl_sync(~0u, Value, Leader); }

__global__ void wholeWarpByHelper(int Leader) {
  int Old = 1;
  do { // warning warp-spin
    if (threadIdx.x % 32 == Leader)
      Old = atomicCAS(&Mutex, 0, 1);
    Old = fromLeader(Old, Leader);
  } while (Old != 0);
  atomicExch(&Mutex, 0);
}

__global__ void wholeWarpByVote() {
  for (;;) // warning warp-spin
    if (__any_sync(~0u, threadIdx.x % 32 == 0 && atomicExch(&Mutex, 1) == 0))
      break;
  atomicExch(&Mutex, 0);
}

__global__ void waitInHeader() {
  __shared__ int Ready;
  if (threadIdx.x / 32 == 0)
    atomicExch(&Ready, 1);
  else
    await(&Ready);
}

template <int Producer> __global__ void waitInMacro(volatile int *Ready) {
  if (threadIdx.x == Producer) {
    *Ready = 1;
  } else if (threadIdx.x == 0) {
    WAIT_FOR(*Ready) {}
  }
}
template __global__ void waitInMacro<32>(volatile int *);

__global__ void waitForRow(volatile int *Solved, const int *Needs) {
  const int Row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  while (!Solved[Needs[Row]]) { // warning warp-spin
  }
  Solved[Row] = 1;
}

__global__ void splitShuffle(int *Out) {
  if (threadIdx.x & 1) // error warp-split-call
    Out[0] = total(1);
  else
    Out[1] = total(2);
}

__global__ void splitBarrier(int *Out) {
  if (threadIdx.x < 32) { // error warp-split-call
    Out[threadIdx.x] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    Out[threadIdx.x] = Out[0];
  }
}
