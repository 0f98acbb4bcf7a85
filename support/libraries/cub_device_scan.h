// SPDX-License-Identifier: MIT-0
// cub::DeviceScan, with aligned scratch memory and CUB's accumulator.
//
// CUB accumulates in the type that the operator returns for the initial value and an item, so a sum
// of bytes is an int. rocPRIM's choice differs from release to release.
#ifndef HIPSHIFT_CUB_DEVICE_SCAN_H
#define HIPSHIFT_CUB_DEVICE_SCAN_H

#if defined(__HIP__)

#include "cub_scratch.h"
#include <hipcub/device/device_scan.hpp>

namespace hipshift {
namespace scan {

struct Plus {
  template <class Left, class Right>
  __host__ __device__ auto operator()(const Left &A, const Right &B) const -> decltype(A + B) {
    return A + B;
  }
};

template <class Initial> struct Awaited {
  using Type = Initial;
};
template <class Value, class Iterator> struct Awaited<::rocprim::future_value<Value, Iterator>> {
  using Type = Value;
};

template <class Operator, class Initial, class Input>
using Accumulator = std::decay_t<decltype(std::declval<Operator &>()(
    std::declval<typename Awaited<Initial>::Type &>(), std::declval<scratch::ValueOf<Input> &>()))>;

/// Tells a number of items from the stream that a form with one iterator has in its place.
template <class Count>
using IfCount = std::enable_if_t<std::is_convertible<Count, size_t>::value, int>;

} // namespace scan

struct DeviceScan : ::hipcub::DeviceScan {
  template <class Input, class Output, class Operator, class Count = size_t,
            scan::IfCount<Count> = 0>
  static hipError_t InclusiveScan(void *Scratch, size_t &Bytes, Input In, Output Out,
                                  Operator Combine, Count Items, HIPSHIFT_CUB_STREAM) {
    using Total = scan::Accumulator<Operator, scratch::ValueOf<Input>, Input>;
    return HIPSHIFT_CUB_ALIGNED(
        (::rocprim::inclusive_scan<::rocprim::default_config, Input, Output, Operator, Total>), In,
        Out, static_cast<size_t>(Items), Combine, Stream);
  }

  template <class Input, class Output, class Operator, class Initial, class Count = size_t,
            scan::IfCount<Count> = 0>
  static hipError_t ExclusiveScan(void *Scratch, size_t &Bytes, Input In, Output Out,
                                  Operator Combine, Initial First, Count Items,
                                  HIPSHIFT_CUB_STREAM) {
    using Total = scan::Accumulator<Operator, Initial, Input>;
    return HIPSHIFT_CUB_ALIGNED((::rocprim::exclusive_scan<::rocprim::default_config, Input, Output,
                                                           Initial, Operator, Total>),
                                In, Out, First, static_cast<size_t>(Items), Combine, Stream);
  }

  template <class Input, class Output, class Count = size_t, scan::IfCount<Count> = 0>
  static hipError_t InclusiveSum(void *Scratch, size_t &Bytes, Input In, Output Out, Count Items,
                                 HIPSHIFT_CUB_STREAM) {
    return InclusiveScan(Scratch, Bytes, In, Out, scan::Plus(), Items, Stream);
  }

  template <class Input, class Output, class Count = size_t, scan::IfCount<Count> = 0>
  static hipError_t ExclusiveSum(void *Scratch, size_t &Bytes, Input In, Output Out, Count Items,
                                 HIPSHIFT_CUB_STREAM) {
    return ExclusiveScan(Scratch, Bytes, In, Out, scan::Plus(), scratch::ValueOf<Input>{}, Items,
                         Stream);
  }

  // The same, in place.

  template <class Data, class Operator, class Count = size_t, scan::IfCount<Count> = 0>
  static hipError_t InclusiveScan(void *Scratch, size_t &Bytes, Data InOut, Operator Combine,
                                  Count Items, hipStream_t Stream = 0) {
    return InclusiveScan(Scratch, Bytes, InOut, InOut, Combine, Items, Stream);
  }

  template <class Data, class Operator, class Initial, class Count = size_t,
            scan::IfCount<Count> = 0>
  static hipError_t ExclusiveScan(void *Scratch, size_t &Bytes, Data InOut, Operator Combine,
                                  Initial First, Count Items, hipStream_t Stream = 0) {
    return ExclusiveScan(Scratch, Bytes, InOut, InOut, Combine, First, Items, Stream);
  }

  template <class Data, class Count = size_t, scan::IfCount<Count> = 0>
  static hipError_t InclusiveSum(void *Scratch, size_t &Bytes, Data InOut, Count Items,
                                 hipStream_t Stream = 0) {
    return InclusiveSum(Scratch, Bytes, InOut, InOut, Items, Stream);
  }

  template <class Data, class Count = size_t, scan::IfCount<Count> = 0>
  static hipError_t ExclusiveSum(void *Scratch, size_t &Bytes, Data InOut, Count Items,
                                 hipStream_t Stream = 0) {
    return ExclusiveSum(Scratch, Bytes, InOut, InOut, Items, Stream);
  }

  // By key.

  template <class Keys, class Input, class Output, class Equal = ::hipcub::Equality,
            class Count = size_t>
  static hipError_t InclusiveSumByKey(void *Scratch, size_t &Bytes, Keys By, Input In, Output Out,
                                      Count Items, Equal Same = Equal(), HIPSHIFT_CUB_STREAM) {
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceScan::InclusiveSumByKey, By, In, Out, Items, Same,
                                Stream);
  }

  template <class Keys, class Input, class Output, class Equal = ::hipcub::Equality,
            class Count = size_t>
  static hipError_t ExclusiveSumByKey(void *Scratch, size_t &Bytes, Keys By, Input In, Output Out,
                                      Count Items, Equal Same = Equal(), HIPSHIFT_CUB_STREAM) {
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceScan::ExclusiveSumByKey, By, In, Out, Items, Same,
                                Stream);
  }

  template <class Keys, class Input, class Output, class Operator, class Equal = ::hipcub::Equality,
            class Count = size_t>
  static hipError_t InclusiveScanByKey(void *Scratch, size_t &Bytes, Keys By, Input In, Output Out,
                                       Operator Combine, Count Items, Equal Same = Equal(),
                                       HIPSHIFT_CUB_STREAM) {
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceScan::InclusiveScanByKey, By, In, Out, Combine,
                                Items, Same, Stream);
  }

  template <class Keys, class Input, class Output, class Operator, class Initial,
            class Equal = ::hipcub::Equality, class Count = size_t>
  static hipError_t ExclusiveScanByKey(void *Scratch, size_t &Bytes, Keys By, Input In, Output Out,
                                       Operator Combine, Initial First, Count Items,
                                       Equal Same = Equal(), HIPSHIFT_CUB_STREAM) {
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceScan::ExclusiveScanByKey, By, In, Out, Combine,
                                First, Items, Same, Stream);
  }
};

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/device/device_scan.cuh>

namespace hipshift {
using ::cub::DeviceScan;
} // namespace hipshift

#endif

#endif
