// SPDX-License-Identifier: MIT-0
// What the support headers that C files can include have in common.
//
// Such a header defines each name as hipshift_NAME, and exports it to C++ as hipshift::NAME.
// HIPSHIFT_FOR_AMD tells a HIP build from a CUDA one under any compiler.
#ifndef HIPSHIFT_C_API_H
#define HIPSHIFT_C_API_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#define HIPSHIFT_FOR_AMD 1
#include <hip/hip_runtime.h>
typedef hipError_t hipshift_Error;
// The runtime's name for a function or type that both vendors have.
#define HIPSHIFT_API(NAME) hip##NAME
#define HIPSHIFT_FOR_VENDOR(AMD, NVIDIA) AMD
#else
#define HIPSHIFT_FOR_AMD 0
#include <cuda_runtime.h>
typedef cudaError_t hipshift_Error;
#define HIPSHIFT_API(NAME) cuda##NAME
#define HIPSHIFT_FOR_VENDOR(AMD, NVIDIA) NVIDIA
#endif

#ifdef __cplusplus
namespace hipshift {
// Another name for a function. Unlike a reference, it makes no program link what it does not call.
template <class Signature, Signature *Function> struct Exported {
  constexpr operator Signature *() const { return Function; }
};
} // namespace hipshift

#define HIPSHIFT_C_FUNCTION inline
#define HIPSHIFT_EXPORT_FUNCTION(NAME)                                                             \
  namespace hipshift {                                                                             \
  __attribute__((unused)) constexpr Exported<decltype(hipshift_##NAME), hipshift_##NAME> NAME{};   \
  }
#define HIPSHIFT_EXPORT_TYPE(NAME)                                                                 \
  namespace hipshift {                                                                             \
  using NAME = hipshift_##NAME;                                                                    \
  }
// Defines a function under both names, where it has default arguments or runs on the device too.
#define HIPSHIFT_FUNCTION(RESULT, NAME, PARAMETERS, ...)                                           \
  inline RESULT hipshift_##NAME PARAMETERS __VA_ARGS__ namespace hipshift {                        \
    inline RESULT NAME PARAMETERS __VA_ARGS__                                                      \
  }
#define HIPSHIFT_DEFAULT(VALUE) = VALUE
#else
#define HIPSHIFT_C_FUNCTION static __inline__
#define HIPSHIFT_FUNCTION(RESULT, NAME, PARAMETERS, ...)                                           \
  static __inline__ RESULT hipshift_##NAME PARAMETERS __VA_ARGS__
#define HIPSHIFT_DEFAULT(VALUE)
#define HIPSHIFT_EXPORT_FUNCTION(NAME)
#define HIPSHIFT_EXPORT_TYPE(NAME)
#endif

#endif
