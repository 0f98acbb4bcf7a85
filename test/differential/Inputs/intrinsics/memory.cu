// Cache hints, atomics and address spaces.
#include "narrow.h"

__device__ uint4 Pattern = {0x01020304, 0x05060708, 0x090a0b0c, 0x0d0e0f10};
__device__ uint4 Cells[Samples];
__constant__ unsigned Answer = 42;

template <class Type> __device__ Type *cellOf(const Recorder &Record) {
  return reinterpret_cast<Type *>(&Cells[Record.Sample]);
}

template <class Type> __device__ unsigned long long digest(const Type &Value) {
  unsigned long long Sum = 0;
  for (unsigned Index = 0; Index < sizeof Value; ++Index)
    Sum = Sum * 257 + reinterpret_cast<const unsigned char *>(&Value)[Index];
  return Sum;
}

template <class Type> __device__ void hints(const Operands &In, Recorder &Record) {
  Type *Cell = cellOf<Type>(Record);
  const Type *Constant = reinterpret_cast<const Type *>(&Pattern);
  const auto value = [&](unsigned Seed) {
    return as<Type>(make_uint4(In.U[0] + Seed, In.U[1], In.U[2], Seed));
  };
  CHECK(digest(__ldg(Constant)));
  __stwb(Cell, value(0));
  CHECK(digest(__ldca(Cell)));
  __stcs(Cell, value(1));
  CHECK(digest(__ldcs(Cell)));
  CHECK(digest(__ldlu(Cell)));
  __stcg(Cell, value(2));
  CHECK(digest(__ldcg(Cell)));
  __stwt(Cell, value(3));
  CHECK(digest(__ldcv(Cell)));
}

