// Device code that C++ leaves undefined, or that HIP resolves otherwise than CUDA.
#include <cstdio>
#include <cuda_fp16.h>

template <class Kernel, class... Arguments> void show(const char *title, int count, Kernel kernel, Arguments... arguments) {
  long long *results;
  cudaMallocManaged(&results, count * sizeof *results);
  cudaMemset(results, 0, count * sizeof *results);
  kernel<<<1, 1, 64>>>(results, arguments...);
  cudaDeviceSynchronize();
  printf("%s", title);
  for (int i = 0; i < count; ++i) printf(" %lld", results[i]);
  printf("\n");
}

#define MASK(n) ((1u << (n)) - 1)
#define FLAG(n) (1 << (n))
#if FLAG(2) != 4
#error
#endif
template <class T> __device__ T high(T bits, int n) { return bits >> n; }
__device__ inline unsigned bit(unsigned bits, int n) { return bits >> n & 1; }
constexpr unsigned long long ones(int n) { return (1ull << n) - 1; }
__global__ void shifts(long long *out, int n, unsigned bits) {
  out[0] = MASK(n);
  out[1] = high(bits, n);
  out[2] = high(int(bits), n + 1);
  out[3] = ones(2 * n);
  unsigned moved = bits;
  moved <<= n;
  out[4] = moved;
  out[5] = [=] { return bits << n; }();
  for (int i = 0; i < 32; ++i) out[6] += bits >> i & 1;
  for (int i = 30; i <= 32; ++i) out[7] += bits >> i;
  out[8] = bit(bits, 31) + FLAG(n % 4) + (bits >> (n & 31) & 3);
  if (n >= 0 && n < 32) out[9] = bits << n;
}

#define STORE(to, value) to = value
template <class T> __device__ T scaled(float x) { return 2 * x; }
template <class T> __device__ T cast(float x) { return T(x) + static_cast<T>(x) + (T)x; }
template <class T, class From> __device__ T mixed(From x) { return (T)x; }
__global__ void narrow(long long *out, float x) {
  unsigned char pixel = x;
  out[0] = pixel;
  out[1] = (signed char)(x + 1);
  out[2] = short(x * 300.0);
  pixel += x;
  out[3] = pixel;
  float wide;
  STORE(pixel, x * 3);
  STORE(wide, x / 8);
  out[4] = pixel + 2 * wide;
  out[5] = scaled<unsigned char>(x) + 10 * scaled<float>(0.25f) + __half2float(scaled<__half>(1));
  out[6] = cast<unsigned char>(x) + cast<float>(0.5f);
  out[7] = make_uchar2(x, -x).x + mixed<unsigned char>(x) + mixed<unsigned char>(__float2half(x));
  out[8] = (unsigned char)fminf(fmaxf(x, 0), 255);
  if (x > 255) x = 255;
  out[9] = (unsigned char)x;
}

__device__ int mean(int sum, int count) { return sum / count; }
__global__ void divisions(long long *out, int sum, int count, unsigned size, int end) {
  int share = mean(sum, count);
  if (!count) share = -1;
  out[0] = share;
  const unsigned slot = sum % size;
  out[1] = size > 0 ? slot : 99;
  out[2] = end ? sum / end : 7;
}

struct __align__(16) Velocity { float x, y, z, age; };
__global__ void reflect(long long *out, Velocity *all, int wall) {
  Velocity v = all[0], w = all[1];
  if (wall == 0) v.x = -v.x;
  else if (wall == 1) v.y = -v.y;
  else v.z = -v.z;
  switch (wall) {
  case 0: w.x *= -1; break;
  case 1: w.y *= -1; break;
  default: w.z *= -1;
  }
  all[2] = v, all[3] = w;
  __threadfence();
  for (int i = 0; i < 2; ++i) out[3 * i] = all[2 + i].x, out[3 * i + 1] = all[2 + i].y, out[3 * i + 2] = all[2 + i].z;
}

struct Sum {
  int total;
  __device__ Sum &operator+=(int n) { total += n; }
  __device__ int &larger(int n) { if (n > total) return total = n; }
  __device__ int positive() const { if (total > 0) return total; }
  __device__ int valueOr(int other) const { return this ? total : other; }
};
__global__ void others(long long *out, int n, float x, const Sum *none) {
  int squares[8];
  for (int i = 0; i <= 8; ++i) squares[i] = i * i * n;
  for (int i = 0; i < 8; ++i) out[0] += squares[i];
  out[1] = pow(x, 2);
  out[2] = pow(x, n);
  Sum sum{-n};
  sum += 1;
  sum.larger(-9);
  sum.positive();
  out[3] = sum.total;
  out[4] = none->valueOr(5);

  __shared__ bool wanted;
  extern __shared__ unsigned char memory[];
  wanted = n > 0;
  __syncthreads();
  out[5] = *(volatile bool *)&wanted + (size_t) reinterpret_cast<float4 *>(memory) % 16;
}

__device__ __noinline__ int deep(int step) {
  int stack[400], sum = 0;
  for (int i = 0; i < 400; ++i) stack[i] = i * step;
  for (int i = 0; i < 400; i += step) sum += stack[i * 7 % 400];
  return sum;
}
__device__ int shallow(int step) { return step; }
__device__ int (*ways[])(int) = {shallow, deep};
__global__ void indirect(long long *out, int way) { out[0] = ways[way](5); }

__constant__ int step;
__global__ void stepped(long long *out) { out[0] = 7 * step; }
static const bool ranEarly = [] {
  const int three = 3;
  cudaMemcpyToSymbol(step, &three, sizeof three);
  show("early", 1, stepped);
  return true;
}();

int main() {
  show("shifts", 10, shifts, 32, 0x80000001u);
  for (float x : {300.5f, -3.5f}) show("narrow", 10, narrow, x);
  show("divisions", 3, divisions, 10, 0, 0u, 0);
  Velocity *all;
  cudaMallocManaged(&all, 4 * sizeof *all);
  all[0] = {1, 2, 3, 4}, all[1] = {5, 6, 7, 8};
  for (int wall : {0, 1, 2}) show("reflect", 6, reflect, all, wall);
  show("others", 6, others, 3, 4097.0f, (const Sum *)nullptr);
  show("indirect", 1, indirect, 1);
  show("late", 1, stepped);
}
