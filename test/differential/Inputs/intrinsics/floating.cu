// Arithmetic with a stated rounding, conversions, and the maths library.
#include "sweep.h"

__device__ void arithmetic(const Operands &In, Recorder &Record) {
  const float F0 = In.F[0], F1 = In.F[1], F2 = In.F[2];
  const double D0 = In.D[0], D1 = In.D[1], D2 = In.D[2];
  CHECK(__fadd_rd(F0, F1));
  CHECK(__fadd_rn(F0, F1));
  CHECK(__fadd_ru(F0, F1));
  CHECK(__fadd_rz(F0, F1));
  CHECK(__fdiv_rd(F0, F1));
  CHECK(__fdiv_rn(F0, F1));
  CHECK(__fdiv_ru(F0, F1));
  CHECK(__fdiv_rz(F0, F1));
  CHECK(__fmaf_ieee_rd(F0, F1, F2));
  CHECK(__fmaf_ieee_rn(F0, F1, F2));
  CHECK(__fmaf_ieee_ru(F0, F1, F2));
  CHECK(__fmaf_ieee_rz(F0, F1, F2));
  CHECK(__fmaf_rd(F0, F1, F2));
  CHECK(__fmaf_rn(F0, F1, F2));
  CHECK(__fmaf_ru(F0, F1, F2));
  CHECK(__fmaf_rz(F0, F1, F2));
  CHECK(__fmul_rd(F0, F1));
  CHECK(__fmul_rn(F0, F1));
  CHECK(__fmul_ru(F0, F1));
  CHECK(__fmul_rz(F0, F1));
  CHECK(__frcp_rd(F0));
  CHECK(__frcp_rn(F0));
  CHECK(__frcp_ru(F0));
  CHECK(__frcp_rz(F0));
  CHECK(__frsqrt_rn(F0));
  CHECK(__fsqrt_rd(F0));
  CHECK(__fsqrt_rn(F0));
  CHECK(__fsqrt_ru(F0));
  CHECK(__fsqrt_rz(F0));
  CHECK(__fsub_rd(F0, F1));
  CHECK(__fsub_rn(F0, F1));
  CHECK(__fsub_ru(F0, F1));
  CHECK(__fsub_rz(F0, F1));
  CHECK(__dadd_rd(D0, D1));
  CHECK(__dadd_rn(D0, D1));
  CHECK(__dadd_ru(D0, D1));
  CHECK(__dadd_rz(D0, D1));
  CHECK(__ddiv_rd(D0, D1));
  CHECK(__ddiv_rn(D0, D1));
  CHECK(__ddiv_ru(D0, D1));
  CHECK(__ddiv_rz(D0, D1));
  CHECK(__dmul_rd(D0, D1));
  CHECK(__dmul_rn(D0, D1));
  CHECK(__dmul_ru(D0, D1));
  CHECK(__dmul_rz(D0, D1));
  CHECK(__drcp_rd(D0));
  CHECK(__drcp_rn(D0));
  CHECK(__drcp_ru(D0));
  CHECK(__drcp_rz(D0));
  CHECK(__dsqrt_rd(D0));
  CHECK(__dsqrt_rn(D0));
  CHECK(__dsqrt_ru(D0));
  CHECK(__dsqrt_rz(D0));
  CHECK(__dsub_rd(D0, D1));
  CHECK(__dsub_rn(D0, D1));
  CHECK(__dsub_ru(D0, D1));
  CHECK(__dsub_rz(D0, D1));
  CHECK(__fma_rd(D0, D1, D2));
  CHECK(__fma_rn(D0, D1, D2));
  CHECK(__fma_ru(D0, D1, D2));
  CHECK(__fma_rz(D0, D1, D2));
  CHECK(__fadd_rn(__fmul_rn(F0, F1), F2));
  CHECK(__fsub_rn(F0 * F1, F2));
  CHECK(__dmul_rn(D0, D1) + D2);
  CHECK(__saturatef(F0));
  CHECK(fdivide(D0, D1));
}

