// SPDX-License-Identifier: MIT-0
// <cuda/annotated_ptr> and <cuda/discard_memory>. Access properties are hints to NVIDIA's L2 cache
// that change no result, and are dropped.
#ifndef HIPSHIFT_LIBCU_ANNOTATED_PTR_H
#define HIPSHIFT_LIBCU_ANNOTATED_PTR_H

#include "libcu_memcpy_async.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {

class access_property {
public:
  struct shared {};
  struct global {};
  // Each converts to the runtime's enumerator, whose numbers these are.
  template <int Number> struct Residence {
    template <class Enum, class = std::enable_if_t<std::is_enum<Enum>::value>>
    HIPSHIFT_LIBCU_API constexpr operator Enum() const noexcept {
      return static_cast<Enum>(Number);
    }
  };
  struct normal : Residence<0> {};
  struct streaming : Residence<1> {};
  struct persisting : Residence<2> {};

  access_property() = default;
  HIPSHIFT_LIBCU_API constexpr access_property(global) noexcept {}
  template <int Primary, class... Secondary>
  HIPSHIFT_LIBCU_API constexpr access_property(Residence<Primary>, float /*Fraction*/ = 1,
                                               Secondary...) noexcept {}
  template <class... Residences>
  HIPSHIFT_LIBCU_API constexpr access_property(const void *, std::size_t /*PrimaryBytes*/,
                                               std::size_t /*AllBytes*/, Residences...) noexcept {}
};

template <class T, class Property> class annotated_ptr {
public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T &;
  using pointer = T *;
  using const_pointer = const T *;

  annotated_ptr() = default;
  HIPSHIFT_LIBCU_API constexpr explicit annotated_ptr(T *Pointer) noexcept : Address(Pointer) {}
  HIPSHIFT_LIBCU_API constexpr annotated_ptr(T *Pointer, access_property) noexcept
      : Address(Pointer) {}
  template <class U, class OtherProperty,
            class = std::enable_if_t<std::is_convertible<U *, T *>::value>>
  HIPSHIFT_LIBCU_API constexpr annotated_ptr(const annotated_ptr<U, OtherProperty> &Other) noexcept
      : Address(Other.get()) {}

  HIPSHIFT_LIBCU_API constexpr explicit operator bool() const noexcept {
    return Address != nullptr;
  }
  HIPSHIFT_LIBCU_API constexpr T *get() const noexcept { return Address; }
  HIPSHIFT_LIBCU_API constexpr T *operator->() const noexcept { return Address; }
  HIPSHIFT_LIBCU_API constexpr T &operator*() const noexcept { return *Address; }
  HIPSHIFT_LIBCU_API constexpr T &operator[](std::ptrdiff_t I) const noexcept { return Address[I]; }
  HIPSHIFT_LIBCU_API constexpr std::ptrdiff_t operator-(annotated_ptr Other) const noexcept {
    return Address - Other.Address;
  }

private:
  T *Address = nullptr;
};

template <class T, class Property>
HIPSHIFT_LIBCU_API T *associate_access_property(T *Pointer, Property) noexcept {
  return Pointer;
}

template <class Size, class Property>
HIPSHIFT_LIBCU_API void apply_access_property(const volatile void *, Size, Property) noexcept {}

/// CUDA leaves the bytes undefined; here they keep their values.
HIPSHIFT_LIBCU_API void discard_memory(volatile void *, std::size_t) noexcept {}

} // namespace hipshift

#else

#include <cuda/annotated_ptr>
#include <cuda/discard_memory>

namespace hipshift {
using ::cuda::access_property;
using ::cuda::annotated_ptr;
using ::cuda::apply_access_property;
using ::cuda::associate_access_property;
using ::cuda::discard_memory;
} // namespace hipshift

#endif
#endif
