// SPDX-License-Identifier: MIT-0
// Lets a function of the project stand beside one of HIP's that has the same parameters.
//
// CUDA has no atomicMax for float and no operators on float2, so projects write their own. HIP has
// both. A declaration that starts with HIPSHIFT_PREFERRED is an overload of its own, and calls
// choose it where they could not tell the two apart.
#ifndef HIPSHIFT_PREFERRED_H
#define HIPSHIFT_PREFERRED_H

#ifdef __HIP__
#define HIPSHIFT_PREFERRED __attribute__((enable_if(true, "")))
// For the support headers' own overloads, which may meet one of the project's that is preferred.
#define HIPSHIFT_CORRECTED HIPSHIFT_PREFERRED HIPSHIFT_PREFERRED
#else
#define HIPSHIFT_PREFERRED
#endif

#endif
