// Whole asm statements, in the shapes that projects write them. Each function's results over a
// block of threads are printed as a hash; programs.txt is what an NVIDIA GPU printed.
#include <cstdint>
#include <cstdio>

#define DEVICE __device__ __forceinline__

struct Env {
  uint32_t A, B, C;
  uint32_t *Own;    // Eight words of global memory.
  uint32_t *Shared; // Eight words of shared memory.
};

DEVICE uint64_t both(uint32_t High, uint32_t Low) { return uint64_t(High) << 32 | Low; }

DEVICE uint64_t outputsAreWrittenLast(Env E) {
  uint32_t X = E.A, Y = E.B;
  asm("{ .reg .b32 t; mov.b32 t, %2; add.u32 %0, %3, 1; sub.u32 %1, t, 1; }"
      : "=r"(X), "=r"(Y)
      : "r"(X), "r"(Y));
  return both(X, Y);
}

DEVICE uint64_t operandsAreEvaluatedOnce(Env E) {
  uint32_t *Next = E.Own, Square, Count = 0;
  asm("mul.lo.u32 %0, %1, %1;" : "=r"(Square) : "r"(*Next++));
  asm("add.u32 %0, %1, %1;" : "=r"(*Next++) : "r"(Square));
  asm("mov.u32 %0, 7;" : "=r"(Square) : "r"(Count++));
  return both(E.Own[1] + Square, uint32_t(Next - E.Own) + 16 * Count);
}

DEVICE uint64_t registersAreBits(Env E) {
  int Signed = int(E.A), Shifted;
  float Real = float(E.B), Flipped, Halves;
  asm("shr.u32 %0, %1, 3;" : "=r"(Shifted) : "r"(Signed));
  asm("xor.b32 %0, %1, 0x80000000;" : "=f"(Flipped) : "f"(Real));
  asm("and.b32 %0, %1, 0x3fff3fff;" : "=r"(reinterpret_cast<uint32_t &>(Halves)) : "r"(E.C));
  return both(Shifted, __float_as_uint(Flipped) ^ reinterpret_cast<uint32_t &>(Halves));
}

DEVICE uint64_t packsAndUnpacks(Env E) {
  uint32_t Low, High, Word;
  uint64_t Long;
  double Real = E.A;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(Low), "=r"(High) : "d"(Real));
  asm("mov.b64 %0, {%1, %2};" : "=l"(Long) : "r"(High), "r"(Low));
  asm("{ .reg .b16 a, b; .reg .b8 c<4>; mov.b32 {a, b}, %1; mov.b16 {c0, c1}, a; mov.b16 {c2, c3}, "
      "b;"
      "  mov.b32 %0, {c3, c0, c2, c1}; }"
      : "=r"(Word)
      : "r"(E.B));
  asm("mov.b64 {_, %0}, %1;" : "=r"(High) : "l"(Long));
  return Long + Word + High;
}

template <int Shift> DEVICE uint32_t withConstants(uint32_t X) {
  asm("{ .reg .s32 t; shl.b32 t, %0, %1; add.s32 t, t, -5; xor.b32 t, t, (1 << 20) | 017;"
      "  mad.lo.s32 %0, t, %1 * 4 + 1, WARP_SZ; }"
      : "+r"(X)
      : "n"(Shift + 1));
  return X;
}

DEVICE uint64_t constants(Env E) {
  float Real = float(E.B & 0xffff);
  double Long = E.C;
  asm("fma.rn.f32 %0, %0, 0f3FB8AA3B, -1.5e-1;" : "+f"(Real));
  asm("mul.rn.f64 %0, %0, 0dBFE62E42FEFA39EF;" : "+d"(Long));
  asm("min.f32 %0, %0, 0f7F800000;" : "+f"(Real));
  return both(withConstants<2>(E.A), __float_as_uint(Real)) ^ __double_as_longlong(Long);
}

#define ADD_FIRST(Sum, X, Y) asm volatile("add.cc.u64 %0, %1, %2;" : "=l"(Sum) : "l"(X), "l"(Y))
#define ADD_MORE(Sum, X) asm volatile("addc.cc.u64 %0, %0, %1;" : "+l"(Sum) : "l"(X));
#define TEXT_OF(Words) #Words
#define WORD "u32"

DEVICE uint32_t takeCarry() {
  uint32_t Flag;
  asm volatile("addc." WORD " %0, 0, 0;" : "=r"(Flag));
  return Flag;
}

