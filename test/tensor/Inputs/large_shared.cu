// Kernels with more shared memory than an AMD GPU has, launched in every way. nvcc needs -arch=sm_90a for them.
#include <cstdint>
#include <cstdio>

constexpr int Words = 25000, Threads = 96;
using Total = unsigned long long;

// NVIDIA's assembler aligns each such array to the greatest alignment that the file has had so far. After a static variable,
// two of them are the same memory only if that does not grow, so those of one kernel all have the greatest.
extern __shared__ __align__(128) int everywhere[];

template <class Item> struct Dynamic {
  __device__ operator Item *() {
    extern __shared__ __align__(128) unsigned char bytes[];
    return (Item *)bytes;
  }
};

__device__ void put(int at, int value) { everywhere[at] = value; }

// Four declarations name the same memory. Some threads leave early.
__global__ void mirror(Total *out, int words) {
  extern __shared__ __align__(128) int own[];
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  for (int at = threadIdx.x * 97; at < words; at += Threads * 97) put(at, at + blockIdx.x);
  __syncthreads();
  atomicAdd(&count, 1), atomicAdd((int *)&own, 2);
  __syncthreads();
  if (threadIdx.x % 3 == 1) return;
  const int *typed = Dynamic<int>();
  const auto copied = [=](int at) { return own[at]; };
  for (int at = (Threads - 1 - threadIdx.x) * 97; at < words; at += Threads * 97)
    atomicAdd(out, Total(typed[at]) * (threadIdx.x + 1) + copied(at) + count);
}

// 32-bit addresses reach all of it.
template <int Rows> __global__ void addressed(Total *out, const uint4 *in) {
  extern __shared__ __align__(128) uint4 rows[];
  const uint32_t at = __cvta_generic_to_shared(rows + Rows - 128 + threadIdx.x);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16; cp.async.wait_all;" ::"r"(at ^ 16), "l"(in + threadIdx.x) : "memory");
  __syncthreads();
  uint32_t low, high, word, other;
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(low), "=r"(high) : "r"(at));
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(other) : "l"(rows + Rows - 128));
  asm volatile("ld.shared.u32 %0, [%1+4];" : "=r"(word) : "r"(other));
  atomicAdd(out, (Total(low) + 3 * high + word + *(uint32_t *)__cvta_shared_to_generic(at)) * (threadIdx.x + 1));
}

template <int Size> __device__ int *scratch() {
  __shared__ int held[Size];
  return held;
}

template <int Size> __global__ void declared(Total *out) {
  __shared__ int first[Size], few[Threads];
  int *second = scratch<Size>();
  few[threadIdx.x] = threadIdx.x, first[Size - 1 - threadIdx.x] = blockIdx.x, second[Size - 1 - threadIdx.x] = 7 * threadIdx.x;
  __syncthreads();
  atomicAdd(out, Total(first[Size - Threads + threadIdx.x] + second[Size - Threads + threadIdx.x]) * few[threadIdx.x ^ 1] + sizeof first);
}

__global__ void fits(Total *out) {
  extern __shared__ int small[];
  small[threadIdx.x] = threadIdx.x;
  __syncthreads();
  atomicAdd(out, Total(small[threadIdx.x ^ 5]) * threadIdx.x);
}

Total *out;

void show(const char *name, Total expected) {
  const bool failed = cudaDeviceSynchronize() != cudaSuccess;
  printf("%s%s: %llu\n", failed || *out != expected ? "wrong: " : "", name, *out);
  *out = 0;
}

// What the kernels add up, computed on the host.
Total mirrored(int blocks, int words) {
  Total total = 0;
  for (int block = 0; block < blocks; ++block)
    for (int thread = 0; thread < Threads; ++thread)
      for (int at = (Threads - 1 - thread) * 97; thread % 3 != 1 && at < words; at += Threads * 97)
        total += Total(at + block + (at ? 0 : 2 * Threads)) * (thread + 2) + Threads;
  return total;
}

Total byAddress(const uint4 *in) {
  Total total = 0;
  for (int thread = 0; thread < Threads; ++thread) {
    const auto pair = [&](int matrix) {
      const int row = thread / 32 * 32 + 8 * matrix + thread % 4 * 2, column = thread % 32 / 4;
      return ((const uint16_t *)&in[row ^ 1])[column] | uint32_t(((const uint16_t *)&in[row])[column]) << 16;
    };
    total += (Total(pair(0)) + 3 * pair(1) + in[1].y + in[thread ^ 1].x) * (thread + 1);
  }
  return 2 * total;
}

Total ofDeclared(int blocks, int size) {
  Total total = 0;
  for (int at = 0; at < blocks * Threads; ++at) total += Total(at / Threads + 7 * (Threads - 1 - at % Threads)) * (at % Threads ^ 1) + 4 * size;
  return total;
}

template <class Kernel, class... Arguments> void launch(Kernel kernel, size_t bytes, Arguments... arguments) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  kernel<<<2, Threads, bytes>>>(arguments...);
}

int main() {
  uint4 *in;
  cudaMallocManaged(&out, sizeof *out), cudaMallocManaged(&in, Threads * sizeof *in);
  *out = 0;
  for (unsigned at = 0; at < Threads; ++at) in[at] = {at * 0x10203, at * at, ~at, at << 20};

  cudaFuncSetAttribute(mirror, cudaFuncAttributeMaxDynamicSharedMemorySize, 4 * Words);
  for (int words : {100, 12000, 16383, Words}) {
    mirror<<<3, Threads, words * sizeof(int)>>>(out, words);
    show("sizes", mirrored(3, words));
  }
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream), mirror<<<700, Threads, 4 * Words, stream>>>(out, Words);
  show("streams", 2 * mirrored(700, Words));

  int words = Words, resident = 0;
  void *arguments[] = {&out, &words};
  cudaLaunchKernel((void *)mirror, 2, Threads, arguments, 4 * Words, 0);
  show("by address", mirrored(2, Words));
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, mirror, Threads, 4 * Words);
  printf("%sresident: %d\n", resident == 2 ? "" : "wrong: ", resident);

  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaGraphNode_t node;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  mirror<<<2, Threads, 4 * Words, streams[0]>>>(out, Words);
  cudaStreamEndCapture(streams[0], &graph);
  cudaKernelNodeParams settings = {};
  settings.func = (void *)mirror, settings.gridDim = 5, settings.blockDim = Threads, settings.kernelParams = arguments;
  settings.sharedMemBytes = 4 * Words;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &settings);
  cudaGraphInstantiateWithFlags(&ready, graph, 0);
  cudaGraphLaunch(ready, streams[0]), cudaGraphLaunch(ready, streams[1]);
  show("graph", 2 * (mirrored(2, Words) + mirrored(5, Words)));

  launch(addressed<8192>, 8192 * 16, out, (const uint4 *)in);
  show("addresses", byAddress(in));
  launch(addressed<128>, 128 * 16, out, (const uint4 *)in);
  show("addresses that fit", byAddress(in));
  declared<20000><<<300, Threads>>>(out);
  show("declared", ofDeclared(300, 20000));
  declared<100><<<3, Threads>>>(out);
  show("declared and fits", ofDeclared(3, 100));
  fits<<<1, Threads, 4 * Threads>>>(out);
  show("fits", 289504);
}
