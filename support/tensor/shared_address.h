// SPDX-License-Identifier: MIT-0
// The 32-bit addresses of shared memory that PTX and __cvta_generic_to_shared work with.
//
// Such an address is an offset into the block's shared memory. In a port that keeps some of that in
// global memory, as large_shared.h does, an address from 2^24 on tells how far the place is from a
// fixed one. All that memory is static storage of the program, so it is near.
#ifndef HIPSHIFT_SHARED_ADDRESS_H
#define HIPSHIFT_SHARED_ADDRESS_H

#if defined(__HIP__)

#include <hip/hip_runtime.h>
#include <stdint.h>

namespace hipshift {
namespace large_shared {

// A port has only the headers that it uses, so every file of it gets the same answer.
#if __has_include("../hipshift/large_shared.h")
constexpr bool InUse = true;
#else
constexpr bool InUse = false;
#endif

constexpr uint32_t FirstAddress = 1u << 24, AddressOfAnchor = 1u << 30;
/// Addresses keep this alignment of the pointers that they stand for.
constexpr int Alignment = 1024;

__device__ inline uintptr_t anchor() {
  alignas(Alignment) static char Anchor;
  return reinterpret_cast<uintptr_t>(&Anchor);
}

/// The global memory that stands for dynamic shared memory, once a block has used it.
struct Range {
  uintptr_t Start, Size;
};
__device__ inline Range &dynamicRange() {
  static Range Used;
  return Used;
}

using InShared = __attribute__((address_space(3))) char *;
using InAny = __attribute__((address_space(0))) const void *;

} // namespace large_shared

__device__ __forceinline__ bool standsForShared(const void *Pointer) {
  using namespace large_shared;
  return __builtin_amdgcn_is_shared((InAny)Pointer) ||
         (InUse &&
          reinterpret_cast<uintptr_t>(Pointer) - dynamicRange().Start < dynamicRange().Size);
}

__device__ __forceinline__ uint32_t toSharedAddress(const void *Pointer) {
  using namespace large_shared;
  if (InUse && !__builtin_amdgcn_is_shared((InAny)Pointer))
    return uint32_t(reinterpret_cast<uintptr_t>(Pointer) - anchor()) + AddressOfAnchor;
  return uint32_t(reinterpret_cast<uintptr_t>((InShared)Pointer));
}

/// Offset is added as PTX adds it, to an address that may by itself be below zero.
__device__ __forceinline__ char *fromSharedAddress(uint32_t Address, int64_t Offset = 0) {
  using namespace large_shared;
  if (InUse && Address + uint32_t(Offset) >= FirstAddress)
    return reinterpret_cast<char *>(anchor() + (Address + uint32_t(Offset)) - AddressOfAnchor);
  return (char *)(reinterpret_cast<InShared>(uintptr_t(Address)) + Offset);
}

} // namespace hipshift

#endif

#endif
