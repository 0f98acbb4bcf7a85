// Stands in for HIP, hipFFT and their relatives, with the faults that AMD's have, and prints the
// calls that matter. It has two devices. Memory from hipHostMalloc is pinned; other memory is not.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime_api.h>
#include <hipfft/hipfft.h>
#include <hipsolver/hipsolver.h>
#include <vector>

static int Current;
static std::vector<int> Stack;
static char Pinned[64];

static hipCtx_t contextOf(int Device) { return reinterpret_cast<hipCtx_t>(size_t(Device) + 1); }
static int deviceOf(hipCtx_t Context) { return int(reinterpret_cast<size_t>(Context)) - 1; }

extern "C" {

hipError_t hipGetDevice(int *Device) { return *Device = Current, hipSuccess; }
hipError_t hipSetDevice(int Device) { return Current = Device, hipSuccess; }
hipError_t hipDeviceReset() { return puts("reset"), hipSuccess; }
hipError_t hipCtxGetCurrent(hipCtx_t *Context) { return *Context = contextOf(Current), hipSuccess; }
hipError_t hipCtxCreate(hipCtx_t *Context, unsigned, hipDevice_t Device) {
  Stack.push_back(Device);
  return *Context = contextOf(Device), hipSuccess;
}
hipError_t hipCtxPushCurrent(hipCtx_t Context) {
  return Stack.push_back(Current = deviceOf(Context)), hipSuccess;
}
hipError_t hipCtxSetCurrent(hipCtx_t Context) {
  Stack.resize(Stack.size() - !Stack.empty());
  return hipCtxPushCurrent(Context);
}
hipError_t hipCtxPopCurrent(hipCtx_t *Context) {
  if (Stack.empty())
    return hipErrorInvalidContext;
  *Context = contextOf(Stack.back());
  return Stack.pop_back(), hipSuccess;
}
hipError_t hipCtxDestroy(hipCtx_t Context) {
  Stack.resize(Stack.size() - (!Stack.empty() && Stack.back() == deviceOf(Context)));
  return hipSuccess;
}

hipError_t hipHostMalloc(void **Memory, size_t, unsigned Flags) {
  printf("coherent %d\n", Flags == 0 || (Flags & hipHostMallocMapped));
  return *Memory = Pinned, hipSuccess;
}
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *Attributes, const void *Pointer) {
  Attributes->type = Pointer == Pinned ? hipMemoryTypeHost : hipMemoryTypeUnregistered;
  return Pointer ? hipSuccess : hipErrorInvalidValue;
}
hipError_t hipFreeAsync(void *Pointer, hipStream_t) {
  return Pointer ? hipSuccess : hipErrorInvalidValue;
}
hipError_t hipMemcpyAsync(void *, const void *, size_t Bytes, hipMemcpyKind, hipStream_t) {
  return printf("copy %zu\n", Bytes), hipSuccess;
}
hipError_t hipMemcpyToSymbolAsync(const void *, const void *, size_t Bytes, size_t, hipMemcpyKind,
                                  hipStream_t) {
  return printf("copy %zu\n", Bytes), hipSuccess;
}
hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D *Copy, hipStream_t) {
  return printf("copy %zu\n", Copy->Height), hipSuccess;
}
/// Every stream but the default one is being captured.
hipError_t hipStreamIsCapturing(hipStream_t Stream, hipStreamCaptureStatus *Status) {
  return *Status = Stream ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone, hipSuccess;
}
hipError_t hipStreamSynchronize(hipStream_t) { return puts("wait"), hipSuccess; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t *Properties, int) {
  *Properties = {};
  Properties->maxBlocksPerMultiProcessor = 2;
  Properties->maxSharedMemoryPerMultiProcessor = 65536;
  Properties->sharedMemPerMultiprocessor = 104 * 65536;
  return hipSuccess;
}
hipError_t hipDeviceGetAttribute(int *Value, hipDeviceAttribute_t, int) {
  return *Value = 2, hipSuccess;
}
hipError_t hipFuncGetAttributes(hipFuncAttributes *Attributes, const void *) {
  return Attributes->ptxVersion = 30, Attributes->binaryVersion = 90, hipSuccess;
}
hipError_t hipFuncGetAttribute(int *Value, hipFunction_attribute, hipFunction_t) {
  return *Value = 30, hipSuccess;
}
hipError_t hipModuleLoadDataEx(hipModule_t *, const void *, unsigned, hipJitOption *, void **) {
  return hipSuccess;
}
hipError_t hipGraphInstantiate(hipGraphExec_t *, hipGraph_t, hipGraphNode_t *, char *, size_t) {
  return hipSuccess;
}

hipfftResult hipfftPlan1d(hipfftHandle *Plan, int, hipfftType, int) {
  return *Plan = static_cast<hipfftHandle>(malloc(1)), HIPFFT_SUCCESS;
}
hipfftResult hipfftDestroy(hipfftHandle Plan) { return free(Plan), puts("freed"), HIPFFT_SUCCESS; }
int rocfft_cleanup() { return puts("stop"), 0; }
int rocfft_setup() { return puts("start"), 0; }

hipsolverStatus_t hipsolverDnDDgesv(hipsolverHandle_t, int, int, double *, int, int *, double *, int,
                                    double *, int, void *, size_t, int *, int *) {
  return HIPSOLVER_STATUS_SUCCESS;
}
}