DEVICE uint64_t carryCrossesMacrosAndFunctions(Env E) {
  uint64_t Limbs[3] = {both(E.A, E.B), ~0ull, both(E.C, E.A)};
  ADD_FIRST(Limbs[0], Limbs[0], both(E.C, E.C));
#pragma unroll
  for (int Limb = 1; Limb < 3; ++Limb)
    ADD_MORE(Limbs[Limb], uint64_t(Limb - 1) * both(E.B, 1))
  return Limbs[0] ^ Limbs[1] * 3 ^ Limbs[2] * 5 ^ takeCarry();
}

DEVICE uint64_t borrows(Env E) {
  uint32_t Low, High, Mask;
  asm("sub.cc.u32 %0, %3, %4; subc.cc.u32 %1, %5, %5; subc.u32 %2, 0, 0;"
      : "=r"(Low), "=r"(High), "=r"(Mask)
      : "r"(E.A), "r"(E.B), "r"(E.C));
  return both(High, Low) + Mask;
}

DEVICE uint64_t borrowReadAsCarry(Env E) {
  uint32_t Difference, Mask;
  asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(Difference) : "r"(E.A), "r"(E.B));
  const uint32_t Flag = takeCarry();
  asm volatile("{ .reg .u32 t; add.cc.u32 t, %1, %2; subc.u32 %0, 0, 0; }"
               : "=r"(Mask)
               : "r"(E.A), "r"(E.C));
  return both(Difference + Flag, Mask);
}

DEVICE uint64_t branches(Env E) {
  uint32_t Steps = 0, Value = E.A >> (E.B & 31);
  asm("{\n"
      "  .reg .pred done;\n"
      "again:\n"
      "  setp.eq.u32 done, %1, 0;  // until no bit is left\n"
      "  @done bra out;\n"
      "  shr.u32 %1, %1, 1;\n"
      "  add.u32 %0, %0, 1;\n"
      "  bra again;\n"
      "out:\n"
      "}"
      : "+r"(Steps), "+r"(Value));
  return Steps;
}

DEVICE uint64_t innerScopes(Env E) {
  uint32_t t;
  asm("{ .reg .u32 t; mov.u32 t, %1; { .reg .u32 t; not.b32 t, %2; mov.u32 %0, t; } add.u32 %0, "
      "%0, t; }"
      : "=r"(t)
      : "r"(E.A), "r"(E.B));
  return t;
}

DEVICE uint64_t registersLastAcrossStatements(Env E) {
  uint32_t Result = E.C;
  asm volatile("{ .reg .pred smaller;");
  asm volatile("setp.lt.u32 smaller, %0, %1;" ::"r"(E.A), "r"(E.B));
  asm volatile("@smaller mov.u32 %0, 1;" : "+r"(Result));
  asm volatile("}");
  return Result;
}

DEVICE uint64_t scansAWarp(Env E) {
  uint32_t Sum = E.A;
  for (int Step = 1; Step < 32; Step *= 2)
    asm volatile(
        "{ .reg .u32 r; .reg .pred p; shfl.sync.up.b32 r|p, %1, %2, 0, -1; @p add.u32 r, r, %1;"
        "  mov.u32 %0, r; }"
        : "=r"(Sum)
        : "r"(Sum), "r"(Step));
  return Sum;
}

DEVICE uint64_t followsPointers(Env E) {
  uint32_t *Loaded, *Global, Word, IsShared;
  int64_t Extended;
  asm volatile("st.u64 [%0+16], %1;" ::"l"(E.Own), "l"(E.Own + 2) : "memory");
  asm volatile("ld.u64 %0, [%1+%2];"
               : "=l"(Loaded)
               : "l"(E.Own), "n"(2 * sizeof(void *))
               : "memory");
  asm("cvta.to.global.u64 %0, %1;" : "=l"(Global) : "l"(Loaded));
  asm volatile("ld.global.u32 %0, [%1+-4];" : "=r"(Word) : "l"(Global) : "memory");
  asm volatile("ld.global.s8 %0, [%1];" : "=l"(Extended) : "l"(Global) : "memory");
  asm("{ .reg .pred s, g; isspacep.shared s, %1; isspacep.global g, %2; and.pred s, s, g; selp.u32 "
      "%0, 1, 0, s; }"
      : "=r"(IsShared)
      : "l"(E.Shared), "l"(E.Own));
  return Extended + Word + IsShared;
}

DEVICE uint64_t convertsSharedAddresses(Env E) {
  uint32_t Offset, *Back;
  asm("{ .reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a; }"
      : "=r"(Offset)
      : "l"(E.Shared));
  asm volatile("st.shared.v2.u32 [%0], {%1, %2};" ::"r"(Offset), "r"(E.A), "r"(E.B) : "memory");
  asm("cvta.shared.u64 %0, %1;" : "=l"(Back) : "l"(uint64_t(Offset + 4)));
  return both(E.Shared[0], *Back);
}

