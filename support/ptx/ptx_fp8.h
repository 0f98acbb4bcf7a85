// SPDX-License-Identifier: MIT-0
// PTX's conversions of pairs of 8-bit floats. Codec is minifloat::E4M3 or minifloat::E5M2.
#ifndef HIPSHIFT_PTX_FP8_H
#define HIPSHIFT_PTX_FP8_H

#if defined(__HIP__)

#include "minifloat_convert.h"
#include "ptx_half.h"

namespace hipshift {
namespace ptx {

template <class Codec> HIPSHIFT_PTX_FUNCTION uint16_t to_fp8_pair(float High, float Low) {
  return minifloat::join<uint16_t>(Codec::encode(Low), Codec::encode(High));
}

template <class Codec> HIPSHIFT_PTX_FUNCTION uint16_t to_fp8_pair(f16x2 Pair) {
  return to_fp8_pair<Codec>(Pair.y, Pair.x);
}

template <class Codec> HIPSHIFT_PTX_FUNCTION f16x2 from_fp8_pair(uint16_t Pair) {
  return narrow_pair<f16x2>(Codec::decode(Pair >> 8), Codec::decode(Pair & 0xffu));
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
