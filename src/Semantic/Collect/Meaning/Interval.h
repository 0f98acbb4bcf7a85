// A range of numbers, and what C's operators make of two.

#ifndef HIPSHIFT_SEMANTIC_INTERVAL_H
#define HIPSHIFT_SEMANTIC_INTERVAL_H

#include "clang/AST/OperationKinds.h"
#include <algorithm>
#include <cmath>

namespace hipshift {

struct Interval {
  double Least = -HUGE_VAL;
  double Most = HUGE_VAL;

  bool within(Interval Outer) const { return Outer.Least <= Least && Most <= Outer.Most; }
  Interval joined(Interval Other) const {
    return {std::min(Least, Other.Least), std::max(Most, Other.Most)};
  }
  Interval truncated() const { return {std::trunc(Least), std::trunc(Most)}; }
};

/// For an operator that is monotonic in each operand.
template <typename Operator> Interval overCorners(Interval Left, Interval Right, Operator Apply) {
  const double Corners[] = {Apply(Left.Least, Right.Least), Apply(Left.Least, Right.Most),
                            Apply(Left.Most, Right.Least), Apply(Left.Most, Right.Most)};
  if (std::any_of(Corners, Corners + 4, [](double Corner) { return std::isnan(Corner); }))
    return {};
  return {*std::min_element(Corners, Corners + 4), *std::max_element(Corners, Corners + 4)};
}

/// As if the type had no limits, and before a quotient of integers is truncated.
inline Interval applyOperator(clang::BinaryOperatorKind Operator, Interval Left, Interval Right) {
  const bool BothNatural = Left.Least >= 0 && Right.Least >= 0;
  switch (Operator) {
  case clang::BO_Add:
    return overCorners(Left, Right, [](double A, double B) { return A + B; });
  case clang::BO_Sub:
    return overCorners(Left, Right, [](double A, double B) { return A - B; });
  case clang::BO_Mul:
    return overCorners(Left, Right, [](double A, double B) { return A * B; });
  case clang::BO_Div:
    return Right.Least > 0 ? overCorners(Left, Right, [](double A, double B) { return A / B; })
                           : Interval();
  case clang::BO_Shl:
    return overCorners(Left, Right, [](double A, double B) { return A * std::exp2(B); });
  case clang::BO_Shr:
    return overCorners(Left, {std::max(Right.Least, 0.0), std::max(Right.Most, 0.0)},
                       [](double A, double B) { return std::floor(A / std::exp2(B)); });
  case clang::BO_Rem:
    return {0, std::min(Left.Least >= 0 ? Left.Most : HUGE_VAL,
                        std::max(Right.Most, -Right.Least) - 1)};
  case clang::BO_And:
    if (BothNatural)
      return {0, std::min(Left.Most, Right.Most)};
    return Left.Least >= 0    ? Interval{0, Left.Most}
           : Right.Least >= 0 ? Interval{0, Right.Most}
                              : Interval();
  case clang::BO_Or:
  case clang::BO_Xor:
    return BothNatural
               ? Interval{0, std::exp2(std::ceil(std::log2(Left.joined(Right).Most + 1))) - 1}
               : Interval();
  case clang::BO_Assign:
  case clang::BO_Comma:
    return Right;
  default:
    return {};
  }
}

} // namespace hipshift

#endif
