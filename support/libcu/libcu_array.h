// SPDX-License-Identifier: MIT-0
// <cuda/std/array>. The standard's at(), fill(), swap() and comparisons are host functions.
#ifndef HIPSHIFT_LIBCU_ARRAY_H
#define HIPSHIFT_LIBCU_ARRAY_H

#include "libcu_utility.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {
namespace stl {

template <class T, size_t Size> struct array {
  using value_type = T;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = T &;
  using const_reference = const T &;
  using pointer = T *;
  using const_pointer = const T *;
  using iterator = T *;
  using const_iterator = const T *;
  using reverse_iterator = std::reverse_iterator<T *>;
  using const_reverse_iterator = std::reverse_iterator<const T *>;

  T Items[Size ? Size : 1];

  HIPSHIFT_LIBCU_API constexpr size_t size() const noexcept { return Size; }
  HIPSHIFT_LIBCU_API constexpr size_t max_size() const noexcept { return Size; }
  HIPSHIFT_LIBCU_API constexpr bool empty() const noexcept { return Size == 0; }

  HIPSHIFT_LIBCU_API constexpr T &operator[](size_t I) { return Items[I]; }
  HIPSHIFT_LIBCU_API constexpr T &at(size_t I) { return Items[checked(I)]; }
  HIPSHIFT_LIBCU_API constexpr T &front() { return Items[0]; }
  HIPSHIFT_LIBCU_API constexpr T &back() { return Items[Size - 1]; }
  HIPSHIFT_LIBCU_API constexpr T *data() noexcept { return Items; }
  HIPSHIFT_LIBCU_API constexpr T *begin() noexcept { return Items; }
  HIPSHIFT_LIBCU_API constexpr T *end() noexcept { return Items + Size; }
  HIPSHIFT_LIBCU_API constexpr auto rbegin() noexcept { return reverse_iterator(end()); }
  HIPSHIFT_LIBCU_API constexpr auto rend() noexcept { return reverse_iterator(begin()); }

  HIPSHIFT_LIBCU_API constexpr const T &operator[](size_t I) const { return Items[I]; }
  HIPSHIFT_LIBCU_API constexpr const T &at(size_t I) const { return Items[checked(I)]; }
  HIPSHIFT_LIBCU_API constexpr const T &front() const { return Items[0]; }
  HIPSHIFT_LIBCU_API constexpr const T &back() const { return Items[Size - 1]; }
  HIPSHIFT_LIBCU_API constexpr const T *data() const noexcept { return Items; }
  HIPSHIFT_LIBCU_API constexpr const T *begin() const noexcept { return Items; }
  HIPSHIFT_LIBCU_API constexpr const T *end() const noexcept { return Items + Size; }
  HIPSHIFT_LIBCU_API constexpr auto rbegin() const noexcept {
    return const_reverse_iterator(end());
  }
  HIPSHIFT_LIBCU_API constexpr auto rend() const noexcept {
    return const_reverse_iterator(begin());
  }
  HIPSHIFT_LIBCU_API constexpr const T *cbegin() const noexcept { return begin(); }
  HIPSHIFT_LIBCU_API constexpr const T *cend() const noexcept { return end(); }
  HIPSHIFT_LIBCU_API constexpr auto crbegin() const noexcept { return rbegin(); }
  HIPSHIFT_LIBCU_API constexpr auto crend() const noexcept { return rend(); }

  HIPSHIFT_LIBCU_API constexpr void fill(const T &Value) {
    for (T &Item : *this)
      Item = Value;
  }
  HIPSHIFT_LIBCU_API constexpr void swap(array &Other) { stl::swap(Items, Other.Items); }

  template <size_t Index> HIPSHIFT_LIBCU_API friend constexpr T &get(array &Array) {
    return Array[Index];
  }
  template <size_t Index> HIPSHIFT_LIBCU_API friend constexpr const T &get(const array &Array) {
    return Array[Index];
  }
  template <size_t Index> HIPSHIFT_LIBCU_API friend constexpr T &&get(array &&Array) {
    return std::move(Array[Index]);
  }

  HIPSHIFT_LIBCU_API friend constexpr bool operator==(const array &L, const array &R) {
    for (size_t I = 0; I != Size; ++I)
      if (!(L[I] == R[I]))
        return false;
    return true;
  }
  HIPSHIFT_LIBCU_API friend constexpr bool operator<(const array &L, const array &R) {
    for (size_t I = 0; I != Size; ++I)
      if (L[I] < R[I] || R[I] < L[I])
        return L[I] < R[I];
    return false;
  }
  HIPSHIFT_LIBCU_ORDERING(array)

private:
  HIPSHIFT_LIBCU_API static constexpr size_t checked(size_t I) {
    return I < Size ? I : (libcu::raise<std::out_of_range>("array::at"), I);
  }
};

#if __cplusplus >= 201703L
template <class T, class... Rest>
HIPSHIFT_LIBCU_GUIDE array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;
#endif

template <class T, size_t Size>
HIPSHIFT_LIBCU_API constexpr array<remove_cv_t<T>, Size> to_array(const T (&Items)[Size]) {
  array<remove_cv_t<T>, Size> Result{};
  for (size_t I = 0; I != Size; ++I)
    Result[I] = Items[I];
  return Result;
}

} // namespace stl
} // namespace hipshift

namespace std {
template <class T, size_t Size>
struct tuple_size<hipshift::stl::array<T, Size>> : integral_constant<size_t, Size> {};
template <size_t Index, class T, size_t Size>
struct tuple_element<Index, hipshift::stl::array<T, Size>> {
  using type = T;
};
} // namespace std

#else

#include <cuda/std/array>

#endif
#endif
