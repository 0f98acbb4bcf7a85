// SPDX-License-Identifier: MIT-0
// <cuda/stream_ref>: a stream that the holder does not own.
#ifndef HIPSHIFT_LIBCU_STREAM_REF_H
#define HIPSHIFT_LIBCU_STREAM_REF_H

#include "libcu.h"

#if HIPSHIFT_LIBCU_AMD

#include <hip/hip_runtime_api.h>

#include <string>

namespace hipshift {

class cuda_error : public std::runtime_error {
public:
  cuda_error(hipError_t Status, const char *Message)
      : std::runtime_error(std::string(Message) + ": " + hipGetErrorString(Status)) {}
};

class stream_ref {
public:
  using value_type = hipStream_t;

  stream_ref() = default;
  HIPSHIFT_LIBCU_API constexpr stream_ref(hipStream_t Handle) noexcept : Stream(Handle) {}
  stream_ref(int) = delete;
  stream_ref(std::nullptr_t) = delete;

  HIPSHIFT_LIBCU_API constexpr hipStream_t get() const noexcept { return Stream; }

  void sync() const { check(hipStreamSynchronize(Stream), "cannot wait for the stream"); }
  void wait() const { sync(); }

  bool is_done() const {
    const hipError_t Status = hipStreamQuery(Stream);
    if (Status != hipErrorNotReady)
      check(Status, "cannot query the stream");
    return Status == hipSuccess;
  }
  bool ready() const { return is_done(); }

  int priority() const {
    int Priority = 0;
    check(hipStreamGetPriority(Stream, &Priority), "cannot read the stream's priority");
    return Priority;
  }

  HIPSHIFT_LIBCU_API friend constexpr bool operator==(stream_ref L, stream_ref R) noexcept {
    return L.Stream == R.Stream;
  }
  HIPSHIFT_LIBCU_API friend constexpr bool operator!=(stream_ref L, stream_ref R) noexcept {
    return !(L == R);
  }

private:
  static void check(hipError_t Status, const char *Message) {
    if (Status != hipSuccess)
      libcu::raise<cuda_error>(Status, Message);
  }

  hipStream_t Stream = nullptr;
};

} // namespace hipshift

#else

#include <cuda/stream_ref>

namespace hipshift {
using ::cuda::cuda_error;
using ::cuda::stream_ref;
} // namespace hipshift

#endif
#endif
