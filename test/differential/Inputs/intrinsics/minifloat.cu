// The formats of 8, 6 and 4 bits.
#include "narrow.h"
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#define OPERANDS                                                                                   \
  const float2 Floats = {In.F[0], In.F[1]};                                                        \
  const double2 Doubles = {In.D[0], In.D[1]};                                                      \
  const auto Halves = as<__half2>(In.HalfPairs[0]);                                                \
  const auto Bfloats = as<__nv_bfloat162>(In.BfloatPairs[0])

__host__ __device__ __attribute__((noinline)) void fp8(const Operands &In, Recorder &Record,
                                                       __nv_saturation_t Saturation,
                                                       __nv_fp8_interpretation_t Format) {
  OPERANDS;
  CHECK(__nv_cvt_bfloat16raw2_to_fp8x2(Bfloats, Saturation, Format));
  CHECK(__nv_cvt_bfloat16raw_to_fp8(Bfloats.x, Saturation, Format));
  CHECK(__nv_cvt_double2_to_fp8x2(Doubles, Saturation, Format));
  CHECK(__nv_cvt_double_to_fp8(In.D[0], Saturation, Format));
  CHECK(__nv_cvt_float2_to_fp8x2(Floats, Saturation, Format));
  CHECK(__nv_cvt_float_to_fp8(In.F[0], Saturation, Format));
  CHECK(__nv_cvt_halfraw2_to_fp8x2(Halves, Saturation, Format));
  CHECK(__nv_cvt_halfraw_to_fp8(Halves.x, Saturation, Format));
  CHECK(__half(__nv_cvt_fp8_to_halfraw(In.U[0], Format)));
  CHECK(__half2(__nv_cvt_fp8x2_to_halfraw2(In.U[0], Format)));
}

__host__ __device__ __attribute__((noinline)) void
scale(const Operands &In, Recorder &Record, __nv_saturation_t Saturation, cudaRoundMode Mode) {
  const float2 Floats = {In.F[0], In.F[1]};
  const double2 Doubles = {In.D[0], In.D[1]};
  const auto Bfloats = as<__nv_bfloat162>(In.BfloatPairs[0]);
  CHECK(__nv_cvt_bfloat162raw_to_e8m0x2(Bfloats, Saturation, Mode));
  CHECK(__nv_cvt_bfloat16raw_to_e8m0(Bfloats.x, Saturation, Mode));
  CHECK(__nv_cvt_double2_to_e8m0x2(Doubles, Saturation, Mode));
  CHECK(__nv_cvt_double_to_e8m0(In.D[0], Saturation, Mode));
  CHECK(__nv_cvt_float2_to_e8m0x2(Floats, Saturation, Mode));
  CHECK(__nv_cvt_float_to_e8m0(In.F[0], Saturation, Mode));
}

__host__ __device__ __attribute__((noinline)) void
fp6(const Operands &In, Recorder &Record, __nv_fp6_interpretation_t Format, cudaRoundMode Mode) {
  OPERANDS;
  CHECK(__nv_cvt_bfloat16raw2_to_fp6x2(Bfloats, Format, Mode));
  CHECK(__nv_cvt_bfloat16raw_to_fp6(Bfloats.x, Format, Mode));
  CHECK(__nv_cvt_double2_to_fp6x2(Doubles, Format, Mode));
  CHECK(__nv_cvt_double_to_fp6(In.D[0], Format, Mode));
  CHECK(__nv_cvt_float2_to_fp6x2(Floats, Format, Mode));
  CHECK(__nv_cvt_float_to_fp6(In.F[0], Format, Mode));
  CHECK(__nv_cvt_halfraw2_to_fp6x2(Halves, Format, Mode));
  CHECK(__nv_cvt_halfraw_to_fp6(Halves.x, Format, Mode));
  CHECK(__half(__nv_cvt_fp6_to_halfraw(In.U[0] & 0x3f, Format)));
  CHECK(__half2(__nv_cvt_fp6x2_to_halfraw2(In.U[0] & 0x3f3f, Format)));
}

