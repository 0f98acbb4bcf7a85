// Faults of each kind are found at their lines, on every GPU. The program runs once for each.
//
// RUN: %make-program %all-gpus -O2 -gline-tables-only -I%S/Inputs %s -o %t && cd %S
// RUN: %each-gpu %exits 3 %simulate --offload-arch=$gpu --sarif %t.sarif -- sh -c 'for n in $(seq 0 21); do %t $n; done' 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: || exit; done
//
// SARIF has both places of a race.
// RUN: FileCheck %s --check-prefix=SARIF < %t.sarif
//
// The program goes on after a race, and the race can be silenced or not looked for.
// RUN: %exits 3 %simulate %t 9 | grep -x ended
// RUN: %simulate --allow shared-race %t 9 && %simulate --no-checks %t 9
// RUN: %exits 2 %simulate --offload-arch=gfx906 %t 2>&1 | grep 'has no gfx906'
#include "check.h"

#include <vector>

__global__ void overrun(int *values, int index) { values[index] = 1; }
// CHECK: faults.cu:[[@LINE-1]]:{{.*}} write of 4 bytes at offset 4096 of an allocation of 4096 bytes [out-of-bounds]
// CHECK: note: in thread 0 of block (0,0,0) of overrun
// CHECK: note: it was allocated here
// CHECK: faults.cu:[[@LINE-4]]:{{.*}} at offset 0 of a freed allocation of 4096 bytes [use-after-free]
// CHECK: note: it was freed here
// CHECK-NEXT: hipFree(in)

__global__ void underrun(int *out, int *in) { out[threadIdx.x] = in[int(threadIdx.x) - 1]; }
// CHECK: faults.cu:[[@LINE-1]]:{{.*}} read of 4 bytes at offset -4 {{.*}} [out-of-bounds]

__global__ void misaligned(char *bytes) { atomicAdd(reinterpret_cast<int *>(bytes + 2), 1); }
// CHECK: faults.cu:[[@LINE-1]]:{{.*}} 2 past a multiple of 4 [misaligned-access]

__global__ void localArray(int *out, int count) {
  int local[64];
  for (int i = 0; i < count; ++i)
    local[i * out[i]] = i;
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} [stack-overrun]
  out[0] = local[out[1]];
}

__global__ void accumulate(float *sums) { sums[threadIdx.x] += 2; }
// CHECK: faults.cu:[[@LINE-1]]:{{.*}} decides a result [unset-memory]
// CHECK: note: the host copies that result
// CHECK-NEXT: hipMemcpy(

__global__ void steer(int *out, const int *flags) {
  if (flags[threadIdx.x])
    // CHECK: faults.cu:[[@LINE-1]]:{{.*}} decides a branch [unset-memory]
    out[threadIdx.x] = 1;
}

__global__ void gather(int *out, const int *in, const int *indices) {
  int index = indices[threadIdx.x] & 63;
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} decides an address [unset-memory]
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} note: the value is used here
  out[threadIdx.x] = in[index];
}

__global__ void halfFilled(int *out) {
  __shared__ int tile[128];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[2 * threadIdx.x];
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} decides a result [unset-memory]
}

__global__ void noBarrierAfterRead(int *out) {
  __shared__ int tile[256];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[255 - threadIdx.x];
  tile[threadIdx.x] = -1;
  __syncthreads();
  out[threadIdx.x] += tile[255 - threadIdx.x];
  // CHECK: faults.cu:[[@LINE-4]]:{{.*}} this read of shared memory races with a write by another warp{{.*}} [shared-race]
  // CHECK: faults.cu:[[@LINE-4]]:{{.*}} note: the write by warp {{[0-9]}} is here
  // SARIF:      "relatedLocations"
  // SARIF:      "text": "the write by warp {{[0-9]}} is here"
  // SARIF:      "uri": "faults.cu"
  // SARIF:      "startLine": [[@LINE-8]]
  // SARIF:      "ruleId": "shared-race"
}

/// On 64 lanes both warps are one wavefront, and the answer is right.
__global__ void handOver(int *out) {
  __shared__ int tile[32];
  if (threadIdx.x < 32)
    tile[threadIdx.x] = out[threadIdx.x];
  out[64 + threadIdx.x] = tile[threadIdx.x % 32];
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} [shared-race]
}

__global__ void clearAndCount(int *out) {
  __shared__ int bins[4];
  if (threadIdx.x < 4)
    bins[threadIdx.x] = 0;
  atomicAdd(&bins[threadIdx.x % 4], out[threadIdx.x]);
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} atomic update of shared memory races with a write {{.*}} [shared-race]
  __syncthreads();
  out[threadIdx.x] = bins[0];
}

__global__ void total(int *sum) {
  if (threadIdx.x == 0)
    *sum += blockIdx.x + 1;
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} global memory races with a write by another block [global-race]
  // CHECK: note: the write by block number 0 is here
}

