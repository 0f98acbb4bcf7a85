// SPDX-License-Identifier: MIT-0
// HIPSHIFT_GNUC is what `__GNUC__` is under nvcc: the version of g++. Clang's own is always 4.
#ifndef HIPSHIFT_GCC_VERSION_H
#define HIPSHIFT_GCC_VERSION_H

#ifdef __HIP__
#include <cstddef>
// The standard library comes with g++ and has its version. Without it, a recent one is taken.
#ifdef _GLIBCXX_RELEASE
#define HIPSHIFT_GNUC _GLIBCXX_RELEASE
#else
#define HIPSHIFT_GNUC 12
#endif
#else
#define HIPSHIFT_GNUC __GNUC__
#endif

#endif
