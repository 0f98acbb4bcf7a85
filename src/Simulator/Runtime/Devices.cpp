// The one device: its properties, its limits and its contexts.
#include "Simulator/Base/MemoryMap.h"
#include "Simulator/Device/Dispatch.h"
#include "Simulator/Loader/Bundle.h"
#include "Simulator/Runtime/Stream.h"
#include <climits>
#include <cstdio>

struct ihipCtx_t {};

using namespace hipshift::sim;

namespace {

struct DeviceProperties : hipDeviceProp_t {
  DeviceProperties() : hipDeviceProp_t{} {
    const GpuModel &Gpu = simulatedGpu();
    std::snprintf(name, sizeof name, "Simulated %s", Gpu.Name);
    std::snprintf(gcnArchName, sizeof gcnArchName, "%s%s", Gpu.Name, Gpu.Features);
    major = Gpu.Major;
    minor = Gpu.Minor;
    warpSize = Gpu.WaveLanes;
    multiProcessorCount = Gpu.ComputeUnits;
    maxThreadsPerBlock = maxThreadsDim[0] = maxThreadsDim[1] = maxThreadsDim[2] = MaxGroupSize;
    maxThreadsPerMultiProcessor = ThreadsPerUnit;
    maxBlocksPerMultiProcessor = maxThreadsPerMultiProcessor / maxThreadsPerBlock;
    maxGridSize[0] = INT_MAX;
    maxGridSize[1] = maxGridSize[2] = 65535;
    regsPerBlock = regsPerMultiprocessor = 65536;
    totalGlobalMem = MemoryMap::Capacity;
    totalConstMem = memPitch = INT_MAX;
    sharedMemPerBlock = sharedMemPerBlockOptin = sharedMemPerMultiprocessor =
        maxSharedMemoryPerMultiProcessor = LdsPerUnit;
    if (isHip6())
      sharedMemPerMultiprocessor *= Gpu.ComputeUnits;
    l2CacheSize = 8 << 20;
    clockRate = Gpu.Megahertz * 1000;
    clockInstructionRate = 1000000;
    memoryClockRate = 1600000;
    memoryBusWidth = 4096;
    textureAlignment = texturePitchAlignment = surfaceAlignment = 256;
    asyncEngineCount = 2;
    deviceOverlap = concurrentKernels = streamPrioritiesSupported = cooperativeLaunch =
        globalL1CacheSupported = localL1CacheSupported = 1;
    // unifiedAddressing stays 0: it means that kernels can reach ordinary memory, by HMM.
    canMapHostMemory = managedMemory = concurrentManagedAccess = hostRegisterSupported =
        memoryPoolsSupported = isLargeBar = 1;
    arch.hasGlobalInt32Atomics = arch.hasGlobalFloatAtomicExch = arch.hasSharedInt32Atomics =
        arch.hasSharedFloatAtomicExch = arch.hasFloatAtomicAdd = arch.hasGlobalInt64Atomics =
            arch.hasSharedInt64Atomics = arch.hasDoubles = arch.hasWarpVote = arch.hasWarpBallot =
                arch.hasWarpShuffle = arch.hasThreadFenceSystem = arch.has3dGrid = 1;
  }
};

size_t attributeOf(hipDeviceAttribute_t Attribute) {
  const DeviceProperties &Device = the<DeviceProperties>();
#define ATTRIBUTE(Name, Value)                                                                     \
  case hipDeviceAttribute##Name:                                                                   \
    return Value
  switch (Attribute) {
    ATTRIBUTE(AsyncEngineCount, Device.asyncEngineCount);
    ATTRIBUTE(CanMapHostMemory, Device.canMapHostMemory);
    ATTRIBUTE(CanUseHostPointerForRegisteredMem, Device.canUseHostPointerForRegisteredMem);
    ATTRIBUTE(ClockInstructionRate, Device.clockInstructionRate);
    ATTRIBUTE(ClockRate, Device.clockRate);
    ATTRIBUTE(ComputeCapabilityMajor, Device.major);
    ATTRIBUTE(ComputeCapabilityMinor, Device.minor);
    ATTRIBUTE(ComputeMode, Device.computeMode);
    ATTRIBUTE(ConcurrentKernels, Device.concurrentKernels);
    ATTRIBUTE(ConcurrentManagedAccess, Device.concurrentManagedAccess);
    ATTRIBUTE(CooperativeLaunch, Device.cooperativeLaunch);
    ATTRIBUTE(CooperativeMultiDeviceLaunch, Device.cooperativeMultiDeviceLaunch);
    ATTRIBUTE(DeviceOverlap, Device.deviceOverlap);
    ATTRIBUTE(DirectManagedMemAccessFromHost, Device.directManagedMemAccessFromHost);
    ATTRIBUTE(EccEnabled, Device.ECCEnabled);
    ATTRIBUTE(HostRegisterSupported, Device.hostRegisterSupported);
    ATTRIBUTE(ImageSupport, 0);
    ATTRIBUTE(Integrated, Device.integrated);
    ATTRIBUTE(IsLargeBar, Device.isLargeBar);
    ATTRIBUTE(IsMultiGpuBoard, Device.isMultiGpuBoard);
    ATTRIBUTE(KernelExecTimeout, Device.kernelExecTimeoutEnabled);
    ATTRIBUTE(L2CacheSize, Device.l2CacheSize);
    ATTRIBUTE(ManagedMemory, Device.managedMemory);
    ATTRIBUTE(MaxBlockDimX, Device.maxThreadsDim[0]);
    ATTRIBUTE(MaxBlockDimY, Device.maxThreadsDim[1]);
    ATTRIBUTE(MaxBlockDimZ, Device.maxThreadsDim[2]);
    ATTRIBUTE(MaxBlocksPerMultiProcessor, Device.maxBlocksPerMultiProcessor);
    ATTRIBUTE(MaxGridDimX, Device.maxGridSize[0]);
    ATTRIBUTE(MaxGridDimY, Device.maxGridSize[1]);
    ATTRIBUTE(MaxGridDimZ, Device.maxGridSize[2]);
    ATTRIBUTE(MaxPitch, Device.memPitch);
    ATTRIBUTE(MaxRegistersPerBlock, Device.regsPerBlock);
    ATTRIBUTE(MaxRegistersPerMultiprocessor, Device.regsPerMultiprocessor);
    ATTRIBUTE(MaxSharedMemoryPerBlock, Device.sharedMemPerBlock);
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, Device.maxSharedMemoryPerMultiProcessor);
    ATTRIBUTE(MaxThreadsPerBlock, Device.maxThreadsPerBlock);
    ATTRIBUTE(MaxThreadsPerMultiProcessor, Device.maxThreadsPerMultiProcessor);
    ATTRIBUTE(MemoryBusWidth, Device.memoryBusWidth);
    ATTRIBUTE(MemoryClockRate, Device.memoryClockRate);
    ATTRIBUTE(MemoryPoolsSupported, Device.memoryPoolsSupported);
    ATTRIBUTE(MultiprocessorCount, Device.multiProcessorCount);
    ATTRIBUTE(PageableMemoryAccess, Device.pageableMemoryAccess);
    ATTRIBUTE(PciBusId, Device.pciBusID);
    ATTRIBUTE(PciDeviceId, Device.pciDeviceID);
    ATTRIBUTE(PhysicalMultiProcessorCount, Device.multiProcessorCount);
    ATTRIBUTE(SharedMemPerBlockOptin, Device.sharedMemPerBlockOptin);
    ATTRIBUTE(SharedMemPerMultiprocessor, Device.sharedMemPerMultiprocessor);
    ATTRIBUTE(StreamPrioritiesSupported, Device.streamPrioritiesSupported);
    ATTRIBUTE(TextureAlignment, Device.textureAlignment);
    ATTRIBUTE(TexturePitchAlignment, Device.texturePitchAlignment);
    ATTRIBUTE(TotalConstantMemory, Device.totalConstMem);
    ATTRIBUTE(UnifiedAddressing, 1);
    ATTRIBUTE(WallClockRate, u64(simulatedGpu().WallMegahertz) * 1000);
    ATTRIBUTE(WarpSize, Device.warpSize);
  default:
    unsupported(format("device attribute %d", Attribute));
  }
}

