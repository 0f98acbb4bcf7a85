#include <cstdio>
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>

#define TRY(call) \
  if ((int)(call) != 0) printf("line %d failed\n", __LINE__)

__constant__ int table[2];
template <class T, int Factor> __global__ void scale(T *values, T term) {
  values[threadIdx.x] = values[threadIdx.x] * Factor + term + table[1];
}

static int ask(CUdevice_attribute attribute) {
  int value = -1;
  TRY(cuDeviceGetAttribute(&value, attribute, 0));
  return value;
}

static void devices() {
  CUcontext context;
  CUctxCreateParams parameters = {};
  TRY(cuInit(0));
  TRY(cuCtxCreate(&context, &parameters, CU_CTX_SCHED_AUTO, 0));
  TRY(cuCtxSynchronize());

  cudaDeviceProp properties;
  int lanes = 0, layers = -1;
  TRY(cudaGetDeviceProperties(&properties, 0));
  TRY(cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0));
  printf("lanes %d %d %d\n", properties.warpSize, lanes, ask(CU_DEVICE_ATTRIBUTE_WARP_SIZE));
  TRY(cudaDeviceGetAttribute(&layers, cudaDevAttrMaxTexture2DLayeredLayers, 0));
  printf("limits agree %d %d\n", layers == properties.maxTexture2DLayered[2],
         ask(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT) == properties.maxSurface3D[1]);
  printf("multicast %d\n", ask(CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED));
}

static void hints(cudaStream_t stream) {
  cudaStreamAttrValue window = {};
  TRY(cudaProfilerStart());
  TRY(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 20));
  TRY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20));
  TRY(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
  TRY(cudaCtxResetPersistingL2Cache());
  TRY(cudaProfilerStop());
}

static void launches(cudaStream_t stream, float *values) {
  const int entries[2] = {0, 100};
  TRY(cudaMemcpyToSymbolAsync(table, entries, sizeof entries));
  TRY(cudaDeviceSynchronize());
  TRY(cudaFuncSetCacheConfig(scale<float, 2>, cudaFuncCachePreferL1));

  float term = 1;
  void *arguments[] = {&values, &term};
  TRY(cudaLaunchKernel(scale<float, 2>, 1, 2, arguments));
  TRY(cudaDeviceSynchronize());

  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 2;
  config.stream = stream;
  TRY(cudaLaunchKernelEx(&config, scale<float, 3>, values, 7)); // The 7 must become a float.
  TRY(cudaStreamSynchronize(stream));
  printf("launched %g %g\n", values[0], values[1]);
}

int main() {
  devices();
  cudaStream_t stream;
  TRY(cudaStreamCreate(&stream));
  hints(stream);

  float *values;
  TRY(cudaMallocManaged(&values, 2 * sizeof(float)));
  values[0] = 1, values[1] = 2;
  cudaMemLocation place = {};
  TRY(cudaMemAdvise(values, 8, cudaMemAdviseSetReadMostly, place));
  place.type = cudaMemLocationTypeHost;
  TRY(cudaMemPrefetchAsync(values, 8, place, 0));
  launches(stream, values);

  float *pinned, *mapped;
  TRY(cudaHostAlloc(&pinned, 4, cudaHostAllocMapped));
  TRY(cudaHostGetDevicePointer(&mapped, pinned, 0));
  TRY(cuMemcpy((CUdeviceptr)mapped, (CUdeviceptr)values, 4));
  const CUdeviceptr address = (CUdeviceptr)values;
  TRY(cuMemcpyHtoD(address + sizeof(float), pinned, 4));
  printf("copied %g %g\n", *pinned, values[1]);
  TRY(cudaFreeHost(pinned));
}
