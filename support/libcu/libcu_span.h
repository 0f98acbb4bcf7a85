// SPDX-License-Identifier: MIT-0
// <cuda/std/span>, which libcu++ has before C++20.
#ifndef HIPSHIFT_LIBCU_SPAN_H
#define HIPSHIFT_LIBCU_SPAN_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {
namespace stl {

constexpr size_t dynamic_extent = SIZE_MAX;

template <class T, size_t Extent = dynamic_extent> class span {
  template <class From> using IfHolds = enable_if_t<is_convertible<From (*)[], T (*)[]>::value>;

public:
  using element_type = T;
  using value_type = remove_cv_t<T>;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using pointer = T *;
  using const_pointer = const T *;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using reverse_iterator = std::reverse_iterator<T *>;
  static constexpr size_t extent = Extent;

  span() = default;
  HIPSHIFT_LIBCU_API constexpr span(T *First, size_t Count) : Data(First), Size(Count) {}
  // A template, so that a literal 0 is a count.
  template <class U, class = IfHolds<U>>
  HIPSHIFT_LIBCU_API constexpr span(T *First, U *Last)
      : span(First, static_cast<size_t>(Last - First)) {}
  template <size_t Count>
  HIPSHIFT_LIBCU_API constexpr span(T (&Items)[Count]) : span(Items, Count) {}
  template <class Range, class = IfHolds<remove_pointer_t<decltype(declval<Range &>().data())>>>
  HIPSHIFT_LIBCU_API constexpr span(Range &&Items) : span(Items.data(), Items.size()) {}

  HIPSHIFT_LIBCU_API constexpr size_t size() const noexcept {
    return Extent == dynamic_extent ? Size : Extent;
  }
  HIPSHIFT_LIBCU_API constexpr size_t size_bytes() const noexcept { return size() * sizeof(T); }
  HIPSHIFT_LIBCU_API constexpr bool empty() const noexcept { return size() == 0; }
  HIPSHIFT_LIBCU_API constexpr T &operator[](size_t I) const { return Data[I]; }
  HIPSHIFT_LIBCU_API constexpr T &front() const { return Data[0]; }
  HIPSHIFT_LIBCU_API constexpr T &back() const { return Data[size() - 1]; }
  HIPSHIFT_LIBCU_API constexpr T *data() const noexcept { return Data; }
  HIPSHIFT_LIBCU_API constexpr T *begin() const noexcept { return Data; }
  HIPSHIFT_LIBCU_API constexpr T *end() const noexcept { return Data + size(); }
  HIPSHIFT_LIBCU_API constexpr auto rbegin() const noexcept { return reverse_iterator(end()); }
  HIPSHIFT_LIBCU_API constexpr auto rend() const noexcept { return reverse_iterator(begin()); }

  HIPSHIFT_LIBCU_API constexpr span<T> first(size_t Count) const { return {Data, Count}; }
  HIPSHIFT_LIBCU_API constexpr span<T> last(size_t Count) const { return {end() - Count, Count}; }
  HIPSHIFT_LIBCU_API constexpr span<T> subspan(size_t Offset, size_t Count = dynamic_extent) const {
    return {Data + Offset, Count == dynamic_extent ? size() - Offset : Count};
  }

  template <size_t Count> HIPSHIFT_LIBCU_API constexpr span<T, Count> first() const {
    return first(Count);
  }
  template <size_t Count> HIPSHIFT_LIBCU_API constexpr span<T, Count> last() const {
    return last(Count);
  }
  template <size_t Offset, size_t Count = dynamic_extent>
  HIPSHIFT_LIBCU_API constexpr span<
      T, Count != dynamic_extent || Extent == dynamic_extent ? Count : Extent - Offset>
  subspan() const {
    return subspan(Offset, Count);
  }

private:
  T *Data = nullptr;
  size_t Size = 0;
};

#if __cplusplus >= 201703L
template <class T, class End> HIPSHIFT_LIBCU_GUIDE span(T *, End) -> span<T>;
template <class T, size_t Count> HIPSHIFT_LIBCU_GUIDE span(T (&)[Count]) -> span<T, Count>;
template <class Range>
HIPSHIFT_LIBCU_GUIDE span(Range &&Items) -> span<remove_pointer_t<decltype(Items.data())>>;

template <class T, size_t Extent>
HIPSHIFT_LIBCU_API span<const byte> as_bytes(span<T, Extent> Items) {
  return {reinterpret_cast<const byte *>(Items.data()), Items.size_bytes()};
}
template <class T, size_t Extent>
HIPSHIFT_LIBCU_API span<byte> as_writable_bytes(span<T, Extent> Items) {
  return {reinterpret_cast<byte *>(Items.data()), Items.size_bytes()};
}
#endif

} // namespace stl
} // namespace hipshift

#else

#include <cuda/std/span>

#endif
#endif
