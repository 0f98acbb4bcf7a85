// PTX's mma.sync in every shape and type, and ldmatrix, stmatrix and movmatrix. Macros build the statements.
// A line that starts with "wrong" names a result that differs from the host's.
//
//   nvcc -std=c++17 -arch=sm_90 mma.cu -o mma && ./mma > mma.expected
#include "model.h"
#include <sstream>
#include <vector>

struct Product {
  std::string name;
  void (*kernel)(Lane *);
  int sumBytes;
};
std::vector<Product> products;

template <int Line> __global__ void multiply(Lane *lanes);

#define BEGIN(name, Word, Sum, count)                                                        \
  template <> __global__ void multiply<__LINE__>(Lane *lanes) {                              \
    Lane &own = lanes[blockIdx.x * Threads + threadIdx.x];                                   \
    const Word *a = (Word *)own.operands[Left], *b = (Word *)own.operands[Right];            \
    Sum c[count];                                                                            \
    memcpy(c, own.operands[Start], sizeof c);                                                \
    for (int trip = tripsOf(threadIdx.x / 32); trip > 0; --trip)
#define END(name, Sum, count)                                                                \
    memcpy(own.operands[Start], c, sizeof c);                                                \
  }                                                                                          \
  template <> const bool listed<__LINE__> = (products.push_back({name, multiply<__LINE__>, count * sizeof(Sum)}), true);
template <int Line> const bool listed = false;

// The digits count the registers of C, A and B.
#define MMA_211(name, Word, word, Sum, sum) \
  BEGIN(name, Word, Sum, 2) \
  asm volatile("mma.sync.aligned." name " {%0, %1}, {%2}, {%3}, {%0, %1};" \
               : "+" sum(c[0]), "+" sum(c[1]) \
               : word(a[0]), word(b[0])); \
  END(name, Sum, 2)
#define MMA_221(name, Word, word, Sum, sum) \
  BEGIN(name, Word, Sum, 2) \
  asm volatile("mma.sync.aligned." name " {%0, %1}, {%2, %3}, {%4}, {%0, %1};" \
               : "+" sum(c[0]), "+" sum(c[1]) \
               : word(a[0]), word(a[1]), word(b[0])); \
  END(name, Sum, 2)
#define MMA_421(name, Word, word, Sum, sum) \
  BEGIN(name, Word, Sum, 4) \
  asm volatile("mma.sync.aligned." name " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
               : "+" sum(c[0]), "+" sum(c[1]), "+" sum(c[2]), "+" sum(c[3]) \
               : word(a[0]), word(a[1]), word(b[0])); \
  END(name, Sum, 4)
#define MMA_242(name, Word, word, Sum, sum) \
  BEGIN(name, Word, Sum, 2) \
  asm volatile("mma.sync.aligned." name " {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};" \
               : "+" sum(c[0]), "+" sum(c[1]) \
               : word(a[0]), word(a[1]), word(a[2]), word(a[3]), word(b[0]), word(b[1])); \
  END(name, Sum, 2)
