// SPDX-License-Identifier: MIT-0
// PTX's arithmetic with a carry flag, which lasts from one asm statement to the next, also when
// they are in different macros or inline functions.
//
// C++ has no such register, so each thread's flag is a byte of shared memory. The optimiser passes
// it from each store to the next load in a register, and then removes the array.
#ifndef HIPSHIFT_PTX_CARRY_H
#define HIPSHIFT_PTX_CARRY_H

#if defined(__HIP__)

#include "ptx_integer.h"

namespace hipshift {
namespace ptx {

static HIPSHIFT_PTX_FUNCTION bool &carry() {
  __shared__ bool Flags[1024];
  return Flags[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
}

HIPSHIFT_PTX_FUNCTION uint32_t addSettingCarry(uint32_t A, uint32_t B, bool In) {
  unsigned Out;
  const uint32_t Sum = __builtin_addc(A, B, In, &Out);
  carry() = Out != 0;
  return Sum;
}

HIPSHIFT_PTX_FUNCTION uint64_t addSettingCarry(uint64_t A, uint64_t B, bool In) {
  const uint64_t Low = addSettingCarry(static_cast<uint32_t>(A), static_cast<uint32_t>(B), In);
  const uint64_t High =
      addSettingCarry(static_cast<uint32_t>(A >> 32), static_cast<uint32_t>(B >> 32), carry());
  return High << 32 | Low;
}

template <class T> HIPSHIFT_PTX_FUNCTION T add_cc(T A, T B) { return addSettingCarry(A, B, false); }
template <class T> HIPSHIFT_PTX_FUNCTION T addc_cc(T A, T B) {
  return addSettingCarry(A, B, carry());
}
template <class T> HIPSHIFT_PTX_FUNCTION T addc(T A, T B) { return A + B + carry(); }

// NVIDIA's GPUs subtract by adding the complement, so the flag is set when there is no borrow.
// Code that follows sub.cc with addc depends on that.
template <class T> HIPSHIFT_PTX_FUNCTION T sub_cc(T A, T B) { return addSettingCarry(A, ~B, true); }
template <class T> HIPSHIFT_PTX_FUNCTION T subc_cc(T A, T B) { return addc_cc<T>(A, ~B); }
template <class T> HIPSHIFT_PTX_FUNCTION T subc(T A, T B) { return addc<T>(A, ~B); }

template <class T> HIPSHIFT_PTX_FUNCTION Unsigned<T> mul_lo(T A, T B) {
  return static_cast<Unsigned<T>>(A) * static_cast<Unsigned<T>>(B);
}

#define HIPSHIFT_PTX_MAD(Name, Multiply, Add)                                                      \
  template <class T> HIPSHIFT_PTX_FUNCTION Unsigned<T> Name(T A, T B, Unsigned<T> C) {             \
    return Add<Unsigned<T>>(static_cast<Unsigned<T>>(Multiply(A, B)), C);                          \
  }
HIPSHIFT_PTX_MAD(mad_lo_cc, mul_lo, add_cc)
HIPSHIFT_PTX_MAD(mad_hi_cc, mul_hi, add_cc)
HIPSHIFT_PTX_MAD(madc_lo_cc, mul_lo, addc_cc)
HIPSHIFT_PTX_MAD(madc_hi_cc, mul_hi, addc_cc)
HIPSHIFT_PTX_MAD(madc_lo, mul_lo, addc)
HIPSHIFT_PTX_MAD(madc_hi, mul_hi, addc)
#undef HIPSHIFT_PTX_MAD

} // namespace ptx
} // namespace hipshift

#endif

#endif
