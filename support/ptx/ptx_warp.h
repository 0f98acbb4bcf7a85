// SPDX-License-Identifier: MIT-0
// PTX's warp instructions and special registers that no CUDA function spells, for 32-lane warps.
#ifndef HIPSHIFT_PTX_WARP_H
#define HIPSHIFT_PTX_WARP_H

#if defined(__HIP__)

#include "ptx.h"
#include "spread.h"
#include "warp.h"

namespace hipshift {
namespace ptx {

/// The lanes that a shuffle may read. Control holds a segment mask in bits 8 to 12, and the last
/// lane of a segment, or for an upward shuffle the first, in bits 0 to 4.
struct Segment {
  int Lane, Mask, First, Bound;

  HIPSHIFT_PTX_FUNCTION explicit Segment(uint32_t Control)
      : Lane(static_cast<int>(laneid())), Mask(Control >> 8 & 31), First(Lane & Mask),
        Bound(First | (static_cast<int>(Control & 31) & ~Mask)) {}

  HIPSHIFT_PTX_FUNCTION int up(int By) const { return Lane - By; }
  HIPSHIFT_PTX_FUNCTION int down(int By) const { return Lane + By; }
  HIPSHIFT_PTX_FUNCTION int bfly(int By) const { return Lane ^ By; }
  HIPSHIFT_PTX_FUNCTION int idx(int By) const { return First | (By & ~Mask); }
};

#define HIPSHIFT_PTX_SHUFFLE(Mode, Within)                                                         \
  HIPSHIFT_PTX_FUNCTION bool shfl_##Mode##_in_range(uint32_t By, uint32_t Control) {               \
    const Segment Lanes(Control);                                                                  \
    return Lanes.Mode(By & 31) Within Lanes.Bound;                                                 \
  }                                                                                                \
  HIPSHIFT_PTX_FUNCTION uint32_t shfl_##Mode(HIPSHIFT_MAYBE_UNSET uint32_t Value, uint32_t By,     \
                                             uint32_t Control, uint32_t Mask = ~0u) {              \
    const Segment Lanes(Control);                                                                  \
    return shfl_sync(Mask, Value,                                                                  \
                     shfl_##Mode##_in_range(By, Control) ? Lanes.Mode(By & 31) : Lanes.Lane);      \
  }
HIPSHIFT_PTX_SHUFFLE(up, >=)
HIPSHIFT_PTX_SHUFFLE(down, <=)
HIPSHIFT_PTX_SHUFFLE(bfly, <=)
HIPSHIFT_PTX_SHUFFLE(idx, <=)
#undef HIPSHIFT_PTX_SHUFFLE

template <class T> HIPSHIFT_PTX_FUNCTION uint32_t match_all(T Value, uint32_t Mask) {
  int AllMatch;
  return match_all_sync(Mask, Value, &AllMatch);
}

HIPSHIFT_PTX_FUNCTION uint32_t elect(uint32_t Mask) {
  return static_cast<uint32_t>(__builtin_ctz(Mask & activemask()));
}

HIPSHIFT_PTX_FUNCTION uint32_t warpid() { return spread::rank() / 32; }

/// Nanoseconds. The constant clock runs at 25 MHz up to gfx90a, and at 100 MHz on later GPUs.
HIPSHIFT_PTX_FUNCTION uint64_t globaltimer() {
#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__)
  return static_cast<uint64_t>(wall_clock64()) * 40;
#else
  return static_cast<uint64_t>(wall_clock64()) * 10;
#endif
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