#define MMA_442(name, Word, word, Sum, sum) \
  BEGIN(name, Word, Sum, 4) \
  asm volatile("mma.sync.aligned." name " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : "+" sum(c[0]), "+" sum(c[1]), "+" sum(c[2]), "+" sum(c[3]) \
               : word(a[0]), word(a[1]), word(a[2]), word(a[3]), word(b[0]), word(b[1])); \
  END(name, Sum, 4)
#define MMA_422(name, Word, word, Sum, sum) \
  BEGIN(name, Word, Sum, 4) \
  asm volatile("mma.sync.aligned." name " {%0, %1, %2, %3}, {%4, %5}, {%6, %7}, {%0, %1, %2, %3};" \
               : "+" sum(c[0]), "+" sum(c[1]), "+" sum(c[2]), "+" sum(c[3]) \
               : word(a[0]), word(a[1]), word(b[0]), word(b[1])); \
  END(name, Sum, 4)
#define MMA_822(name, Word, word, Sum, sum) \
  BEGIN(name, Word, Sum, 8) \
  asm volatile("mma.sync.aligned." name " {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %9}, {%10, %11}, {%0, %1, %2, %3, %4, %5, %6, %7};" \
               : "+" sum(c[0]), "+" sum(c[1]), "+" sum(c[2]), "+" sum(c[3]), "+" sum(c[4]), "+" sum(c[5]), "+" sum(c[6]), "+" sum(c[7]) \
               : word(a[0]), word(a[1]), word(b[0]), word(b[1])); \
  END(name, Sum, 8)
#define MMA_484(name, Word, word, Sum, sum) \
  BEGIN(name, Word, Sum, 4) \
  asm volatile("mma.sync.aligned." name " {%0, %1, %2, %3}, {%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, {%0, %1, %2, %3};" \
               : "+" sum(c[0]), "+" sum(c[1]), "+" sum(c[2]), "+" sum(c[3]) \
               : word(a[0]), word(a[1]), word(a[2]), word(a[3]), word(a[4]), word(a[5]), word(a[6]), word(a[7]), word(b[0]), word(b[1]), word(b[2]), word(b[3])); \
  END(name, Sum, 4)

MMA_422("m8n8k4.row.col.f16.f16.f16.f16", uint32_t, "r", uint32_t, "r")
MMA_822("m8n8k4.row.col.f32.f16.f16.f32", uint32_t, "r", float, "f")
MMA_422("m8n8k4.row.row.f16.f16.f16.f16", uint32_t, "r", uint32_t, "r")
MMA_822("m8n8k4.row.row.f32.f16.f16.f32", uint32_t, "r", float, "f")
MMA_422("m8n8k4.col.col.f16.f16.f16.f16", uint32_t, "r", uint32_t, "r")
MMA_822("m8n8k4.col.col.f32.f16.f16.f32", uint32_t, "r", float, "f")
MMA_422("m8n8k4.col.row.f16.f16.f16.f16", uint32_t, "r", uint32_t, "r")
MMA_822("m8n8k4.col.row.f32.f16.f16.f32", uint32_t, "r", float, "f")
MMA_221("m16n8k8.row.col.f16.f16.f16.f16", uint32_t, "r", uint32_t, "r")
MMA_242("m16n8k16.row.col.f16.f16.f16.f16", uint32_t, "r", uint32_t, "r")
MMA_421("m16n8k8.row.col.f32.f16.f16.f32", uint32_t, "r", float, "f")
MMA_442("m16n8k16.row.col.f32.f16.f16.f32", uint32_t, "r", float, "f")
MMA_421("m16n8k8.row.col.f32.bf16.bf16.f32", uint32_t, "r", float, "f")
MMA_442("m16n8k16.row.col.f32.bf16.bf16.f32", uint32_t, "r", float, "f")
MMA_421("m16n8k4.row.col.f32.tf32.tf32.f32", uint32_t, "r", float, "f")
MMA_442("m16n8k8.row.col.f32.tf32.tf32.f32", uint32_t, "r", float, "f")
MMA_442("m16n8k32.row.col.f32.e4m3.e4m3.f32", uint32_t, "r", float, "f")
MMA_442("m16n8k32.row.col.f32.e4m3.e5m2.f32", uint32_t, "r", float, "f")
MMA_442("m16n8k32.row.col.f32.e5m2.e5m2.f32", uint32_t, "r", float, "f")
MMA_421("m16n8k16.row.col.f32.e5m2.e4m3.f32", uint32_t, "r", float, "f")
MMA_221("m16n8k16.row.col.f16.e4m3.e4m3.f16", uint32_t, "r", uint32_t, "r")
MMA_242("m16n8k32.row.col.f16.e4m3.e4m3.f16", uint32_t, "r", uint32_t, "r")
MMA_211("m8n8k4.row.col.f64.f64.f64.f64", double, "d", double, "d")
MMA_211("m8n8k4.row.col.rz.f64.f64.f64.f64", double, "d", double, "d")
MMA_211("m8n8k4.row.col.rm.f64.f64.f64.f64", double, "d", double, "d")
MMA_211("m8n8k4.row.col.rp.f64.f64.f64.f64", double, "d", double, "d")
MMA_421("m16n8k4.row.col.f64.f64.f64.f64", double, "d", double, "d")
MMA_442("m16n8k8.row.col.f64.f64.f64.f64", double, "d", double, "d")
MMA_484("m16n8k16.row.col.f64.f64.f64.f64", double, "d", double, "d")
MMA_211("m8n8k16.row.col.s32.s8.s8.s32", uint32_t, "r", int, "r")
MMA_211("m8n8k16.row.col.satfinite.s32.u8.s8.s32", uint32_t, "r", int, "r")
MMA_421("m16n8k16.row.col.s32.s8.u8.s32", uint32_t, "r", int, "r")
MMA_421("m16n8k16.row.col.satfinite.s32.u8.u8.s32", uint32_t, "r", int, "r")
MMA_442("m16n8k32.row.col.s32.s8.s8.s32", uint32_t, "r", int, "r")
MMA_442("m16n8k32.row.col.s32.u8.u8.s32", uint32_t, "r", int, "r")
MMA_442("m16n8k32.row.col.satfinite.s32.s8.s8.s32", uint32_t, "r", int, "r")
MMA_211("m8n8k32.row.col.s32.s4.s4.s32", uint32_t, "r", int, "r")
MMA_211("m8n8k32.row.col.satfinite.s32.u4.s4.s32", uint32_t, "r", int, "r")
MMA_421("m16n8k32.row.col.s32.s4.u4.s32", uint32_t, "r", int, "r")
MMA_421("m16n8k32.row.col.satfinite.s32.u4.u4.s32", uint32_t, "r", int, "r")
MMA_442("m16n8k64.row.col.s32.u4.u4.s32", uint32_t, "r", int, "r")
MMA_442("m16n8k64.row.col.satfinite.s32.s4.s4.s32", uint32_t, "r", int, "r")
MMA_211("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", uint32_t, "r", int, "r")
MMA_211("m8n8k128.row.col.s32.b1.b1.s32.and.popc", uint32_t, "r", int, "r")
MMA_421("m16n8k128.row.col.s32.b1.b1.s32.xor.popc", uint32_t, "r", int, "r")
MMA_442("m16n8k256.row.col.s32.b1.b1.s32.and.popc", uint32_t, "r", int, "r")

// Metadata names two of every four items, in order. An item of tf32 counts as two.
__host__ __device__ uint32_t metadata(const char *name, int thread) {
  bool wide = false;
  for (; *name; ++name) wide |= *name == 't' && name[1] == 'f';
  uint32_t places = 0, random = thread;
  for (int at = 0; at < 8; ++at) {
    random = random * 1664525 + 1013904223;
    places = places << 4 | (0xd9c8e4 >> 4 * ((random >> 20) % (wide ? 2 : 6)) & 15);
  }
  return places;
}
#define SPARSE_22(name, selector, Sum, sum) \
  BEGIN("sp" #selector "." name, uint32_t, Sum, 2) \
  asm volatile("mma.sp::ordered_metadata.sync.aligned." name " {%0, %1}, {%2, %3}, {%4, %5}, {%0, %1}, %6, " #selector ";" \
               : "+" sum(c[0]), "+" sum(c[1]) \
               : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1]), "r"(metadata(name, threadIdx.x))); \
  END("sp" #selector "." name, Sum, 2)
#define SPARSE_42(name, selector, Sum, sum) \
  BEGIN("sp" #selector "." name, uint32_t, Sum, 4) \
  asm volatile("mma.sp::ordered_metadata.sync.aligned." name " {%0, %1, %2, %3}, {%4, %5}, {%6, %7}, {%0, %1, %2, %3}, %8, " #selector ";" \
               : "+" sum(c[0]), "+" sum(c[1]), "+" sum(c[2]), "+" sum(c[3]) \
               : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1]), "r"(metadata(name, threadIdx.x))); \
  END("sp" #selector "." name, Sum, 4)
#define SPARSE_44(name, selector, Sum, sum) \
  BEGIN("sp" #selector "." name, uint32_t, Sum, 4) \
  asm volatile("mma.sp::ordered_metadata.sync.aligned." name " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9, %10, %11}, {%0, %1, %2, %3}, %12, " #selector ";" \
               : "+" sum(c[0]), "+" sum(c[1]), "+" sum(c[2]), "+" sum(c[3]) \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]), "r"(metadata(name, threadIdx.x))); \
  END("sp" #selector "." name, Sum, 4)

SPARSE_22("m16n8k16.row.col.f16.f16.f16.f16", 2, uint32_t, "r")
SPARSE_42("m16n8k16.row.col.f32.bf16.bf16.f32", 3, float, "f")
SPARSE_44("m16n8k32.row.col.f32.f16.f16.f32", 1, float, "f")
SPARSE_42("m16n8k8.row.col.f32.tf32.tf32.f32", 1, float, "f")
SPARSE_44("m16n8k16.row.col.f32.tf32.tf32.f32", 0, float, "f")
SPARSE_44("m16n8k64.row.col.f32.e4m3.e5m2.f32", 0, float, "f")
SPARSE_42("m16n8k32.row.col.s32.s8.u8.s32", 1, int, "r")
SPARSE_44("m16n8k64.row.col.satfinite.s32.s8.s8.s32", 0, int, "r")
SPARSE_42("m16n8k64.row.col.s32.s4.s4.s32", 1, int, "r")
SPARSE_44("m16n8k128.row.col.s32.u4.s4.s32", 0, int, "r")

// The sums start as halves, in another layout than that of the result.
__global__ void widen(Lane *lanes) {
  Lane &own = lanes[blockIdx.x * Threads + threadIdx.x];
  const uint32_t *a = (uint32_t *)own.operands[Left], *b = (uint32_t *)own.operands[Right], *c = (uint32_t *)own.operands[Start];
  float *d = (float *)own.operands[Start];
  asm("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %9}, {%10, %11}, {%12, %13, %14, %15};"
      : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3]), "=f"(d[4]), "=f"(d[5]), "=f"(d[6]), "=f"(d[7])
      : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1]), "r"(c[0]), "r"(c[1]), "r"(c[2]), "r"(c[3]));
}

