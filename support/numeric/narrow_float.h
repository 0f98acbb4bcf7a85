// SPDX-License-Identifier: MIT-0
// Binary floating-point formats narrower than float, as bits: rounding to them and reading them.
//
// Nothing here needs the definition of __half or __hip_bfloat16. A header can so serve both without
// including both, which would make calls such as hexp(1.0f) ambiguous in a file that has only one.
#ifndef HIPSHIFT_NARROW_FLOAT_H
#define HIPSHIFT_NARROW_FLOAT_H
#include "intrinsic.h"
#if defined(__cplusplus) && HIPSHIFT_FOR_AMD

struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;

namespace hipshift {
namespace numeric {

/// A format with a sign, ExponentBits, FractionBits and subnormal numbers.
template <int ExponentBits, int FractionBits> struct Binary {
  static constexpr int Bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr unsigned Sign = 1u << (ExponentBits + FractionBits);
  /// Where the format has one.
  static constexpr unsigned Infinity = Sign - (1u << FractionBits);

  /// The code of |Value|, as if the exponent had no upper limit. Real is float or double.
  template <class Real> static HIPSHIFT_PORTABLE_INLINE unsigned round(Real Value, Rounding Mode) {
    constexpr bool IsDouble = sizeof(Real) == 8;
    using Word = typename std::conditional<IsDouble, unsigned long long, unsigned>::type;
    constexpr int Fraction = IsDouble ? 52 : 23, SourceBias = IsDouble ? 1023 : 127;
    const Word Magnitude = bitCast<Word>(Value) << 1 >> 1;
    const int Stored = larger(static_cast<int>(Magnitude >> Fraction), 1);
    const Word Significand = Magnitude - (static_cast<Word>(Stored - 1) << Fraction);
    const int Exponent = Stored - SourceBias + Bias;
    const int Dropped = smaller(Fraction - FractionBits + larger(1 - Exponent, 0), Fraction + 2);
    const unsigned Code = (static_cast<unsigned>(larger(Exponent - 1, 0)) << FractionBits) +
                          static_cast<unsigned>(Significand >> Dropped);
    const Word Tie = Word(1) << (Dropped - 1), Rest = Significand & (2 * Tie - 1);
    if (Mode == Rounding::Nearest)
      return Code + (Rest + (Code & 1) > Tie);
    return Code + (Rest != 0 && roundsAway(Mode, __builtin_signbit(Value)));
  }

  /// Value in a format that has infinities. Every NaN becomes the one that CUDA gives.
  template <class Real> static HIPSHIFT_PORTABLE_INLINE unsigned encode(Real Value, Rounding Mode) {
    if (__builtin_isnan(Value))
      return Sign - 1;
    const bool Negative = __builtin_signbit(Value);
    const bool MayOverflow =
        __builtin_isinf(Value) || Mode == Rounding::Nearest || roundsAway(Mode, Negative);
    return (Negative ? Sign : 0) | smaller(round(Value, Mode), Infinity - !MayOverflow);
  }

  /// The value of a code that stands for a finite number. The exponent is narrower than float's.
  static HIPSHIFT_PORTABLE_INLINE float decodeFinite(unsigned Code) {
    const unsigned Magnitude = Code & (Sign - 1);
    const float Value =
        Magnitude >> FractionBits
            ? bitCast<float>((Magnitude << (23 - FractionBits)) + ((127 - Bias) << 23))
            : static_cast<float>(Magnitude) / (1 << (Bias - 1 + FractionBits));
    return Code & Sign ? -Value : Value;
  }

  /// The value of any code of a format that has infinities.
  static HIPSHIFT_PORTABLE_INLINE float decode(unsigned Code) {
    if ((Code & (Sign - 1)) < Infinity)
      return decodeFinite(Code);
    if ((Code & (Sign - 1)) > Infinity)
      return __builtin_nanf("");
    return Code & Sign ? -__builtin_inff() : __builtin_inff();
  }
};

/// An integer as a double that rounds to a narrow format as the integer itself does: bits that
/// double has no room for are gathered into one.
template <class Integer> HIPSHIFT_PORTABLE_INLINE double forRounding(Integer Value) {
  const double Nearest = static_cast<double>(Value);
  if (sizeof(Integer) < 8 || __builtin_fabs(Nearest) < 9007199254740992.0)
    return Nearest;
  return static_cast<double>((Value & ~Integer(0xfff)) | (Value & 0xfff ? 0x800 : 0));
}

/// What is known of a 16-bit type or a pair of them. Lanes is 0 for every other type.
template <class Type> struct Format {
  static constexpr int Lanes = 0;
};

template <> struct Format<__half> : Binary<5, 10> {
  static constexpr int Lanes = 1;
  using Bits = unsigned short;
#ifdef __HIP_DEVICE_COMPILE__
  static HIPSHIFT_PORTABLE_INLINE float widen(Bits Code) { return bitCast<_Float16>(Code); }
  static HIPSHIFT_PORTABLE_INLINE Bits narrow(float Value) {
    return bitCast<Bits>(static_cast<_Float16>(Value));
  }
#else
  static HIPSHIFT_PORTABLE_INLINE float widen(Bits Code) { return decode(Code); }
  static HIPSHIFT_PORTABLE_INLINE Bits narrow(float Value) {
    return static_cast<Bits>(encode(Value, Rounding::Nearest));
  }
#endif
};

template <> struct Format<__hip_bfloat16> : Binary<8, 7> {
  static constexpr int Lanes = 1;
  using Bits = unsigned short;
  static HIPSHIFT_PORTABLE_INLINE float widen(Bits Code) {
    return bitCast<float>(static_cast<unsigned>(Code) << 16);
  }
  static HIPSHIFT_PORTABLE_INLINE Bits narrow(float Value) {
    const unsigned Wide = bitCast<unsigned>(Value);
    return static_cast<Bits>(__builtin_isnan(Value) ? Sign - 1
                                                    : (Wide + 0x7fff + (Wide >> 16 & 1)) >> 16);
  }
};

template <class Element> struct PairFormat : Format<Element> {
  static constexpr int Lanes = 2;
  using Bits = unsigned;
};
template <> struct Format<__half2> : PairFormat<__half> {};
template <> struct Format<__hip_bfloat162> : PairFormat<__hip_bfloat16> {};

template <class Type> HIPSHIFT_PORTABLE_INLINE unsigned toBits(const Type &Value) {
  return bitCast<typename Format<Type>::Bits>(Value);
}

template <class Type> HIPSHIFT_PORTABLE_INLINE Type fromBits(unsigned Code) {
  return bitCast<Type>(static_cast<typename Format<Type>::Bits>(Code));
}

template <class Type> HIPSHIFT_PORTABLE_INLINE float laneOf(const Type &Value, int Lane = 0) {
  return Format<Type>::widen(static_cast<unsigned short>(toBits(Value) >> 16 * Lane));
}

/// Applies an operation on floats to each lane of the operands, and rounds to nearest. For one sum
/// or product this rounds as the narrow operation would, since float has over twice the digits.
template <class Type, class Operation, class... Types>
HIPSHIFT_PORTABLE_INLINE Type eachLane(Operation Apply, const Types &...Operands) {
  unsigned Code = 0;
  for (int Lane = 0; Lane < Format<Type>::Lanes; ++Lane)
    Code |= static_cast<unsigned>(Format<Type>::narrow(Apply(laneOf<Type>(Operands, Lane)...)))
            << 16 * Lane;
  return fromBits<Type>(Code);
}

struct Sum {
  HIPSHIFT_PORTABLE_INLINE float operator()(float Lhs, float Rhs) const {
#ifdef __clang__
#pragma clang fp contract(off)
#endif
    return Lhs + Rhs;
  }
};

} // namespace numeric
} // namespace hipshift

#endif // __cplusplus && HIPSHIFT_FOR_AMD
#endif
