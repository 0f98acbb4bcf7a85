// Facts about code that Clang compiles without a word, and to another meaning than nvcc and g++.

#ifndef HIPSHIFT_CORE_FACTS_MEANING_H
#define HIPSHIFT_CORE_FACTS_MEANING_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// What an argument needs in order to be evaluated apart from its call. A `Changing` one is an
/// object that another argument changes, and so must be copied.
HIPSHIFT_ENUM(ArgumentForm, Plain, Changing, NullPointer, BracedList, Inseparable)

struct OrderedArgument {
  ArgumentForm Form = ArgumentForm::Plain;
  std::string Type; ///< Of a BracedList.
  HIPSHIFT_MEMBERS(Form, Type)
};

/// g++ evaluates these arguments or operands of host code from right to left, and the order shows.
struct ArgumentOrder : Fact {
  std::vector<OrderedArgument> Arguments;
  std::optional<Span> Operator;
  HIPSHIFT_MEMBERS(Arguments, Operator)
};

/// This shift in device code may be by its operand's width or more.
struct WideShift : Fact {
  bool Left = false;
  Span Operator;
  bool ByDesign = false; ///< The count is made to go up to the width exactly.
  HIPSHIFT_MEMBERS(Left, Operator, ByDesign)
};

/// Where is the converted value; a whole cast; or an assignment up to its operator.
HIPSHIFT_ENUM(ConversionForm, Operand, Cast, Target)

/// Device code converts a floating-point value to an integer of 8 or 16 bits that may not hold it.
struct NarrowConversion : Fact {
  ConversionForm Form = ConversionForm::Operand;
  Span Operand;
  bool Signed = false;
  bool InTemplate = false;
  HIPSHIFT_MEMBERS(Form, Operand, Signed, InTemplate)
};

/// Host code converts this floating-point constant to an integer that cannot hold it.
struct OutOfRangeConstant : Fact {};

/// Device code divides by this integer, and elsewhere tests whether it is zero.
struct TestedDivisor : Fact {};

/// Device code stores this negation in one of three or more arms of a choice.
struct ChosenNegation : Fact {};

/// This is the exponent in a device call of `pow(float, int)`.
struct IntegerExponent : Fact {};

/// These are the brackets of a local array that a loop of device code overruns by one element.
struct OverrunArray : Fact {
  uint64_t Length = 0;
  bool LengthIsUsed = false; ///< By `sizeof`, a range-based loop or a reference.
  HIPSHIFT_MEMBERS(Length, LengthIsUsed)
};

/// This names dynamic shared memory that is used as a type with a stricter alignment than its own,
/// beside static shared memory.
struct UnalignedShared : Fact {};

/// This is the `__device__` or `__constant__` of a constant that host code reads.
struct HostReadConstant : Fact {
  /// A use that needs the host to know it, or another variable with this specifier, as a symbol.
  std::optional<Span> NeededAsSymbol;
  HIPSHIFT_MEMBERS(NeededAsSymbol)
};

/// This byte, which need not be 0 or 1, is what an array of bools is filled with.
struct BoolFill : Fact {
  Span Memory;
  bool InTemplate = false;
  Span Call; ///< Where code makes the call, or uses the macro that does.
  HIPSHIFT_MEMBERS(Memory, InTemplate, Call)
};

HIPSHIFT_ENUM(StackUser, IndirectCaller, IndirectCallee, Recursive)

/// The variables of this device function and of those that it calls by name take so many bytes.
struct StackUse : Fact {
  StackUser User = StackUser::IndirectCaller;
  uint64_t Bytes = 0;
  HIPSHIFT_MEMBERS(User, Bytes)
};

/// This runs before `main`, and uses a kernel or a device variable of its own unit.
struct EarlyDeviceUse : Fact {
  std::optional<Span> Managed; ///< A `__managed__` variable of the unit.
  HIPSHIFT_MEMBERS(Managed)
};

} // namespace hipshift

#endif
