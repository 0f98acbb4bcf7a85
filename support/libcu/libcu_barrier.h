// SPDX-License-Identifier: MIT-0
// <cuda/barrier> and <cuda/std/barrier>. libcu_phase.h says what lanes of one wavefront may do.
#ifndef HIPSHIFT_LIBCU_BARRIER_H
#define HIPSHIFT_LIBCU_BARRIER_H

#include "libcu_memcpy_async.h"
#include "libcu_phase.h"

#if HIPSHIFT_LIBCU_AMD

#include <new>

namespace hipshift {

template <thread_scope Scope, class Completion = libcu::NoCompletion> class barrier {
  using Phase = libcu::Phase<Scope>;

public:
  using arrival_token = typename Phase::Token;

  /// Leaves the barrier to init(), so that it can be `__shared__`.
  barrier() = default;
  HIPSHIFT_LIBCU_API constexpr barrier(std::ptrdiff_t Expected,
                                       Completion OnPhaseEnd = Completion())
      : State(Phase::initial(static_cast<std::uint64_t>(Expected))),
        Complete(std::move(OnPhaseEnd)) {}
  barrier(const barrier &) = delete;
  barrier &operator=(const barrier &) = delete;

  HIPSHIFT_LIBCU_API friend void init(barrier *Barrier, std::ptrdiff_t Expected) {
    ::new (Barrier) barrier(Expected);
  }
  HIPSHIFT_LIBCU_API friend void init(barrier *Barrier, std::ptrdiff_t Expected,
                                      Completion OnPhaseEnd) {
    ::new (Barrier) barrier(Expected, std::move(OnPhaseEnd));
  }

  HIPSHIFT_LIBCU_API static constexpr std::ptrdiff_t max() noexcept { return Phase::MaxCount; }

  HIPSHIFT_LIBCU_API arrival_token arrive(std::ptrdiff_t Count = 1) {
    return Phase(State).arrive(static_cast<std::uint64_t>(Count), 0, Complete);
  }
  HIPSHIFT_LIBCU_API void arrive_and_drop() { Phase(State).arrive(1, 1, Complete); }
  HIPSHIFT_LIBCU_API void arrive_and_wait() { wait(arrive()); }

  HIPSHIFT_LIBCU_API void wait(arrival_token &&Token) const { wait_parity(Phase::parity(Token)); }
  HIPSHIFT_LIBCU_API void wait_parity(bool Parity) const { Phase(State).wait(Parity); }

  template <class Duration>
  HIPSHIFT_LIBCU_API bool try_wait_for(arrival_token &&Token, const Duration &Limit) const {
    return try_wait_parity_for(Phase::parity(Token), Limit);
  }
  template <class Duration>
  HIPSHIFT_LIBCU_API bool try_wait_parity_for(bool Parity, const Duration &Limit) const {
    return Phase(State).waitAtMost(Parity, Limit);
  }
  template <class Time>
  HIPSHIFT_LIBCU_API bool try_wait_until(arrival_token &&Token, const Time &Limit) const {
    return try_wait_parity_until(Phase::parity(Token), Limit);
  }
  template <class Time>
  HIPSHIFT_LIBCU_API bool try_wait_parity_until(bool Parity, const Time &Limit) const {
    return try_wait_parity_for(Parity, Limit - Time::clock::now());
  }

  /// For barrier_native_handle().
  HIPSHIFT_LIBCU_API std::uint64_t *nativeHandle() { return &State; }

private:
  std::uint64_t State;
  [[no_unique_address]] Completion Complete;
};

HIPSHIFT_LIBCU_API std::uint64_t *barrier_native_handle(barrier<thread_scope_block> &Barrier) {
  return Barrier.nativeHandle();
}

namespace stl {
template <class Completion = libcu::NoCompletion>
struct barrier : hipshift::barrier<thread_scope_system, Completion> {
  HIPSHIFT_LIBCU_API constexpr explicit barrier(ptrdiff_t Expected,
                                                Completion OnPhaseEnd = Completion())
      : hipshift::barrier<thread_scope_system, Completion>(Expected, std::move(OnPhaseEnd)) {}
};
} // namespace stl

} // namespace hipshift

#else

#include <cuda/barrier>
#include <cuda/std/barrier>

namespace hipshift {
using ::cuda::barrier;
#ifdef __CUDACC__
using ::cuda::device::barrier_native_handle;
#endif
} // namespace hipshift

#endif
#endif
