// SPDX-License-Identifier: MIT-0
// The versions of the runtime and the driver. Under HIP they are the CUDA version that version.h
// tells the compiler, since programs compare the two. HIP is still asked, so that its errors show.
#ifndef HIPSHIFT_RUNNING_VERSION_H
#define HIPSHIFT_RUNNING_VERSION_H

#include "c_api.h"
#include "version.h"

#define HIPSHIFT_VERSION_QUERY(NAME, QUERY)                                                        \
  HIPSHIFT_FUNCTION(hipshift_Error, NAME, (int *Version), {                                        \
    const hipshift_Error Status = HIPSHIFT_API(QUERY)(Version);                                    \
    if (HIPSHIFT_FOR_AMD && Status == HIPSHIFT_API(Success))                                       \
      *Version = HIPSHIFT_CUDART_VERSION;                                                          \
    return Status;                                                                                 \
  })
HIPSHIFT_VERSION_QUERY(runtimeGetVersion, RuntimeGetVersion)
HIPSHIFT_VERSION_QUERY(driverGetVersion, DriverGetVersion)
#undef HIPSHIFT_VERSION_QUERY

#endif
