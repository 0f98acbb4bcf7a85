#include "expect.h"

#include "cub_device_for.h"
#include "cub_util.h"
#include "libcu_tuple.h"
#include "thrust_pinned.h"

#include <thrust/device_ptr.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/pair.h>

#include <vector>

namespace stl = hipshift::stl;

static_assert(HIPSHIFT_CUB_MAJOR_VERSION >= 2, "guards must choose the code for a recent CUB");

struct Number {
  int *Items;
  __device__ void operator()(int I) const { Items[I] = I; }
};
struct Double {
  __device__ void operator()(int &Item) const { Item *= 2; }
};
// In CUDA 13, Thrust's tuples are libcu++'s.
struct AddFirstToSecond {
  template <class Tuple> __device__ void operator()(Tuple Both) const {
    const stl::tuple<int, int> Values = Both;
    stl::get<1>(Both) += stl::get<0>(Values);
  }
};

int main() {
  constexpr int Count = 700;
  int *Items = allocate<int>(Count + 1);
  size_t Bytes = 0;
  HIPSHIFT_CUB_DEBUG_EXIT(hipshift::DeviceFor::Bulk(Count, Number{Items}));
  HIPSHIFT_CUB_DEBUG_EXIT(hipshift::DeviceFor::ForEachN(nullptr, Bytes, Items, Count, Double()));
  HIPSHIFT_CUB_DEBUG_EXIT(
      hipshift::DeviceFor::ForEachN(allocate<char>(Bytes), Bytes, Items, Count, Double()));
  const thrust::device_ptr<int> Wrapped(Items);
  HIPSHIFT_CUB_DEBUG_EXIT(hipshift::DeviceFor::ForEach(Wrapped, Wrapped + 10, Double()));
  const auto Zipped = thrust::make_zip_iterator(thrust::make_tuple(Items, Items + 100));
  HIPSHIFT_CUB_DEBUG_EXIT(hipshift::DeviceFor::ForEachCopyN(Zipped, 10, AddFirstToSecond()));
  finish();
  EXPECT(Items[9] == 36 && Items[10] == 20 && Items[109] == 218 + 36 && Items[Count - 1] == 1398 &&
         Items[Count] == 0);

  const stl::pair<int, float> Pair = thrust::make_pair(1, 2.0f);
  const std::vector<int, hipshift::pinned_allocator<int>> Pinned(3, 7);
  EXPECT(Pair.second == 2 && Pinned[2] == 7 && hipshift::CurrentDevice() == 0);
  return Failures;
}