#define LOAD(trans, r, at)                                                                                               \
  asm volatile("ldmatrix.sync.aligned.m8n8.x1" trans ".shared.b16 {%0}, [%1];" : "=r"(r[0]) : "r"(at));                  \
  asm volatile("ldmatrix.sync.aligned.x2" trans ".m8n8.shared::cta.b16 {%0, %1}, [%2+16];" : "=r"(r[1]), "=r"(r[2]) : "r"(at ^ 32)); \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" trans ".b16 {%0, %1, %2, %3}, [%4];"                                       \
               : "=r"(r[3]), "=r"(r[4]), "=r"(r[5]), "=r"(r[6]) : "l"(__cvta_shared_to_generic(at)))
#define STORE(trans, r, at)                                                                                              \
  asm volatile("stmatrix.sync.aligned.m8n8.x4" trans ".shared.b16 [%0], {%1, %2, %3, %4};"                                \
               :: "r"(at), "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]) : "memory");                                        \
  asm volatile("stmatrix.sync.aligned.m8n8.x2" trans ".shared.b16 [%0+16], {%1, %2};" :: "r"(at), "r"(r[4]), "r"(r[5]) : "memory"); \
  asm volatile("stmatrix.sync.aligned.m8n8.x1" trans ".b16 [%0], {%1};" :: "l"(__cvta_shared_to_generic(at ^ 32)), "r"(r[6]) : "memory")

// Each thread owns 64 bytes, and names those of another lane.
template <bool Transposed> __global__ void move(Lane *lanes) {
  __shared__ __align__(128) uint4 rows[Threads][4];
  Lane &own = lanes[blockIdx.x * Threads + threadIdx.x];
  uint32_t at;
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(at) : "l"(rows[threadIdx.x]));
  for (int part = 0; part < 4; ++part)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(at + 16 * part), "l"(own.operands[Left] + 16 * part));
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  at = __cvta_generic_to_shared(rows[threadIdx.x / 32 * 32 + (threadIdx.x * 5 + 3) % 32]);
  for (int trip = tripsOf(threadIdx.x / 32); trip > 0; --trip) {
    uint32_t r[7];
    if (Transposed) { LOAD(".trans", r, at); } else { LOAD("", r, at); }
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(r[2]));
    __syncwarp();
    if (blockIdx.x % 2) { STORE(".trans", r, at); } else { STORE("", r, at); }
    __syncwarp();
  }
  __syncthreads();
  memcpy(own.operands[Start], rows[threadIdx.x], 64);
}

