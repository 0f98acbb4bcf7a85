// Facts about vector types and 16-bit floating-point types.

#ifndef HIPSHIFT_CORE_FACTS_NUMBERS_H
#define HIPSHIFT_CORE_FACTS_NUMBERS_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// `T v = {1, 2}`; `T v{1, 2}`; values that an aggregate's list hands to a vector without braces of
/// their own; or the name before a list that Clang has dropped.
HIPSHIFT_ENUM(ListForm, Braced, Direct, Elided, Declarator)

/// These values initialise a vector in a way that only CUDA's plain structs allow.
struct VectorList : Fact {
  ListForm Form = ListForm::Braced;
  std::string Type; ///< Such as `float4`.
  unsigned Count = 0;
  HIPSHIFT_MEMBERS(Form, Type, Count)
};

/// This is `x` or `y` of a raw pair of halves, with its object: in CUDA an integer, in HIP a
/// struct.
struct RawHalfMember : Fact {};

/// This integer initialises a raw half. CUDA takes it for the bits, and HIP for a number.
struct RawHalfBits : Fact {};

/// A structured binding takes a vector apart here.
struct VectorBinding : Fact {};

/// Clang rejects this constant expression, because it reads an element of a vector.
struct ConstantElement : Fact {};

HIPSHIFT_ENUM(IndexType, Uint3, Dim3)

/// This built-in index, uint3 or dim3 is converted, which HIP does not do by itself.
struct IndexConversion : Fact {
  IndexType To = IndexType::Uint3;
  HIPSHIFT_MEMBERS(To)
};

/// This operand is converted to or from a 16-bit floating-point type, which HIP cannot do or does
/// otherwise.
struct HalfConversion : Fact {
  std::optional<std::string> To; ///< Absent if the type may depend on a template.
  bool IsCast = false;           ///< The conversion is written out.
  HIPSHIFT_MEMBERS(To, IsCast)
};

/// The braced list that starts here is assigned to a pair of 16-bit floating-point values.
struct HalfPairList : Fact {
  std::string Type;
  HIPSHIFT_MEMBERS(Type)
};

/// This operator compares 16-bit floating-point values otherwise than CUDA's does.
struct HalfComparison : Fact {
  bool OfPairs = false;
  HIPSHIFT_MEMBERS(OfPairs)
};

} // namespace hipshift

#endif
