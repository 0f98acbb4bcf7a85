// SPDX-License-Identifier: MIT-0
// <cuda/semaphore> and <cuda/std/semaphore>.
//
// The lanes of a wavefront leave acquire() together, so where they contend the port makes them take
// turns: see turns.h.
#ifndef HIPSHIFT_LIBCU_SEMAPHORE_H
#define HIPSHIFT_LIBCU_SEMAPHORE_H

#include "libcu_phase.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {

template <thread_scope Scope, std::ptrdiff_t LeastMax = INT_MAX> class counting_semaphore {
public:
  HIPSHIFT_LIBCU_API constexpr counting_semaphore(std::ptrdiff_t Count = 0) : Available(Count) {}

  HIPSHIFT_LIBCU_API static constexpr std::ptrdiff_t max() noexcept { return LeastMax; }
  HIPSHIFT_LIBCU_API void release(std::ptrdiff_t Count = 1) {
    Available.fetch_add(Count, memory_order_release);
  }

  HIPSHIFT_LIBCU_API bool try_acquire() noexcept {
    std::ptrdiff_t Seen = Available.load(memory_order_relaxed);
    while (Seen > 0)
      if (Available.compare_exchange_strong(Seen, Seen - 1, memory_order_acquire,
                                            memory_order_relaxed))
        return true;
    return false;
  }
  HIPSHIFT_LIBCU_API void acquire() {
    libcu::waitUntil([&] { return try_acquire(); });
  }
  template <class Duration> HIPSHIFT_LIBCU_API bool try_acquire_for(const Duration &Limit) {
    return libcu::waitFor([&] { return try_acquire(); }, Limit);
  }
  template <class Time> HIPSHIFT_LIBCU_API bool try_acquire_until(const Time &Limit) {
    return try_acquire_for(Limit - Time::clock::now());
  }

private:
  atomic<std::ptrdiff_t, Scope> Available;
};

template <thread_scope Scope> using binary_semaphore = counting_semaphore<Scope, 1>;

namespace stl {
template <ptrdiff_t LeastMax = INT_MAX>
using counting_semaphore = hipshift::counting_semaphore<thread_scope_system, LeastMax>;
using binary_semaphore = counting_semaphore<1>;
} // namespace stl

} // namespace hipshift

#else

#include <cuda/semaphore>
#include <cuda/std/semaphore>

namespace hipshift {
using ::cuda::binary_semaphore;
using ::cuda::counting_semaphore;
} // namespace hipshift

#endif
#endif
