// SPDX-License-Identifier: MIT-0
// cub::DeviceRadixSort, for every range of bits.
//
// rocPRIM merges inputs of middling size by a mask of the range, which it gets wrong when the range
// starts above bit 0 and ends at the key's last bit. It then loses keys. It also refuses a range of
// a floating-point key. Such sorts take its one-sweep algorithm here, whatever their size.
#ifndef HIPSHIFT_CUB_DEVICE_SORT_H
#define HIPSHIFT_CUB_DEVICE_SORT_H

#if defined(__HIP__)

#include "cub_scratch.h"
#include <hipcub/device/device_radix_sort.hpp>

namespace hipshift {
namespace sorting {

using NeverMerge =
    ::rocprim::radix_sort_config<::rocprim::default_config, ::rocprim::default_config,
                                 ::rocprim::default_config, 0>;

/// rocPRIM sorts by a range of a struct's bits, even if they are those of a floating-point number.
template <class Key> struct Boxed {
  Key Value;
};
struct Unbox {
  template <class Key>
  __host__ __device__ ::rocprim::tuple<Key &> operator()(Boxed<Key> &Box) const {
    return ::rocprim::tuple<Key &>(Box.Value);
  }
};

template <class Decomposer>
using IfDecomposer = std::enable_if_t<!std::is_convertible<Decomposer, int>::value, int>;

/// Calls Run with a configuration, a null pointer to the type that the keys are sorted as, and the
/// decomposer if that type needs one.
template <class Key, class Sort>
std::enable_if_t<!::rocprim::is_floating_point<Key>::value, hipError_t> byRange(int Begin, int End,
                                                                                Sort Run) {
  if (Begin != 0 && End == 8 * sizeof(Key))
    return Run(NeverMerge(), static_cast<Key *>(nullptr));
  return Run(::rocprim::default_config(), static_cast<Key *>(nullptr));
}

template <class Key, class Sort>
std::enable_if_t<::rocprim::is_floating_point<Key>::value, hipError_t> byRange(int Begin, int End,
                                                                               Sort Run) {
  if (Begin != 0 || End != 8 * sizeof(Key))
    return Run(NeverMerge(), static_cast<Boxed<Key> *>(nullptr), Unbox());
  return Run(::rocprim::default_config(), static_cast<Key *>(nullptr));
}

template <class Type, class Key> const Type *as(Type *, const Key *Keys) {
  return reinterpret_cast<const Type *>(Keys);
}
template <class Type, class Key> Type *as(Type *, Key *Keys) {
  return reinterpret_cast<Type *>(Keys);
}

/// A double buffer as rocPRIM takes it, for one statement. It then selects the half that rocPRIM
/// did.
template <class Type, class Key> class Lent {
public:
  explicit Lent(::hipcub::DoubleBuffer<Key> &Buffer)
      : Owner(Buffer), Halves(reinterpret_cast<Type *>(Buffer.Current()),
                              reinterpret_cast<Type *>(Buffer.Alternate())) {}
  Lent(const Lent &) = delete;
  ~Lent() { Owner.selector ^= reinterpret_cast<Key *>(Halves.current()) != Owner.Current(); }
  ::rocprim::double_buffer<Type> &get() { return Halves; }

private:
  ::hipcub::DoubleBuffer<Key> &Owner;
  ::rocprim::double_buffer<Type> Halves;
};

} // namespace sorting

#define HIPSHIFT_OPEN(...) __VA_ARGS__

// One of CUB's names, for one way to pass the data. DATA names the parameters, and CONVERTED gives
// them to rocPRIM with keys of the type that As points to. A call with no range has its own form,
// so that it compiles no kernels for ranges.
#define HIPSHIFT_SORT(NAME, ROCPRIM, TYPES, PARAMETERS, DATA, CONVERTED)                           \
  template <HIPSHIFT_OPEN TYPES, class Count = size_t>                                             \
  static hipError_t NAME(void *Scratch, size_t &Bytes, HIPSHIFT_OPEN PARAMETERS, Count Items) {    \
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceRadixSort::NAME, HIPSHIFT_OPEN DATA, Items);       \
  }                                                                                                \
  template <HIPSHIFT_OPEN TYPES, class Count = size_t>                                             \
  static hipError_t NAME(void *Scratch, size_t &Bytes, HIPSHIFT_OPEN PARAMETERS, Count Items,      \
                         int Begin, int End = 8 * sizeof(Key), HIPSHIFT_CUB_STREAM) {              \
    return sorting::byRange<Key>(Begin, End, [&](auto Config, auto *As, auto... Decomposer) {      \
      return HIPSHIFT_CUB_ALIGNED(::rocprim::ROCPRIM<decltype(Config)>, HIPSHIFT_OPEN CONVERTED,   \
                                  Items, Decomposer..., unsigned(Begin), unsigned(End), Stream);   \
    });                                                                                            \
  }                                                                                                \
  template <HIPSHIFT_OPEN TYPES, class Count, class Decomposer,                                    \
            sorting::IfDecomposer<Decomposer> = 0>                                                 \
  static hipError_t NAME(void *Scratch, size_t &Bytes, HIPSHIFT_OPEN PARAMETERS, Count Items,      \
                         Decomposer Parts, hipStream_t Stream = 0) {                               \
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceRadixSort::NAME, HIPSHIFT_OPEN DATA, Items, Parts, \
                                Stream);                                                           \
  }                                                                                                \
  template <HIPSHIFT_OPEN TYPES, class Count, class Decomposer,                                    \
            sorting::IfDecomposer<Decomposer> = 0>                                                 \
  static hipError_t NAME(void *Scratch, size_t &Bytes, HIPSHIFT_OPEN PARAMETERS, Count Items,      \
                         Decomposer Parts, int Begin, int End, hipStream_t Stream = 0) {           \
    return HIPSHIFT_CUB_ALIGNED(::hipcub::DeviceRadixSort::NAME, HIPSHIFT_OPEN DATA, Items, Parts, \
                                Begin, End, Stream);                                               \
  }

