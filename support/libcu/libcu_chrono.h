// SPDX-License-Identifier: MIT-0
// <cuda/std/chrono>: the standard's durations, and a clock that device code can read.
#ifndef HIPSHIFT_LIBCU_CHRONO_H
#define HIPSHIFT_LIBCU_CHRONO_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

#include <chrono>

namespace hipshift {
namespace stl {
namespace chrono {

using namespace ::std::chrono;

/// In device code it counts from the GPU's start, so only differences have a meaning there.
struct system_clock {
  using duration = nanoseconds;
  using rep = duration::rep;
  using period = duration::period;
  using time_point = std::chrono::time_point<system_clock>;
  static constexpr bool is_steady = false;

  HIPSHIFT_LIBCU_API static time_point now() noexcept {
#if defined(__gfx908__) || defined(__gfx90a__)
    return time_point(duration(wall_clock64() * 40)); // These count at 25 MHz, the rest at 100.
#elif defined(__HIP_DEVICE_COMPILE__)
    return time_point(duration(wall_clock64() * 10));
#else
    return time_point(duration_cast<duration>(std::chrono::system_clock::now().time_since_epoch()));
#endif
  }

  HIPSHIFT_LIBCU_API static time_t to_time_t(const time_point &Time) noexcept {
    return duration_cast<seconds>(Time.time_since_epoch()).count();
  }
  HIPSHIFT_LIBCU_API static time_point from_time_t(time_t Time) noexcept {
    return time_point(seconds(Time));
  }
};

using high_resolution_clock = system_clock;

} // namespace chrono
} // namespace stl
} // namespace hipshift

#else

#include <cuda/std/chrono>

#endif
#endif
