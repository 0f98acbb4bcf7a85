// Threads of one warp that contend for a lock.
#include "locks.cuh"
#include "show.h"
#include <cuda/atomic>
#include <cuda/semaphore>

__device__ Latch Latches[4];
__device__ int Mutex, Next, Serving;

__device__ void add(volatile int *Cell, int Amount) { *Cell = *Cell + Amount; }

__global__ void inHeader(int *Out) {
  Latch &Own = Latches[threadIdx.x % 4];
  Own.take();
  add(&Out[threadIdx.x % 4], threadIdx.x);
  Own.give();
  __syncthreads();
  Out[8 + threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 1);
}

template <class Word> __global__ void inTemplate(int *Out, Word *Lock) {
  if (threadIdx.x % 3 == 0)
    return;
  for (int Round = 0; Round < 2; ++Round) {
    acquire(Lock, Word(0));
    add(Out, 1);
    __threadfence();
    atomicExch(Lock, Word(0));
  }
}

__global__ void inMacro(int *Out) {
  LOCK(Mutex);
  const int Before = *(volatile int *)Out;
  add(Out, 1);
  UNLOCK(Mutex);
  Out[1 + Before] = Before;
}

__device__ long insert(volatile int *Set, int Key) {
  LOCK(Mutex) {}
  for (int At = 1; At <= Set[0]; ++At)
    if (Set[At] == 1 && Key == 0) {
      UNLOCK(Mutex);
      return 0;
    }
  add(Set, 1);
  Set[Set[0]] = 1;
  UNLOCK(Mutex);
  return 1L;
}

__global__ void withReturn(int *Out) { atomicAdd(&Out[200], (int)insert(Out, 0)); }

__global__ void withContinue(int *Out) {
  for (int Round = 0; Round < 3; ++Round) {
    Latches[0].take();
    if ((threadIdx.x + Round) % 2) {
      Latches[0].give();
      continue;
    }
    add(Out, Round + 1);
    Latches[0].give();
  }
}

__global__ void byGuard(int *Out) {
  if (threadIdx.x < 50) {
    Holder Held(Latches[1]);
    add(Out, 2);
  }
  __syncthreads();
}

__global__ void byTicket(int *Out) {
  const int Ticket = atomicAdd(&Next, 1);
  while (atomicAdd(&Serving, 0) != Ticket) {
  }
  add(Out, Ticket);
  __threadfence();
  atomicAdd(&Serving, 1);
}

__global__ void twoLocks(int *Out) {
  const int Low = threadIdx.x % 3, High = Low + 1;
  Latches[Low].take();
  Latches[High].take();
  add(&Out[Low], -1);
  add(&Out[High], 2);
  Latches[High].give();
  Latches[Low].give();
}

__global__ void leadersOnly(int *Out) {
  const int Sum = __popc(__ballot_sync(~0u, threadIdx.x % 5 == 0));
  if (threadIdx.x % warpSize == 0) {
    while (atomicCAS(&Mutex, 0, 1) != 0) {
    }
    add(Out, Sum);
    UNLOCK(Mutex);
  }
}

__global__ void takenInBranch(int *Out) {
  const bool Guarded = threadIdx.x < 70;
  if (Guarded)
    Latches[2].take();
  add(Guarded ? Out : Out + threadIdx.x, 1);
  if (Guarded)
    Latches[2].give();
}

__global__ void tangled(int *Out) {
  while (true) {
    if (atomicCAS(&Mutex, 0, 1) != 0)
      continue;
    add(Out, 3);
    UNLOCK(Mutex);
    break;
  }
}

__global__ void byGoto(int *Out) {
Again:
  if (atomicCAS(&Mutex, 0, 1) != 0)
    goto Again;
  add(Out, 5);
  UNLOCK(Mutex);
}

__global__ void byReference(int *Out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> Lock(Mutex);
  int Expected = 0;
  while (!Lock.compare_exchange_weak(Expected, 1))
    Expected = 0;
  add(Out, 7);
  Lock.store(0);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> Gate(1);

__global__ void bySemaphore(int *Out) {
  Gate.acquire();
  add(Out, 11);
  Gate.release();
}

int main() {
  clear();
  inHeader<<<2, 96>>>(cells());
  show("in a header");
  inTemplate<<<2, 96>>>(cells(), (unsigned long long *)cells() + 50);
  show("in a template");
  inMacro<<<2, 96>>>(cells());
  show("in a macro");
  withReturn<<<2, 96>>>(cells());
  show("with a return");
  withContinue<<<2, 96>>>(cells());
  show("with a continue");
  byGuard<<<2, 96>>>(cells());
  show("by a guard");
  byTicket<<<2, 96>>>(cells());
  show("by ticket");
  twoLocks<<<2, 96>>>(cells());
  show("two locks");
  leadersOnly<<<1, 1024>>>(cells());
  show("leaders only");
  takenInBranch<<<1, 96>>>(cells());
  show("taken in a branch");
  tangled<<<2, 96>>>(cells());
  show("tangled");
  byGoto<<<2, 96>>>(cells());
  show("by goto");
  byReference<<<2, 96>>>(cells());
  show("by an atomic reference");
  bySemaphore<<<2, 96>>>(cells());
  show("by a semaphore");
}
