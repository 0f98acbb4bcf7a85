// SPDX-License-Identifier: MIT-0
// Stands for mma.h: nvcuda::wmma, for a warp of 32 lanes on any AMD GPU. Under nvcc it is CUDA's.
//
// The names stay in their namespace, since code opens `nvcuda` with using-directives.
#ifndef HIPSHIFT_WMMA_H
#define HIPSHIFT_WMMA_H

#include "bf16.h"

#if !HIPSHIFT_FOR_AMD
#include <mma.h>
#elif defined(__HIP__)

#include "ptx_float.h"
#include "tensor_product.h"
#include "wmma_fragment.h"

namespace hipshift {
namespace tensor {

/// The register of a factor that holds Line from item First on. Lines are rows of A or columns of
/// B; if the matrix is stored the other way, the items are a stride apart.
template <class Register, class Type, bool StoredByLines>
HIPSHIFT_TENSOR_FUNCTION Register loadRegister(const void *Matrix, size_t Stride, unsigned Line,
                                               unsigned First) {
  constexpr size_t Bits = Element<Type>::Bits, Bytes = (Bits + 7) / 8;
  constexpr size_t Piece = StoredByLines ? sizeof(Register) : Bytes;
  char Pieces[sizeof(Register) / Piece][Piece];
#pragma unroll
  for (unsigned At = 0; At < sizeof(Register) / Piece; ++At) {
    const size_t Item = StoredByLines ? Line * Stride + First : (First + At) * Stride + Line;
    const char *From =
        static_cast<const char *>(Matrix) + (Bits < 8 ? Item * Bits / 8 : Item * Bytes);
    __builtin_memcpy(Pieces[At], __builtin_assume_aligned(From, Piece), Piece);
  }
  return __builtin_bit_cast(Register, Pieces);
}

/// How far into its matrix item At of the caller's accumulator is.
template <int M, int N>
HIPSHIFT_TENSOR_FUNCTION size_t offsetOfSum(int At, size_t Stride, nvcuda::wmma::layout_t Order) {
  using Layout = SumLayout<M, N>;
  const unsigned Row = At / 2 % Layout::Rows * 8 + laneid() / 4;
  const unsigned Column = At / 2 / Layout::Rows * 8 + laneid() % 4 * 2 + At % 2;
  return (Order == nvcuda::wmma::mem_row_major) != Layout::Transposed ? Row * Stride + Column
                                                                      : Column * Stride + Row;
}

template <class Layout> struct Slices {
  typename Layout::Register Registers[Layout::Slices][Layout::Depth];

  HIPSHIFT_TENSOR_FUNCTION explicit Slices(const void *Items) {
#pragma unroll
    for (int Slice = 0; Slice < Layout::Slices; ++Slice)
#pragma unroll
      for (int Step = 0; Step < Layout::Depth; ++Step)
        __builtin_memcpy(&Registers[Slice][Step],
                         static_cast<const typename Layout::Register *>(Items) +
                             Layout::registerOf(Slice, Step),
                         sizeof(typename Layout::Register));
  }
};

// A project may turn off the implicit conversions of __half.
template <class Sum> HIPSHIFT_TENSOR_FUNCTION Sum widen(Sum Value) { return Value; }
HIPSHIFT_TENSOR_FUNCTION float widen(__half Value) { return __half2float(Value); }
template <class Sum> HIPSHIFT_TENSOR_FUNCTION void narrow(Sum &To, Sum Value) { To = Value; }
HIPSHIFT_TENSOR_FUNCTION void narrow(__half &To, float Value) { To = __float2half_rn(Value); }

template <class Format, int M, int N, int K, class Type, class Result, class Start>
HIPSHIFT_TENSOR_FUNCTION void multiplyFragments(Result *D, const void *A, const void *B,
                                                const Start *C, bool Saturate) {
  using Layout = SumLayout<M, N>;
  using LayoutA = FactorLayout<nvcuda::wmma::matrix_a, M, N, K, Type>;
  using LayoutB = FactorLayout<nvcuda::wmma::matrix_b, M, N, K, Type>;
  constexpr bool Transposed = Layout::Transposed;
  const Slices<std::conditional_t<Transposed, LayoutB, LayoutA>> Left(Transposed ? B : A);
  const Slices<std::conditional_t<Transposed, LayoutA, LayoutB>> Right(Transposed ? A : B);
  typename Format::Sum Sums[Layout::Rows][Layout::Columns][2];
#pragma unroll
  for (int At = 0; At < Layout::Items; ++At)
    Sums[At / 2 % Layout::Rows][At / 2 / Layout::Rows][At % 2] = tensor::widen(C[At]);
  multiplyAdd<Format, Format>(Sums, Left.Registers, Right.Registers, Saturate);
#pragma unroll
  for (int At = 0; At < Layout::Items; ++At)
    tensor::narrow(D[At], Sums[At / 2 % Layout::Rows][At / 2 / Layout::Rows][At % 2]);
}

template <int Bits, class Stored>
HIPSHIFT_TENSOR_FUNCTION Stored repeated(const Stored &Item, std::true_type /*Packed*/) {
  constexpr unsigned Mask = (1u << Bits) - 1;
  return Stored((unsigned(Item) & Mask) * (~0u / Mask));
}
template <int Bits, class Stored>
HIPSHIFT_TENSOR_FUNCTION Stored repeated(const Stored &Item, std::false_type) {
  return Item;
}

} // namespace tensor
} // namespace hipshift

