// SPDX-License-Identifier: MIT-0
// cub::DeviceHistogram, with CUB's edges for even bins.
//
// rocPRIM converts each sample to the type of the levels, and rounds the width of a bin down to an
// integer. CUB computes in the common type of both, and multiplies before it divides. Where that
// matters, each sample is first mapped to the number of its bin.
#ifndef HIPSHIFT_CUB_HISTOGRAM_H
#define HIPSHIFT_CUB_HISTOGRAM_H

#if defined(__HIP__)

#include "cub_scratch.h"
#include <hipcub/device/device_histogram.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>

namespace hipshift {
namespace histogram {

template <class Number> struct Axis {
  Number Lower, Upper;
  int Bins;

  __host__ __device__ int binOf(Number Sample) const {
    return Sample >= Lower && Sample < Upper ? scale(Sample, std::is_integral<Number>()) : -1;
  }
  __host__ __device__ int scale(Number Sample, std::true_type /*IsInteger*/) const {
    using Wide = unsigned long long;
    return static_cast<int>((Wide(Sample) - Wide(Lower)) * Bins / (Wide(Upper) - Wide(Lower)));
  }
  __host__ __device__ int scale(Number Sample, std::false_type /*IsInteger*/) const {
    return static_cast<int>((Sample - Lower) * (static_cast<Number>(Bins) / (Upper - Lower)));
  }
};

/// The bin of each sample, counted row after row. A sample outside all bins has -1.
template <int Channels, int Active, class Samples, class Number> struct BinAt {
  Samples First;
  size_t RowLength, RowStride; ///< In samples.
  Axis<Number> Axes[Active];

  __host__ __device__ int operator()(size_t Index) const {
    const int Channel = Index % Channels;
    if (RowLength != RowStride)
      Index = Index / RowLength * RowStride + Index % RowLength;
    return Channel < Active ? Axes[Channel].binOf(static_cast<Number>(First[Index])) : -1;
  }
};

/// For levels or samples of a class such as half, whose bins hipCUB computes as CUB does.
template <int Channels, int Active, class Samples, class Counter, class Level>
hipError_t even(std::false_type /*OfNumbers*/, void *Scratch, size_t &Bytes, Samples In,
                Counter *(&Out)[Active], unsigned (&Levels)[Active], Level (&Lower)[Active],
                Level (&Upper)[Active], size_t Columns, size_t Rows, size_t RowBytes,
                hipStream_t Stream) {
  return HIPSHIFT_CUB_ALIGNED((::rocprim::multi_histogram_even<Channels, Active>), In, Columns,
                              Rows, RowBytes, Out, Levels, Lower, Upper, Stream);
}

template <class Level> bool dividesEvenly(Level Lower, Level Upper, unsigned Bins) {
  using Wide = unsigned long long;
  return !std::is_integral<Level>::value || Bins == 0 || (Wide(Upper) - Wide(Lower)) % Bins == 0;
}

template <int Channels, int Active, class Samples, class Counter, class Level>
hipError_t even(std::true_type /*OfNumbers*/, void *Scratch, size_t &Bytes, Samples In,
                Counter *(&Out)[Active], unsigned (&Levels)[Active], Level (&Lower)[Active],
                Level (&Upper)[Active], size_t Columns, size_t Rows, size_t RowBytes,
                hipStream_t Stream) {
  using Sample = scratch::ValueOf<Samples>;
  using Number = std::common_type_t<Level, Sample>;
  BinAt<Channels, Active, Samples, Number> Bin{
      In, Columns * Channels, RowBytes / sizeof(Sample), {}};
  bool SameEdges = std::is_same<Number, Level>::value;
  int Zeros[Active] = {}, Bins[Active];
  for (int Channel = 0; Channel < Active; ++Channel) {
    Bins[Channel] = Levels[Channel] - 1;
    Bin.Axes[Channel] = {Number(Lower[Channel]), Number(Upper[Channel]), Bins[Channel]};
    SameEdges &= dividesEvenly(Lower[Channel], Upper[Channel], Bins[Channel]);
  }
  if (SameEdges)
    return histogram::even<Channels>(std::false_type(), Scratch, Bytes, In, Out, Levels, Lower,
                                     Upper, Columns, Rows, RowBytes, Stream);
  const auto Mapped =
      ::rocprim::make_transform_iterator(::rocprim::counting_iterator<size_t>(0), Bin);
  return histogram::even<Channels>(std::false_type(), Scratch, Bytes, Mapped, Out, Levels, Zeros,
                                   Bins, Columns * Rows, 1, Columns * Rows * Channels * sizeof(int),
                                   Stream);
}

} // namespace histogram

struct DeviceHistogram : ::hipcub::DeviceHistogram {
  template <int Channels, int Active, class Samples, class Counter, class Level, class Offset>
  static hipError_t MultiHistogramEven(void *Scratch, size_t &Bytes, Samples In,
                                       Counter *const *Out, const int *Levels, const Level *Lower,
                                       const Level *Upper, Offset Columns, Offset Rows,
                                       size_t RowBytes, HIPSHIFT_CUB_STREAM) {
    Counter *Counters[Active];
    unsigned Edges[Active];
    Level Lowest[Active], Highest[Active];
    for (int Channel = 0; Channel < Active; ++Channel) {
      Counters[Channel] = Out[Channel], Edges[Channel] = Levels[Channel];
      Lowest[Channel] = Lower[Channel], Highest[Channel] = Upper[Channel];
    }
    constexpr bool OfNumbers =
        std::is_arithmetic<Level>::value && std::is_arithmetic<scratch::ValueOf<Samples>>::value;
    return histogram::even<Channels>(std::integral_constant<bool, OfNumbers>(), Scratch, Bytes, In,
                                     Counters, Edges, Lowest, Highest, Columns, Rows, RowBytes,
                                     Stream);
  }

  template <int Channels, int Active, class Samples, class Counter, class Level, class Offset>
  static hipError_t MultiHistogramEven(void *Scratch, size_t &Bytes, Samples In,
                                       Counter *const *Out, const int *Levels, const Level *Lower,
                                       const Level *Upper, Offset Pixels, HIPSHIFT_CUB_STREAM) {
    return MultiHistogramEven<Channels, Active>(
        Scratch, Bytes, In, Out, Levels, Lower, Upper, Pixels, Offset(1),
        sizeof(scratch::ValueOf<Samples>) * Channels * Pixels, Stream);
  }

  template <class Samples, class Counter, class Level, class Offset>
  static hipError_t HistogramEven(void *Scratch, size_t &Bytes, Samples In, Counter *Out,
                                  int Levels, Level Lower, Level Upper, Offset Columns, Offset Rows,
                                  size_t RowBytes, HIPSHIFT_CUB_STREAM) {
    return MultiHistogramEven<1, 1>(Scratch, Bytes, In, &Out, &Levels, &Lower, &Upper, Columns,
                                    Rows, RowBytes, Stream);
  }

  template <class Samples, class Counter, class Level, class Offset>
  static hipError_t HistogramEven(void *Scratch, size_t &Bytes, Samples In, Counter *Out,
                                  int Levels, Level Lower, Level Upper, Offset Count,
                                  HIPSHIFT_CUB_STREAM) {
    return MultiHistogramEven<1, 1>(Scratch, Bytes, In, &Out, &Levels, &Lower, &Upper, Count,
                                    Stream);
  }
};

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/device/device_histogram.cuh>

namespace hipshift {
using ::cub::DeviceHistogram;
} // namespace hipshift

#endif

#endif
