// SPDX-License-Identifier: MIT-0
// Conversions of bfloat16 that HIP lacks, or rounds twice. Those to integers saturate.
#ifndef HIPSHIFT_BF16_CONVERT_H
#define HIPSHIFT_BF16_CONVERT_H
#include "bf16.h"
#include "half_convert.h"
#ifdef __cplusplus

namespace hipshift {

HIPSHIFT_NARROW_CONVERSIONS(bfloat16, __hip_bfloat16)

HIPSHIFT_PORTABLE(__hip_bfloat162, floats2bfloat162_rn, (float Low, float High),
                  {float2bfloat16_rn(Low), float2bfloat16_rn(High)})
HIPSHIFT_PORTABLE(__hip_bfloat162, float2bfloat162_rn, (float Value),
                  floats2bfloat162_rn(Value, Value))

} // namespace hipshift

#endif // __cplusplus
#endif
