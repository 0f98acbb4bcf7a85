// SPDX-License-Identifier: MIT-0
// The bits of a half, a bfloat16 or a pair of them, as an lvalue. CUDA's headers have macros for
// this, which projects borrow for the operands of inline PTX.
#ifndef HIPSHIFT_HALF_BITS_H
#define HIPSHIFT_HALF_BITS_H

typedef unsigned short __attribute__((may_alias)) hipshift_Bits16;
typedef unsigned __attribute__((may_alias)) hipshift_Bits32;

#define HIPSHIFT_BITS16(VALUE) (*(hipshift_Bits16 *)&(VALUE))
#define HIPSHIFT_BITS32(VALUE) (*(hipshift_Bits32 *)&(VALUE))

#endif
