// SPDX-License-Identifier: MIT-0
// Arguments that CUDA accepts or writes to, and that HIP refuses or leaves as they are.
#ifndef HIPSHIFT_RESULTS_H
#define HIPSHIFT_RESULTS_H

#include "c_api.h"

#include <string.h>

typedef HIPSHIFT_FOR_VENDOR(hipPointerAttribute_t,
                            struct cudaPointerAttributes) hipshift_PointerAttributes;

// Before ROCm 7 a null pointer is an error for these two.

HIPSHIFT_FUNCTION(hipshift_Error, pointerGetAttributes,
                  (hipshift_PointerAttributes * Attributes, const void *Pointer), {
                    if (HIPSHIFT_FOR_AMD && Attributes && !Pointer) {
                      memset(Attributes, 0, sizeof *Attributes);
                      Attributes->type = HIPSHIFT_API(MemoryTypeUnregistered);
                      Attributes->device = HIPSHIFT_API(InvalidDeviceId);
                      return HIPSHIFT_API(Success);
                    }
                    return HIPSHIFT_API(PointerGetAttributes)(Attributes, Pointer);
                  })

HIPSHIFT_FUNCTION(hipshift_Error, freeAsync, (void *Pointer, HIPSHIFT_API(Stream_t) Stream), {
  return HIPSHIFT_FOR_AMD && !Pointer ? HIPSHIFT_API(Success)
                                      : HIPSHIFT_API(FreeAsync)(Pointer, Stream);
})

// The solvers' count of refinement steps. hipSOLVER takes none, and does not write the count.
HIPSHIFT_FUNCTION(int *, noIterations, (int *Count), {
  if (Count)
    *Count = 0;
  return Count;
})

#endif
