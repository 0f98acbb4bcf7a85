// The simulator has the habits of AMD's GPUs and runtime that a port must allow for.
//
// RUN: %make-program %all-gpus -O2 -I%S/Inputs %s -o %t
// RUN: %each-gpu %simulate --offload-arch=$gpu %t properties; done | FileCheck %s
// CHECK: gfx90a{{.*}} 9.0, 64 lanes, 104 units, highest 125
// CHECK: gfx942{{.*}} 9.4, 64 lanes, 304 units, highest 504
// CHECK: gfx1100 11.0, 32 lanes, 48 units, highest 358
//
// RUN: %exits 3 %simulate %t managed 2>&1 | FileCheck %s --check-prefix=LOST
// LOST-DAG: largest 0
// LOST-DAG: does nothing on gfx90a, because its memory is managed [lost-atomic]
// LOST-DAG: build with -gline-tables-only
// RUN: %simulate %t coarse | grep 'largest 31' && %simulate --offload-arch=gfx942 %t managed | grep 'largest 31'
//
// RUN: %simulate %t pageable | grep 'before the wait 0, after it 1'
// RUN: %exits 3 %simulate %t incoherent 2>&1 | grep 'this memory is not coherent'
//
// RUN: %exits 3 %simulate %t registered 2>&1 | grep "the host's address of registered memory" && %simulate %t mapped
// RUN: %exits 3 %simulate %t torn 2>&1 | grep 'volatile read is 4 past a multiple of 8.*misaligned-access'
#include "check.h"

#include <algorithm>

__global__ void findUnit(unsigned *units) { units[blockIdx.x] = __smid(); }

/// Assembly, so that no compiler flag makes a compare-and-swap loop of it.
__global__ void largest(int *value) {
#ifdef __GFX11__
  asm volatile("global_atomic_max_i32 %0, %1, off" : : "v"(value), "v"(threadIdx.x) : "memory");
#else
  asm volatile("global_atomic_smax %0, %1, off" : : "v"(value), "v"(threadIdx.x) : "memory");
#endif
}

__global__ void poll(volatile int *flag) {
  while (!*flag) {
  }
}

__global__ void readWhole(volatile long *state) { state[1] = *state; }

void properties() {
  hipDeviceProp_t device;
  int unified = 0;
  hipFuncAttributes attributes;
  hipPointerAttribute_t pointer;
  OK(hipGetDeviceProperties(&device, 0));
  OK(hipDeviceGetAttribute(&unified, hipDeviceAttributeUnifiedAddressing, 0));
  OK(hipFuncGetAttributes(&attributes, reinterpret_cast<void *>(poll)));
  CHECK(unified && !device.unifiedAddressing && attributes.ptxVersion == 30);
  constexpr bool IsOld = HIP_VERSION_MAJOR < 7;
  CHECK(device.sharedMemPerMultiprocessor == 65536 * (IsOld ? device.multiProcessorCount : 1));
  CHECK((hipPointerGetAttributes(&pointer, nullptr) != hipSuccess) == IsOld);
  CHECK((hipFreeAsync(nullptr, nullptr) != hipSuccess) == IsOld);
  unsigned *units = shared<unsigned>(1000);
  findUnit<<<1000, 1>>>(units);
  finish();
  std::printf("%s %d.%d, %d lanes, %d units, highest %u\n", device.gcnArchName, device.major,
              device.minor, device.warpSize, device.multiProcessorCount,
              *std::max_element(units, units + 1000));
}

int main(int, char **argv) {
  std::string way = argv[1];
  int *value = shared<int>(1);
  if (way == "properties")
    properties();
  if (way == "coarse")
    OK(hipMemAdvise(value, sizeof(int), hipMemAdviseSetCoarseGrain, 0));
  if (way == "coarse" || way == "managed") {
    largest<<<1, 32>>>(value);
    finish();
    std::printf("largest %d\n", *value);
  }
  if (way == "pageable") {
    int copy = 1;
    OK(hipMemcpyAsync(&copy, value, sizeof copy, hipMemcpyDeviceToHost));
    bool early = copy == 0;
    finish();
    std::printf("before the wait %d, after it %d\n", early, copy == 0);
  }
  if (way == "registered" || way == "mapped") {
    static unsigned units[4];
    void *device = units;
    OK(hipHostRegister(units, sizeof units, hipHostRegisterDefault));
    if (way == "mapped")
      OK(hipHostGetDevicePointer(&device, units, 0));
    findUnit<<<4, 1>>>(static_cast<unsigned *>(device));
    finish();
  }
  if (way == "torn")
    readWhole<<<1, 1>>>(reinterpret_cast<long *>(shared<int>(8) + 1));
  if (way == "incoherent") {
    OK(hipHostMalloc(&value, sizeof(int), hipHostMallocPortable));
    *value = 0;
    poll<<<1, 1>>>(value);
  }
}
