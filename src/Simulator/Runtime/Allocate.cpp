// Allocating memory, and asking about it.
#include "Simulator/Base/MemoryMap.h"
#include "Simulator/Runtime/Stream.h"

using namespace hipshift::sim;

struct ihipMemPoolHandle_t {};

namespace {

constexpr size_t PitchAlignment = 256;

/// Any flag but these two switches off the coherence that pinned memory has by default.
bool isCoherent(unsigned Flags) {
  return !Flags || (Flags & (hipHostMallocCoherent | hipHostMallocMapped) &&
                    !(Flags & hipHostMallocNonCoherent));
}

hipError_t allocate(void **Pointer, size_t Size, MemoryKind Kind, unsigned Flags = 0) {
  return api([&] {
    give(Pointer, Size ? the<MemoryMap>().allocate(Size, Kind, Flags) : nullptr);
    require(*Pointer || !Size, hipErrorOutOfMemory);
    if (Size && Kind == MemoryKind::Pinned)
      the<MemoryMap>().find(*Pointer)->FineGrained = isCoherent(Flags);
  });
}

MemoryRegion &regionOf(const void *Pointer, hipError_t Error = hipErrorInvalidValue) {
  MemoryRegion *Region = the<MemoryMap>().find(Pointer);
  require(Region, Error);
  return *Region;
}

hipError_t requireKnown(const void *Pointer, size_t Size) {
  return api([&] { require(regionOf(Pointer).holds(u64(Pointer), Size)); });
}

hipError_t advise(const void *Pointer, size_t Size, hipMemoryAdvise Advice) {
  return api([&] {
    MemoryRegion &Region = regionOf(Pointer);
    require(Region.holds(u64(Pointer), Size));
    if (Advice == hipMemAdviseSetCoarseGrain || Advice == hipMemAdviseUnsetCoarseGrain)
      Region.FineGrained = Region.isHostVisible() && Advice == hipMemAdviseUnsetCoarseGrain;
  });
}

void release(void *Pointer) {
  const MemoryRegion &Region = regionOf(Pointer);
  require(Region.Start == u64(Pointer) && Region.Kind < MemoryKind::Registered &&
          !(Region.Flags & MemoryMap::Permanent));
  the<Waits>().forget(Region);
  the<MemoryMap>().release(Pointer);
}

void refuseCapture(hipStream_t Stream) {
  hipStreamCaptureStatus Status;
  if (hipStreamIsCapturing(Stream, &Status) == hipSuccess && Status != hipStreamCaptureStatusNone)
    unsupported("allocating or freeing in a stream capture");
}

hipMemoryType memoryTypeOf(const MemoryRegion &Region) {
  if (Region.Kind == MemoryKind::Managed)
    return hipMemoryTypeManaged;
  return Region.Kind == MemoryKind::Pinned || Region.Kind == MemoryKind::Registered
             ? hipMemoryTypeHost
             : hipMemoryTypeDevice;
}

} // namespace

extern "C" {

hipError_t hipMalloc(void **Pointer, size_t Size) {
  return allocate(Pointer, Size, MemoryKind::Device);
}
hipError_t hipExtMallocWithFlags(void **Pointer, size_t Size, unsigned Flags) {
  return allocate(Pointer, Size, MemoryKind::Device, Flags);
}
hipError_t hipMallocManaged(void **Pointer, size_t Size, unsigned Flags) {
  return allocate(Pointer, Size, MemoryKind::Managed, Flags);
}
hipError_t hipHostMalloc(void **Pointer, size_t Size, unsigned Flags) {
  return allocate(Pointer, Size, MemoryKind::Pinned, Flags);
}
hipError_t hipHostAlloc(void **Pointer, size_t Size, unsigned Flags) {
  return hipHostMalloc(Pointer, Size, Flags);
}
hipError_t hipMallocHost(void **Pointer, size_t Size) { return hipHostMalloc(Pointer, Size, 0); }
hipError_t hipMemAllocHost(void **Pointer, size_t Size) { return hipHostMalloc(Pointer, Size, 0); }

hipError_t hipMallocPitch(void **Pointer, size_t *Pitch, size_t Width, size_t Height) {
  hipError_t Error = answer(Pitch, roundUp(Width, PitchAlignment));
  return Error ? Error : hipMalloc(Pointer, *Pitch * Height);
}
hipError_t hipMemAllocPitch(hipDeviceptr_t *Pointer, size_t *Pitch, size_t Width, size_t Height,
                            unsigned) {
  return hipMallocPitch(Pointer, Pitch, Width, Height);
}
hipError_t hipMalloc3D(hipPitchedPtr *Pitched, hipExtent Extent) {
  hipError_t Error = answer(Pitched, hipPitchedPtr{nullptr, 0, Extent.width, Extent.height});
  return Error ? Error
               : hipMallocPitch(&Pitched->ptr, &Pitched->pitch, Extent.width,
                                Extent.height * Extent.depth);
}

hipError_t hipFree(void *Pointer) {
  return api([&] {
    if (!Pointer)
      return;
    waitForDevice();
    release(Pointer);
  });
}
hipError_t hipHostFree(void *Pointer) { return hipFree(Pointer); }
hipError_t hipFreeHost(void *Pointer) { return hipFree(Pointer); }

hipError_t hipMallocAsync(void **Pointer, size_t Size, hipStream_t Stream) {
  refuseCapture(Stream);
  return hipMalloc(Pointer, Size);
}
hipError_t hipFreeAsync(void *Pointer, hipStream_t Stream) {
  refuseCapture(Stream);
  return api([&] {
    if (Pointer || isHip6())
      release(Pointer);
  });
}
hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *Pool, int) {
  return answer(Pool, &the<ihipMemPoolHandle_t>());
}
hipError_t hipDeviceGetMemPool(hipMemPool_t *Pool, int Device) {
  return hipDeviceGetDefaultMemPool(Pool, Device);
}
hipError_t hipMemPoolCreate(hipMemPool_t *Pool, const hipMemPoolProps *) {
  return hipDeviceGetDefaultMemPool(Pool, 0);
}
hipError_t hipMemPoolDestroy(hipMemPool_t) { return succeed(); }
hipError_t hipMemPoolSetAttribute(hipMemPool_t, hipMemPoolAttr, void *) { return succeed(); }
hipError_t hipMemPoolTrimTo(hipMemPool_t, size_t) { return succeed(); }
hipError_t hipMallocFromPoolAsync(void **Pointer, size_t Size, hipMemPool_t, hipStream_t Stream) {
  return hipMallocAsync(Pointer, Size, Stream);
}

