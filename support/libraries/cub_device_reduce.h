// SPDX-License-Identifier: MIT-0
// CUB's device-wide reductions with an operator of the program's own.
//
// CUB calls a copy of the operator, so its call operator need not be const. hipCUB's must be.
#ifndef HIPSHIFT_CUB_DEVICE_REDUCE_H
#define HIPSHIFT_CUB_DEVICE_REDUCE_H

#if defined(__HIP__)

#include "cub_scratch.h"
#include <hipcub/device/device_reduce.hpp>
#include <hipcub/device/device_segmented_reduce.hpp>

namespace hipshift {
namespace reduction {

template <class Operator> struct Constant {
  mutable Operator Wrapped;

  template <class... Operands>
  __host__ __device__ auto operator()(Operands &&...Given) const
      -> decltype(Wrapped(std::forward<Operands>(Given)...)) {
    return Wrapped(std::forward<Operands>(Given)...);
  }
};

template <class Operator> Constant<Operator> constant(Operator Plain) { return {Plain}; }

} // namespace reduction

struct DeviceReduce : ::hipcub::DeviceReduce {
  template <class Input, class Output, class Operator, class Initial, class Count = size_t>
  static hipError_t Reduce(void *Scratch, size_t &Bytes, Input In, Output Out, Count Items,
                           Operator Combine, Initial First, HIPSHIFT_CUB_STREAM) {
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceReduce::Reduce, In, Out, Items,
                                reduction::constant(Combine), First, Stream);
  }

  template <class Input, class Output, class Operator, class Transform, class Initial,
            class Count = size_t>
  static hipError_t TransformReduce(void *Scratch, size_t &Bytes, Input In, Output Out, Count Items,
                                    Operator Combine, Transform Map, Initial First,
                                    hipStream_t Stream = 0) {
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceReduce::TransformReduce, In, Out, Items,
                                reduction::constant(Combine), reduction::constant(Map), First,
                                Stream);
  }

  template <class Keys, class Unique, class Input, class Output, class Runs, class Operator,
            class Count = size_t>
  static hipError_t ReduceByKey(void *Scratch, size_t &Bytes, Keys By, Unique KeysOut, Input In,
                                Output Out, Runs RunsOut, Operator Combine, Count Items,
                                HIPSHIFT_CUB_STREAM) {
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceReduce::ReduceByKey, By, KeysOut, In, Out, RunsOut,
                                reduction::constant(Combine), Items, Stream);
  }
};

struct DeviceSegmentedReduce : ::hipcub::DeviceSegmentedReduce {
  template <class Input, class Output, class Offsets, class Operator, class Initial>
  static hipError_t Reduce(void *Scratch, size_t &Bytes, Input In, Output Out, int Segments,
                           Offsets Begins, Offsets Ends, Operator Combine, Initial First,
                           HIPSHIFT_CUB_STREAM) {
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceSegmentedReduce::Reduce, In, Out, Segments, Begins,
                                Ends, reduction::constant(Combine), First, Stream);
  }
};

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

namespace hipshift {
using ::cub::DeviceReduce;
using ::cub::DeviceSegmentedReduce;
} // namespace hipshift

#endif

#endif
