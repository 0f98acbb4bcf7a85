// SPDX-License-Identifier: MIT-0
// Which memory a pointer points into, and its offset there.
#ifndef HIPSHIFT_ADDRESS_SPACE_H
#define HIPSHIFT_ADDRESS_SPACE_H
#include "intrinsic.h"
#include "shared_address.h"
#ifdef __cplusplus

// AMDGPU's numbers: 0 is generic and 5 local. A global address is already generic.
#define HIPSHIFT_POINTER_IN(SPACE) __attribute__((address_space(SPACE))) void *

namespace hipshift {

HIPSHIFT_INTRINSIC(unsigned, isShared, (const void *Pointer), standsForShared(Pointer))
HIPSHIFT_INTRINSIC(unsigned, isLocal, (const void *Pointer),
                   __builtin_amdgcn_is_private((const HIPSHIFT_POINTER_IN(0))Pointer))
HIPSHIFT_INTRINSIC(unsigned, isGlobal, (const void *Pointer),
                   !isShared(Pointer) && !isLocal(Pointer))

#define HIPSHIFT_ADDRESS_SPACE(TO_SPACE, TO_GENERIC, SPACE)                                        \
  HIPSHIFT_INTRINSIC(size_t, TO_SPACE, (const void *Pointer),                                      \
                     (size_t)(const HIPSHIFT_POINTER_IN(SPACE))Pointer)                            \
  HIPSHIFT_INTRINSIC(void *, TO_GENERIC, (size_t Offset),                                          \
                     (void *)(HIPSHIFT_POINTER_IN(SPACE))Offset)
HIPSHIFT_ADDRESS_SPACE(cvta_generic_to_global, cvta_global_to_generic, 0)
HIPSHIFT_ADDRESS_SPACE(cvta_generic_to_constant, cvta_constant_to_generic, 0)
HIPSHIFT_ADDRESS_SPACE(cvta_generic_to_local, cvta_local_to_generic, 5)
#undef HIPSHIFT_ADDRESS_SPACE

HIPSHIFT_INTRINSIC(size_t, cvta_generic_to_shared, (const void *Pointer), toSharedAddress(Pointer))
HIPSHIFT_INTRINSIC(void *, cvta_shared_to_generic, (size_t Offset),
                   fromSharedAddress(uint32_t(Offset)))

} // namespace hipshift

#undef HIPSHIFT_POINTER_IN

#endif // __cplusplus
#endif