DEVICE uint64_t dropsCachePolicies(Env E) {
  uint64_t Policy, Other;
  uint32_t Word;
  asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(Policy));
  asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(Other));
  asm volatile("ld.global.L2::cache_hint.u32 %0, [%1], %2;"
               : "=r"(Word)
               : "l"(E.Own), "l"(Policy)
               : "memory");
  asm volatile("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 8, %2; cp.async.commit_group; "
               "cp.async.wait_group 0;" ::"r"(uint32_t(__cvta_generic_to_shared(E.Shared))),
               "l"(E.Own), "l"(Other)
               : "memory");
  return both(Word, E.Shared[1]);
}

DEVICE uint64_t readsClocks(Env) {
  uint64_t First, Second, Early, Late;
  uint32_t Short;
  asm volatile(
      "mov.u64 %0, %%clock64; nanosleep.u32 100; mov.u64 %1, %%clock64; mov.u32 %2, %clock;"
      : "=l"(First), "=l"(Second), "=r"(Short));
  asm volatile("mov.u64 %0, %%globaltimer; mov.u64 %1, %%globaltimer;" : "=l"(Early), "=l"(Late));
  return both(Second >= First && Short - uint32_t(First) < 1u << 30, Late >= Early);
}

DEVICE uint64_t keepsItsStatementWhole(Env E) {
  uint32_t X = E.A;
  if (E.B & 1)
    asm("not.b32 %0, %0; brev.b32 %0, %0;" : "+r"(X));
  else
    asm(TEXT_OF(neg.s32) " %0, %0; rem.u32 %0, %0, 1000;" : "+r"(X));
  asm volatile("" : "+r"(X));
  return X;
}

#define EACH(Do)                                                                                   \
  Do(outputsAreWrittenLast) Do(operandsAreEvaluatedOnce) Do(registersAreBits) Do(packsAndUnpacks)  \
      Do(constants) Do(carryCrossesMacrosAndFunctions) Do(borrows) Do(borrowReadAsCarry)           \
          Do(branches) Do(innerScopes) Do(registersLastAcrossStatements) Do(scansAWarp)            \
              Do(followsPointers) Do(convertsSharedAddresses) Do(dropsCachePolicies)               \
                  Do(readsClocks) Do(keepsItsStatementWhole)

constexpr int Threads = 128;

template <uint64_t (*Function)(Env)> __global__ void run(uint32_t *Memory, uint64_t *Results) {
  __shared__ __align__(16) uint32_t Shared[8 * Threads];
  const uint32_t Thread = threadIdx.y * blockDim.x + threadIdx.x;
  uint32_t *Own = Memory + 8 * Thread;
  for (uint32_t Word = 0; Word < 8; ++Word)
    Own[Word] = (Thread * 8 + Word + 1) * (Thread * 2 + 0x9e3779b9u);
  Results[Thread] = Function({Own[0], Own[3], Own[6], Own, Shared + 8 * Thread});
}

__global__ void leaveEarly(uint32_t *, uint64_t *Results) {
  const uint32_t Thread = threadIdx.y * blockDim.x + threadIdx.x;
  Results[Thread] = 1;
  asm volatile("{ .reg .pred odd; setp.ne.u32 odd, %0, 0; @odd exit; }" ::"r"(Thread & 1)
               : "memory");
  if (Thread > Threads)
    asm volatile("trap;");
  Results[Thread] = 2;
}

int report(const char *Name, const uint64_t *Results) {
  uint64_t Host[Threads], Hash = 0;
  if (cudaMemcpy(Host, Results, sizeof Host, cudaMemcpyDeviceToHost) != cudaSuccess)
    return 1;
  for (uint64_t Value : Host)
    Hash = (Hash ^ Hash >> 29) * 0x100000001b3ull + Value;
  printf("%016llx %s\n", (unsigned long long)Hash, Name);
  return 0;
}

int main() {
  uint32_t *Memory;
  uint64_t *Results;
  if (cudaMalloc(&Memory, 8 * Threads * sizeof *Memory) ||
      cudaMalloc(&Results, Threads * sizeof *Results))
    return 1;
  const dim3 Block(Threads / 4, 4);
  int Failures = 0;
#define RUN(Function)                                                                              \
  run<Function><<<1, Block>>>(Memory, Results);                                                    \
  Failures += report(#Function, Results);
  EACH(RUN)
  leaveEarly<<<1, Block>>>(Memory, Results);
  return Failures + report("leaveEarly", Results);
}