// Records what the call returns and what it leaves.
#define ATOMIC(...)                                                                                \
  do {                                                                                             \
    *Cell = Initial;                                                                               \
    const unsigned long long Returned = bitsOf(__VA_ARGS__);                                       \
    CHECK_AS(#__VA_ARGS__, Returned * 31 + bitsOf(*Cell));                                         \
  } while (0)

template <class Type> __device__ void ordered(Type Initial, Type Value, Recorder &Record) {
  Type *Cell = cellOf<Type>(Record);
  ATOMIC(atomicMin(Cell, Value));
  ATOMIC(atomicMin_block(Cell, Value));
  ATOMIC(atomicMin_system(Cell, Value));
  ATOMIC(atomicMax(Cell, Value));
  ATOMIC(atomicMax_block(Cell, Value));
  ATOMIC(atomicMax_system(Cell, Value));
  ATOMIC(atomicAnd(Cell, Value));
  ATOMIC(atomicAnd_block(Cell, Value));
  ATOMIC(atomicAnd_system(Cell, Value));
  ATOMIC(atomicOr(Cell, Value));
  ATOMIC(atomicOr_block(Cell, Value));
  ATOMIC(atomicOr_system(Cell, Value));
  ATOMIC(atomicXor(Cell, Value));
  ATOMIC(atomicXor_block(Cell, Value));
  ATOMIC(atomicXor_system(Cell, Value));
}

template <class Type> __device__ void added(Type Initial, Type Value, Recorder &Record) {
  Type *Cell = cellOf<Type>(Record);
  ATOMIC(atomicAdd(Cell, Value));
  ATOMIC(atomicAdd_block(Cell, Value));
  ATOMIC(atomicAdd_system(Cell, Value));
}

__device__ void words(unsigned Initial, unsigned Value, Recorder &Record) {
  unsigned *Cell = cellOf<unsigned>(Record);
  ATOMIC(atomicSub(Cell, Value));
  ATOMIC(atomicSub_block(Cell, Value));
  ATOMIC(atomicSub_system(Cell, Value));
  ATOMIC(atomicExch(Cell, Value));
  ATOMIC(atomicExch_block(Cell, Value));
  ATOMIC(atomicExch_system(Cell, Value));
  ATOMIC(atomicInc(Cell, Value));
  ATOMIC(atomicInc_block(Cell, Value));
  ATOMIC(atomicInc_system(Cell, Value));
  ATOMIC(atomicDec(Cell, Value));
  ATOMIC(atomicDec_block(Cell, Value));
  ATOMIC(atomicDec_system(Cell, Value));
  ATOMIC(atomicCAS(Cell, Value, 7));
  ATOMIC(atomicCAS_block(Cell, Value, 7));
  ATOMIC(atomicCAS_system(Cell, Value, 7));
}

template <class Type> __device__ void narrow(Type Initial, Type Value, Recorder &Record) {
  Type *Cell = cellOf<Type>(Record) + 1;
  ATOMIC(atomicAdd(Cell, Value));
}

__device__ void shorts(unsigned short Initial, unsigned short Value, Recorder &Record) {
  unsigned short *Cell = cellOf<unsigned short>(Record) + 1;
  ATOMIC(atomicCAS(Cell, Value, 7));
}

__device__ void contended(Recorder &Record) {
  __shared__ __half Halves[2];
  __shared__ __nv_bfloat162 Bfloats;
  if (threadIdx.x == 0) {
    Halves[0] = Halves[1] = __float2half(0);
    Bfloats = __float2bfloat162_rn(0);
  }
  __syncthreads();
  __nanosleep(threadIdx.x);
  atomicAdd(&Halves[threadIdx.x % 2], __float2half(1 + threadIdx.x % 2));
  atomicAdd(&Bfloats, __floats2bfloat162_rn(1, -2));
  __syncthreads();
  CHECK(Halves[0]);
  CHECK(Halves[1]);
  CHECK(Bfloats);
}

__device__ void spaces(const Operands &In, Recorder &Record) {
  __shared__ unsigned Shared[128];
  unsigned Local[4] = {};
  Shared[threadIdx.x] = Local[In.U[0] % 4] = In.U[1];
  unsigned *const Places[] = {&Shared[threadIdx.x], &Local[In.U[0] % 4], cellOf<unsigned>(Record)};
  *Places[2] = In.U[2];
  const void *Any = Places[In.U[2] % 3];
  CHECK(__isShared(Any) + 2 * __isLocal(Any) + 4 * __isGlobal(Any));
  CHECK(__cvta_generic_to_shared(Places[0]) - __cvta_generic_to_shared(Shared));
  CHECK(*(unsigned *)__cvta_shared_to_generic(unsigned(__cvta_generic_to_shared(Places[0]))));
  CHECK(*(unsigned *)__cvta_local_to_generic(__cvta_generic_to_local(Places[1])));
  CHECK(*(unsigned *)__cvta_global_to_generic(__cvta_generic_to_global(Places[2])));
  CHECK(*(unsigned *)__cvta_constant_to_generic(__cvta_generic_to_constant(&Answer)));
  if (In.U[0] == 0x12345678) { // No sample; these end the program.
    __brkpt();
    __trap();
  }
}

__device__ void onDevice(const Operands &In, Recorder &Record) {
  hints<signed char>(In, Record);
  hints<__nv_bfloat16>(In, Record);
  hints<__half2>(In, Record);
  hints<ushort4>(In, Record);
  hints<float4>(In, Record);
  const int I0 = In.U[0], I1 = In.U[1];
  ordered<int>(I0, I1, Record);
  ordered<long long>(In.L, I1, Record);
  ordered<unsigned long long>(In.L, I1, Record);
  words(I0, I1, Record);
  shorts(I0, I1, Record);
  // NVIDIA's float atomics flush subnormal numbers, so these are whole numbers.
  added<int>(I0, I1, Record);
  added<float>(I0, I1, Record);
  added<double>(In.D[0], In.D[1], Record);
  added<float2>(make_float2(I0, 1), make_float2(I1, I0), Record);
  float4 *Four = cellOf<float4>(Record);
  *Four = make_float4(1, 2, I0, 4);
  CHECK(atomicAdd(Four, make_float4(5, 6, I1, 8)).z);
  CHECK(digest(*Four));
  narrow(as<__half>(In.HalfPairs[0]), as<__half>(In.HalfPairs[1]), Record);
  narrow(as<__half2>(In.HalfPairs[0]), as<__half2>(In.HalfPairs[1]), Record);
  narrow(as<__nv_bfloat16>(In.BfloatPairs[0]), as<__nv_bfloat16>(In.BfloatPairs[1]), Record);
  narrow(as<__nv_bfloat162>(In.BfloatPairs[0]), as<__nv_bfloat162>(In.BfloatPairs[1]), Record);
  narrow(float(I0), float(I1), Record);
  contended(Record);
  spaces(In, Record);
}

__host__ __device__ void onBoth(const Operands &, Recorder &) {}
