// SPDX-License-Identifier: MIT-0
// Lets a port define functions of the CUDA Toolkit for Fortran, which binds them by their C names
// and passes CUDA's numbers. The definitions are weak, so that several sources may hold them.

#pragma once

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <mutex>
#include <vector>

/// Starts a definition. Only its symbol has the name, which may be a macro for HIP's function.
#define HIPSHIFT_FORTRAN_FUNCTION(name, ...)                                                       \
  extern "C" int hipshift_fortran_##name(__VA_ARGS__) __asm__(#name)                               \
      __attribute__((weak, visibility("default")));                                                \
  extern "C" int hipshift_fortran_##name(__VA_ARGS__)

/// For a function that takes just what HIP's does.
#define HIPSHIFT_FORTRAN_ALIAS(name, target)                                                       \
  __asm__(".ifndef " #name "\n.pushsection .text\n.weak " #name "\n.type " #name                   \
          ", @function\n" #name ": jmp " #target "@PLT\n.popsection\n.endif");

namespace hipshift {
namespace fortran {

struct Pointer {
  void *Address;
  template <typename T> operator T *() const { return static_cast<T *>(Address); }
};

/// cuBLAS counts the choices of each enumeration from 0, and hipBLAS from a number of its own.
template <int First> struct Counted {
  int Number;
  template <typename Enum> operator Enum() const { return static_cast<Enum>(First + Number); }
};
using Operation = Counted<111>;
using Diagonal = Counted<131>;
using Side = Counted<141>;

/// The lower triangle comes first in cuBLAS, and second in hipBLAS.
struct Fill {
  int Number;
  template <typename Enum> operator Enum() const {
    return static_cast<Enum>(Number == 0 ? 122 : Number == 1 ? 121 : 123);
  }
};

/// cuFFT's handle is an int and hipFFT's a pointer, so Fortran gets a place in this list, from 1.
struct Plans {
  std::mutex Lock;
  std::vector<void *> Handles;

  static Plans &all() {
    static Plans Shared;
    return Shared;
  }
};

struct Plan {
  int Number;
  template <typename T> operator T *() const {
    std::lock_guard<std::mutex> Held(Plans::all().Lock);
    size_t Index = static_cast<size_t>(Number) - 1;
    return static_cast<T *>(Index < Plans::all().Handles.size() ? Plans::all().Handles[Index]
                                                                : nullptr);
  }
};

/// Lists the handle that a call writes, once the call has returned.
struct NewPlan {
  void *Number;
  void *Handle = nullptr;

  template <typename T> operator T **() { return reinterpret_cast<T **>(&Handle); }
  ~NewPlan() {
    std::lock_guard<std::mutex> Held(Plans::all().Lock);
    Plans::all().Handles.push_back(Handle);
    *static_cast<int *>(Number) = static_cast<int>(Plans::all().Handles.size());
  }
};

} // namespace fortran
} // namespace hipshift
#endif
