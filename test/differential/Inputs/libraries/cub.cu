// Calls the device-wide and block-wide algorithms of CUB where hipCUB's own give something else.
#include <cstdio>
#include <cub/cub.cuh>

using Wide = unsigned long long;

Wide Seed = 7;

/// Managed memory, filled by a function of a random number.
template <class Type, class Fill> Type *make(int Count, Fill From) {
  Type *Items;
  cudaMallocManaged(&Items, Count * sizeof(Type));
  for (int Index = 0; Index < Count; ++Index) {
    Seed = Seed * 6364136223846793005u + 1442695040888963407u;
    Items[Index] = From(Seed ^ Seed >> 32);
  }
  return Items;
}

template <class Type> Type *make(int Count) {
  return make<Type>(Count, [](Wide Bits) { return Type(Bits); });
}

template <class Type> void print(const char *Name, const Type *Items, int Count) {
  cudaDeviceSynchronize();
  Wide Hash = 0;
  for (size_t Byte = 0; Byte < Count * sizeof(Type); ++Byte)
    Hash = (Hash ^ Hash >> 31 ^ ((const unsigned char *)Items)[Byte]) * 0x9e3779b97f4a7c15u + 1;
  printf("%08x %s\n", unsigned(Hash >> 32), Name);
}

/// Runs an algorithm with scratch memory of just the size that it asks for, at this offset.
#define RUN(OFFSET, ALGORITHM, ...)                                                                \
  do {                                                                                             \
    size_t Bytes = 0;                                                                              \
    char *Scratch;                                                                                 \
    bool Failed = ALGORITHM(NULL, Bytes, __VA_ARGS__) != cudaSuccess;                              \
    cudaMalloc(&Scratch, Bytes + OFFSET);                                                          \
    if (Failed || ALGORITHM(Scratch + OFFSET, Bytes, __VA_ARGS__) != cudaSuccess)                  \
      printf("line %d failed\n", __LINE__);                                                        \
    cudaDeviceSynchronize();                                                                       \
  } while (0)

struct Larger {
  __host__ __device__ int operator()(int Left, int Right) { return Left < Right ? Right : Left; }
};

constexpr int Count = 5000;

void sorts() {
  int *Keys = make<int>(Count), *Sorted = make<int>(Count);
  RUN(0, cub::DeviceRadixSort::SortKeys, Keys, Sorted, Count, 20, 32);
  print("top bits", Sorted, Count);
  RUN(4, cub::DeviceRadixSort::SortKeys, Keys, Sorted, Count, 3, 17, 0);
  print("middle bits", Sorted, Count);
  RUN(0, cub::DeviceRadixSort::SortKeys<int>, Keys, Sorted, 100, 28, 32);
  print("top bits of a few", Sorted, 100);
  cub::DoubleBuffer<int> Both(Keys, Sorted);
  RUN(0, cub::DeviceRadixSort::SortKeys, Both, Count, 24);
  print("top bits of a double buffer", Both.Current(), Count);

  float *Reals = make<float>(Count, [](Wide Bits) { return (int(Bits % 2001) - 1000) / 8.0f; });
  float *SortedReals = make<float>(Count);
  int *Values = make<int>(Count);
  RUN(0, cub::DeviceRadixSort::SortPairsDescending, Reals, SortedReals, Values, Sorted, Count, 22,
      32);
  print("top bits of floats", SortedReals, Count);
  print("their values", Sorted, Count);
}

void segmentedSorts() {
  // Enough segments that rocPRIM treats the short ones apart. Every other one ends early.
  constexpr int Segments = 4000, Items = Segments * 8;
  int *Begins = make<int>(Segments), *Ends = make<int>(Segments);
  for (int Index = 0; Index < Segments; ++Index)
    Begins[Index] = Index * 8, Ends[Index] = Index * 8 + (Index % 2 ? 8 : 5);
  unsigned *Keys = make<unsigned>(Items), *Sorted = make<unsigned>(Items);
  RUN(0, cub::DeviceSegmentedRadixSort::SortKeys, Keys, Sorted, Items, Segments, Begins, Ends, 29,
      32);
  print("top bits of segments", Sorted, Items);
  RUN(0, cub::DeviceSegmentedRadixSort::SortKeys, Keys, Sorted, Items, 10, Begins, Ends, 28, 32);
  print("top bits of a few segments", Sorted, Items);
  // Whichever half ends up current must hold the items that are in no segment.
  cub::DoubleBuffer<unsigned> Both(Keys, Sorted);
  RUN(0, cub::DeviceSegmentedRadixSort::SortKeys, Both, Items, 10, Begins, Ends, 0, 8);
  print("items between segments", Both.Current(), Items);
}

