// SPDX-License-Identifier: MIT-0
// cuda::memcpy_async. The copy is done when the call returns, so it adds nothing for its barrier or
// pipeline to wait for; a thread's arrival publishes what it copied, as it does any other store.
#ifndef HIPSHIFT_LIBCU_MEMCPY_ASYNC_H
#define HIPSHIFT_LIBCU_MEMCPY_ASYNC_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {

template <std::size_t Alignment> struct aligned_size_t {
  static constexpr std::size_t align = Alignment;
  std::size_t value;
  HIPSHIFT_LIBCU_API constexpr explicit aligned_size_t(std::size_t Size) : value(Size) {}
  HIPSHIFT_LIBCU_API constexpr operator std::size_t() const { return value; }
};

enum class async_contract_fulfillment { none, async };

namespace libcu {

/// The alignment that an argument's type promises.
template <class T> struct Promised : std::integral_constant<std::size_t, 1> {};
template <class T>
struct Promised<T *>
    : std::integral_constant<std::size_t,
                             alignof(std::conditional_t<std::is_void<T>::value, char, T>)> {};
template <std::size_t Alignment>
struct Promised<aligned_size_t<Alignment>> : std::integral_constant<std::size_t, Alignment> {};

template <class T> HIPSHIFT_LIBCU_API T *addressIn(T *Pointer) { return Pointer; }
template <class Annotated>
HIPSHIFT_LIBCU_API auto addressIn(const Annotated &Pointer) -> decltype(Pointer.get()) {
  return Pointer.get();
}

/// Copies the share of thread Rank among Threads, in the widest pieces that the types allow.
template <class To, class From, class Size>
HIPSHIFT_LIBCU_API void copyShare(std::size_t Rank, std::size_t Threads, To *Destination,
                                  const From *Source, Size Bytes) {
  constexpr std::size_t OfPointers = Promised<To *>::value < Promised<From *>::value
                                         ? Promised<To *>::value
                                         : Promised<From *>::value;
  constexpr std::size_t Alignment =
      OfPointers < Promised<Size>::value ? Promised<Size>::value : OfPointers;
  constexpr std::size_t Piece = Alignment < 16 ? Alignment : 16;

  char *const Out = static_cast<char *>(static_cast<void *>(Destination));
  const char *const In = static_cast<const char *>(static_cast<const void *>(Source));
  const std::size_t All = static_cast<std::size_t>(Bytes), InPieces = All - All % Piece;
  for (std::size_t At = Rank * Piece; At < InPieces; At += Threads * Piece)
    __builtin_memcpy(__builtin_assume_aligned(Out + At, Piece),
                     __builtin_assume_aligned(In + At, Piece), Piece);
  for (std::size_t At = InPieces + Rank; At < All; At += Threads)
    Out[At] = In[At];
}

} // namespace libcu

template <class To, class From, class Size, class Synchronizer>
HIPSHIFT_LIBCU_API async_contract_fulfillment memcpy_async(To Destination, From Source, Size Bytes,
                                                           Synchronizer &) {
  libcu::copyShare(0, 1, libcu::addressIn(Destination), libcu::addressIn(Source), Bytes);
  return async_contract_fulfillment::none;
}

template <class Group, class To, class From, class Size, class Synchronizer>
HIPSHIFT_LIBCU_API async_contract_fulfillment memcpy_async(const Group &Threads, To Destination,
                                                           From Source, Size Bytes,
                                                           Synchronizer &) {
  libcu::copyShare(Threads.thread_rank(), Threads.size(), libcu::addressIn(Destination),
                   libcu::addressIn(Source), Bytes);
  return async_contract_fulfillment::none;
}

} // namespace hipshift

#else

#include <cuda/barrier>
#include <cuda/pipeline>

namespace hipshift {
using ::cuda::aligned_size_t;
using ::cuda::async_contract_fulfillment;
using ::cuda::memcpy_async;
} // namespace hipshift

#endif
#endif