size_t &limitOf(hipLimit_t Limit) {
  require(Limit == hipLimitStackSize || Limit == hipLimitMallocHeapSize, hipErrorUnsupportedLimit);
  return Limit == hipLimitStackSize ? the<Settings>().StackSize : the<Settings>().HeapSize;
}

template <class T, class Given> hipError_t answerFor(int Device, T *To, Given Value) {
  return api([&] {
    requireDevice(Device);
    give(To, Value);
  });
}

hipError_t checkDevice(int Device) {
  return api([&] { requireDevice(Device); });
}

hipError_t giveText(char *To, int Size, int Device, const char *Text) {
  return api([&] {
    requireDevice(Device);
    require(To && Size > 0);
    std::snprintf(To, Size, "%s", Text);
  });
}

hipCtx_t context() { return &the<ihipCtx_t>(); }

} // namespace

extern "C" {

hipError_t hipInit(unsigned Flags) {
  return api([&] { require(Flags == 0); });
}
hipError_t hipDriverGetVersion(int *Version) {
  return answer(Version, isHip6() ? 60443484 : 70200000);
}
hipError_t hipRuntimeGetVersion(int *Version) {
  return answer(Version, isHip6() ? 60443484 : 70200000);
}

hipError_t hipGetDeviceCount(int *Count) { return answer(Count, 1); }
hipError_t hipGetDevice(int *Device) { return answer(Device, 0); }
hipError_t hipSetDevice(int Device) { return checkDevice(Device); }
hipError_t hipChooseDevice(int *Device, const hipDeviceProp_t *) { return answer(Device, 0); }
hipError_t hipDeviceGet(hipDevice_t *Device, int Ordinal) { return answerFor(Ordinal, Device, 0); }
hipError_t hipDeviceReset() {
  return api([] {
    waitForDevice();
    the<MemoryMap>().reset();
    ++the<Settings>().Resets;
  });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *Properties, int Device) {
  return answerFor(Device, Properties, the<DeviceProperties>());
}
hipError_t hipDeviceGetAttribute(int *Value, hipDeviceAttribute_t Attribute, int Device) {
  return answerFor(Device, Value, attributeOf(Attribute));
}
hipError_t hipDeviceGetName(char *Name, int Size, hipDevice_t Device) {
  return giveText(Name, Size, Device, the<DeviceProperties>().name);
}
hipError_t hipDeviceGetPCIBusId(char *Id, int Size, int Device) {
  return giveText(Id, Size, Device, "0000:00:00.0");
}
hipError_t hipDeviceTotalMem(size_t *Bytes, hipDevice_t Device) {
  return answerFor(Device, Bytes, MemoryMap::Capacity);
}
hipError_t hipDeviceComputeCapability(int *Major, int *Minor, hipDevice_t Device) {
  return api([&] {
    requireDevice(Device);
    give(Major, the<DeviceProperties>().major);
    give(Minor, the<DeviceProperties>().minor);
  });
}
hipError_t hipDeviceGetUuid(hipUUID *Uuid, hipDevice_t Device) {
  return answerFor(Device, Uuid, the<DeviceProperties>().uuid);
}
hipError_t hipDeviceCanAccessPeer(int *Can, int Device, int Peer) {
  return answerFor(Device | Peer, Can, 0);
}

hipError_t hipDeviceGetLimit(size_t *Value, hipLimit_t Limit) {
  return api([&] { give(Value, limitOf(Limit)); });
}
hipError_t hipDeviceSetLimit(hipLimit_t Limit, size_t Value) {
  constexpr size_t LargestStack = 128 * 1024 - 16;
  return api([&] {
    require(Limit != hipLimitStackSize || Value <= LargestStack);
    limitOf(Limit) = Value;
  });
}
hipError_t hipSetDeviceFlags(unsigned Flags) {
  return api([&] { the<Settings>().Flags = Flags; });
}
hipError_t hipGetDeviceFlags(unsigned *Flags) { return answer(Flags, the<Settings>().Flags); }

// AMD's hardware has no such settings.
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return succeed(); }
hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *Config) {
  return answer(Config, hipFuncCachePreferNone);
}
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig) { return succeed(); }
hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig *Config) {
  return answer(Config, hipSharedMemBankSizeFourByte);
}

