// SPDX-License-Identifier: MIT-0
// cub::DeviceFor, which hipCUB lacks in ROCm 6.4.
#ifndef HIPSHIFT_CUB_DEVICE_FOR_H
#define HIPSHIFT_CUB_DEVICE_FOR_H

#if defined(__HIP__)

#include <hip/hip_runtime.h>

#include <cstddef>
#include <iterator>

namespace hipshift {
namespace device_for {

constexpr unsigned BlockSize = 256;
/// Keeps the threads of a grid below 2^32, which is HIP's limit.
constexpr std::size_t MaxBlocks = 1u << 22;

template <class Index, class Operator>
__global__ __launch_bounds__(BlockSize) void visitIndices(std::size_t Count, Operator Visit) {
  const std::size_t Step = std::size_t{gridDim.x} * BlockSize;
  for (std::size_t I = std::size_t{blockIdx.x} * BlockSize + threadIdx.x; I < Count; I += Step)
    (void)Visit(static_cast<Index>(I));
}

/// Hands the item at an index to an operator, unwrapping Thrust's references to device memory.
template <class Iterator, class Operator> struct VisitItem {
  Iterator First;
  Operator Visit;
  __device__ void operator()(std::ptrdiff_t I) { (void)Visit(plain(First[I], 0)); }

  template <class Reference>
  __device__ static auto plain(Reference Item, int) -> decltype(*(&Item).get()) {
    return *(&Item).get();
  }
  template <class Item> __device__ static Item &&plain(Item &&Value, long) {
    return static_cast<Item &&>(Value);
  }
};

} // namespace device_for

struct DeviceFor {
  template <class Index, class Operator>
  static hipError_t Bulk(Index Count, Operator Visit, hipStream_t Stream = nullptr) {
    if (Count <= 0)
      return hipSuccess;
    const std::size_t Items = static_cast<std::size_t>(Count);
    const std::size_t Needed = (Items - 1) / device_for::BlockSize + 1;
    const unsigned Blocks =
        static_cast<unsigned>(Needed < device_for::MaxBlocks ? Needed : device_for::MaxBlocks);
    device_for::visitIndices<Index><<<Blocks, device_for::BlockSize, 0, Stream>>>(Items, Visit);
    return hipPeekAtLastError();
  }

  template <class Iterator, class Index, class Operator>
  static hipError_t ForEachN(Iterator First, Index Count, Operator Visit,
                             hipStream_t Stream = nullptr) {
    return Bulk(static_cast<std::ptrdiff_t>(Count),
                device_for::VisitItem<Iterator, Operator>{First, Visit}, Stream);
  }

  template <class Iterator, class Operator>
  static hipError_t ForEach(Iterator First, Iterator Last, Operator Visit,
                            hipStream_t Stream = nullptr) {
    return ForEachN(First, Last - First, Visit, Stream);
  }

  // The forms that take temporary storage ask for one byte, and do not use it.
  template <class Index, class Operator>
  static hipError_t Bulk(void *Storage, std::size_t &Bytes, Index Count, Operator Visit,
                         hipStream_t Stream = nullptr) {
    return Storage ? Bulk(Count, Visit, Stream) : askForStorage(Bytes);
  }

  template <class Iterator, class Index, class Operator>
  static hipError_t ForEachN(void *Storage, std::size_t &Bytes, Iterator First, Index Count,
                             Operator Visit, hipStream_t Stream = nullptr) {
    return Storage ? ForEachN(First, Count, Visit, Stream) : askForStorage(Bytes);
  }

  template <class Iterator, class Operator>
  static hipError_t ForEach(void *Storage, std::size_t &Bytes, Iterator First, Iterator Last,
                            Operator Visit, hipStream_t Stream = nullptr) {
    return Storage ? ForEach(First, Last, Visit, Stream) : askForStorage(Bytes);
  }

  // These may give the operator a copy of each item, and need not.
  template <class... Arguments> static hipError_t ForEachCopy(Arguments &&...Values) {
    return ForEach(Values...);
  }
  template <class... Arguments> static hipError_t ForEachCopyN(Arguments &&...Values) {
    return ForEachN(Values...);
  }

private:
  static hipError_t askForStorage(std::size_t &Bytes) {
    Bytes = 1;
    return hipSuccess;
  }
};

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/device/device_for.cuh>

namespace hipshift {
using ::cub::DeviceFor;
} // namespace hipshift

#endif
#endif
