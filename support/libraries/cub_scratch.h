// SPDX-License-Identifier: MIT-0
// What the stand-ins for CUB's device-wide algorithms share: scratch memory at any address.
//
// CUB aligns the scratch memory that it is given, and asks for enough to do so. rocPRIM takes it to
// be aligned, and computes wrong results in a part of a larger buffer that is not.
#ifndef HIPSHIFT_CUB_SCRATCH_H
#define HIPSHIFT_CUB_SCRATCH_H
#ifdef __HIP__

#include <cstdint>
#include <hip/hip_runtime.h>
#include <iterator>
#include <type_traits>
#include <utility>

// The last parameters of an algorithm. The second was CUB's debug_synchronous, until release 3.
#define HIPSHIFT_CUB_STREAM hipStream_t Stream = 0, bool = false

namespace hipshift {
namespace scratch {

template <class Iterator>
using ValueOf = typename std::remove_cv<typename std::iterator_traits<Iterator>::value_type>::type;

/// Calls Run with aligned scratch memory and its size, or with none to ask for the size.
template <class Algorithm> hipError_t aligned(void *Scratch, size_t &Bytes, Algorithm Run) {
  constexpr size_t Alignment = 256;
  if (!Scratch) {
    const hipError_t Status = Run(Scratch, Bytes);
    Bytes += Alignment;
    return Status;
  }
  const size_t Skipped = -reinterpret_cast<std::uintptr_t>(Scratch) % Alignment;
  if (Bytes < Skipped)
    return hipErrorInvalidValue;
  size_t Left = Bytes - Skipped;
  return Run(static_cast<char *>(Scratch) + Skipped, Left);
}

} // namespace scratch
} // namespace hipshift

// Calls an algorithm of hipCUB or rocPRIM, in a function with the parameters Scratch and Bytes.
#define HIPSHIFT_CUB_ALIGNED(ALGORITHM, ...)                                                       \
  ::hipshift::scratch::aligned(Scratch, Bytes, [&](void *Start, size_t &Size) {                    \
    return ALGORITHM(Start, Size, __VA_ARGS__);                                                    \
  })

#endif // __HIP__
#endif
