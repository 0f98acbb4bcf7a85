// SPDX-License-Identifier: MIT-0
// Stands around the `__device__` or `__constant__` of a constant that host code reads too.
//
// nvcc gives the host's copy of such a constant its initialiser, and Clang does not. So for Clang's
// host pass it is an ordinary constant.
#ifndef HIPSHIFT_ALSO_ON_HOST_H
#define HIPSHIFT_ALSO_ON_HOST_H

#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__)
#define HIPSHIFT_ALSO_ON_HOST(SPECIFIER)
#else
#define HIPSHIFT_ALSO_ON_HOST(SPECIFIER) SPECIFIER
#endif

#endif