namespace nvcuda {
namespace wmma {

/// Rounds to the nearest tf32, and a tie away from zero.
HIPSHIFT_TENSOR_FUNCTION float __float_to_tf32(float Value) {
  return __builtin_bit_cast(float, hipshift::ptx::to_tf32(Value));
}

template <class Type, int Size, int PackedSize>
HIPSHIFT_TENSOR_FUNCTION void
fill_fragment(__frag_base<Type, Size, PackedSize> &Fragment,
              const typename helper_traits<Type>::fill_argument_type &Item) {
  const auto Stored = hipshift::tensor::repeated<hipshift::tensor::Element<Type>::Bits>(
      Item, std::integral_constant<bool, Size != PackedSize>());
#pragma unroll
  for (int At = 0; At < PackedSize; ++At)
    Fragment.x[At] = Stored;
}

// Loads and stores wait for the warp, so lanes may hand items to each other through them.

template <class Use, int M, int N, int K, class Type, class Order>
HIPSHIFT_TENSOR_FUNCTION void
load_matrix_sync(fragment<Use, M, N, K, Type, Order> &Fragment,
                 const typename hipshift::tensor::Element<Type>::InMemory *Matrix,
                 unsigned Stride) {
  using Layout = hipshift::tensor::FactorLayout<Use, M, N, K, Type>;
  using Register = typename Layout::Register;
  constexpr bool StoredByLines = Layout::IsA == std::is_same<Order, row_major>::value;
  Register Loaded[Layout::Slices * Layout::Depth];
  const unsigned Lane = hipshift::laneid();
  hipshift::syncwarp();
#pragma unroll
  for (int Slice = 0; Slice < Layout::Slices; ++Slice)
#pragma unroll
    for (int Step = 0; Step < Layout::Depth; ++Step)
      Loaded[Layout::registerOf(Slice, Step)] =
          hipshift::tensor::loadRegister<Register, Type, StoredByLines>(
              Matrix, Stride, 8 * Slice + Lane / 4, (4 * Step + Lane % 4) * Layout::InOneRegister);
  hipshift::syncwarp();
#pragma unroll
  for (size_t At = 0; At < sizeof Fragment.x; At += sizeof Loaded)
    __builtin_memcpy(reinterpret_cast<char *>(Fragment.x) + At, Loaded, sizeof Loaded);
}

template <int M, int N, int K, class Type>
HIPSHIFT_TENSOR_FUNCTION void
load_matrix_sync(fragment<accumulator, M, N, K, Type> &Fragment,
                 const typename helper_traits<Type>::storage_element_type *Matrix, unsigned Stride,
                 layout_t Order) {
  hipshift::syncwarp();
#pragma unroll
  for (int At = 0; At < M * N / 32; ++At)
    Fragment.x[At] = Matrix[hipshift::tensor::offsetOfSum<M, N>(At, Stride, Order)];
  hipshift::syncwarp();
}

template <int M, int N, int K, class Type>
HIPSHIFT_TENSOR_FUNCTION void
store_matrix_sync(typename helper_traits<Type>::storage_element_type *Matrix,
                  const fragment<accumulator, M, N, K, Type> &Fragment, unsigned Stride,
                  layout_t Order) {
  hipshift::syncwarp();
#pragma unroll
  for (int At = 0; At < M * N / 32; ++At)
    Matrix[hipshift::tensor::offsetOfSum<M, N>(At, Stride, Order)] = Fragment.x[At];
  hipshift::syncwarp();
}

template <int M, int N, int K, class Result, class Type, class OrderA, class OrderB, class Start>
HIPSHIFT_TENSOR_FUNCTION void mma_sync(fragment<accumulator, M, N, K, Result> &D,
                                       const fragment<matrix_a, M, N, K, Type, OrderA> &A,
                                       const fragment<matrix_b, M, N, K, Type, OrderB> &B,
                                       const fragment<accumulator, M, N, K, Start> &C) {
  using Format = typename hipshift::tensor::Element<Type>::Format;
  hipshift::tensor::multiplyFragments<Format, M, N, K, Type>(D.x, A.x, B.x, C.x, false);
}

template <int M, int N, int K, class Type, class OrderA, class OrderB>
HIPSHIFT_TENSOR_FUNCTION void
mma_sync(fragment<accumulator, M, N, K, int> &D, const fragment<matrix_a, M, N, K, Type, OrderA> &A,
         const fragment<matrix_b, M, N, K, Type, OrderB> &B,
         const fragment<accumulator, M, N, K, int> &C, bool Saturate) {
  using Format = typename hipshift::tensor::Element<Type>::Format;
  hipshift::tensor::multiplyFragments<Format, M, N, K, Type>(D.x, A.x, B.x, C.x, Saturate);
}

template <int M, int N, int K, class Bit>
HIPSHIFT_TENSOR_FUNCTION void
bmma_sync(fragment<accumulator, M, N, K, int> &D,
          const fragment<matrix_a, M, N, K, Bit, row_major> &A,
          const fragment<matrix_b, M, N, K, Bit, col_major> &B,
          const fragment<accumulator, M, N, K, int> &C,
          experimental::bmmaBitOp Operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  namespace tensor = hipshift::tensor;
  if (Operation == experimental::bmmaBitOpXOR)
    tensor::multiplyFragments<tensor::b1_xor, M, N, K, Bit>(D.x, A.x, B.x, C.x, false);
  else
    tensor::multiplyFragments<tensor::b1_and, M, N, K, Bit>(D.x, A.x, B.x, C.x, false);
}

} // namespace wmma
} // namespace nvcuda

#endif
#endif
