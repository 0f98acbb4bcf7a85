// Every fragment of nvcuda::wmma: which items each lane holds, what is stored, and the products.
// A line that starts with "wrong" names a result that differs from the host's.
//
//   nvcc -std=c++17 -arch=sm_90 wmma.cu -o wmma && ./wmma > wmma.expected
#include "model.h"
#include <mma.h>
#include <type_traits>

using namespace nvcuda::wmma;
namespace narrow = experimental::precision;

constexpr int Stride = 256, Bytes = 32 * Stride * 4;
Lane *lanes;
unsigned char *matrix;

template <class Fragment> using Item = typename Fragment::storage_element_type;

template <class Fragment> __device__ void take(Fragment &fragment, const unsigned char *from) { memcpy(fragment.x, from, sizeof fragment.x); }

template <class Fragment, class... Layout> __global__ void load(const void *from, Lane *to, Layout... layout) {
  Fragment fragment;
  load_matrix_sync(fragment, (const Item<Fragment> *)from, Stride, layout...);
  memcpy(to[threadIdx.x].operands[Start], fragment.x, sizeof fragment.x);
}

template <class Fragment> __global__ void store(void *to, const Lane *from, layout_t layout) {
  Fragment fragment;
  take(fragment, from[threadIdx.x].operands[Left]);
  if (threadIdx.x >= 32) store_matrix_sync((Item<Fragment> *)to, fragment, Stride, layout);
}

uint64_t hashOf(const unsigned char *bytes, size_t size, uint64_t hash = 0) {
  for (size_t at = 0; at < size; ++at) hash = mix(hash + bytes[at]);
  return hash;
}

// Where each lane's items come from: a row of the matrix in memory, and a place in it.
struct Places {
  int line[32][32], place[32][32], count;
};

template <class Fragment, class... Layout> Places placesOf(Layout... layout) {
  const int size = sizeof(Item<Fragment>), packed = int(Fragment::num_elements) / Fragment::num_storage_elements, perLine = Stride / packed;
  Places found{{}, {}, Fragment::num_elements};
  for (int pass = 0; pass < 2; ++pass) {
    for (int at = 0; at < Bytes; ++at) matrix[at] = pass ? at / size % perLine : at / size / perLine;
    load<Fragment><<<1, 64>>>(matrix, lanes, layout...);
    cudaDeviceSynchronize();
    for (int at = 0; at < 32 * found.count; ++at) {
      const int lane = at % 32, index = at / 32, value = lanes[32 + lane].operands[Start][index / packed * size];
      (pass ? found.place : found.line)[lane][index] = pass ? value * packed + index % packed : value;
    }
  }
  return found;
}

template <class Fragment, class... Layout> Places showLoad(const std::string &name, Layout... layout) {
  const Places found = placesOf<Fragment>(layout...);
  printf("%s, lane 13:", name.c_str());
  for (int index = 0; index < found.count; ++index) printf(" %d,%d", found.line[13][index], found.place[13][index]);
  printf("; all: %08x\n", unsigned(hashOf((const unsigned char *)&found, sizeof found)));
  return found;
}

template <class Fragment> void showSums(const std::string &name) {
  for (layout_t layout : {mem_row_major, mem_col_major}) {
    const std::string full = name + (layout == mem_row_major ? " by rows" : " by columns");
    const Places found = showLoad<Fragment>(full, layout);
    fill(lanes, formatOf("b32"), formatOf("b32"), formatOf("b32"));
    store<Fragment><<<1, 64>>>(matrix, lanes, layout);
    cudaDeviceSynchronize();
    printf("%s stored: %08x\n", full.c_str(), unsigned(hashOf(matrix, Bytes)));
    for (int size = sizeof(Item<Fragment>), at = 0; at < 32 * found.count; ++at)
      if (memcmp(matrix + (found.line[at % 32][at / 32] * Stride + found.place[at % 32][at / 32]) * size, lanes[32 + at % 32].operands[Left] + at / 32 * size, size))
        printf("wrong: %s stored\n", full.c_str());
  }
}

enum Operation { Plain, Saturating, Xor, And };

// The fragments are set item by item, so items that a load would repeat differ here.
template <class A, class B, class C, class D, Operation How> __global__ void multiply(Lane *lanes) {
  Lane &own = lanes[blockIdx.x * Threads + threadIdx.x];
  A a;
  B b;
  C c;
  D d;
  take(a, own.operands[Left]), take(b, own.operands[Right]), take(c, own.operands[Start]);
  fill_fragment(d, 3);
  for (int trip = tripsOf(threadIdx.x / 32); trip > 0; --trip) {
    if constexpr (How == Plain) mma_sync(d, a, b, c);
    if constexpr (How == Saturating) mma_sync(d, a, b, c, true);
    if constexpr (How == Xor) bmma_sync(d, a, b, c);
    if constexpr (How == And) bmma_sync(d, a, b, c, experimental::bmmaBitOpAND, experimental::bmmaAccumulateOpPOPC);
    if constexpr (std::is_same_v<C, D>) c = d;
  }
  memcpy(own.operands[Start], d.x, sizeof d.x);
}

template <class Sum> const char *nameOf = std::is_same_v<Sum, half> ? "f16" : std::is_same_v<Sum, float> ? "f32" : std::is_same_v<Sum, double> ? "f64" : "s32";

