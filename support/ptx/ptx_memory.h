// SPDX-License-Identifier: MIT-0
// PTX's addresses, loads, stores and asynchronous copies.
//
// PTX accesses bits, so these may alias any object. As in PTX, an address is aligned to the size
// of the access, and a shared address has 32 bits.
#ifndef HIPSHIFT_PTX_MEMORY_H
#define HIPSHIFT_PTX_MEMORY_H

#if defined(__HIP__)

#include "ptx.h"
#include "shared_address.h"

namespace hipshift {
namespace ptx {

/// A generic or global address. A pointer stays one, so that the compiler knows its memory.
template <class T> HIPSHIFT_PTX_FUNCTION T *at(const volatile void *Base, int64_t Offset = 0) {
  return reinterpret_cast<T *>(static_cast<char *>(const_cast<void *>(Base)) + Offset);
}
template <class T> HIPSHIFT_PTX_FUNCTION T *at(uint64_t Base, int64_t Offset = 0) {
  return reinterpret_cast<T *>(Base + static_cast<uint64_t>(Offset));
}

template <class T, class Address>
HIPSHIFT_PTX_FUNCTION T *shared(Address Base, int64_t Offset = 0) {
  return reinterpret_cast<T *>(fromSharedAddress(uint32_t(uint64_t(Base)), Offset));
}

template <unsigned Size> struct Raw {
  typedef uint32_t Type __attribute__((vector_size(Size), may_alias));
};
template <> struct Raw<1> {
  typedef uint8_t Type __attribute__((may_alias));
};
template <> struct Raw<2> {
  typedef uint16_t Type __attribute__((may_alias));
};
template <> struct Raw<4> {
  typedef uint32_t Type __attribute__((may_alias));
};

template <class T> HIPSHIFT_PTX_FUNCTION T ld(const T *From) {
  const auto Bits = *reinterpret_cast<const typename Raw<sizeof(T)>::Type *>(From);
  return __builtin_bit_cast(T, Bits);
}

template <class T> HIPSHIFT_PTX_FUNCTION void st(void *To, T Value) {
  using Bits = typename Raw<sizeof(T)>::Type;
  *static_cast<Bits *>(To) = __builtin_bit_cast(Bits, Value);
}

// On AMD GPUs a volatile access is coherent with the whole system, and is made in one piece.
template <class T> HIPSHIFT_PTX_FUNCTION T ld_volatile(const T *From) {
  const auto Bits = *reinterpret_cast<const volatile typename Raw<sizeof(T)>::Type *>(From);
  return __builtin_bit_cast(T, Bits);
}

template <class T> HIPSHIFT_PTX_FUNCTION void st_volatile(void *To, T Value) {
  using Bits = typename Raw<sizeof(T)>::Type;
  *static_cast<volatile Bits *>(To) = __builtin_bit_cast(Bits, Value);
}

template <unsigned Size> HIPSHIFT_PTX_FUNCTION void copyWhole(uint8_t *To, const uint8_t *From) {
  using Bits = typename Raw<Size>::Type;
  *reinterpret_cast<Bits *>(To) = *reinterpret_cast<const Bits *>(From);
}

/// Copies 4, 8 or 16 bytes at once, so there is nothing left to wait for.
HIPSHIFT_PTX_FUNCTION void cp_async(uint8_t *To, const uint8_t *From, uint32_t Size) {
  if (Size == 16)
    copyWhole<16>(To, From);
  else if (Size == 8)
    copyWhole<8>(To, From);
  else
    copyWhole<4>(To, From);
}

/// Reads only the first Present bytes, and writes zeros for the rest.
HIPSHIFT_PTX_FUNCTION void cp_async(uint8_t *To, const uint8_t *From, uint32_t Size,
                                    uint32_t Present) {
  if (Present >= Size)
    return cp_async(To, From, Size);
  for (uint32_t Byte = 0; Byte < Size; ++Byte)
    To[Byte] = Byte < Present ? From[Byte] : 0;
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
