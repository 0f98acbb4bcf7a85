// SPDX-License-Identifier: MIT-0
// <cuda/pipeline>. Copies are done when they are issued, so a thread's own pipeline has nothing to
// wait for. A shared one passes each stage between producers and consumers through two barriers.
#ifndef HIPSHIFT_LIBCU_PIPELINE_H
#define HIPSHIFT_LIBCU_PIPELINE_H

#include "libcu_barrier.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {

enum class pipeline_role { producer, consumer };

namespace libcu {

template <thread_scope Scope> struct PipelineStage {
  barrier<Scope> Produced, Consumed;
};

/// Where a thread is in the ring of stages, and the parity of its round.
struct PipelineCursor {
  std::uint8_t Stage = 0;
  bool Parity = false;

  HIPSHIFT_LIBCU_API void advance(std::uint8_t Stages) {
    if (++Stage == Stages) {
      Stage = 0;
      Parity = !Parity;
    }
  }
};

} // namespace libcu

template <thread_scope Scope, std::uint8_t StageCount> struct pipeline_shared_state {
  libcu::PipelineStage<Scope> Stages[StageCount];
  atomic<std::uint32_t, Scope> Members;
};

template <thread_scope Scope> class pipeline {
public:
  template <std::uint8_t Count>
  HIPSHIFT_LIBCU_API explicit pipeline(pipeline_shared_state<Scope, Count> *State)
      : Stages(State->Stages), Members(&State->Members), StageCount(Count) {}
  HIPSHIFT_LIBCU_API pipeline(pipeline &&Other)
      : Stages(Other.Stages), Members(Other.Members), StageCount(Other.StageCount),
        Head(Other.Head), Tail(Other.Tail) {
    Other.Members = nullptr;
  }
  HIPSHIFT_LIBCU_API ~pipeline() { quit(); }

  /// Returns whether the caller was the last to leave.
  HIPSHIFT_LIBCU_API bool quit() {
    const bool IsLast = Members && Members->fetch_sub(1, memory_order_acq_rel) == 1;
    Members = nullptr;
    return IsLast;
  }

  // In the first round this asks for the phase before the first, which counts as ended.
  HIPSHIFT_LIBCU_API void producer_acquire() {
    Stages[Head.Stage].Consumed.wait_parity(!Head.Parity);
  }
  HIPSHIFT_LIBCU_API void producer_commit() {
    Stages[Head.Stage].Produced.arrive();
    Head.advance(StageCount);
  }

  HIPSHIFT_LIBCU_API void consumer_wait() { Stages[Tail.Stage].Produced.wait_parity(Tail.Parity); }
  template <class Duration> HIPSHIFT_LIBCU_API bool consumer_wait_for(const Duration &Limit) {
    return Stages[Tail.Stage].Produced.try_wait_parity_for(Tail.Parity, Limit);
  }
  template <class Time> HIPSHIFT_LIBCU_API bool consumer_wait_until(const Time &Limit) {
    return consumer_wait_for(Limit - Time::clock::now());
  }
  HIPSHIFT_LIBCU_API void consumer_release() {
    Stages[Tail.Stage].Consumed.arrive();
    Tail.advance(StageCount);
  }

private:
  libcu::PipelineStage<Scope> *Stages;
  atomic<std::uint32_t, Scope> *Members;
  std::uint8_t StageCount;
  libcu::PipelineCursor Head, Tail;
};

template <> class pipeline<thread_scope_thread> {
public:
  HIPSHIFT_LIBCU_API bool quit() { return true; }
  HIPSHIFT_LIBCU_API void producer_acquire() {}
  HIPSHIFT_LIBCU_API void producer_commit() {}
  HIPSHIFT_LIBCU_API void consumer_wait() {}
  template <class Duration> HIPSHIFT_LIBCU_API bool consumer_wait_for(const Duration &) {
    return true;
  }
  template <class Time> HIPSHIFT_LIBCU_API bool consumer_wait_until(const Time &) { return true; }
  HIPSHIFT_LIBCU_API void consumer_release() {}
};

namespace libcu {

/// Only the counts of the group's first thread are used.
template <class Group, thread_scope Scope, std::uint8_t Count>
HIPSHIFT_LIBCU_API pipeline<Scope> joinPipeline(const Group &Threads,
                                                pipeline_shared_state<Scope, Count> *State,
                                                std::size_t Producers, std::size_t Consumers) {
  if (Threads.thread_rank() == 0) {
    for (PipelineStage<Scope> &Stage : State->Stages) {
      init(&Stage.Produced, static_cast<std::ptrdiff_t>(Producers));
      init(&Stage.Consumed, static_cast<std::ptrdiff_t>(Consumers));
    }
    State->Members.store(static_cast<std::uint32_t>(Threads.size()), memory_order_relaxed);
  }
  Threads.sync();
  return pipeline<Scope>(State);
}

} // namespace libcu

HIPSHIFT_LIBCU_API pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <class Group, thread_scope Scope, std::uint8_t Count>
HIPSHIFT_LIBCU_API pipeline<Scope> make_pipeline(const Group &Threads,
                                                 pipeline_shared_state<Scope, Count> *State) {
  return libcu::joinPipeline(Threads, State, Threads.size(), Threads.size());
}

template <class Group, thread_scope Scope, std::uint8_t Count>
HIPSHIFT_LIBCU_API pipeline<Scope> make_pipeline(const Group &Threads,
                                                 pipeline_shared_state<Scope, Count> *State,
                                                 std::size_t Producers) {
  return libcu::joinPipeline(Threads, State, Producers, Threads.size() - Producers);
}

template <class Group, thread_scope Scope, std::uint8_t Count>
HIPSHIFT_LIBCU_API pipeline<Scope> make_pipeline(const Group &Threads,
                                                 pipeline_shared_state<Scope, Count> *State,
                                                 pipeline_role Role) {
  // The count of members counts the producers first.
  if (Threads.thread_rank() == 0)
    State->Members.store(0, memory_order_relaxed);
  Threads.sync();
  if (Role == pipeline_role::producer)
    State->Members.fetch_add(1, memory_order_relaxed);
  Threads.sync();
  // The first thread is about to overwrite the count, and no other needs it.
  const std::size_t Producers =
      Threads.thread_rank() == 0 ? State->Members.load(memory_order_relaxed) : 0;
  return hipshift::make_pipeline(Threads, State, Producers);
}

template <std::uint8_t Prior>
HIPSHIFT_LIBCU_API void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}

template <thread_scope Scope>
HIPSHIFT_LIBCU_API void pipeline_producer_commit(pipeline<thread_scope_thread> &,
                                                 barrier<Scope> &) {}

} // namespace hipshift

#else

#include <cuda/pipeline>

namespace hipshift {
using ::cuda::make_pipeline;
using ::cuda::pipeline;
using ::cuda::pipeline_consumer_wait_prior;
using ::cuda::pipeline_producer_commit;
using ::cuda::pipeline_role;
using ::cuda::pipeline_shared_state;
} // namespace hipshift

#endif
#endif
