// SPDX-License-Identifier: MIT-0
// CUB's segmented sorts, for every range of bits and for segments with gaps between them.
//
// rocPRIM sorts short segments by comparing keys, which goes wrong for a range that ends at the
// key's last bit, and ignores a range of a floating-point key. Such sorts use only digits here.
// It may also end in the other half of a double buffer than CUB does, where the items between
// segments are missing, so both halves start with all items.
#ifndef HIPSHIFT_CUB_SEGMENTED_SORT_H
#define HIPSHIFT_CUB_SEGMENTED_SORT_H

#if defined(__HIP__)

#include "cub_device_sort.h"
#include <hipcub/device/device_segmented_radix_sort.hpp>

namespace hipshift {
namespace sorting {

using NeverCompare =
    ::rocprim::segmented_radix_sort_config<6,
#if ROCPRIM_VERSION_MAJOR < 4
                                           6,
#endif
                                           ::rocprim::kernel_config<256, 4>,
                                           ::rocprim::DisabledWarpSortConfig, false>;

template <class Key> bool comparesWrongly(int Begin, int End) {
  const bool ToLastBit = End == 8 * sizeof(Key);
  return ::rocprim::is_integral<Key>::value ? Begin != 0 && ToLastBit : Begin != 0 || !ToLastBit;
}

/// Copies the current half of each buffer to the other, unless only a size is asked for.
inline hipError_t fillGaps(const void *, size_t, hipStream_t) { return hipSuccess; }

template <class Item, class... Others>
hipError_t fillGaps(const void *Scratch, size_t Items, hipStream_t Stream,
                    ::hipcub::DoubleBuffer<Item> &Buffer, Others &...Rest) {
  if (!Scratch || Items == 0)
    return hipSuccess;
  const hipError_t Status = hipMemcpyAsync(Buffer.Alternate(), Buffer.Current(),
                                           Items * sizeof(Item), hipMemcpyDefault, Stream);
  return Status == hipSuccess ? sorting::fillGaps(Scratch, Items, Stream, Rest...) : Status;
}

} // namespace sorting

#define HIPSHIFT_SEGMENTS int Items, int Segments, Offsets Begins, Offsets Ends

// One of CUB's names, for one way to pass the data. CONVERTED gives the parameters to rocPRIM, and
// BUFFERS lists the double buffers among them, after a comma.
#define HIPSHIFT_SORT(ROCPRIM, CONFIG, CONVERTED, BUFFERS, BEGIN, END)                             \
  const hipError_t Status = sorting::fillGaps(Scratch, Items, Stream HIPSHIFT_OPEN BUFFERS);       \
  return Status != hipSuccess                                                                      \
             ? Status                                                                              \
             : HIPSHIFT_CUB_ALIGNED(::rocprim::ROCPRIM<CONFIG>, HIPSHIFT_OPEN CONVERTED, Items,    \
                                    Segments, Begins, Ends, BEGIN, END, Stream);

#define HIPSHIFT_SORT_BY_RANGE(NAME, ROCPRIM, TYPES, PARAMETERS, CONVERTED, BUFFERS)               \
  template <HIPSHIFT_OPEN TYPES, class Offsets>                                                    \
  static hipError_t NAME(void *Scratch, size_t &Bytes, HIPSHIFT_OPEN PARAMETERS,                   \
                         HIPSHIFT_SEGMENTS, int Begin = 0, int End = 8 * sizeof(Key),              \
                         HIPSHIFT_CUB_STREAM) {                                                    \
    if (sorting::comparesWrongly<Key>(Begin, End)) {                                               \
      HIPSHIFT_SORT(ROCPRIM, sorting::NeverCompare, CONVERTED, BUFFERS, Begin, End)                \
    }                                                                                              \
    HIPSHIFT_SORT(ROCPRIM, ::rocprim::default_config, CONVERTED, BUFFERS, Begin, End)              \
  }

#define HIPSHIFT_SORT_WHOLE_KEYS(NAME, ROCPRIM, TYPES, PARAMETERS, CONVERTED, BUFFERS)             \
  template <HIPSHIFT_OPEN TYPES, class Offsets>                                                    \
  static hipError_t NAME(void *Scratch, size_t &Bytes, HIPSHIFT_OPEN PARAMETERS,                   \
                         HIPSHIFT_SEGMENTS, HIPSHIFT_CUB_STREAM) {                                 \
    HIPSHIFT_SORT(ROCPRIM, ::rocprim::default_config, CONVERTED, BUFFERS, 0, 8 * sizeof(Key))      \
  }

#define HIPSHIFT_SORTS(DEFINE, PREFIX, ORDER, SUFFIX)                                              \
  DEFINE(PREFIX##SortKeys##ORDER, segmented_radix_sort_keys##SUFFIX, (class Key),                  \
         (const Key *In, Key *Out), (In, Out), ())                                                 \
  DEFINE(PREFIX##SortKeys##ORDER, segmented_radix_sort_keys##SUFFIX, (class Key),                  \
         (::hipcub::DoubleBuffer<Key> & Keys), (sorting::Lent<Key, Key>(Keys).get()), (, Keys))    \
  DEFINE(PREFIX##SortPairs##ORDER, segmented_radix_sort_pairs##SUFFIX, (class Key, class Value),   \
         (const Key *In, Key *Out, const Value *ValuesIn, Value *ValuesOut),                       \
         (In, Out, ValuesIn, ValuesOut), ())                                                       \
  DEFINE(PREFIX##SortPairs##ORDER, segmented_radix_sort_pairs##SUFFIX, (class Key, class Value),   \
         (::hipcub::DoubleBuffer<Key> & Keys, ::hipcub::DoubleBuffer<Value> & Values),             \
         (sorting::Lent<Key, Key>(Keys).get(), sorting::Lent<Value, Value>(Values).get()),         \
         (, Keys, Values))

struct DeviceSegmentedRadixSort {
  HIPSHIFT_SORTS(HIPSHIFT_SORT_BY_RANGE, , , )
  HIPSHIFT_SORTS(HIPSHIFT_SORT_BY_RANGE, , Descending, _desc)
};

struct DeviceSegmentedSort {
  HIPSHIFT_SORTS(HIPSHIFT_SORT_WHOLE_KEYS, , , )
  HIPSHIFT_SORTS(HIPSHIFT_SORT_WHOLE_KEYS, , Descending, _desc)
  HIPSHIFT_SORTS(HIPSHIFT_SORT_WHOLE_KEYS, Stable, , )
  HIPSHIFT_SORTS(HIPSHIFT_SORT_WHOLE_KEYS, Stable, Descending, _desc)
};

#undef HIPSHIFT_SORTS
#undef HIPSHIFT_SORT_WHOLE_KEYS
#undef HIPSHIFT_SORT_BY_RANGE
#undef HIPSHIFT_SORT
#undef HIPSHIFT_SEGMENTS

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace hipshift {
using ::cub::DeviceSegmentedRadixSort;
using ::cub::DeviceSegmentedSort;
} // namespace hipshift

#endif

#endif
