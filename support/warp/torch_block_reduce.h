// SPDX-License-Identifier: MIT-0
// Stands for PyTorch's block_reduce.cuh, with warps of 32 lanes.
//
// As there, a block is a whole number of warps, Shared has a place for each of them, and only the
// first thread of the warp or the block gets the result.
#ifndef HIPSHIFT_TORCH_BLOCK_REDUCE_H
#define HIPSHIFT_TORCH_BLOCK_REDUCE_H

#include "torch_warp.h"

#if defined(__HIP__)
#include <initializer_list>
#include <limits>

namespace hipshift {
namespace aten {

struct Sum {
  template <class Type> __device__ Type combine(Type A, Type B) const { return A += B; }
  template <class Type> __device__ Type warp_shfl_down(Type Value, int Delta) const {
    return aten::shfl_down(Value, Delta);
  }
};

/// A NaN wins.
struct Largest : Sum {
  template <class Type> __device__ Type combine(Type A, Type B) const {
    return B != B || A < B ? B : A;
  }
};

} // namespace aten
} // namespace hipshift

namespace at {
namespace native {
namespace cuda_utils {

constexpr int kCUDABlockReduceNumThreads = 512;

/// Some releases of PyTorch have a constant of this name, and others a function.
struct MostBlockThreads {
  constexpr operator int() const { return 1024; }
  constexpr int operator()() const { return 1024; }
};
constexpr MostBlockThreads kCUDABlockReduceMaxThreads{};

template <int Axes> struct BlockOf {
  static __device__ int Tid() { return threadIdx.x + (Axes > 1 ? threadIdx.y * blockDim.x : 0); }
  static __device__ int Warps() { return blockDim.x * (Axes > 1 ? blockDim.y : 1) / 32; }
};
using Block1D = BlockOf<1>;
using Block2D = BlockOf<2>;

template <class Type, class Operation> __device__ Type WarpReduce(Type Value, const Operation &Op) {
  for (int Delta : {16, 8, 4, 2, 1})
    Value = Op.combine(Value, Op.warp_shfl_down(Value, Delta));
  return Value;
}

template <class Type, class Operation, class Block = Block1D>
__device__ Type BlockReduce(Type Value, const Operation &Op, const Type &Identity, Type *Shared) {
  const int Thread = Block::Tid();
  const Type OfWarp = WarpReduce(Value, Op);
  // An earlier reduction may still be reading Shared.
  __syncthreads();
  if (Thread % 32 == 0)
    Shared[Thread / 32] = OfWarp;
  __syncthreads();
  if (Thread >= 32)
    return Identity;
  return WarpReduce(Thread < Block::Warps() ? Shared[Thread] : Identity, Op);
}

template <class Type> __device__ Type WarpReduceSum(Type Value) {
  return WarpReduce(Value, hipshift::aten::Sum());
}

template <class Type> __device__ Type WarpReduceMax(Type Value) {
  return WarpReduce(Value, hipshift::aten::Largest());
}

template <class Type, class Block = Block1D>
__device__ Type BlockReduceSum(Type Value, Type *Shared) {
  return BlockReduce<Type, hipshift::aten::Sum, Block>(Value, {}, Type(0), Shared);
}

template <class Type, class Block = Block1D>
__device__ Type BlockReduceMax(Type Value, Type *Shared) {
  const Type Lowest = std::numeric_limits<Type>::lowest();
  return BlockReduce<Type, hipshift::aten::Largest, Block>(Value, {}, Lowest, Shared);
}

} // namespace cuda_utils
} // namespace native
} // namespace at
#endif

#endif
