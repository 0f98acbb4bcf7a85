// SPDX-License-Identifier: MIT-0
// CUB's block-wide scans and radix sorts.
//
// Each call here stands between two barriers. rocPRIM touches its temporary storage at other times
// than CUB does, so programs that reuse it without a barrier, or keep it in a union, fail there.
// A scan's prefix callback runs in the first 32 threads, where rocPRIM's runs in a whole wavefront.
#ifndef HIPSHIFT_CUB_COLLECTIVES_H
#define HIPSHIFT_CUB_COLLECTIVES_H

#if defined(__HIP__)

#include <hipcub/block/block_radix_sort.hpp>
#include <hipcub/block/block_scan.hpp>
#include <type_traits>
#include <utility>

namespace hipshift {
namespace collective {

/// A barrier at each end of a scope. A collective of one warp may run in a larger block, and its
/// threads are in step anyway.
template <int Threads> struct Barriers {
  __device__ __forceinline__ Barriers() { wait(); }
  __device__ __forceinline__ ~Barriers() { wait(); }

  static __device__ __forceinline__ void wait() {
    if (Threads > 32)
      return __syncthreads();
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront");
    __builtin_amdgcn_wave_barrier();
  }
};

/// Only the first thread's result is used.
template <class Type, class Callback> struct InFirstWarp {
  Callback &Prefix;

  __device__ __forceinline__ Type operator()(Type Total) {
    if ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x < 32)
      return Prefix(Total);
    return Total;
  }
  __device__ __forceinline__ InFirstWarp &get() { return *this; }
};

template <class Argument> struct Unchanged {
  Argument &&Value;
  __device__ __forceinline__ Argument &&get() { return std::forward<Argument>(Value); }
};

/// An argument of a scan, as hipCUB gets it. Only a prefix callback can be called with one value.
template <class Type, class Argument, class = void> struct Passed {
  using As = Unchanged<Argument>;
};
template <class Type, class Callback>
struct Passed<Type, Callback &,
              decltype(void(std::declval<Callback &>()(std::declval<Type &>())))> {
  using As = InFirstWarp<Type, Callback>;
};

} // namespace collective

// The unnamed parameter is the architecture, which CUB took until release 3 and did not use.

template <class Type, int DimX,
          ::hipcub::BlockScanAlgorithm Algorithm = ::hipcub::BLOCK_SCAN_RAKING, int DimY = 1,
          int DimZ = 1, int = 0>
class BlockScan : public ::hipcub::BlockScan<Type, DimX, Algorithm, DimY, DimZ> {
  using Base = ::hipcub::BlockScan<Type, DimX, Algorithm, DimY, DimZ>;
  using Barriers = collective::Barriers<DimX * DimY * DimZ>;
  template <class Argument> using Passed = typename collective::Passed<Type, Argument>::As;

public:
  using Base::Base;

#define HIPSHIFT_SCAN(NAME)                                                                        \
  template <class... Rest>                                                                         \
  __device__ __forceinline__ void NAME(Type In, Type &Out, Rest &&...More) {                       \
    Barriers Around;                                                                               \
    Base::NAME(In, Out, Passed<Rest>{std::forward<Rest>(More)}.get()...);                          \
  }                                                                                                \
  template <int Items, class... Rest>                                                              \
  __device__ __forceinline__ void NAME(Type(&In)[Items], Type(&Out)[Items], Rest &&...More) {      \
    Barriers Around;                                                                               \
    Base::NAME(In, Out, Passed<Rest>{std::forward<Rest>(More)}.get()...);                          \
  }
  HIPSHIFT_SCAN(InclusiveSum)
  HIPSHIFT_SCAN(InclusiveScan)
  HIPSHIFT_SCAN(ExclusiveSum)
  HIPSHIFT_SCAN(ExclusiveScan)
#undef HIPSHIFT_SCAN

  // For an initial value in braces, whose type cannot be deduced.
  template <class Operator, class... Total>
  __device__ __forceinline__ void ExclusiveScan(Type In, Type &Out, Type &&First,
                                                Operator &&Combine, Total &...Aggregate) {
    Barriers Around;
    Base::ExclusiveScan(In, Out, First, std::decay_t<Operator>(Combine), Aggregate...);
  }
};

/// The unnamed parameters only tune how CUB sorts.
template <class Key, int DimX, int Items, class Value = ::hipcub::NullType, int RadixBits = 4,
          bool = true, ::hipcub::BlockScanAlgorithm = ::hipcub::BLOCK_SCAN_WARP_SCANS,
          hipSharedMemConfig = hipSharedMemBankSizeFourByte, int DimY = 1, int DimZ = 1, int = 0>
class BlockRadixSort : public ::hipcub::BlockRadixSort<Key, DimX, Items, Value, RadixBits, true,
                                                       ::hipcub::BLOCK_SCAN_WARP_SCANS,
                                                       hipSharedMemBankSizeFourByte, DimY, DimZ> {
  using Base = ::hipcub::BlockRadixSort<Key, DimX, Items, Value, RadixBits, true,
                                        ::hipcub::BLOCK_SCAN_WARP_SCANS,
                                        hipSharedMemBankSizeFourByte, DimY, DimZ>;

public:
  using Base::Base;

#define HIPSHIFT_SORT(NAME)                                                                        \
  template <class... Rest>                                                                         \
  __device__ __forceinline__ void NAME(Key(&Keys)[Items], Rest &&...More) {                        \
    collective::Barriers<DimX * DimY * DimZ> Around;                                               \
    Base::NAME(Keys, std::forward<Rest>(More)...);                                                 \
  }
  HIPSHIFT_SORT(Sort)
  HIPSHIFT_SORT(SortDescending)
  HIPSHIFT_SORT(SortBlockedToStriped)
  HIPSHIFT_SORT(SortDescendingBlockedToStriped)
#undef HIPSHIFT_SORT
};

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>

namespace hipshift {
using ::cub::BlockRadixSort;
using ::cub::BlockScan;
} // namespace hipshift

#endif

#endif