template <int M, int N, int K> struct Shape {
  static std::string name(const std::string &rest) { return std::to_string(M) + "x" + std::to_string(N) + "x" + std::to_string(K) + " " + rest; }

  template <class Factor, class Sum, Operation How = Plain, class LayoutA = row_major, class LayoutB = col_major, class Result = Sum>
  static void product(const std::string &factor, const std::string &remark = "") {
    using A = fragment<matrix_a, M, N, K, Factor, LayoutA>;
    using B = fragment<matrix_b, M, N, K, Factor, LayoutB>;
    using C = fragment<accumulator, M, N, K, Sum>;
    using D = fragment<accumulator, M, N, K, Result>;
    const Places left = placesOf<A>(), right = placesOf<B>(), sums = placesOf<D>(mem_row_major);
    // The lane and the item that hold each factor, by row or column and k. Of repeated items the first counts.
    std::pair<int, int> holders[2][32][K];
    for (int index = 31; index >= 0; --index)
      for (int lane = 0; lane < 32; ++lane)
        for (Role role : {Left, Right}) {
          const Places &from = role == Left ? left : right;
          const int line = from.line[lane][index], place = from.place[lane][index];
          const bool byLines = role == Left ? std::is_same_v<LayoutA, row_major> : std::is_same_v<LayoutB, col_major>;
          if (index < from.count) holders[role][byLines ? line : place][byLines ? place : line] = {lane, index};
        }

    fill(lanes, formatOf(factor), formatOf(factor), formatOf(nameOf<Sum>));
    const std::vector<Lane> before(lanes, lanes + Blocks * Threads);
    multiply<A, B, C, D, How><<<Blocks, Threads>>>(lanes);
    if (cudaDeviceSynchronize() != cudaSuccess) printf("wrong: the launch failed\n");
    const std::string full = name(factor + " + " + nameOf<Sum> + " = " + nameOf<Result> + remark);
    report(full, lanes, formatOf(nameOf<Result>), D::num_elements, K);
    const Reader item(factor), start(nameOf<Sum>);
    verify(full, before, lanes, nameOf<Result>, D::num_elements, [](int warp) { return std::min(tripsOf(warp), 1 + std::is_same_v<C, D>); },
           [&](const Lane *warp, int lane, int index) {
             Terms terms{start(warp[lane], Start, index), {}};
             for (int k = 0; k < K; ++k) {
               const auto a = holders[Left][sums.line[lane][index]][k], b = holders[Right][sums.place[lane][index]][k];
               terms.factors.push_back({item(warp[a.first], Left, a.second), item(warp[b.first], Right, b.second)});
             }
             return terms;
           });
  }

  template <class Factor> static void packed(const std::string &factor) {
    showLoad<fragment<matrix_a, M, N, K, Factor, row_major>>(name(factor + " A by rows"));
    showLoad<fragment<matrix_b, M, N, K, Factor, col_major>>(name(factor + " B by columns"));
  }

  template <class Factor, class Sum> static void factors(const std::string &factor) {
    packed<Factor>(factor);
    showLoad<fragment<matrix_a, M, N, K, Factor, col_major>>(name(factor + " A by columns"));
    showLoad<fragment<matrix_b, M, N, K, Factor, row_major>>(name(factor + " B by rows"));
    product<Factor, Sum>(factor);
    product<Factor, Sum, Plain, col_major, row_major>(factor, ", other layouts");
  }

  template <class Sum> static void sums() { showSums<fragment<accumulator, M, N, K, Sum>>(name(std::string(nameOf<Sum>) + " C")); }

  static void all() {
    factors<half, float>("f16"), factors<__nv_bfloat16, float>("bf16"), factors<signed char, int>("s8");
    packed<unsigned char>("u8");
    sums<half>(), sums<float>(), sums<int>();
    product<half, half>("f16");
    product<half, half, Plain, row_major, row_major, float>("f16");
    product<half, float, Plain, col_major, col_major, half>("f16");
    product<unsigned char, int, Saturating>("u8", ", saturating");
  }
};

__global__ void fillAndRound(uint32_t *out) {
  fragment<matrix_a, 8, 8, 32, narrow::s4, row_major> nibbles;
  fragment<matrix_b, 8, 8, 128, narrow::b1, col_major> bits;
  fragment<matrix_a, 16, 16, 8, precision::tf32, row_major> floats;
  fill_fragment(nibbles, -3), fill_fragment(bits, 5), fill_fragment(floats, 1.00048828125f);
  out[0] = nibbles.x[0], out[1] = bits.x[0], out[2] = __float_as_uint(floats.x[3]), out[3] = __float_as_uint(__float_to_tf32(floats.x[3]));
  out[4] = sizeof nibbles, out[5] = alignof(decltype(floats));
}

int main() {
  cudaMallocManaged(&lanes, Blocks * Threads * sizeof *lanes);
  cudaMallocManaged(&matrix, Bytes);
  Shape<16, 16, 16>::all(), Shape<32, 8, 16>::all(), Shape<8, 32, 16>::all();
  Shape<16, 16, 8>::factors<precision::tf32, float>("tf32"), Shape<16, 16, 8>::sums<float>();
  Shape<8, 8, 4>::factors<double, double>("f64"), Shape<8, 8, 4>::sums<double>();
  using Nibbles = Shape<8, 8, 32>;
  Nibbles::packed<narrow::s4>("s4"), Nibbles::packed<narrow::u4>("u4"), Nibbles::sums<int>();
  Nibbles::product<narrow::s4, int>("s4"), Nibbles::product<narrow::u4, int, Saturating>("u4", ", saturating");
  using Bits = Shape<8, 8, 128>;
  Bits::packed<narrow::b1>("b1"), Bits::sums<int>();
  Bits::product<narrow::b1, int, Xor>("b1", ", xor"), Bits::product<narrow::b1, int, And>("b1", ", and");
  fillAndRound<<<1, 1>>>((uint32_t *)matrix);
  cudaDeviceSynchronize();
  for (int at = 0; at < 6; ++at) printf("%x%c", ((uint32_t *)matrix)[at], at < 5 ? ' ' : '\n');
}
