// SPDX-License-Identifier: MIT-0
// One phase counter of an arrive/wait barrier, in a 64-bit word. For AMD only: barriers, pipelines
// and the mbarrier primitives are made of it.
//
// Bit 63 is the parity of the current phase, bits 32 to 62 count the arrivals that each phase
// expects, and the low half those that the current one still lacks. An arrival never blocks, and
// the last one ends the phase before its wavefront goes on, so all lanes of a wavefront may arrive
// and then wait together. A lane that waits in one branch keeps the other branch from running.
#ifndef HIPSHIFT_LIBCU_PHASE_H
#define HIPSHIFT_LIBCU_PHASE_H

#include "libcu_atomic.h"
#include "libcu_chrono.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {
namespace libcu {

struct NoCompletion {
  HIPSHIFT_LIBCU_API void operator()() const noexcept {}
};

/// Polls until Holds does or the time has passed, and says which.
template <class Condition, class Rep, class Period>
HIPSHIFT_LIBCU_API bool waitFor(Condition Holds, std::chrono::duration<Rep, Period> Limit) {
  const auto Start = stl::chrono::system_clock::now();
  bool Held = false;
  waitUntil([&] { return (Held = Holds()) || stl::chrono::system_clock::now() - Start >= Limit; });
  return Held;
}

template <thread_scope Scope> class Phase {
public:
  /// The word as an arrival found it.
  using Token = std::uint64_t;
  static constexpr std::uint32_t MaxCount = INT32_MAX;

  HIPSHIFT_LIBCU_API explicit Phase(const std::uint64_t &State)
      : Word(const_cast<std::uint64_t &>(State)) {}

  HIPSHIFT_LIBCU_API static constexpr std::uint64_t initial(std::uint64_t Expected) {
    return Expected << 32 | Expected;
  }
  HIPSHIFT_LIBCU_API static constexpr bool parity(Token State) { return State >> 63; }
  HIPSHIFT_LIBCU_API static constexpr std::uint32_t pending(Token State) {
    return static_cast<std::uint32_t>(State);
  }

  /// Counts that many arrivals, of which Drops leave for good.
  template <class Completion = NoCompletion>
  HIPSHIFT_LIBCU_API Token arrive(std::uint64_t Count, std::uint64_t Drops,
                                  Completion &&Complete = {}) const {
    const Token Before = Word.fetch_sub(Drops << 32 | Count, memory_order_acq_rel);
    if (pending(Before) == Count) {
      Complete();
      const std::uint64_t Expected = (Before >> 32 & MaxCount) - Drops;
      Word.fetch_add(1ull << 63 | Expected, memory_order_release);
    }
    rejoinLanes();
    return Before;
  }

  HIPSHIFT_LIBCU_API bool hasEnded(bool Parity) const {
    return parity(Word.load(memory_order_acquire)) != Parity;
  }
  HIPSHIFT_LIBCU_API void wait(bool Parity) const {
    waitUntil([&] { return hasEnded(Parity); });
  }
  template <class Duration> HIPSHIFT_LIBCU_API bool waitAtMost(bool Parity, Duration Limit) const {
    return waitFor([&] { return hasEnded(Parity); }, Limit);
  }

private:
  atomic_ref<std::uint64_t, Scope> Word;
};

} // namespace libcu
} // namespace hipshift

#endif
#endif
