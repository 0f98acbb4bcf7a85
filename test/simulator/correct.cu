// Correct programs that look like faults get no report, with or without optimisation and lines.
//
// RUN: %make-program %all-gpus -O3 -I%S/Inputs %s -o %t
// RUN: %each-gpu %simulate -j3 --offload-arch=$gpu %t || exit; done
// RUN: %make-program -O0 -gline-tables-only -I%S/Inputs %s -o %t.plain && %simulate %t.plain
#include "check.h"

#include <vector>

struct Padded {
  char tag;
  double value;
  short count;
};

__global__ void fillPadded(Padded *items) {
  items[threadIdx.x].tag = 'a';
  items[threadIdx.x].value = threadIdx.x;
  items[threadIdx.x].count = 2;
}

__global__ void copyPadded(Padded *out, const Padded *in) {
  __shared__ Padded staged[64];
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  Padded item = staged[63 - threadIdx.x];
  if (item.tag == 'a')
    item.count += 1;
  out[threadIdx.x] = item;
}

/// Unset values are read and computed with, and then dropped.
__global__ void dropUnset(int *out, const int *partly, int count) {
  int value = partly[threadIdx.x] * 3;
  out[threadIdx.x] = (threadIdx.x < count ? value : 0) + (partly[63] & (count - 16));
}

__global__ void sameValue(int *changed, char *bytes) {
  __shared__ int limit;
  limit = gridDim.x;
  *changed = limit > 0;
  bytes[threadIdx.x * gridDim.x + blockIdx.x] = 1;
}

__global__ void warpTail(int *sums) {
  __shared__ int tile[128];
  int thread = threadIdx.x;
  if (thread >= 100)
    return;
  tile[thread] = 1;
  if (thread < 28)
    tile[100 + thread] = 0;
  __syncthreads();
  if (thread < 64)
    tile[thread] += tile[thread + 64];
  __syncthreads();
  volatile int *tail = tile;
  for (int step = 32; step && thread < 32; step /= 2)
    tail[thread] += tail[thread + step];
  if (thread == 0)
    sums[blockIdx.x] = tile[0];
}

/// The last block to finish adds up what the others wrote, and resets the count.
__global__ void lastBlock(int *parts, unsigned *count, int *total) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    isLast = atomicAdd(count, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x < gridDim.x)
    atomicAdd(total, parts[threadIdx.x]);
  if (isLast && threadIdx.x == 0)
    *count = 0;
}

__global__ void locked(int *mutex, int *count) {
  if (threadIdx.x % 64)
    return;
  while (atomicCAS(mutex, 0, 1)) {
  }
  __threadfence();
  *count += 1;
  __threadfence();
  atomicExch(mutex, 0);
}

__global__ void onPurpose(volatile int *winner, int *best) {
  *winner = blockIdx.x * blockDim.x + threadIdx.x;
  if (int mine = *winner % 7 + threadIdx.x; mine > *best)
    atomicMax(best, mine);
}

/// Atomic loads and stores of shared memory look like plain ones.
__global__ void flagInShared(int *out) {
  __shared__ int ready, message;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    message = 42;
    __hip_atomic_store(&ready, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
  } else if (threadIdx.x == 64) {
    while (!__hip_atomic_load(&ready, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP)) {
    }
    *out = message;
  }
}

/// Long enough for helper threads. Each block waits for the one before it.
__global__ void chain(volatile int *prefixes, int *hits, int rounds) {
  for (int round = 0; round < rounds; ++round)
    atomicAdd(&hits[(threadIdx.x + round) % 8], 1);
  if (threadIdx.x == 0) {
    while (blockIdx.x && !prefixes[blockIdx.x - 1]) {
    }
    prefixes[blockIdx.x] = blockIdx.x + 1;
  }
}

__global__ void tellHost(int *result, volatile int *flag) {
  *result = 5;
  __threadfence_system();
  *flag = 1;
}

__global__ void fill(int *out, int value) { out[threadIdx.x] = value; }

template <class T> T *unset(size_t count) {
  T *memory;
  OK(hipMalloc(&memory, count * sizeof(T)));
  return memory;
}

int *zeros(size_t count) {
  int *memory = unset<int>(count);
  OK(hipMemset(memory, 0, count * sizeof(int)));
  return memory;
}

template <class T> std::vector<T> fetch(const T *from, size_t count = 1) {
  std::vector<T> copy(count);
  OK(hipMemcpy(copy.data(), from, count * sizeof(T), hipMemcpyDeviceToHost));
  return copy;
}

void unsetMemory() {
  Padded *first = unset<Padded>(64), *second = unset<Padded>(64);
  fillPadded<<<1, 64>>>(first);
  copyPadded<<<1, 64>>>(second, first);
  CHECK(fetch(second, 64)[1].value == 62);
  int *partly = unset<int>(64), *out = unset<int>(128);
  fill<<<1, 16>>>(partly, 2);
  dropUnset<<<1, 64>>>(out, partly, 16);
  CHECK(fetch(out, 128)[15] == 6);
}

void races() {
  int *changed = zeros(1), *sums = zeros(2), *total = zeros(1), *count = zeros(1), *hits = zeros(8);
  sameValue<<<4, 128>>>(changed, unset<char>(512));
  warpTail<<<2, 128>>>(sums);
  CHECK(fetch(changed)[0] == 1 && fetch(sums, 2)[1] == 100);
  lastBlock<<<10, 128>>>(unset<int>(10), reinterpret_cast<unsigned *>(zeros(1)), total);
  locked<<<3, 256>>>(zeros(1), count);
  CHECK(fetch(total)[0] == 45 && fetch(count)[0] == 12);
  onPurpose<<<3, 128>>>(zeros(1), zeros(1));
  flagInShared<<<1, 128>>>(total);
  CHECK(fetch(total)[0] == 42);
  int *prefixes = zeros(400);
  chain<<<400, 128>>>(prefixes, hits, 64);
  CHECK(fetch(prefixes, 400)[399] == 400 && fetch(hits)[0] == 400 * 128 * 8);
}

void waits() {
  int *values = shared<int>(64), *flag = shared<int>(1), onStack = 0;
  tellHost<<<1, 1>>>(values, flag);
  while (!*static_cast<volatile int *>(flag)) {
  }
  CHECK(*values == 5);

  hipStream_t first, second;
  hipEvent_t event;
  OK(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
  OK(hipStreamCreate(&second));
  OK(hipEventCreate(&event));
  fill<<<1, 32, 0, first>>>(values, 1);
  values[40] = 9; // The kernel does not write this part.
  fill<<<1, 32, 0, first>>>(values, 2);
  OK(hipEventRecord(event, first));
  OK(hipStreamWaitEvent(second, event, 0));
  OK(hipStreamSynchronize(second));
  CHECK(values[0] == 2);

  fill<<<1, 32, 0, second>>>(values, 3);
  fetch(zeros(1)); // The default stream waits for the blocking ones.
  CHECK(values[0] == 3);

  int *device = zeros(2);
  OK(hipMemcpyAsync(&onStack, values, 4, hipMemcpyDefault, first));
  OK(hipMemcpyAsync(device, &onStack, 4, hipMemcpyHostToDevice, first));
  OK(hipMemcpyAsync(&onStack, device + 1, 4, hipMemcpyDeviceToHost, first));
  while (hipStreamQuery(first) == hipErrorNotReady) {
  }
  CHECK(onStack == 0 && fetch(device)[0] == 3);

  fill<<<1, 32>>>(values, 4);
  OK(hipFree(device));
  CHECK(values[0] == 4);
}

int main() {
  unsetMemory();
  races();
  waits();
  finish();
}
