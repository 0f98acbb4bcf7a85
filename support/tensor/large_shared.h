// SPDX-License-Identifier: MIT-0
// Shared memory beyond what the GPU has, kept in global memory. Under nvcc all this does nothing.
//
// The program has static storage for a fixed number of blocks. A block takes a free slot of it when
// it starts, and its last thread gives it back, so streams and graphs need no care. Such a block
// also takes over a third of the real shared memory: then at most two run on a compute unit, and
// none has to wait for a slot. Barriers order global memory as they do shared memory.
#ifndef HIPSHIFT_LARGE_SHARED_H
#define HIPSHIFT_LARGE_SHARED_H

#include "intrinsic.h"
#include "shared_address.h"
#include <stddef.h>

namespace hipshift {

#if HIPSHIFT_FOR_AMD

namespace large_shared {

/// A launch tells its kernel where the memory is by the amount of real dynamic shared memory that
/// it asks for: a multiple of Granule if that is all, and half a Granule more if it is in a slot.
constexpr size_t Granule = 512;
/// Real shared memory that is left for the support headers' own variables.
constexpr size_t Reserve = 2048;

/// What a block of the current device has. Should the query fail, so will the launch.
inline size_t limit() {
  int Device = 0, Bytes = 0;
  const bool Known = hipGetDevice(&Device) == hipSuccess &&
                     hipDeviceGetAttribute(&Bytes, hipDeviceAttributeMaxSharedMemoryPerBlock,
                                           Device) == hipSuccess;
  return Known ? size_t(Bytes) : 65536;
}

inline size_t roundedUp(size_t Bytes) { return (Bytes + Granule - 1) / Granule * Granule; }

} // namespace large_shared

/// What to tell the runtime for a launch with Bytes of dynamic shared memory, if the kernel has
/// Static bytes besides. More than a slot holds is left for the runtime to refuse.
template <size_t SlotBytes> size_t sharedToLaunch(size_t Bytes, size_t Static = 0) {
  using namespace large_shared;
  const size_t Limit = limit();
  if (Bytes + Static + Reserve <= Limit)
    return roundedUp(Bytes);
  if (Bytes > SlotBytes)
    return Bytes;
  return roundedUp(Limit / 3 > Static ? Limit / 3 - Static : 0) + Granule / 2;
}

/// The same for hipFuncSetAttribute.
inline int sharedOptIn(size_t Bytes, size_t Static = 0) {
  using namespace large_shared;
  return int(numeric::smaller(roundedUp(Bytes), limit() - Static - Reserve / 2));
}

/// The device's amount of shared memory, for a test of whether a kernel that has slots can run. It
/// is that of a multiprocessor of NVIDIA's largest GPUs.
template <class Integer> Integer sharedLimit(Integer Reported) {
  return numeric::larger(Reported, Integer(228 * 1024));
}

#else

template <class Integer> Integer sharedLimit(Integer Reported) { return Reported; }
template <size_t SlotBytes> size_t sharedToLaunch(size_t Bytes, size_t = 0) { return Bytes; }
inline int sharedOptIn(size_t Bytes, size_t = 0) { return int(Bytes); }

#endif

#if defined(__HIP__)

namespace large_shared {

// Two for each compute unit of the architecture's largest GPU.
#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
constexpr unsigned Slots = 640;
#else
constexpr unsigned Slots = 256;
#endif

struct Block {
  char *Dynamic;
  unsigned Slot;
};

__device__ inline Block &block() {
  __shared__ Block Own;
  return Own;
}

/// How many threads hold each slot.
__device__ inline unsigned *holders() {
  static unsigned Counts[Slots];
  return Counts;
}

template <size_t Bytes, class Tag> __device__ char *storage(unsigned Slot) {
  alignas(Alignment) static char Memory[Slots][(Bytes + Alignment - 1) / Alignment * Alignment];
  return Memory[Slot];
}

__device__ __forceinline__ bool dynamicIsInSlot() {
  extern __shared__ char DynamicStart[];
  // Of HSA's dispatch packet, this word is the block's static and dynamic shared memory together.
  constexpr int GroupSegmentSize = 7;
  const uint32_t Total = ((const uint32_t *)__builtin_amdgcn_dispatch_ptr())[GroupSegmentSize];
  return (Total - toSharedAddress(DynamicStart) + Granule / 4) % Granule >= Granule / 2;
}

__device__ inline unsigned takeSlot() {
  unsigned Slot = (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) % Slots;
  for (unsigned Free = 0;
       !__hip_atomic_compare_exchange_strong(holders() + Slot, &Free, 1u, __ATOMIC_ACQUIRE,
                                             __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
       Free = 0)
    Slot = (Slot + 1) % Slots;
  return Slot;
}

template <class Type, class Tag> __device__ __forceinline__ Type &inSlot() {
  return *reinterpret_cast<Type *>(storage<sizeof(Type), Tag>(block().Slot));
}

template <size_t Bytes> __device__ __forceinline__ void placeDynamic() {
  block().Dynamic = storage<Bytes, Block>(block().Slot);
  dynamicRange() = {reinterpret_cast<uintptr_t>(storage<Bytes, Block>(0)), Slots * Bytes};
}
template <> __device__ __forceinline__ void placeDynamic<0>() {}

template <size_t Bytes> __device__ __forceinline__ void occupy() {
  __shared__ char Padding[Bytes];
  *static_cast<volatile char *>(Padding) = 0;
}
template <> __device__ __forceinline__ void occupy<0>() {}

} // namespace large_shared

/// A kernel's first statement. Padding is not 0 if the kernel has static variables in its slot, and
/// is the real shared memory to take up in their place.
template <size_t DynamicBytes, size_t Padding = 0> class LargeShared {
public:
  __device__ __forceinline__ LargeShared() {
    using namespace large_shared;
    if (!needsSlot())
      return;
    const bool First = threadIdx.x == 0 && threadIdx.y == 0 && threadIdx.z == 0;
    if (First) {
      block().Slot = takeSlot();
      placeDynamic<DynamicBytes>();
      occupy<Padding>();
    }
    __syncthreads();
    if (!First)
      atomicAdd(holders() + block().Slot, 1u);
    __syncthreads();
  }

  __device__ __forceinline__ ~LargeShared() {
    using namespace large_shared;
    if (needsSlot())
      __hip_atomic_fetch_add(holders() + block().Slot, ~0u, __ATOMIC_RELEASE,
                             __HIP_MEMORY_SCOPE_AGENT);
  }

  LargeShared(const LargeShared &) = delete;
  LargeShared &operator=(const LargeShared &) = delete;

private:
  static __device__ __forceinline__ bool needsSlot() {
    return Padding != 0 || large_shared::dynamicIsInSlot();
  }
};

/// The memory that an `extern __shared__` variable stands for in this launch.
template <class Type> __device__ __forceinline__ Type &dynamicShared(Type &Declared) {
  using namespace large_shared;
  return dynamicIsInSlot() ? *reinterpret_cast<Type *>(block().Dynamic) : Declared;
}

/// The memory of another `__shared__` variable: in the slot, if it has at least LEAST bytes. Then
/// no code refers to the variable, so it takes no shared memory. TAG tells it from the others.
#define HIPSHIFT_STATIC_SHARED(DECLARED, TAG, LEAST)                                               \
  (sizeof(DECLARED) < LEAST ? DECLARED : hipshift::large_shared::inSlot<decltype(DECLARED), TAG>())

#elif defined(__CUDACC__)

template <size_t DynamicBytes, size_t Padding = 0> struct LargeShared {
  __device__ LargeShared() {}
};
template <class Type> __device__ __forceinline__ Type &dynamicShared(Type &Declared) {
  return Declared;
}
#define HIPSHIFT_STATIC_SHARED(DECLARED, TAG, LEAST) DECLARED

#endif

} // namespace hipshift

#endif
