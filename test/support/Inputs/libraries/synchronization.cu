#include "expect.h"

#include "async_primitives.h"
#include "libcu_annotated_ptr.h"
#include "libcu_latch.h"
#include "libcu_pipeline.h"
#include "libcu_semaphore.h"
#include "libcu_stream_ref.h"

#include <new>

#ifdef __HIP__
#include <hip/hip_cooperative_groups.h>
#else
#include <cooperative_groups.h>
#pragma nv_diag_suppress static_var_with_dynamic_init
#endif

using namespace hipshift;
using BlockBarrier = barrier<thread_scope_block>;

// Two wavefronts and a half.
constexpr int Threads = 160, Rounds = 5;

struct Halves {
  short Low, High;
};

struct Totals {
  atomic<int, thread_scope_device> Count;
  stl::atomic<unsigned long long> Bits;
  atomic<float> Sum;
  atomic<Halves> Both;
  atomic<double *> Cursor;
  double Largest;
  int Smallest;
  unsigned char Bytes[4];
};

__device__ atomic<int> Tickets{100};

__global__ void contend(Totals *All) {
  const int Me = threadIdx.x;
  ++All->Count;
  All->Bits |= 1ull << Me % 64;
  All->Sum.fetch_add(0.5f, memory_order_relaxed);
  All->Cursor.fetch_add(2);
  atomic_ref<double, thread_scope_device>(All->Largest).fetch_max(Me * 1.5);
  atomic_ref<int, thread_scope_block>(All->Smallest).fetch_min(-Me, memory_order_acq_rel);
  atomic_ref<unsigned char>(All->Bytes[Me % 4]).fetch_sub(1);
  Halves Old = All->Both.load();
  while (!All->Both.compare_exchange_weak(Old, {short(Old.Low + 1), short(Old.High - 2)})) {
  }
  const int Ticket = Tickets--;
  EXPECT(Ticket <= 100 && Ticket > 100 - Threads);
  atomic_thread_fence(memory_order_release, thread_scope_device);
}

void atomics() {
  Totals *All = allocate<Totals>();
  double *Start = allocate<double>(2 * Threads);
  All->Cursor = Start;
  contend<<<1, Threads>>>(All);
  finish();
  EXPECT(All->Count == Threads && All->Bits == ~0ull && All->Sum == Threads / 2);
  EXPECT(All->Cursor == Start + 2 * Threads && All->Largest == 238.5 && All->Smallest == -159);
  EXPECT(All->Bytes[3] == 256 - Threads / 4 && All->Both.load().High == -2 * Threads);
}

// Each round, a thread reads what a thread of another wavefront wrote, and the last wavefront
// leaves.
__global__ void exchangeAndDrop() {
  __shared__ int Cells[Threads], Phases;
  struct CountPhase {
    int *Count;
    __device__ void operator()() noexcept { ++*Count; }
  };
  using Counting = barrier<thread_scope_block, CountPhase>;
  __shared__ __align__(8) char Storage[sizeof(Counting)];
  Counting &Barrier = *reinterpret_cast<Counting *>(Storage);
  const int Me = threadIdx.x;
  if (Me == 0) {
    Phases = 0;
    new (Storage) Counting(Threads, CountPhase{&Phases});
  }
  __syncthreads();
  for (int Round = 0, Left = Threads; Left != 0; ++Round) {
    Cells[Me] = Me + Round;
    Barrier.wait(Barrier.arrive());
    EXPECT(Cells[Left - 1 - Me] == Left - 1 - Me + Round && Phases == 2 * Round + 1);
    Left = (Left - 1) / 64 * 64;
    if (Me >= Left) {
      Barrier.arrive_and_drop();
      return;
    }
    Barrier.arrive_and_wait();
  }
}

__global__ void stageThroughBarrier(const int *Input) {
  __shared__ __align__(16) int Tile[Threads];
  __shared__ BlockBarrier Ready;
  const auto Block = cooperative_groups::this_thread_block();
  const int Me = threadIdx.x;
  if (Me == 0)
    init(&Ready, Threads);
  Block.sync();
  EXPECT(!Ready.try_wait_parity_for(false, stl::chrono::microseconds(1)));
  Block.sync();

  memcpy_async(Block, Tile, Input, aligned_size_t<16>(sizeof Tile), Ready);
  Ready.arrive_and_wait();
  EXPECT(Tile[Threads - 1 - Me] == Threads - 1 - Me);
  Ready.arrive_and_wait();

  // An odd number of bytes from an odd address.
  char *Bytes = reinterpret_cast<char *>(Tile);
  memcpy_async(Block, Bytes + 1, reinterpret_cast<const char *>(Input + 7), 3, Ready);
  Ready.arrive_and_wait();
  EXPECT(Tile[0] == 7 << 8 && Tile[1] == 1);
}