// The layouts of the PTX manual. The types are those of D, A, B and C.
struct Layout {
  std::string name;
  Reader a, b, c;
  int depth, slices = name.find("m16") != std::string::npos ? 2 : 1, perRegister = a.bits == 64 ? 1 : 32 / a.bits;

  Terms volta(const Lane *warp, int lane, int index, bool floats) const {
    const auto member = [&](int number) -> const Lane & { return warp[(lane & 12) + number % 4 + number / 4 * 16]; };
    const int row = lane / 16 * 4 + (floats ? (lane & 1) + (index & 2) : lane % 4), column = floats ? (index & 5) + (lane & 2) : index;
    Terms terms{c.bits == 32 ? c(warp[lane], Start, index) : c(member(row), Start, column), {}};
    for (int k = 0; k < 4; ++k)
      terms.factors.push_back({name.substr(7, 3) == "row" ? a(member(row), Left, k) : a(member(row / 4 * 4 + k), Left, row % 4),
                               name.substr(11, 3) == "col" ? b(member(column), Right, k) : b(member(column / 4 * 4 + k), Right, column % 4)});
    return terms;
  }

  double left(const Lane *warp, int row, int k) const {
    return a(warp[row % 8 * 4 + k / perRegister % 4], Left, (k / perRegister / 4 * slices + row / 8) * perRegister + k % perRegister);
  }

