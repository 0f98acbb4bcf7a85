// Vector comparisons, each as v_cmp and as v_cmpx, which also writes EXEC.
#include "Simulator/Isa/Real.h"
#include "Simulator/Isa/Vector.h"

namespace hipshift::sim {
namespace {

struct CompareDefiner {
  OpcodeTable &Table;
  const char *Type;

  void add(const char *Predicate, const LaneOperation &Operation) const {
    addVector(Table, format("v_cmp_%s_%s", Predicate, Type), Operation, 0);
    addVector(Table, format("v_cmpx_%s_%s", Predicate, Type), Operation, WritesExec);
  }

  template <class Fn> void operator()(const char *Predicate, Fn Function) const {
    add(Predicate, operationOf(Function));
  }
};

template <class T> void defineOrdered(CompareDefiner Op) {
  Op("f", [](T, T) { return false; });
  Op("lt", [](T A, T B) { return A < B; });
  Op("eq", [](T A, T B) { return A == B; });
  Op("le", [](T A, T B) { return A <= B; });
  Op("gt", [](T A, T B) { return A > B; });
  Op("ge", [](T A, T B) { return A >= B; });
  Op(std::is_integral_v<T> ? "ne" : "neq", [](T A, T B) { return A != B; });
  Op(std::is_integral_v<T> ? "t" : "tru", [](T, T) { return true; });
}

/// The bit of v_cmp_class's mask: the two NaNs, then the classes from -infinity to +infinity.
template <class T> u32 classOf(T Value) {
  bool Fraction = bitsOf(Value) & (Real<T>::Quiet * 2 - 1);
  if (!isFinite(Value) && Fraction)
    return bitsOf(Value) & Real<T>::Quiet ? 1 : 0;
  u32 Size = !isFinite(Value) ? 3 : biasedExponent(Value) ? 2 : Fraction;
  return isNegative(Value) ? 5 - Size : 6 + Size;
}

template <class T> void defineFloat(CompareDefiner Op) {
  defineOrdered<T>(Op);
  Op("lg", [](T A, T B) { return A < B || A > B; });
  Op("o", [](T A, T B) { return !isNan(A) && !isNan(B); });
  Op("u", [](T A, T B) { return isNan(A) || isNan(B); });
  Op("nge", [](T A, T B) { return !(A >= B); });
  Op("nlg", [](T A, T B) { return !(A < B || A > B); });
  Op("ngt", [](T A, T B) { return !(A > B); });
  Op("nle", [](T A, T B) { return !(A <= B); });
  Op("nlt", [](T A, T B) { return !(A < B); });

  LaneOperation Classify =
      operationOf([](T A, u32 Classes) { return (Classes >> classOf(A) & 1) != 0; });
  if (Classify.Sources[0] == ValueType::F32)
    Classify.Sources[0] = ValueType::B32; // It sees denormals in every mode.
  Op.add("class", Classify);
}

} // namespace

void defineVectorCompare(OpcodeTable &Table) {
  defineOrdered<i16>({Table, "i16"});
  defineOrdered<u16>({Table, "u16"});
  defineOrdered<i32>({Table, "i32"});
  defineOrdered<u32>({Table, "u32"});
  defineOrdered<i64>({Table, "i64"});
  defineOrdered<u64>({Table, "u64"});
  defineFloat<f16>({Table, "f16"});
  defineFloat<f32>({Table, "f32"});
  defineFloat<f64>({Table, "f64"});
}

} // namespace hipshift::sim