__global__ void barrierInBranch(int *out, int limit) {
  if (threadIdx.x < limit)
    __syncthreads();
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} [divergent-barrier]
  out[threadIdx.x] = 1;
}

__global__ void oneBarrierMore(int *out, int limit) {
  if (threadIdx.x < limit)
    __syncthreads();
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} [divergent-barrier]
  // CHECK: faults.cu:[[@LINE+2]]:{{.*}} note: the others go on to this barrier
  out[threadIdx.x] = 1;
  __syncthreads();
}

__global__ void lock(int *mutex, int *count) {
  while (atomicExch(mutex, 0) == 0) {
    // CHECK: faults.cu:[[@LINE-1]]:{{.*}} [endless-wait]
    // CHECK: note: the wavefront's other lanes cannot go on
  }
  __syncthreads();
  ++*count;
  atomicExch(mutex, 1);
}

__global__ void fill(int *out) { out[threadIdx.x] = 7; }

void readTooSoon() {
  int *result = shared<int>(32);
  fill<<<1, 32>>>(result);
  std::printf("%d\n", result[3]);
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} the host reads this memory before it has waited for the kernel {{.*}} [missing-wait]
  // CHECK: faults.cu:[[@LINE-7]]:{{.*}} note: the kernel writes it here
}

void waitForOtherStream(int *in) {
  hipStream_t busy, idle;
  int *pinned;
  OK(hipStreamCreate(&busy));
  OK(hipStreamCreate(&idle));
  OK(hipHostMalloc(&pinned, 64));
  OK(hipMemcpyAsync(pinned, in, 64, hipMemcpyDeviceToHost, busy));
  OK(hipStreamSynchronize(idle));
  std::printf("%d\n", pinned[1]);
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} waited for the copy {{.*}} [missing-wait]
  // CHECK: faults.cu:[[@LINE-4]]:{{.*}} note: the copy starts here
}

void reuseSource(int *out) {
  std::vector<int> source(16, 1);
  OK(hipMemcpyAsync(out, source.data(), 64, hipMemcpyHostToDevice));
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} changes or frees the source {{.*}} [missing-wait]
  source[5] = 2;
  OK(hipDeviceSynchronize());
}

void neverWait(int *in) {
  static int value;
  OK(hipMemcpyAsync(&value, in, 4, hipMemcpyDeviceToHost));
  // CHECK: faults.cu:[[@LINE-1]]:{{.*}} never waits {{.*}} [missing-wait]
  std::exit(0);
}

void freeInCallback(void *memory) { OK(hipFree(memory)); }
// CHECK: faults.cu:[[@LINE-1]]:{{.*}} own callback{{.*}} [endless-wait]

__global__ void countInto(int *count) { atomicAdd(count, threadIdx.x); }
// CHECK: faults.cu:[[@LINE-1]]:{{.*}} decides a result [unset-memory]

int main(int, char **argv) {
  int *in, *out, *unset, host[64];
  OK(hipMalloc(&in, 4096));
  OK(hipMalloc(&out, 4096));
  OK(hipMalloc(&unset, 4096));
  OK(hipMemsetD32(in, 1, 1024));
  OK(hipMemsetD32(out, 1, 1024));
  auto fetch = [&](int *from) { OK(hipMemcpy(host, from, sizeof host, hipMemcpyDeviceToHost)); };
  switch (std::atoi(argv[1])) {
  case 0: overrun<<<1, 1>>>(out, 1024); break;
  case 1: OK(hipFree(in)); overrun<<<1, 1>>>(in, 0); break;
  case 2: underrun<<<1, 32>>>(out, in); break;
  case 3: misaligned<<<1, 1>>>(reinterpret_cast<char *>(out)); break;
  case 4: localArray<<<1, 1>>>(out, 200); break;
  case 5: accumulate<<<1, 32>>>(reinterpret_cast<float *>(unset)); fetch(unset); break;
  case 6: steer<<<1, 32>>>(out, unset); break;
  case 7: gather<<<1, 32>>>(out, in, unset); break;
  case 8: halfFilled<<<1, 64>>>(out); fetch(out); break;
  case 9: noBarrierAfterRead<<<1, 256>>>(out); break;
  case 10: handOver<<<1, 64>>>(out); break;
  case 11: clearAndCount<<<1, 128>>>(out); break;
  case 12: total<<<2, 32>>>(out); break;
  case 13: barrierInBranch<<<1, 32>>>(out, 16); break;
  case 14: oneBarrierMore<<<1, 256>>>(out, 64); break;
  case 15: lock<<<1, 32>>>(in, out); break;
  case 16: readTooSoon(); break;
  case 17: waitForOtherStream(in); break;
  case 18: reuseSource(out); break;
  case 19: neverWait(in); break;
  case 20: OK(hipLaunchHostFunc(nullptr, freeInCallback, in)); break;
  case 21: countInto<<<1, 32>>>(unset); fetch(unset); break;
  }
  finish();
  std::puts("ended");
}
