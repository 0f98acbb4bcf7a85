// The loop over k of a matrix product, for tensor_instructions.py. A name ends in the number of
// mma.m16n8k16 products that one trip makes.
#include "full_wavefronts.h"
#include "ptx_mma.h"
#include "wmma.h"

using hipshift::ptx::vec;

// New operands for each trip, at no cost.
template <class Fragment> __device__ __forceinline__ Fragment fresh() {
  uint32_t Registers[sizeof(Fragment) / 4];
#pragma unroll
  for (uint32_t &Register : Registers)
    asm volatile("" : "=v"(Register));
  return __builtin_bit_cast(Fragment, Registers);
}

template <class A, class B, class C, int Rows, int Columns, class Multiply>
__device__ __forceinline__ void tile(void *Out, int Trips, Multiply MultiplyAdd) {
#ifdef FULL_WAVEFRONTS
  hipshift::requireFullWavefronts(); // As a port adds it.
#endif
  C Sums[Rows * Columns] = {};
#pragma nounroll
  do {
    A Left[Rows];
    B Right[Columns];
#pragma unroll
    for (A &Fragment : Left)
      Fragment = fresh<A>();
#pragma unroll
    for (B &Fragment : Right)
      Fragment = fresh<B>();
#pragma unroll
    for (int At = 0; At < Rows * Columns; ++At)
      MultiplyAdd(Sums[At], Left[At / Columns], Right[At % Columns]);
  } while (--Trips);
#pragma unroll
  for (int At = 0; At < Rows * Columns; ++At)
    static_cast<C *>(Out)[At * 256 + threadIdx.x] = Sums[At];
}

extern "C" __global__ __launch_bounds__(256) void mma_16(void *Out, int Trips) {
  tile<vec<uint32_t, 4>, vec<uint32_t, 2>, vec<float, 4>, 4, 4>(
      Out, Trips,
      [](auto &C, auto A, auto B) { C = hipshift::ptx::mma<hipshift::tensor::f16>(A, B, C); });
}

extern "C" __global__ __launch_bounds__(256) void wmma_16(void *Out, int Trips) {
  using namespace nvcuda::wmma;
  tile<fragment<matrix_a, 16, 16, 16, __half, row_major>,
       fragment<matrix_b, 16, 16, 16, __half, col_major>, fragment<accumulator, 16, 16, 16, float>,
       4, 2>(Out, Trips, [](auto &C, auto A, auto B) { mma_sync(C, A, B, C); });
}
