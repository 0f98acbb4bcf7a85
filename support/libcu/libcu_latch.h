// SPDX-License-Identifier: MIT-0
// <cuda/latch> and <cuda/std/latch>.
#ifndef HIPSHIFT_LIBCU_LATCH_H
#define HIPSHIFT_LIBCU_LATCH_H

#include "libcu_atomic.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {

template <thread_scope Scope> class latch {
public:
  HIPSHIFT_LIBCU_API constexpr latch(std::ptrdiff_t Expected) : Pending(Expected) {}

  HIPSHIFT_LIBCU_API static constexpr std::ptrdiff_t max() noexcept { return PTRDIFF_MAX; }
  HIPSHIFT_LIBCU_API void count_down(std::ptrdiff_t Count = 1) {
    Pending.fetch_sub(Count, memory_order_release);
  }
  HIPSHIFT_LIBCU_API bool try_wait() const noexcept {
    return Pending.load(memory_order_acquire) == 0;
  }
  HIPSHIFT_LIBCU_API void wait() const {
    libcu::waitUntil([&] { return try_wait(); });
  }
  HIPSHIFT_LIBCU_API void arrive_and_wait(std::ptrdiff_t Count = 1) {
    count_down(Count);
    wait();
  }

private:
  atomic<std::ptrdiff_t, Scope> Pending;
};

namespace stl {
using latch = hipshift::latch<thread_scope_system>;
} // namespace stl

} // namespace hipshift

#else

#include <cuda/latch>
#include <cuda/std/latch>

namespace hipshift {
using ::cuda::latch;
} // namespace hipshift

#endif
#endif
