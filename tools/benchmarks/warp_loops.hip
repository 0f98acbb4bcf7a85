// Three warp algorithms, each as a port has it and as one would write it for AMD GPUs with a width
// of 32. warp_instructions.py counts the instructions in each kernel's loop over the input.
#include "groups_reduce.h"
#include "groups_scan.h"
#include "warp.h"

namespace cg = hipshift::cooperative_groups;

namespace {

struct Ported {
  __device__ static float down(float Value, unsigned Delta) {
    return hipshift::shfl_down_sync(0xffffffff, Value, Delta);
  }
  __device__ static float up(float Value, unsigned Delta) {
    return hipshift::shfl_up_sync(0xffffffff, Value, Delta);
  }
  __device__ static unsigned ballot(bool Vote) { return hipshift::ballot_sync(0xffffffff, Vote); }
};

struct Native {
  __device__ static float down(float Value, unsigned Delta) {
    return __shfl_down(Value, Delta, 32);
  }
  __device__ static float up(float Value, unsigned Delta) { return __shfl_up(Value, Delta, 32); }
  /// By hand too, a vote needs this barrier to be right for every comparison.
  __device__ static unsigned ballot(int Vote) {
    asm("" : "+v"(Vote));
#if defined(__GFX9__)
    return static_cast<unsigned>(__ballot(Vote) >> (__lane_id() & 32));
#else
    return static_cast<unsigned>(__ballot(Vote));
#endif
  }
};

template <class Step> __device__ void forEachRow(int Count, Step Body) {
#pragma nounroll
  for (int Row = 0; Row < Count; Row += 256)
    Body(Row + threadIdx.x);
}

template <class Warp> __device__ void reduction(const float *In, float *Out, int Count) {
  forEachRow(Count, [=](unsigned At) {
    float Sum = In[At];
    for (unsigned Delta = 16; Delta != 0; Delta /= 2)
      Sum += Warp::down(Sum, Delta);
    if (threadIdx.x % 32 == 0)
      Out[At / 32] = Sum;
  });
}

template <class Warp> __device__ void scan(const float *In, float *Out, int Count) {
  forEachRow(Count, [=](unsigned At) {
    float Sum = In[At];
    for (unsigned Delta = 1; Delta != 32; Delta *= 2) {
      const float Earlier = Warp::up(Sum, Delta);
      if (threadIdx.x % 32 >= Delta)
        Sum += Earlier;
    }
    Out[At] = Sum;
  });
}

template <class Warp> __device__ void compaction(const float *In, float *Out, int Count) {
  unsigned Kept = threadIdx.x / 32 * Count;
  forEachRow(Count, [&](unsigned At) {
    const float Value = In[At];
    const unsigned Votes = Warp::ballot(Value > 0);
    if (Value > 0)
      Out[Kept + __popc(Votes & ((1u << threadIdx.x % 32) - 1))] = Value;
    Kept += __popc(Votes);
  });
}

__device__ void tileReduction(const float *In, float *Out, int Count) {
  const auto Tile = cg::tiled_partition<32>(cg::this_thread_block());
  forEachRow(Count, [=](unsigned At) {
    const float Sum = cg::reduce(Tile, In[At], cg::plus<float>());
    if (Tile.thread_rank() == 0)
      Out[At / 32] = Sum;
  });
}

__device__ void tileScan(const float *In, float *Out, int Count) {
  const auto Tile = cg::tiled_partition<32>(cg::this_thread_block());
  forEachRow(Count, [=](unsigned At) { Out[At] = cg::inclusive_scan(Tile, In[At]); });
}

} // namespace

#define COMPARE(Name, PortedBody, NativeBody)                                                      \
  extern "C" __global__ void ported_##Name(const float *In, float *Out, int Count) {               \
    PortedBody(In, Out, Count);                                                                    \
  }                                                                                                \
  extern "C" __global__ void native_##Name(const float *In, float *Out, int Count) {               \
    NativeBody(In, Out, Count);                                                                    \
  }

COMPARE(reduction, reduction<Ported>, reduction<Native>)
COMPARE(scan, scan<Ported>, scan<Native>)
COMPARE(compaction, compaction<Ported>, compaction<Native>)
COMPARE(tile_reduction, tileReduction, reduction<Native>)
COMPARE(tile_scan, tileScan, scan<Native>)
