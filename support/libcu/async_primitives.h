// SPDX-License-Identifier: MIT-0
// cuda_awbarrier.h and cuda_pipeline.h: the __mbarrier_* and __pipeline_* functions without their
// leading underscores, and nvcuda::experimental as hipshift::experimental.
//
// A copy is done when the call returns, so commits and waits for copies do nothing.
#ifndef HIPSHIFT_ASYNC_PRIMITIVES_H
#define HIPSHIFT_ASYNC_PRIMITIVES_H

#include "libcu_phase.h"

#if defined(__HIP__)

namespace hipshift {

using mbarrier_t = std::uint64_t;
using mbarrier_token_t = std::uint64_t;

namespace libcu {
using BlockPhase = Phase<thread_scope_block>;
} // namespace libcu

__device__ inline std::uint32_t mbarrier_maximum_count() { return libcu::BlockPhase::MaxCount; }
__device__ inline void mbarrier_init(mbarrier_t *Barrier, std::uint32_t Expected) {
  *Barrier = libcu::BlockPhase::initial(Expected);
}
__device__ inline void mbarrier_inval(mbarrier_t *) {}
__device__ inline mbarrier_token_t mbarrier_arrive(mbarrier_t *Barrier) {
  return libcu::BlockPhase(*Barrier).arrive(1, 0);
}
__device__ inline mbarrier_token_t mbarrier_arrive_and_drop(mbarrier_t *Barrier) {
  return libcu::BlockPhase(*Barrier).arrive(1, 1);
}
__device__ inline std::uint32_t mbarrier_token_pending_count(mbarrier_token_t Token) {
  return libcu::BlockPhase::pending(Token);
}

__device__ inline bool mbarrier_test_wait_parity(mbarrier_t *Barrier, bool Parity) {
  return libcu::BlockPhase(*Barrier).hasEnded(Parity);
}
__device__ inline bool mbarrier_test_wait(mbarrier_t *Barrier, mbarrier_token_t Token) {
  return mbarrier_test_wait_parity(Barrier, libcu::BlockPhase::parity(Token));
}
__device__ inline bool mbarrier_try_wait_parity(mbarrier_t *Barrier, bool Parity,
                                                std::uint32_t Nanoseconds) {
  return libcu::BlockPhase(*Barrier).waitAtMost(Parity, std::chrono::nanoseconds(Nanoseconds));
}
__device__ inline bool mbarrier_try_wait(mbarrier_t *Barrier, mbarrier_token_t Token,
                                         std::uint32_t Nanoseconds) {
  return mbarrier_try_wait_parity(Barrier, libcu::BlockPhase::parity(Token), Nanoseconds);
}

/// Size is 4, 8 or 16 and is also the alignment. The last Zeros bytes are cleared, not read.
__device__ inline void pipeline_memcpy_async(void *__restrict__ Destination,
                                             const void *__restrict__ Source, std::size_t Size,
                                             std::size_t Zeros = 0) {
  char *const Out = static_cast<char *>(__builtin_assume_aligned(Destination, 4));
  __builtin_memcpy(Out, __builtin_assume_aligned(Source, 4), Size - Zeros);
  __builtin_memset(Out + Size - Zeros, 0, Zeros);
}
__device__ inline void pipeline_commit() {}
__device__ inline void pipeline_wait_prior(std::size_t) {}
__device__ inline void pipeline_arrive_on(mbarrier_t *) {}

namespace experimental {

class awbarrier {
public:
  struct arrival_token {
    mbarrier_token_t Token;
    __device__ std::uint32_t pending_count() const { return mbarrier_token_pending_count(Token); }
  };

  awbarrier() = default;
  awbarrier(const awbarrier &) = delete;
  awbarrier &operator=(const awbarrier &) = delete;

  __host__ __device__ static constexpr std::uint32_t max() { return libcu::BlockPhase::MaxCount; }
  __device__ arrival_token arrive() { return {mbarrier_arrive(&State)}; }
  __device__ arrival_token arrive_and_drop() { return {mbarrier_arrive_and_drop(&State)}; }
  __device__ void wait(arrival_token Arrival) {
    libcu::BlockPhase(State).wait(libcu::BlockPhase::parity(Arrival.Token));
  }
  __device__ void arrive_and_wait() { wait(arrive()); }
  __device__ bool try_wait(arrival_token Arrival, std::uint32_t Nanoseconds) {
    return mbarrier_try_wait(&State, Arrival.Token, Nanoseconds);
  }
  __device__ bool try_wait_parity(bool Parity, std::uint32_t Nanoseconds) {
    return mbarrier_try_wait_parity(&State, Parity, Nanoseconds);
  }
  // The limit is a hint in cycles, of about a nanosecond each.
  __device__ bool timed_wait(arrival_token Arrival, std::uint32_t Cycles) {
    return try_wait(Arrival, Cycles);
  }
  __device__ bool timed_wait_parity(bool Parity, std::uint32_t Cycles) {
    return try_wait_parity(Parity, Cycles);
  }

private:
  friend __device__ void init(awbarrier *, std::uint32_t);
  mbarrier_t State;
};

__device__ inline void init(awbarrier *Barrier, std::uint32_t Expected) {
  mbarrier_init(&Barrier->State, Expected);
}
__device__ inline void inval(awbarrier *) {}

class pipeline {
public:
  __device__ std::size_t commit() { return Batch++; }
  __device__ void commit_and_wait() { commit(); }
  __device__ void wait(std::size_t) {}
  template <unsigned Prior> __device__ void wait_prior() {}
  template <class Barrier> __device__ void arrive_on(Barrier &) {}

private:
  std::size_t Batch = 0;
};

template <std::size_t Count, class T> __device__ auto segment(T *Items) -> T (*)[Count] {
  return reinterpret_cast<T(*)[Count]>(Items);
}

template <class T> __device__ void memcpy_async(T &Destination, const T &Source, pipeline &) {
  Destination = Source;
}

template <class T, std::size_t ToCount, std::size_t FromCount>
__device__ void memcpy_async(T (*Destination)[ToCount], const T (*Source)[FromCount], pipeline &) {
  for (std::size_t I = 0; I != ToCount; ++I)
    (*Destination)[I] = I < FromCount ? (*Source)[I] : T();
}

} // namespace experimental
} // namespace hipshift

#elif defined(__CUDACC__)

#include <cuda_awbarrier.h>
#include <cuda_pipeline.h>

// Templates, since CUDA declares some of these only for some architectures.
#define HIPSHIFT_FORWARD_PRIMITIVE(Name)                                                           \
  template <class... Arguments> __device__ __forceinline__ auto Name(Arguments... Values) {        \
    return __##Name(Values...);                                                                    \
  }

namespace hipshift {

using mbarrier_t = __mbarrier_t;
using mbarrier_token_t = __mbarrier_token_t;
namespace experimental = ::nvcuda::experimental;

HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_arrive)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_arrive_and_drop)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_init)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_inval)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_maximum_count)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_test_wait)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_test_wait_parity)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_token_pending_count)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_try_wait)
HIPSHIFT_FORWARD_PRIMITIVE(mbarrier_try_wait_parity)
HIPSHIFT_FORWARD_PRIMITIVE(pipeline_arrive_on)
HIPSHIFT_FORWARD_PRIMITIVE(pipeline_commit)
HIPSHIFT_FORWARD_PRIMITIVE(pipeline_memcpy_async)
HIPSHIFT_FORWARD_PRIMITIVE(pipeline_wait_prior)

} // namespace hipshift

#undef HIPSHIFT_FORWARD_PRIMITIVE

#endif
#endif
