// Arithmetic and comparisons, first on half and then on bfloat16.
#include "narrow.h"

template <class Pair> __device__ void deviceOnly(const unsigned *Words, Recorder &Record) {
  const Pair P0 = as<Pair>(Words[0]), P1 = as<Pair>(Words[1]), P2 = as<Pair>(Words[2]);
  const auto S0 = P0.x, S1 = P1.x, S2 = P2.x;
  CHECK(__hcmadd(P0, P1, P2));
  CHECK(__hfma(S0, S1, S2));
  CHECK(__hfma2(P0, P1, P2));
  CHECK(__hfma2_relu(P0, P1, P2));
  CHECK(__hfma2_sat(P0, P1, P2));
  CHECK(__hfma_relu(S0, S1, S2));
  CHECK(__hfma_sat(S0, S1, S2));
  CHECK(h2ceil(P0));
  CHECK(h2floor(P0));
  CHECK(h2rint(P0));
  CHECK(h2trunc(P0));
  CHECK(hceil(S0));
  CHECK(hfloor(S0));
  CHECK(hrint(S0));
  CHECK(htrunc(S0));
  // These run on the host too, but there CUDA's do not order the zeros as on the device.
  CHECK(__hmax2_nan(P0, P1));
  CHECK(__hmax_nan(S0, S1));
  CHECK(__hmin2_nan(P0, P1));
  CHECK(__hmin_nan(S0, S1));
  const double Tangent = tanh(double(float(S0)));
  CHECK(near(float(htanh(S0)), Tangent, 0x1p-7, 0x1p-24));
  CHECK(near(float(h2tanh(P0).x), Tangent, 0x1p-7, 0x1p-24));
  CHECK(near(float(htanh_approx(S0)), Tangent, 0, 0x1p-8));
  CHECK(near(float(h2tanh_approx(P0).x), Tangent, 0, 0x1p-8));
  CHECK(near(float(hsqrt(S0)), sqrt(double(float(S0))), 0x1p-7));
  CHECK(near(float(hlog(S0)), log(double(float(S0))), 0x1p-7));
}

template <class Pair> __host__ __device__ void portable(const unsigned *Words, Recorder &Record) {
  const Pair P0 = as<Pair>(Words[0]), P1 = as<Pair>(Words[1]);
  const auto S0 = P0.x, S1 = P1.x;
  CHECK(__h2div(P0, P1));
  CHECK(__habs(S0));
  CHECK(__habs2(P0));
  CHECK(__hadd(S0, S1));
  CHECK(__hadd2(P0, P1));
  CHECK(__hadd2_rn(P0, P1));
  CHECK(__hadd2_sat(P0, P1));
  CHECK(__hadd_rn(S0, S1));
  CHECK(__hadd_sat(S0, S1));
  CHECK(__hbeq2(P0, P1));
  CHECK(__hbequ2(P0, P1));
  CHECK(__hbge2(P0, P1));
  CHECK(__hbgeu2(P0, P1));
  CHECK(__hbgt2(P0, P1));
  CHECK(__hbgtu2(P0, P1));
  CHECK(__hble2(P0, P1));
  CHECK(__hbleu2(P0, P1));
  CHECK(__hblt2(P0, P1));
  CHECK(__hbltu2(P0, P1));
  CHECK(__hbne2(P0, P1));
  CHECK(__hbneu2(P0, P1));
  CHECK(__hdiv(S0, S1));
  CHECK(__heq(S0, S1));
  CHECK(__heq2(P0, P1));
  CHECK(__heq2_mask(P0, P1));
  CHECK(__hequ(S0, S1));
  CHECK(__hequ2(P0, P1));
  CHECK(__hequ2_mask(P0, P1));
  CHECK(__hge(S0, S1));
  CHECK(__hge2(P0, P1));
  CHECK(__hge2_mask(P0, P1));
  CHECK(__hgeu(S0, S1));
  CHECK(__hgeu2(P0, P1));
  CHECK(__hgeu2_mask(P0, P1));
  CHECK(__hgt(S0, S1));
  CHECK(__hgt2(P0, P1));
  CHECK(__hgt2_mask(P0, P1));
  CHECK(__hgtu(S0, S1));
  CHECK(__hgtu2(P0, P1));
  CHECK(__hgtu2_mask(P0, P1));
  CHECK(__hisinf(S0));
  CHECK(__hisnan(S0));
  CHECK(__hisnan2(P0));
  CHECK(__hle(S0, S1));
  CHECK(__hle2(P0, P1));
  CHECK(__hle2_mask(P0, P1));
  CHECK(__hleu(S0, S1));
  CHECK(__hleu2(P0, P1));
  CHECK(__hleu2_mask(P0, P1));
  CHECK(__hlt(S0, S1));
  CHECK(__hlt2(P0, P1));
  CHECK(__hlt2_mask(P0, P1));
  CHECK(__hltu(S0, S1));
  CHECK(__hltu2(P0, P1));
  CHECK(__hltu2_mask(P0, P1));
  CHECK(__hmax2(P0, P1));
  CHECK(__hmin2(P0, P1));
  CHECK(__hmul(S0, S1));
  CHECK(__hmul2(P0, P1));
  CHECK(__hmul2_rn(P0, P1));
  CHECK(__hmul2_sat(P0, P1));
  CHECK(__hmul_rn(S0, S1));
  CHECK(__hmul_sat(S0, S1));
  CHECK(__hne(S0, S1));
  CHECK(__hne2(P0, P1));
  CHECK(__hne2_mask(P0, P1));
  CHECK(__hneg(S0));
  CHECK(__hneg2(P0));
  CHECK(__hneu(S0, S1));
  CHECK(__hneu2(P0, P1));
  CHECK(__hneu2_mask(P0, P1));
  CHECK(__hsub(S0, S1));
  CHECK(__hsub2(P0, P1));
  CHECK(__hsub2_rn(P0, P1));
  CHECK(__hsub2_sat(P0, P1));
  CHECK(__hsub_rn(S0, S1));
  CHECK(__hsub_sat(S0, S1));
  CHECK(__hadd_rn(__hmul_rn(S0, S1), P0.y));
  CHECK(__hadd2_rn(__hmul2_rn(P0, P1), P0));
  // HIP's may give the other zero.
  CHECK(float(__hmax(S0, S1)) + 0.0f);
  CHECK(float(__hmin(S0, S1)) + 0.0f);
}

__device__ void onDevice(const Operands &In, Recorder &Record) {
  deviceOnly<__half2>(In.HalfPairs, Record);
  deviceOnly<__nv_bfloat162>(In.BfloatPairs, Record);
}

__host__ __device__ void onBoth(const Operands &In, Recorder &Record) {
  portable<__half2>(In.HalfPairs, Record);
  portable<__nv_bfloat162>(In.BfloatPairs, Record);
}