__device__ void conversions(const Operands &In, Recorder &Record) {
  const float F0 = In.F[0];
  const double D0 = In.D[0];
  const unsigned U0 = In.U[0];
  const unsigned long long Wide = In.L;
  CHECK(__float2int_rd(F0));
  CHECK(__float2int_rn(F0));
  CHECK(__float2int_ru(F0));
  CHECK(__float2int_rz(F0));
  CHECK(__float2ll_rd(F0));
  CHECK(__float2ll_rn(F0));
  CHECK(__float2ll_ru(F0));
  CHECK(__float2ll_rz(F0));
  CHECK(__float2uint_rd(F0));
  CHECK(__float2uint_rn(F0));
  CHECK(__float2uint_ru(F0));
  CHECK(__float2uint_rz(F0));
  CHECK(__float2ull_rd(F0));
  CHECK(__float2ull_rn(F0));
  CHECK(__float2ull_ru(F0));
  CHECK(__float2ull_rz(F0));
  CHECK(__double2float_rd(D0));
  CHECK(__double2float_rn(D0));
  CHECK(__double2float_ru(D0));
  CHECK(__double2float_rz(D0));
  CHECK(__double2hiint(D0));
  CHECK(__double2int_rd(D0));
  CHECK(__double2int_rn(D0));
  CHECK(__double2int_ru(D0));
  CHECK(__double2int_rz(D0));
  CHECK(__double2ll_rd(D0));
  CHECK(__double2ll_rn(D0));
  CHECK(__double2ll_ru(D0));
  CHECK(__double2ll_rz(D0));
  CHECK(__double2loint(D0));
  CHECK(__double2uint_rd(D0));
  CHECK(__double2uint_rn(D0));
  CHECK(__double2uint_ru(D0));
  CHECK(__double2uint_rz(D0));
  CHECK(__double2ull_rd(D0));
  CHECK(__double2ull_rn(D0));
  CHECK(__double2ull_ru(D0));
  CHECK(__double2ull_rz(D0));
  CHECK(__int2double_rn(U0));
  CHECK(__int2float_rd(U0));
  CHECK(__int2float_rn(U0));
  CHECK(__int2float_ru(U0));
  CHECK(__int2float_rz(U0));
  CHECK(__uint2double_rn(U0));
  CHECK(__uint2float_rd(U0));
  CHECK(__uint2float_rn(U0));
  CHECK(__uint2float_ru(U0));
  CHECK(__uint2float_rz(U0));
  CHECK(__ll2double_rd(Wide));
  CHECK(__ll2double_rn(Wide));
  CHECK(__ll2double_ru(Wide));
  CHECK(__ll2double_rz(Wide));
  CHECK(__ll2float_rd(Wide));
  CHECK(__ll2float_rn(Wide));
  CHECK(__ll2float_ru(Wide));
  CHECK(__ll2float_rz(Wide));
  CHECK(__ull2double_rd(Wide));
  CHECK(__ull2double_rn(Wide));
  CHECK(__ull2double_ru(Wide));
  CHECK(__ull2double_rz(Wide));
  CHECK(__ull2float_rd(Wide));
  CHECK(__ull2float_rn(Wide));
  CHECK(__ull2float_ru(Wide));
  CHECK(__ull2float_rz(Wide));
  CHECK(__float2int_rn(5e9f));
  CHECK(__float2ull_rz(-2.5f));
}

// Each bound is the one that CUDA documents for the function.
__device__ void approximations(const Operands &In, Recorder &Record) {
  constexpr double Ulp = 0x1p-23, Tiniest = 0x1p-149;
  const float Any = In.F[0], Angle = int(In.U[0]) * 0x1p-31f * 3.14f;
  const float Small = int(In.U[1]) * 0x1p-26f;
  const int Order = In.U[2] % 40;
  CHECK_AS("tanhf", near(__tanhf(Any), tanh(double(Any)), 0x1p-11, 0x1p-126));
  CHECK_AS("log2f", near(__log2f(Any), log2(double(Any)), 2 * Ulp, 0x1p-22));
  CHECK(near(__logf(Any), log(double(Any)), 3 * Ulp, 0x1p-21));
  CHECK(near(__expf(Small), exp(double(Small)), (2 + fabs(1.173 * Small)) * Ulp));
  CHECK(near(__sinf(Angle), sin(double(Angle)), 0, 0x1p-21));
  CHECK(near(__cosf(Angle), cos(double(Angle)), 0, 0x1p-21));
  CHECK(near(__fdividef(Small, Angle), float(double(Small) / Angle), 2 * Ulp));

  // By the recurrence J(n - 1) + J(n + 1) = 2n J(n) / x, and |J| <= 1.
  const double Place = fabs(Small) + 0.25;
  CHECK(near(jn(Order, Place) + jn(Order + 2, Place),
             2 * (Order + 1) * jn(Order + 1, Place) / Place, 0, 5e-9));
  CHECK(near(jn(30, 1.0), 3.482869794251483e-42, 0, 5e-12));
  CHECK(near(jn(10, 7.0), 0.02353934438826713, 0, 5e-12));
  CHECK(near(jnf(Order, Small), jn(Order, double(Small)), 0, 2.2e-5));

  const double Squares = double(In.F[0]) * In.F[0] + double(In.F[1]) * In.F[1];
  const bool Finite = Squares < 1e76 && Squares > 1e-74;
  CHECK(!Finite || near(normf(2, In.F), sqrt(Squares), 4 * Ulp, Tiniest));
  CHECK(!Finite || near(rnormf(2, In.F), 1 / sqrt(Squares), 4 * Ulp, Tiniest));
  CHECK(near(norm(2, In.D), hypot(In.D[0], In.D[1]), 0x1p-50, 0x1p-1073));
  CHECK(near(rnorm(2, In.D), rhypot(In.D[0], In.D[1]), 0x1p-50, 0x1p-1073));
}

