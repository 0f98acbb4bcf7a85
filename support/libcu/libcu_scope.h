// SPDX-License-Identifier: MIT-0
// Thread scopes, memory orders and fences, and what every waiting loop is made of.
#ifndef HIPSHIFT_LIBCU_SCOPE_H
#define HIPSHIFT_LIBCU_SCOPE_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

#include <atomic>
#include <sched.h>

// The compiler's atomic operation Name, at a thread scope. Only a GPU has scopes.
#ifdef __HIP__
#define HIPSHIFT_SCOPED_ATOMIC(Name, Scope, ...)                                                   \
  __scoped_atomic_##Name(__VA_ARGS__, ::hipshift::libcu::compilerScope(Scope))
#else
#define HIPSHIFT_SCOPED_ATOMIC(Name, Scope, ...) __atomic_##Name(__VA_ARGS__)
#endif

namespace hipshift {

enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10
};

using std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_consume;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;

namespace libcu {

#ifdef __HIP__
HIPSHIFT_LIBCU_API constexpr int compilerScope(thread_scope Scope) {
  return Scope == thread_scope_system   ? __MEMORY_SCOPE_SYSTEM
         : Scope == thread_scope_device ? __MEMORY_SCOPE_DEVICE
         : Scope == thread_scope_block  ? __MEMORY_SCOPE_WRKGRP
                                        : __MEMORY_SCOPE_SINGLE;
}
#endif

#ifdef __HIP_DEVICE_COMPILE__
// The builtin takes only literals.
#define HIPSHIFT_LIBCU_FENCE(Order, Scope)                                                         \
  (Scope == thread_scope_system   ? __builtin_amdgcn_fence(Order, "")                              \
   : Scope == thread_scope_device ? __builtin_amdgcn_fence(Order, "agent")                         \
   : Scope == thread_scope_block  ? __builtin_amdgcn_fence(Order, "workgroup")                     \
                                  : __builtin_amdgcn_fence(Order, "singlethread"))
#endif

/// The lanes of a wavefront run one side of a branch at a time. This makes them finish the
/// branches before it, so that none starts to wait for a lane that has yet to get its turn.
HIPSHIFT_LIBCU_API void rejoinLanes() {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_amdgcn_wave_barrier();
#endif
}

/// Lets other wavefronts or threads run, between two looks at what the caller waits for.
HIPSHIFT_LIBCU_API void pause() {
#if defined(__HIP_DEVICE_COMPILE__)
  __builtin_amdgcn_s_sleep(1);
#else
  sched_yield();
#endif
}

template <class Condition> HIPSHIFT_LIBCU_API void waitUntil(Condition Holds) {
  rejoinLanes();
  while (!Holds())
    pause();
}

} // namespace libcu

HIPSHIFT_LIBCU_API void atomic_thread_fence(memory_order Order,
                                            thread_scope Scope = thread_scope_system) {
#ifdef __HIP_DEVICE_COMPILE__
  if (Order == memory_order_seq_cst)
    HIPSHIFT_LIBCU_FENCE(__ATOMIC_SEQ_CST, Scope);
  else if (Order == memory_order_release)
    HIPSHIFT_LIBCU_FENCE(__ATOMIC_RELEASE, Scope);
  else if (Order == memory_order_acq_rel)
    HIPSHIFT_LIBCU_FENCE(__ATOMIC_ACQ_REL, Scope);
  else if (Order != memory_order_relaxed)
    HIPSHIFT_LIBCU_FENCE(__ATOMIC_ACQUIRE, Scope);
#else
  (void)Scope;
  __atomic_thread_fence(static_cast<int>(Order));
#endif
}

HIPSHIFT_LIBCU_API void atomic_signal_fence(memory_order Order) {
  __atomic_signal_fence(static_cast<int>(Order));
}

namespace stl {
using hipshift::atomic_signal_fence;
using hipshift::atomic_thread_fence;
} // namespace stl

} // namespace hipshift

#else

#include <cuda/atomic>

namespace hipshift {
using ::cuda::atomic_signal_fence;
using ::cuda::atomic_thread_fence;
using ::cuda::memory_order;
using ::cuda::memory_order_acq_rel;
using ::cuda::memory_order_acquire;
using ::cuda::memory_order_consume;
using ::cuda::memory_order_relaxed;
using ::cuda::memory_order_release;
using ::cuda::memory_order_seq_cst;
using ::cuda::thread_scope;
using ::cuda::thread_scope_block;
using ::cuda::thread_scope_device;
using ::cuda::thread_scope_system;
using ::cuda::thread_scope_thread;
} // namespace hipshift

#endif
#endif