  // Which column of the dense A is kept as column k of the sparse one. Metadata counts in units of 8 or 16 bits.
  int kept(int warp, int row, int k) const {
    const int unitBits = a.bits > 8 ? 16 : 8, unit = k * a.bits / unitBits, units = depth / 2 * a.bits / unitBits;
    const int holder = (name[2] - '0') * units / 8 + (unitBits == 16 ? unit / 8 : unit / 16 * 2 + row / 8);
    const int place = metadata(name.c_str(), 32 * warp + row % 8 * 4 + holder) >> (unitBits == 16 ? row / 8 * 16 + unit % 8 * 2 : unit % 16 * 2) & 3;
    return ((unit / 2 * 4 + place) * unitBits + k * a.bits % unitBits) / a.bits;
  }

  Terms usual(const Lane *warp, int number, int lane, int index) const {
    const int row = lane / 4 + index / 2 * 8, column = lane % 4 * 2 + index % 2;
    const bool sparse = name[0] == 's';
    const auto right = [&](int k) { return b(warp[column * 4 + k / perRegister % 4], Right, k / perRegister / 4 * perRegister + k % perRegister); };
    Terms terms{c(warp[lane], Start, index), {}};
    for (int k = 0; k < depth >> sparse; ++k) terms.factors.push_back({left(warp, row, k), right(sparse ? kept(number, row, k) : k)});
    return terms;
  }
};

// Follows `move` on the host.
void verifyMoves(std::vector<Lane> lanes, const Lane *after, bool transposed) {
  for (int first = 0; first < Blocks * Threads; first += 32)
    for (int trip = tripsOf(first % Threads / 32); trip > 0; --trip) {
      const auto item = [&](int matrix, int offset, int row, int column) { return lanes[first + ((8 * matrix + row) * 5 + 3) % 32].operands[Left] + offset + 2 * column; };
      const int loads[7][2] = {{0, 0}, {0, 48}, {1, 48}, {0, 0}, {1, 0}, {2, 0}, {3, 0}}, stores[7][2] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {0, 16}, {1, 16}, {0, 32}};
      uint16_t held[7][8][8];
      for (int at = 0; at < 7 * 64; ++at) {
        const int r = at / 64, row = at / 8 % 8, column = at % 8;
        memcpy(transposed != (r == 2) ? &held[r][column][row] : &held[r][row][column], item(loads[r][0], loads[r][1], row, column), 2);
      }
      for (int at = 0; at < 7 * 64; ++at) {
        const int r = at / 64, row = at / 8 % 8, column = at % 8;
        memcpy(item(stores[r][0], stores[r][1], row, column), first / Threads % 2 ? &held[r][column][row] : &held[r][row][column], 2);
      }
    }
  for (int at = 0; at < Blocks * Threads; ++at)
    if (memcmp(lanes[at].operands[Left], after[at].operands[Start], 64)) return (void)printf("wrong: moves, thread %d\n", at);
}

void run(const Product &product, Lane *lanes) {
  const std::string &name = product.name;
  std::vector<std::string> types;
  std::istringstream words(name);
  for (std::string word; std::getline(words, word, '.');)
    if (word[0] != 'm' && word[1] != 'p' && isdigit(word.back())) types.push_back(word);
  types.resize(4, "s32");
  fill(lanes, formatOf(types[1]), formatOf(types[2]), formatOf(types[3]));
  // A sparse product need not skip an infinity, so its B has none.
  for (int at = 0; name[0] == 's' && at < Threads; ++at) memcpy(lanes[NotFinite * Threads + at].operands[Right], lanes[at].operands[Right], 64);
  const std::vector<Lane> before(lanes, lanes + Blocks * Threads);
  product.kernel<<<Blocks, Threads>>>(lanes);
  if (cudaDeviceSynchronize() != cudaSuccess) printf("wrong: the launch failed\n");

  const int count = product.sumBytes * 8 / bitsIn(types[0]);
  const Layout layout{name, types[1], types[2], types[3], atoi(&name[name.find('k') + 1])};
  report(name, lanes, formatOf(types[0]), count, layout.depth);
  if (name[1] == 'o') return verifyMoves(before, lanes, name != "moves");
  verify(name, before, lanes, types[0], count, [&](int warp) { return product.kernel == widen ? 1 : tripsOf(warp); }, [&](const Lane *warp, int lane, int index) {
    return count == 8 ? layout.volta(warp, lane, index, types[0] == "f32") : layout.usual(warp, (warp - &before[0]) % Threads / 32, lane, index);
  });
}

int main() {
  Lane *lanes;
  cudaMallocManaged(&lanes, Blocks * Threads * sizeof *lanes);
  products.push_back({"m8n8k4.row.col.f32.f16.f16.f16", widen, 32});
  products.push_back({"moves", move<false>, 64});
  products.push_back({"moves.trans", move<true>, 64});
  for (const Product &product : products) run(product, lanes);
}