__host__ __device__ __attribute__((noinline)) void
fp4(const Operands &In, Recorder &Record, __nv_fp4_interpretation_t Format, cudaRoundMode Mode) {
  OPERANDS;
  CHECK(__nv_cvt_bfloat16raw2_to_fp4x2(Bfloats, Format, Mode));
  CHECK(__nv_cvt_bfloat16raw_to_fp4(Bfloats.x, Format, Mode));
  CHECK(__nv_cvt_double2_to_fp4x2(Doubles, Format, Mode));
  CHECK(__nv_cvt_double_to_fp4(In.D[0], Format, Mode));
  CHECK(__nv_cvt_float2_to_fp4x2(Floats, Format, Mode));
  CHECK(__nv_cvt_float_to_fp4(In.F[0], Format, Mode));
  CHECK(__nv_cvt_halfraw2_to_fp4x2(Halves, Format, Mode));
  CHECK(__nv_cvt_halfraw_to_fp4(Halves.x, Format, Mode));
  CHECK(__half(__nv_cvt_fp4_to_halfraw(In.U[0] & 0xf, Format)));
  CHECK(__half2(__nv_cvt_fp4x2_to_halfraw2(In.U[0], Format)));
}

template <class One, class Two, class Four>
__host__ __device__ void types(const Operands &In, Recorder &Record) {
  OPERANDS;
  const One Single(In.F[0]);
  const Two Pair(Floats);
  const Four Quad(Halves, as<__half2>(In.HalfPairs[1]));
  CHECK(sizeof(One) + 8 * sizeof(Two) + 64 * sizeof(Four) + 512 * alignof(Four));
  CHECK(Single.__x);
  CHECK(One(Doubles.x).__x);
  CHECK(One(Bfloats.x).__x);
  CHECK(One(int(In.U[0])).__x);
  CHECK(One(In.L).__x);
  CHECK(float(Single));
  CHECK(__half(Single));
  CHECK_AS("bfloat16(Single)", __nv_bfloat16(Single));
  CHECK(bool(Single));
  CHECK(int(Single));
  CHECK(static_cast<unsigned char>(Single));
  CHECK(static_cast<long long>(Single));
  CHECK(Pair.__x);
  CHECK(float2(Pair));
  CHECK(__half2(Pair));
  CHECK(Quad.__x);
  CHECK(float4(Quad).z);
  CHECK(Four(make_float4(In.F[0], In.F[1], In.F[2], 1)).__x);
}

__device__ void onDevice(const Operands &In, Recorder &Record) {
  CHECK_AS("e8m0_to_bf16raw", __nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(In.U[0])));
  CHECK_AS("e8m0x2_to_bf162raw", __nv_bfloat162(__nv_cvt_e8m0x2_to_bf162raw(In.U[0])));
  for (int Variant = 0; Variant < 4; ++Variant) {
    const __nv_saturation_t Saturation = Variant & 1 ? __NV_SATFINITE : __NV_NOSAT;
    fp8(In, Record, Saturation, Variant & 2 ? __NV_E5M2 : __NV_E4M3);
    scale(In, Record, Saturation, Variant & 2 ? cudaRoundPosInf : cudaRoundZero);
    fp6(In, Record, Variant & 1 ? __NV_E3M2 : __NV_E2M3,
        Variant & 2 ? cudaRoundZero : cudaRoundNearest);
  }
  fp4(In, Record, __NV_E2M1, cudaRoundNearest);
  fp4(In, Record, __NV_E2M1, cudaRoundZero);
  types<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(In, Record);
  types<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>(In, Record);
  types<__nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3>(In, Record);
  types<__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2>(In, Record);
  types<__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1>(In, Record);
}

__host__ __device__ void onBoth(const Operands &In, Recorder &Record) {
  types<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(In, Record);
}
