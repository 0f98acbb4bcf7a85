// SPDX-License-Identifier: MIT-0
// Storage for a device variable whose constructor must not run, as under nvcc it does not.

#ifndef HIPSHIFT_UNCONSTRUCTED_H
#define HIPSHIFT_UNCONSTRUCTED_H

#if defined(__HIPCC__) || defined(__CUDACC__)

namespace hipshift {

template <typename Value> struct Unconstructed {
  alignas(Value) unsigned char Bytes[sizeof(Value)];

  __device__ Value &value() { return *reinterpret_cast<Value *>(Bytes); }
};

/// The same outside functions, where a reference to the value must be a constant.
template <typename Value> union UnconstructedGlobal {
  Value Held;

  __device__ UnconstructedGlobal() {}
  __device__ ~UnconstructedGlobal() {}
};

} // namespace hipshift

#endif

#endif