void scans() {
  unsigned char *Lengths = make<unsigned char>(Count);
  int *Sums = make<int>(Count);
  RUN(4, cub::DeviceScan::InclusiveSum, Lengths, Sums, Count, 0);
  print("inclusive sum of bytes", Sums, Count);
  RUN(5, cub::DeviceScan::ExclusiveSum, Lengths, Sums, Count);
  print("exclusive sum of bytes", Sums, Count);
  int *Items = make<int>(Count);
  RUN(0, cub::DeviceReduce::Reduce, Items, Sums, Count, Larger(), -1);
  print("largest", Sums, 1);
  RUN(6, cub::DeviceScan::ExclusiveScan, Items, Larger(), 12, Count);
  print("largest so far", Items, Count);
}

void histograms() {
  using namespace cub;
  int *Samples = make<int>(Count, [](Wide Bits) { return int(Bits % 140) - 30; });
  float *Reals = make<float>(Count, [](Wide Bits) { return int(Bits % 1000) / 64.0f - 3; });
  int *Bins = make<int>(32);
  RUN(0, DeviceHistogram::HistogramEven, Samples, Bins, 8, -3, 97, Count);
  print("uneven bins", Bins, 7);
  RUN(0, DeviceHistogram::HistogramEven, Samples, Bins, 11, 0, 100, Count);
  print("even bins", Bins, 10);
  RUN(0, DeviceHistogram::HistogramEven, Samples, Bins, 13, 0, 5, Count, 0);
  print("more bins than values", Bins, 12);
  RUN(0, DeviceHistogram::HistogramEven, Reals, Bins, 17, 0, 8, Count);
  print("floats between integer levels", Bins, 16);
  RUN(0, DeviceHistogram::HistogramEven, Samples, Bins, 8, 0, 100, 45, 100, 50 * sizeof(int));
  print("rows", Bins, 7);
  unsigned char *Pixels = make<unsigned char>(Count);
  int *Channels[] = {Bins, Bins + 6}, Levels[] = {7, 4}, Lower[] = {0, 10}, Upper[] = {256, 200};
  RUN(0, (DeviceHistogram::MultiHistogramEven<4, 2>), Pixels, Channels, Levels, Lower, Upper,
      Count / 4);
  print("channels", Bins, 9);
}

/// Counts its callers, and reserves room in the first lane of each warp.
struct Reserve {
  int *Counters;
  __device__ int operator()(int Total) {
    atomicAdd(&Counters[0], 1);
    return threadIdx.x % 32 == 0 ? atomicAdd(&Counters[1], Total) : -1;
  }
};

template <cub::BlockScanAlgorithm Algorithm> __global__ void collectives(int *Out) {
  using Scan = cub::BlockScan<int, 128, Algorithm>;
  using Reduce = cub::BlockReduce<int, 128>;
  using Sort = cub::BlockRadixSort<int, 128, 2>;
  __shared__ union {
    typename Scan::TempStorage Scanning;
    Reduce::TempStorage Reducing;
    Sort::TempStorage Sorting;
  } Room;
  Reserve Prefix{Out};
  int One, Two[2] = {int(threadIdx.x * 37 % 101), 3};
  Out += 2 + threadIdx.x * 6;
  Scan(Room.Scanning).ExclusiveSum(1, Out[0], Prefix);
  __syncthreads();
  Scan(Room.Scanning).InclusiveScan(Two[0], Out[1], Larger(), Prefix);
  __syncthreads();
  Scan(Room.Scanning).ExclusiveScan(Two[0], Out[2], {}, Larger());
  __syncthreads();
  Sort(Room.Sorting).SortDescending(Two, 2, 32);
  __syncthreads();
  Scan(Room.Scanning).InclusiveSum(Two, Two, Prefix);
  __syncthreads();
  Scan(Room.Scanning).ExclusiveSum(Two[1], Out[3], One);
  __syncthreads();
  const int Sum = Reduce(Room.Reducing).Sum(Two);
  Out[4] = One;
  Out[5] = threadIdx.x == 0 ? Sum : 0;
}

int main() {
  sorts();
  segmentedSorts();
  scans();
  histograms();
  for (auto Kernel : {collectives<cub::BLOCK_SCAN_RAKING>, collectives<cub::BLOCK_SCAN_WARP_SCANS>}) {
    int *Out = make<int>(2 + 128 * 6, [](Wide) { return 0; });
    Kernel<<<1, 128>>>(Out);
    print("collectives", Out, 2 + 128 * 6);
    printf("callers %d\n", Out[0]);
  }
}
