// SPDX-License-Identifier: MIT-0
// The intrinsics that CUDA had without underscores until release 12.
//
// They are templates, so that a project's own function of such a name wins.
#ifndef HIPSHIFT_OLD_INTRINSICS_H
#define HIPSHIFT_OLD_INTRINSICS_H

#if defined(__HIP__)

#include "convert.h"
#include "integer.h"

#define HIPSHIFT_OLD template <class = void> __device__ __forceinline__

HIPSHIFT_OLD float saturate(float Value) { return hipshift::saturatef(Value); }
HIPSHIFT_OLD int mul24(int A, int B) { return __mul24(A, B); }
HIPSHIFT_OLD unsigned umul24(unsigned A, unsigned B) { return hipshift::umul24(A, B); }
HIPSHIFT_OLD int mulhi(int A, int B) { return __mulhi(A, B); }
HIPSHIFT_OLD unsigned mulhi(unsigned A, unsigned B) { return __umulhi(A, B); }
HIPSHIFT_OLD float int_as_float(int Bits) { return __int_as_float(Bits); }
HIPSHIFT_OLD float uint_as_float(unsigned Bits) { return __uint_as_float(Bits); }
HIPSHIFT_OLD int float_as_int(float Value) { return __float_as_int(Value); }
HIPSHIFT_OLD unsigned float_as_uint(float Value) { return __float_as_uint(Value); }
HIPSHIFT_OLD int float2int(float Value) { return hipshift::float2int_rz(Value); }
HIPSHIFT_OLD unsigned float2uint(float Value) { return hipshift::float2uint_rz(Value); }
HIPSHIFT_OLD float int2float(int Value) { return __int2float_rn(Value); }
HIPSHIFT_OLD float uint2float(unsigned Value) { return __uint2float_rn(Value); }

#undef HIPSHIFT_OLD

#endif
#endif
