// SPDX-License-Identifier: MIT-0
// <cuda/std/complex>. Clang makes the standard library's complex numbers callable from device code.
#ifndef HIPSHIFT_LIBCU_COMPLEX_H
#define HIPSHIFT_LIBCU_COMPLEX_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

#include <complex>

#else

#include <cuda/std/complex>

#endif
#endif
