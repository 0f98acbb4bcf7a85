// SPDX-License-Identifier: MIT-0
// Lets a structured binding take HIP's vector types apart, as it can CUDA's plain structs.
#ifndef HIPSHIFT_VECTOR_BINDINGS_H
#define HIPSHIFT_VECTOR_BINDINGS_H
#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))

#include <hip/hip_runtime.h>
#include <utility>

template <class Type, unsigned Rank>
struct std::tuple_size<HIP_vector_type<Type, Rank>> : std::integral_constant<std::size_t, Rank> {};

template <std::size_t Index, class Type, unsigned Rank>
struct std::tuple_element<Index, HIP_vector_type<Type, Rank>> {
  using type = Type;
};

// A binding looks for `get` beside the vector types, so these cannot be in namespace hipshift.
template <std::size_t Index, class Type, unsigned Rank>
__host__ __device__ inline Type &get(HIP_vector_type<Type, Rank> &Vector) {
  return reinterpret_cast<Type *>(&Vector)[Index];
}

template <std::size_t Index, class Type, unsigned Rank>
__host__ __device__ inline const Type &get(const HIP_vector_type<Type, Rank> &Vector) {
  return reinterpret_cast<const Type *>(&Vector)[Index];
}

template <std::size_t Index, class Type, unsigned Rank>
__host__ __device__ inline Type &&get(HIP_vector_type<Type, Rank> &&Vector) {
  return static_cast<Type &&>(::get<Index>(Vector));
}

#endif
#endif
