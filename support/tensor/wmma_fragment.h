// SPDX-License-Identifier: MIT-0
// The fragments of nvcuda::wmma, and which items of its matrix each lane holds. Include "wmma.h".
//
// CUDA leaves that open, but kernels rely on it, so it is what sm_80 and sm_90 have. Slices and
// registers are those of tensor_product.h.
#ifndef HIPSHIFT_WMMA_FRAGMENT_H
#define HIPSHIFT_WMMA_FRAGMENT_H

#include "bf16.h"
#include "tensor_formats.h"

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

} // namespace wmma
} // namespace nvcuda

namespace hipshift {
namespace tensor {

template <class StoredType, class FormatType, int ItemBits = 8 * sizeof(StoredType)>
struct ElementIs {
  using Stored = StoredType;
  using Format = FormatType;
  static constexpr int Bits = ItemBits, InOneStored = 8 * sizeof(Stored) / Bits;
  /// What a load reads from.
  using InMemory = typename std::conditional<InOneStored == 1, Stored, void>::type;
};

template <class Type> struct Element : ElementIs<Type, void> {};
template <> struct Element<__half> : ElementIs<__half, f16> {};
template <> struct Element<__hip_bfloat16> : ElementIs<__hip_bfloat16, bf16> {};
template <> struct Element<nvcuda::wmma::precision::tf32> : ElementIs<float, tf32> {};
template <> struct Element<double> : ElementIs<double, f64_rn> {};
template <> struct Element<signed char> : ElementIs<signed char, s8> {};
template <> struct Element<unsigned char> : ElementIs<unsigned char, u8> {};
template <> struct Element<nvcuda::wmma::experimental::precision::s4> : ElementIs<int, s4, 4> {};
template <>
struct Element<nvcuda::wmma::experimental::precision::u4> : ElementIs<unsigned, u4, 4> {};
template <>
struct Element<nvcuda::wmma::experimental::precision::b1> : ElementIs<unsigned, b1_xor, 1> {};

template <class Use, int M, int N, int K, class Type> struct FactorLayout {
  using Register = typename Element<Type>::Format::Register;
  static constexpr bool IsA = std::is_same<Use, nvcuda::wmma::matrix_a>::value;
  static constexpr int Slices = (IsA ? M : N) / 8;
  static constexpr int InOneRegister = 8 * sizeof(Register) / Element<Type>::Bits;
  static constexpr int Depth = K / 4 / InOneRegister;
  /// A fragment of halves has as many items as on Volta. Those beyond its share repeat it.
  static constexpr int Items = std::is_same<Type, __half>::value ? 16 : Slices * K / 4;

  /// The larger factor is the A of mma.m16n8k16, whose registers alternate between two slices.
  static constexpr int Alternating = Slices > 1 && IsA == (M >= N) ? 2 : 1;
  static constexpr int registerOf(int Slice, int Step) {
    return (Slice / Alternating * Depth + Step) * Alternating + Slice % Alternating;
  }
};

template <int M, int N> struct SumLayout {
  static constexpr int Items = M * N / 32;
  /// A wide result is computed as its transpose.
  static constexpr bool Transposed = M < N;
  static constexpr int Rows = (Transposed ? N : M) / 8, Columns = (Transposed ? M : N) / 8;
};

template <class Use, int M, int N, int K, class Type>
struct FragmentLayout : FactorLayout<Use, M, N, K, Type> {};
template <int M, int N, int K, class Type>
struct FragmentLayout<nvcuda::wmma::accumulator, M, N, K, Type> : SumLayout<M, N> {};

} // namespace tensor
} // namespace hipshift

namespace nvcuda {
namespace wmma {

template <class Type> struct helper_traits {
  using element_type = Type;
  using storage_element_type = typename hipshift::tensor::Element<Type>::Stored;
  using fill_argument_type = storage_element_type;
};

template <class Type, int Size, int PackedSize = Size> struct alignas(8) __frag_base {
  enum { num_elements = Size };
  enum { num_storage_elements = PackedSize };
  using element_type = Type;
  using storage_element_type = typename helper_traits<Type>::storage_element_type;
  storage_element_type x[PackedSize];
};

template <class Use, int M, int N, int K, class Type, class Layout = void>
class fragment
    : public __frag_base<Type, hipshift::tensor::FragmentLayout<Use, M, N, K, Type>::Items,
                         hipshift::tensor::FragmentLayout<Use, M, N, K, Type>::Items /
                             hipshift::tensor::Element<Type>::InOneStored> {};

} // namespace wmma
} // namespace nvcuda

#endif
