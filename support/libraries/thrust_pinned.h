// SPDX-License-Identifier: MIT-0
// Thrust's experimental::pinned_allocator, which neither rocThrust nor CUDA 12 has any more.
#ifndef HIPSHIFT_THRUST_PINNED_H
#define HIPSHIFT_THRUST_PINNED_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>
#else
#include <cuda_runtime_api.h>
#endif

#include <cstddef>
#include <cstdint>
#include <new>

namespace hipshift {

/// Allocates page-locked host memory.
template <class T> struct pinned_allocator {
  using value_type = T;
  using pointer = T *;
  using const_pointer = const T *;
  using reference = T &;
  using const_reference = const T &;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  template <class U> struct rebind {
    using other = pinned_allocator<U>;
  };

  pinned_allocator() = default;
  template <class U> constexpr pinned_allocator(const pinned_allocator<U> &) {}

  constexpr std::size_t max_size() const { return SIZE_MAX / sizeof(T); }

  T *allocate(std::size_t Count) {
    void *Memory = nullptr;
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
    if (Count > max_size() || hipHostMalloc(&Memory, Count * sizeof(T), 0) != hipSuccess)
#else
    if (Count > max_size() || cudaMallocHost(&Memory, Count * sizeof(T)) != cudaSuccess)
#endif
      throw std::bad_alloc();
    return static_cast<T *>(Memory);
  }

  /// Destructors call this, so a failure is left for the runtime's last error to tell.
  void deallocate(T *Memory, std::size_t) noexcept {
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
    (void)hipHostFree(Memory);
#else
    (void)cudaFreeHost(Memory);
#endif
  }

  friend constexpr bool operator==(pinned_allocator, pinned_allocator) { return true; }
  friend constexpr bool operator!=(pinned_allocator, pinned_allocator) { return false; }
};

} // namespace hipshift

#endif
