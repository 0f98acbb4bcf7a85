// Vector floating-point arithmetic and conversions.
// The hardware approximates rcp, rsq, sqrt, exp, log, sin and cos; here they have the host's
// accuracy.
#include "Simulator/Isa/Bits.h"
#include "Simulator/Isa/Real.h"
#include "Simulator/Isa/Vector.h"
#include <numbers>

namespace hipshift::sim {
namespace {

/// Truncates and saturates; NaN becomes 0.
template <class Is> Is toInteger(f64 Value) {
  constexpr f64 Low = std::numeric_limits<Is>::min(), High = std::numeric_limits<Is>::max();
  return Is(Value != Value ? 0 : Value < Low ? Low : Value > High ? High : Value);
}

u16 toHalfTowardZero(f32 Value) {
  f16 Nearest = f16(Value);
  return bitsOf(Nearest) - (std::fabs(f32(Nearest)) > std::fabs(Value));
}

/// The single-precision approximations neither take nor give denormals, in any mode.
template <class T> T approximate(T Value) { return sizeof(T) == 4 ? flushed(Value) : Value; }

/// The sine of an angle in turns, exact at every quarter.
f64 sineOfTurns(f64 Turns) {
  f64 Rest = Turns - std::nearbyint(Turns);
  if (std::fabs(Rest) > 0.25)
    Rest = std::copysign(0.5, Rest) - Rest;
  return Turns == 0 ? Turns : std::sin(2 * std::numbers::pi * Rest);
}

/// The 53 bits of 2/pi that the range reduction of X needs in its step Segment.
f64 twoOverPiSegment(f64 X, u32 Segment) {
  static constexpr u64 Fraction[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
  int Exponent = biasedExponent(X);
  u32 First = (Segment & 31) * 53 + std::max(Exponent - 1077, 0);
  u64 Bits = 0;
  for (u32 Bit = First; Bit < First + 53; ++Bit)
    Bits = Bits << 1 |
           (Bit / 64 < std::size(Fraction) ? Fraction[Bit / 64] >> (63 - Bit % 64) & 1 : 0);
  return std::ldexp(f64(Bits), -53 - int(First) + (Exponent >= 1968 ? 128 : 0));
}

// Division is div_scale on both operands, Newton steps, div_fmas and div_fixup. The scaling keeps
// the steps clear of denormals; its flag tells div_fmas that only one operand was scaled, so that
// the quotient must be scaled back.

template <class T> constexpr int DivisionScale = sizeof(T) == 4 ? 64 : 128;

template <class T> WithFlag<T> divideScale(T Value, T Denominator, T Numerator) {
  constexpr T Up = sizeof(T) == 4 ? 0x1p64 : 0x1p128, Smallest = std::numeric_limits<T>::min();
  if (Numerator == 0 || Denominator == 0)
    return {std::numeric_limits<T>::quiet_NaN(), false};
  if (biasedExponent(Numerator) - biasedExponent(Denominator) >= (sizeof(T) == 4 ? 96 : 768))
    return {Value == Denominator ? Value * Up : Value, true};
  if (biasedExponent(Denominator) == 0)
    return {Value * Up, false};
  bool TinyQuotient = std::fabs(Numerator / Denominator) < Smallest;
  if (std::fabs(Denominator) > 1 / Smallest)
    return {!TinyQuotient || Value == Denominator ? Value / Up : Value, TinyQuotient};
  if (TinyQuotient)
    return {Value == Numerator ? Value * Up : Value, true};
  return {biasedExponent(Numerator) <= Real<T>::Fraction + 1 ? Value * Up : Value, false};
}

template <class T> T divideFmas(T A, T B, T Quotient, bool Scaled) {
  if (!Scaled)
    return std::fma(A, B, Quotient);
  using Exact = std::conditional_t<sizeof(T) == 4, f64, __float128>;
  int Scale = biasedExponent(Quotient) > Real<T>::Bias ? DivisionScale<T> : -DivisionScale<T>;
  return T((Exact(A) * Exact(B) + Exact(Quotient)) * Exact(std::ldexp(1.0, Scale)));
}

template <class T> T divideFixup(T Quotient, T Denominator, T Numerator) {
  if (Numerator == 0 || Denominator == 0 || !isFinite(Numerator) || !isFinite(Denominator))
    return Numerator / Denominator;
  bool Underflows = biasedExponent(Numerator) - biasedExponent(Denominator) <
                    -(Real<T>::Bias + Real<T>::Fraction);
  T Size = Underflows ? T(0) : !isFinite(Quotient) ? T(INFINITY) : T(std::fabs(widen(Quotient)));
  return isNegative(Numerator) != isNegative(Denominator) ? -Size : Size;
}

template <class T> void defineCommon(VectorDefiner Op, const std::string &Type) {
  using PowerType = std::conditional_t<sizeof(T) == 2, i16, i32>;
  constexpr unsigned ThreeSources = sizeof(T) == 2 ? KeepsOtherHalf : 0;
  auto Fma = [](T A, T B, T C) { return fused(A, B, C); };
  Op("v_add" + Type, [](T A, T B) -> T { return A + B; });
  Op("v_mul" + Type, [](T A, T B) -> T { return A * B; });
  Op("v_fma" + Type + ",v_fmaak" + Type + ",v_fmamk" + Type, Fma, ThreeSources);
  Op("v_fmac" + Type, Fma, ReadsDestination);
  Op("v_min" + Type, [](T A, T B) { return minimum(A, B); });
  Op("v_max" + Type, [](T A, T B) { return maximum(A, B); });
  Op("v_trunc" + Type, [](T A) { return T(std::trunc(widen(A))); });
  Op("v_ceil" + Type, [](T A) { return T(std::ceil(widen(A))); });
  Op("v_floor" + Type, [](T A) { return T(std::floor(widen(A))); });
  Op("v_rndne" + Type, [](T A) { return T(std::nearbyint(widen(A))); });
  Op("v_fract" + Type, [](T A) {
    T Rest = T(widen(A) - std::floor(widen(A)));
    return Rest == 1 ? bit_cast<T>(typename Real<T>::Bits(bitsOf(T(1)) - 1)) : Rest;
  });
  Op("v_ldexp" + Type, [](T A, PowerType N) {
    if constexpr (sizeof(T) == 8)
      return std::ldexp(A, N);
    else
      return T(f64(A) * bit_cast<f64>(u64(std::clamp<i32>(N, -400, 400) + 1023) << 52));
  });
  Op("v_frexp_mant" + Type, [](T A) {
    int Exponent;
    return T(std::frexp(widen(A), &Exponent));
  });
  Op((sizeof(T) == 2 ? "v_frexp_exp_i16" : "v_frexp_exp_i32") + Type, [](T A) {
    int Exponent = 0;
    std::frexp(widen(A), &Exponent);
    return PowerType(isFinite(A) ? Exponent : 0);
  });
  Op("v_rcp" + Type, [](T A) { return approximate(T(1 / widen(approximate(A)))); });
  Op("v_sqrt" + Type, [](T A) { return T(std::sqrt(widen(approximate(A)))); });
  Op("v_rsq" + Type, [](T A) { return T(1 / std::sqrt(f64(approximate(A)))); });
  auto Fixup = [](T Q, T D, T N) { return divideFixup(Q, D, N); };
  Op("v_div_fixup" + Type, Fixup, ThreeSources);

  if constexpr (sizeof(T) == 2) {
    Op("v_fma_legacy_f16", Fma);
    Op("v_div_fixup_legacy_f16", Fixup);
  } else {

    Op("v_div_scale" + Type, [](T A, T D, T N) { return divideScale(A, D, N); });
    Op(
        "v_div_fmas" + Type, [](T A, T B, T C, bool Scaled) { return divideFmas(A, B, C, Scaled); },
        ReadsVcc);
  }
}

/// What exists for f16 and f32 only.
template <class T> void defineNarrow(VectorDefiner Op, const std::string &Type) {
  constexpr unsigned ThreeSources = sizeof(T) == 2 ? KeepsOtherHalf : 0;
  Op("v_sub" + Type, [](T A, T B) -> T { return A - B; });
  Op("v_subrev" + Type, [](T A, T B) -> T { return B - A; });
  Op("v_min3" + Type, [](T A, T B, T C) { return minimum(minimum(A, B), C); }, ThreeSources);
  Op("v_max3" + Type, [](T A, T B, T C) { return maximum(maximum(A, B), C); }, ThreeSources);
  Op("v_maxmin" + Type, [](T A, T B, T C) { return minimum(maximum(A, B), C); }, ThreeSources);
  Op("v_minmax" + Type, [](T A, T B, T C) { return maximum(minimum(A, B), C); }, ThreeSources);
  auto Median = [](T A, T B, T C) {
    bool Unordered = isNan(A) || isNan(B) || isNan(C);
    return Unordered ? minimum(minimum(A, B), C)
                     : maximum(minimum(A, B), minimum(maximum(A, B), C));
  };
  Op("v_med3" + Type, Median, ThreeSources);
  Op("v_exp" + Type, [](T A) { return approximate(T(std::exp2(widen(A)))); });
  Op("v_log" + Type, [](T A) { return T(std::log2(widen(approximate(A)))); });
  Op("v_sin" + Type, [](T A) { return T(sineOfTurns(A)); });
  Op("v_cos" + Type,
     [](T A) { return T(sineOfTurns(0.25 - std::fabs(f64(A) - std::nearbyint(f64(A))))); });

  // Rounds twice and has no denormals.
  auto Mad = [](T A, T B, T C) {
    return flushed(T(flushed(T(flushed(A) * flushed(B))) + flushed(C)));
  };
  Op("v_mad" + Type + ",v_madak" + Type + ",v_madmk" + Type, Mad, ThreeSources);
  Op("v_mac" + Type, Mad, ThreeSources | ReadsDestination);
}

void defineConversions(VectorDefiner Op) {
  Op("v_cvt_f32_i32", [](i32 A) { return f32(A); });
  Op("v_cvt_f32_u32", [](u32 A) { return f32(A); });
  Op("v_cvt_f64_i32", [](i32 A) { return f64(A); });
  Op("v_cvt_f64_u32", [](u32 A) { return f64(A); });
  Op("v_cvt_f16_i16", [](i16 A) { return f16(f32(A)); });
  Op("v_cvt_f16_u16", [](u16 A) { return f16(f32(A)); });
  Op("v_cvt_i32_f32", [](f32 A) { return toInteger<i32>(A); });
  Op("v_cvt_u32_f32", [](f32 A) { return toInteger<u32>(A); });
  Op("v_cvt_i32_f64", [](f64 A) { return toInteger<i32>(A); });
  Op("v_cvt_u32_f64", [](f64 A) { return toInteger<u32>(A); });
  Op("v_cvt_i16_f16", [](f16 A) { return toInteger<i16>(A); });
  Op("v_cvt_u16_f16", [](f16 A) { return toInteger<u16>(A); });
  Op("v_cvt_flr_i32_f32", [](f32 A) { return toInteger<i32>(std::floor(A)); });
  Op("v_cvt_rpi_i32_f32", [](f32 A) { return toInteger<i32>(std::floor(A + 0.5)); });
  Op("v_cvt_f32_f64", [](f64 A) { return f32(A); });
  Op("v_cvt_f64_f32", [](f32 A) { return f64(A); });
  Op("v_cvt_f16_f32", [](f32 A) { return f16(A); });
  Op("v_cvt_f32_f16", [](f16 A) { return f32(A); });
  Op("v_cvt_f32_ubyte0", [](u32 A) { return f32(u8(A)); });
  Op("v_cvt_f32_ubyte1", [](u32 A) { return f32(u8(A >> 8)); });
  Op("v_cvt_f32_ubyte2", [](u32 A) { return f32(u8(A >> 16)); });
  Op("v_cvt_f32_ubyte3", [](u32 A) { return f32(u8(A >> 24)); });
  Op("v_cvt_pkrtz_f16_f32",
     [](f32 A, f32 B) { return toHalfTowardZero(A) | u32(toHalfTowardZero(B)) << 16; });
  Op("v_pack_b32_f16", [](f16 A, f16 B) { return bitsOf(A) | u32(bitsOf(B)) << 16; });
}

} // namespace

void defineVectorFloat(OpcodeTable &Table) {
  VectorDefiner Op{Table};
  defineCommon<f16>(Op, "_f16");
  defineCommon<f32>(Op, "_f32");
  defineCommon<f64>(Op, "_f64");
  defineNarrow<f16>(Op, "_f16");
  defineNarrow<f32>(Op, "_f32");
  defineConversions(Op);
  Table["v_rcp_iflag_f32"] = Binder(Table["v_rcp_f32"]);
  Op("v_mul_legacy_f32", [](f32 A, f32 B) { return A == 0 || B == 0 ? 0 : A * B; });
  Op("v_trig_preop_f64", [](f64 A, u32 Segment) { return twoOverPiSegment(A, Segment); });
}

} // namespace hipshift::sim