// As in HIP, a context is only a name for the device.
hipError_t hipCtxCreate(hipCtx_t *Created, unsigned, hipDevice_t Device) {
  return answerFor(Device, Created, context());
}
hipError_t hipCtxDestroy(hipCtx_t) { return succeed(); }
hipError_t hipCtxGetCurrent(hipCtx_t *Current) { return answer(Current, context()); }
hipError_t hipCtxSetCurrent(hipCtx_t) { return succeed(); }
hipError_t hipCtxPushCurrent(hipCtx_t) { return succeed(); }
hipError_t hipCtxPopCurrent(hipCtx_t *Popped) {
  return Popped ? answer(Popped, context()) : succeed();
}
hipError_t hipCtxGetDevice(hipDevice_t *Device) { return answer(Device, 0); }
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *Primary, hipDevice_t Device) {
  return answerFor(Device, Primary, context());
}
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t Device) { return checkDevice(Device); }

// HIP has these, and they do not work.
hipError_t hipCtxSynchronize() { return fail(hipErrorNotSupported); }
hipError_t hipProfilerStart() { return fail(hipErrorNotSupported); }
hipError_t hipProfilerStop() { return fail(hipErrorNotSupported); }

hipChannelFormatDesc hipCreateChannelDesc(int X, int Y, int Z, int W, hipChannelFormatKind Kind) {
  return {X, Y, Z, W, Kind};
}

} // extern "C"