__global__ void unifiedPipeline(const int *Input) {
  __shared__ int Tiles[2][Threads];
  __shared__ pipeline_shared_state<thread_scope_block, 2> State;
  const auto Block = cooperative_groups::this_thread_block();
  auto Pipe = make_pipeline(Block, &State);
  const int Mirror = Threads - 1 - threadIdx.x;
  for (int Used = 0, Fetched = 0; Used != Rounds; ++Used) {
    for (; Fetched != Rounds && Fetched < Used + 2; ++Fetched) {
      Pipe.producer_acquire();
      memcpy_async(Block, Tiles[Fetched % 2], Input + Fetched * Threads, sizeof Tiles[0], Pipe);
      Pipe.producer_commit();
    }
    Pipe.consumer_wait();
    EXPECT(Tiles[Used % 2][Mirror] == Used * Threads + Mirror);
    Pipe.consumer_release();
  }
}

// The first wavefront produces for the others.
__global__ void partitionedPipeline(const int *Input) {
  __shared__ int Tiles[2][64];
  __shared__ pipeline_shared_state<thread_scope_block, 2> State;
  const int Me = threadIdx.x;
  auto Pipe = make_pipeline(cooperative_groups::this_thread_block(), &State,
                            Me < 64 ? pipeline_role::producer : pipeline_role::consumer);
  for (int Round = 0; Round != Rounds; ++Round) {
    if (Me < 64) {
      Pipe.producer_acquire();
      memcpy_async(&Tiles[Round % 2][Me], Input + Round * 64 + Me, sizeof(int), Pipe);
      Pipe.producer_commit();
    } else {
      Pipe.consumer_wait();
      EXPECT(Tiles[Round % 2][Me % 64] == Round * 64 + Me % 64);
      Pipe.consumer_release();
    }
  }
}

__global__ void primitives(annotated_ptr<const int, access_property::streaming> Input) {
  __shared__ __align__(8) int Pairs[Threads][2];
  __shared__ mbarrier_t Word;
  __shared__ experimental::awbarrier Barrier;
  const int Me = threadIdx.x, Other = (Me + 70) % Threads;
  if (Me == 0) {
    mbarrier_init(&Word, Threads);
    init(&Barrier, Threads);
  }
  __syncthreads();
  pipeline_memcpy_async(Pairs[Me], Input.get() + 2 * Me, 8, 4);
  pipeline_commit();
  pipeline_wait_prior(0);
  const mbarrier_token_t Token = mbarrier_arrive(&Word);
  while (!mbarrier_test_wait(&Word, Token)) {
  }
  EXPECT(Pairs[Other][0] == Input[2 * Other] && Pairs[Other][1] == 0);
  Barrier.arrive_and_wait();

  auto Own = make_pipeline();
  Own.producer_acquire();
  memcpy_async(&Pairs[Me][1], Input.get() + Me, sizeof(int), Own);
  Own.producer_commit();
  pipeline_consumer_wait_prior<0>(Own);
  Barrier.arrive_and_wait();
  EXPECT(Pairs[Other][1] == Other);
}

struct Gate {
  latch<thread_scope_device> Done{3};
  binary_semaphore<thread_scope_device> Lock{1};
  int Guarded = 0;
};

__global__ void takeTurns(Gate *Shared) {
  if (threadIdx.x % 64 == 0) {
    Shared->Lock.acquire();
    EXPECT(!Shared->Lock.try_acquire());
    ++Shared->Guarded;
    Shared->Lock.release();
    Shared->Done.count_down();
  }
  Shared->Done.wait();
  EXPECT(Shared->Guarded == 3);
}

int main() {
  atomics();
  int *Input = allocate<int>(Rounds * Threads);
  for (int I = 0; I != Rounds * Threads; ++I)
    Input[I] = I;
  Gate *Shared = new (allocate<Gate>()) Gate;
  exchangeAndDrop<<<2, Threads>>>();
  stageThroughBarrier<<<2, Threads>>>(Input);
  unifiedPipeline<<<2, Threads>>>(Input);
  partitionedPipeline<<<2, Threads>>>(Input);
  primitives<<<2, Threads>>>(annotated_ptr<const int, access_property::streaming>(Input));
  takeTurns<<<1, Threads>>>(Shared);
  stream_ref(RUNTIME(Stream_t){}).wait();
  finish();
  return Failures;
}
