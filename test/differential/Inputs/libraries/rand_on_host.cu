// Runs rand.cu with cuRAND's own functions and no GPU, one thread after another, to make rand.expected:
//
//   nvcc rand_on_host.cu -o rand && ./rand > rand.expected
#define QUALIFIERS static inline __host__ __device__
#define HOST_HAVE_ERFCINVF
#include <cstdlib>
#include <curand_kernel.h>

uint3 HostThread;

#undef __device__
#undef __global__
#define __device__
#define __global__
#define threadIdx HostThread
#define cudaMallocManaged(ADDRESS, BYTES) (*(ADDRESS) = static_cast<Results *>(malloc(BYTES)))
#define LAUNCH(KERNEL, ...)                                                                        \
  for (HostThread.x = 0; HostThread.x < Threads; ++HostThread.x)                                   \
  KERNEL(__VA_ARGS__)

#include "rand.cu"