#define HIPSHIFT_LENT_KEYS sorting::Lent<std::remove_pointer_t<decltype(As)>, Key>(Keys).get()
#define HIPSHIFT_LENT_VALUES sorting::Lent<Value, Value>(Values).get()

#define HIPSHIFT_SORTS(ORDER, SUFFIX)                                                              \
  HIPSHIFT_SORT(SortKeys##ORDER, radix_sort_keys##SUFFIX, (class Key), (const Key *In, Key *Out),  \
                (In, Out), (sorting::as(As, In), sorting::as(As, Out)))                            \
  HIPSHIFT_SORT(SortKeys##ORDER, radix_sort_keys##SUFFIX, (class Key),                             \
                (::hipcub::DoubleBuffer<Key> & Keys), (Keys), (HIPSHIFT_LENT_KEYS))                \
  HIPSHIFT_SORT(SortPairs##ORDER, radix_sort_pairs##SUFFIX, (class Key, class Value),              \
                (const Key *In, Key *Out, const Value *ValuesIn, Value *ValuesOut),                \
                (In, Out, ValuesIn, ValuesOut),                                                    \
                (sorting::as(As, In), sorting::as(As, Out), ValuesIn, ValuesOut))                  \
  HIPSHIFT_SORT(SortPairs##ORDER, radix_sort_pairs##SUFFIX, (class Key, class Value),              \
                (::hipcub::DoubleBuffer<Key> & Keys, ::hipcub::DoubleBuffer<Value> & Values),      \
                (Keys, Values), (HIPSHIFT_LENT_KEYS, HIPSHIFT_LENT_VALUES))

struct DeviceRadixSort {
  HIPSHIFT_SORTS(, )
  HIPSHIFT_SORTS(Descending, _desc)
};

#undef HIPSHIFT_SORTS
#undef HIPSHIFT_LENT_VALUES
#undef HIPSHIFT_LENT_KEYS
#undef HIPSHIFT_SORT

} // namespace hipshift

#elif defined(__CUDACC__)

#include <cub/device/device_radix_sort.cuh>

namespace hipshift {
using ::cub::DeviceRadixSort;
} // namespace hipshift

#endif

#endif
