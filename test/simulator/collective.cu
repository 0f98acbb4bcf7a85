// A call that is for the whole block is found when only a part of the block makes it.
//
// RUN: %make-program --offload-arch=gfx1100 -O2 -gline-tables-only -I%S/Inputs %s -o %t
// RUN: %each-gpu test $gpu = gfx942 || %exits 3 %simulate --offload-arch=$gpu %t 2>&1 | FileCheck %s --implicit-check-not=error: || exit; done
#include "check.h"

#include <rocprim/block/block_reduce.hpp>
#include <rocprim/warp/warp_reduce.hpp>

__global__ void wholeBlock(int *values) {
  int sum;
  rocprim::block_reduce<int, 256>().reduce(values[threadIdx.x], sum);
  // A call for some lanes may be made by those lanes alone.
  __shared__ rocprim::warp_reduce<int, 8>::storage_type storage;
  if (threadIdx.x < 8)
    rocprim::warp_reduce<int, 8>().reduce(sum, sum, storage);
  if (threadIdx.x == 0)
    values[0] = sum;
}

__global__ void partOfBlock(int *values, int count) {
  if (threadIdx.x >= count)
    return;
  int sum;
  rocprim::block_reduce<int, 32>().reduce(values[threadIdx.x], sum);
  // CHECK: collective.cu:[[@LINE-1]]:{{.*}} only some threads of the block make this call{{.*}} [divergent-barrier]
  // CHECK: note: in thread 20 of block (0,0,0) of partOfBlock
  if (threadIdx.x == 0)
    values[0] = sum;
}

int main() {
  wholeBlock<<<1, 256>>>(shared<int>(256));
  partOfBlock<<<1, 32>>>(shared<int>(32), 20);
  finish();
}