hipError_t hipHostRegister(void *Pointer, size_t Size, unsigned Flags) {
  return api([&] {
    require(Pointer && Size);
    require(!the<MemoryMap>().overlaps(u64(Pointer), Size), hipErrorHostMemoryAlreadyRegistered);
    the<MemoryMap>().expose(Pointer, Size, MemoryKind::Registered, Flags);
  });
}
hipError_t hipHostUnregister(void *Pointer) {
  return api([&] {
    const MemoryRegion &Region = regionOf(Pointer, hipErrorHostMemoryNotRegistered);
    require(Region.Start == u64(Pointer) && Region.Kind == MemoryKind::Registered,
            hipErrorHostMemoryNotRegistered);
    waitForDevice();
    the<MemoryMap>().release(Pointer);
  });
}
hipError_t hipHostGetDevicePointer(void **Device, void *Host, unsigned) {
  return api([&] {
    regionOf(Host).HasDeviceAddress = true;
    give(Device, Host);
  });
}
hipError_t hipHostGetFlags(unsigned *Flags, void *Host) {
  return api([&] { give(Flags, regionOf(Host).Flags); });
}

// Hints.
hipError_t hipMemPrefetchAsync(const void *Pointer, size_t Size, int, hipStream_t) {
  return requireKnown(Pointer, Size);
}
hipError_t hipMemAdvise(const void *Pointer, size_t Size, hipMemoryAdvise Advice, int) {
  return advise(Pointer, Size, Advice);
}
hipError_t hipStreamAttachMemAsync(hipStream_t, void *Pointer, size_t Size, unsigned) {
  return requireKnown(Pointer, Size);
}
#if HIP_VERSION >= 70100000
hipError_t hipMemPrefetchAsync_v2(const void *Pointer, size_t Size, hipMemLocation, unsigned,
                                  hipStream_t) {
  return requireKnown(Pointer, Size);
}
hipError_t hipMemAdvise_v2(const void *Pointer, size_t Size, hipMemoryAdvise Advice,
                           hipMemLocation) {
  return advise(Pointer, Size, Advice);
}
#endif

hipError_t hipMemGetInfo(size_t *Free, size_t *Total) {
  return api([&] {
    if (Free)
      *Free = MemoryMap::Capacity - the<MemoryMap>().used();
    if (Total)
      *Total = MemoryMap::Capacity;
  });
}
hipError_t hipMemGetAddressRange(hipDeviceptr_t *Base, size_t *Size, hipDeviceptr_t Pointer) {
  return api([&] {
    const MemoryRegion &Region = regionOf(Pointer, hipErrorNotFound);
    give(Base, bytesAt(Region.Start));
    give(Size, Region.Size);
  });
}
hipError_t hipMemPtrGetInfo(void *Pointer, size_t *Size) {
  return api([&] { give(Size, regionOf(Pointer).Size); });
}
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *Attributes, const void *Pointer) {
  return api([&] {
    require(Pointer || !isHip6());
    give(Attributes,
         hipPointerAttribute_t{.type = hipMemoryTypeUnregistered, .device = hipInvalidDeviceId});
    if (MemoryRegion *Region = the<MemoryMap>().find(Pointer)) {
      Region->HasDeviceAddress = true;
      hipMemoryType Type = memoryTypeOf(*Region);
      void *Same = const_cast<void *>(Pointer);
      *Attributes = {Type,
                     0,
                     Same,
                     Type == hipMemoryTypeDevice ? nullptr : Same,
                     Type == hipMemoryTypeManaged,
                     Region->Flags & ~MemoryMap::Permanent};
    }
  });
}

} // extern "C"
