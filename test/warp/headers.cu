// The warp headers are C++14 without warnings, build for 32-lane wavefronts beside HIP's own
// groups, and are harmless to a host compiler.

// DEFINE: %{strict} = -Wall -Wextra -Werror %support
// RUN: %hipcc --offload-arch=gfx1100 --cuda-device-only -std=c++14 %{strict} -c %s -o %t.o
// RUN: g++ -std=c++14 %{strict} -fsyntax-only -x c++ %s
// RUN: gcc %{strict} -fsyntax-only -x c %s

#ifdef __cplusplus
extern "C" {
#include "warp.h"
}
#endif

#include "block_barriers.h"
#include "groups_memcpy.h"
#include "groups_reduce.h"
#include "groups_scan.h"
#include "lockstep.h"
#include "turns.h"
#include "warp.h"

#ifdef __HIP__
#define DEVICE __device__
#else
#define DEVICE
#endif

#ifdef __cplusplus
static_assert(hipshift::warpSize == 32, "a constant in every pass");

namespace cg = hipshift::cooperative_groups;

template <class Number> DEVICE Number first(Number Value) {
  return hipshift::shfl_sync(~0u, Value, 0);
}
#endif

#ifdef __HIP__
#include <hip/hip_cooperative_groups.h>

static_assert(std::is_same<decltype(hipshift::shfl_sync(0, short(), 0)), int>::value,
              "narrow operands are promoted");

__global__ void use(float *Cells, int *Words) {
  __shared__ cg::experimental::block_tile_memory<4, 128> Scratch;
  const auto Wide =
      cg::experimental::tiled_partition<64>(cg::experimental::this_thread_block(Scratch));
  cg::memcpy_async(Wide, Cells, Cells + 64, 256);
  Cells[0] = first(cg::reduce(Wide, Cells[1], cg::plus<float>()));
  Words[0] = cg::exclusive_scan(cg::labeled_partition(cg::coalesced_threads(), Words[1]), 1);
  cg::this_multi_grid().sync();
  Words[2] = hipshift::inTurns([&]() -> int & { return Words[hipshift::spread::threadIdx.y]; });
  Words[3] = hipshift::syncthreads_count(hipshift::fenced(Words[4]));
  hipshift::barrier_sync_count(1, hipshift::spread::blockDim.x);
  cooperative_groups::this_thread_block().sync();
}
#endif
