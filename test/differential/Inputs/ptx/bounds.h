// The error bounds of PTX's approximate instructions, against the host's double precision.
#ifndef PTX_SWEEP_BOUNDS_H
#define PTX_SWEEP_BOUNDS_H

#include "inputs.h"
#include <cmath>

inline double valueOf(const Layout &Type, uint64_t Bits, bool Flush = false) {
  const uint64_t Size = Bits & (Type.sign() - 1), Unit = 1ull << Type.Fraction;
  const int Stored = int(Size >> Type.Fraction);
  double Value = Size == Type.infinity() ? INFINITY : NAN;
  if (Stored == 0)
    Value = Flush ? 0 : std::ldexp(double(Size), 1 - Type.bias() - Type.Fraction);
  else if (Size < Type.infinity())
    Value = std::ldexp(double(Size % Unit + Unit), Stored - Type.bias() - Type.Fraction);
  return Bits & Type.sign() ? -Value : Value;
}

struct Bound {
  double Exact;
  double Relative;
  double Absolute = 0; ///< Infinite where PTX promises nothing.
};

inline Bound boundOf(const std::string &Text, const Layout &Type, double A, double B) {
  const auto Is = [&](const char *Opcode) { return Text.rfind(Opcode, 0) == 0; };
  const double Ulp = std::ldexp(1, -Type.Fraction);
  // The approximations of doubles that flush read and write only the upper word.
  const double Usual =
      Type.Width == 64 && Text.find(".ftz") != std::string::npos ? std::ldexp(1, -19) : 2 * Ulp;
  const double Angular = std::fabs(A) <= M_PI || !std::isfinite(A) ? std::exp2(-20.5) : INFINITY;
  if (Is("div"))
    return {A / B, Usual,
            Is("div.approx") && !(std::fabs(std::log2(std::fabs(B))) <= 126) ? INFINITY : 0};
  if (Is("rcp"))
    return {1 / A, Usual};
  if (Is("sqrt"))
    return {std::sqrt(A), Usual};
  if (Is("rsqrt"))
    return {1 / std::sqrt(A), Usual};
  if (Is("ex2"))
    return {std::exp2(A), Usual};
  if (Is("lg2"))
    return {std::log2(A), Usual, std::ldexp(1, -22)};
  if (Is("tanh"))
    return {std::tanh(A), std::ldexp(1, -11), Type.Width == 16 ? Ulp : 0};
  return {Is("sin") ? std::sin(A) : std::cos(A), 0, Angular};
}

inline bool withinBound(const std::string &Text, const Layout &Type, uint64_t A, uint64_t B,
                        uint64_t Result) {
  const bool Flush = Text.find(".ftz") != std::string::npos;
  const Bound Allowed = boundOf(Text, Type, valueOf(Type, A, Flush), valueOf(Type, B, Flush));
  const double Got = valueOf(Type, Result);
  if (std::isinf(Allowed.Absolute) || Got == Allowed.Exact)
    return true;
  if (std::isnan(Allowed.Exact) || std::isnan(Got))
    return std::isnan(Allowed.Exact) && std::isnan(Got);
  if (std::isinf(Got) || std::isinf(Allowed.Exact))
    return Got * Allowed.Exact > 0 &&
           std::fmin(std::fabs(Got), std::fabs(Allowed.Exact)) >=
               valueOf(Type, Type.infinity() - 1) * (1 - Allowed.Relative);
  const double Least = valueOf(Type, Flush ? 1ull << Type.Fraction : 2);
  return std::fabs(Got - Allowed.Exact) <=
         Allowed.Relative * std::fabs(Allowed.Exact) + Allowed.Absolute + Least;
}

#endif