__device__ void onDevice(const Operands &In, Recorder &Record) {
  arithmetic(In, Record);
  conversions(In, Record);
  approximations(In, Record);
}

// The functions that nvcc also has on the host, against the standard ones. A float stays a float.
__host__ __device__ void onBoth(const Operands &In, Recorder &Record) {
  const double Unit = int(In.U[0] | 1) * 0x1p-31, Large = In.U[1] * 0x1p-26 + 0x1p-20;
  const double Tail = ldexp(fabs(Unit), -int(In.U[2] % 900)), Pi = 3.141592653589793;
  const float UnitF = float(Unit * 0.999), LargeF = float(Large), ChanceF = fabsf(UnitF);
  CHECK(near(rsqrt(Large), 1 / sqrt(Large), 1e-15));
  CHECK(near(rcbrt(-Large), 1 / cbrt(-Large), 1e-15));
  CHECK(near(sinpi(Large), sin(Pi * Large), 0, 1e-13));
  CHECK(near(cospi(-Large), cos(Pi * Large), 0, 1e-13));
  CHECK(sinpi(floor(Large)) == 0 && cospi(floor(Large) + 0.5) == 0);
  CHECK(near(erf(erfinv(Unit)), Unit, 1e-14));
  CHECK(near(erfc(erfcinv(Tail)), Tail, 1e-11));
  CHECK(near(normcdf(normcdfinv(Tail)), Tail, 1e-11));
  CHECK(near(normcdf(8 * Unit), erfc(-8 * Unit / sqrt(2.0)) / 2, 1e-13));
  CHECK(near(erfcx(26 * Unit), exp(676 * Unit * Unit) * erfc(26 * Unit), 1e-12));
  CHECK(erfinv(1.0) > 1e308 && erfcinv(0.0) > 1e308 && isnan(erfinv(1.5)));
  CHECK(sizeof rsqrt(LargeF) == 4 && near(rsqrt(LargeF), rsqrt(double(LargeF)), 2e-6));
  CHECK(rsqrtf(LargeF) == rsqrt(LargeF));
  CHECK(sizeof rcbrt(LargeF) == 4 && near(rcbrt(LargeF), rcbrt(double(LargeF)), 2e-6));
  CHECK(rcbrtf(LargeF) == rcbrt(LargeF));
  CHECK(sizeof exp10(UnitF) == 4 && near(exp10(UnitF), exp10(double(UnitF)), 2e-6));
  CHECK(exp10f(UnitF) == exp10(UnitF));
  CHECK(sizeof sinpi(LargeF) == 4 && near(sinpi(LargeF), sinpi(double(LargeF)), 2e-6, 1e-7));
  CHECK(sinpif(LargeF) == sinpi(LargeF));
  CHECK(sizeof cospi(LargeF) == 4 && near(cospi(LargeF), cospi(double(LargeF)), 2e-6, 1e-7));
  CHECK(cospif(LargeF) == cospi(LargeF));
  CHECK(sizeof erfinv(UnitF) == 4 && near(erfinv(UnitF), erfinv(double(UnitF)), 2e-6, 1e-7));
  CHECK(erfinvf(UnitF) == erfinv(UnitF));
  CHECK(sizeof erfcinv(ChanceF) == 4 &&
        near(erfcinv(ChanceF), erfcinv(double(ChanceF)), 2e-6, 1e-7));
  CHECK(erfcinvf(ChanceF) == erfcinv(ChanceF));
  CHECK(sizeof erfcx(LargeF) == 4 && near(erfcx(LargeF), erfcx(double(LargeF)), 2e-6));
  CHECK(erfcxf(LargeF) == erfcx(LargeF));
  CHECK(sizeof normcdf(UnitF) == 4 && near(normcdf(UnitF), normcdf(double(UnitF)), 2e-6));
  CHECK(normcdff(UnitF) == normcdf(UnitF));
  CHECK(sizeof normcdfinv(ChanceF) == 4 &&
        near(normcdfinv(ChanceF), normcdfinv(double(ChanceF)), 2e-6, 1e-7));
  CHECK(normcdfinvf(ChanceF) == normcdfinv(ChanceF));
  float Sine, Cosine;
  sincos(UnitF, &Sine, &Cosine);
  CHECK(near(Sine, sin(double(UnitF)), 1e-6) && near(Cosine, cos(double(UnitF)), 1e-6));
  sincospi(UnitF, &Sine, &Cosine);
  CHECK(near(Sine, sinpi(double(UnitF)), 1e-6) && near(Cosine, cospi(double(UnitF)), 1e-6));
}
