// Facts about C++ that nvcc accepts, and that Clang rejects or reads otherwise.

#ifndef HIPSHIFT_CORE_FACTS_DIALECT_H
#define HIPSHIFT_CORE_FACTS_DIALECT_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

HIPSHIFT_ENUM(Disambiguator, This, Typename, Template)

/// The dependent name that starts here needs `this->`, `typename` or `template`.
struct DependentName : Fact {
  Disambiguator Needs = Disambiguator::This;
  HIPSHIFT_MEMBERS(Needs)
};

/// This is in the length of a variable-length array that has an initialiser.
struct InitialisedArray : Fact {};

/// The zero that starts here is compared with a pointer by `<`, `>`, `<=` or `>=`.
struct ZeroOrderedWithPointer : Fact {};

HIPSHIFT_ENUM(SpecifierUse, DeviceOnShared, ExternOnShared, SpacesOnDefaulted, LateStatic)

/// The declaration around this token may have a specifier that nvcc ignores.
struct IgnoredSpecifier : Fact {
  SpecifierUse Use = SpecifierUse::DeviceOnShared;
  HIPSHIFT_MEMBERS(Use)
};

/// Clang rejects a `#pragma unroll` that is here, or right before.
struct StrayUnroll : Fact {};

/// A `case` label lets control pass over the initialiser of the variable named here.
struct SkippedInitialiser : Fact {};

/// The declaration that starts here lacks these execution spaces, which another of it has.
struct MissingSpace : Fact {
  bool Host = false;
  bool Device = false;
  bool Global = false;
  HIPSHIFT_MEMBERS(Host, Device, Global)
};

/// The host function declared here is called by one that is also compiled for the device.
struct HostCallee : Fact {};

/// Host code in a template calls the constructor named here, which is only for the device.
struct DeviceConstructor : Fact {};

/// This `<<` shifts a negative number, in a constant expression.
struct NegativeShift : Fact {};

/// Clang rejects this, in a function that only the device runs and that has a declared result.
struct DeviceBodyError : Fact {};

/// Clang rejects this, in a function that only the host runs.
struct HostBodyError : Fact {};

/// The closing brace of such a function, if the device would lose nothing by an empty body.
struct HostOnlyBody : Fact {};

/// The project declares a function here whose name is one of Clang's builtins, and not of GCC's.
struct OwnBuiltin : Fact {};

/// Device code asks for an error's name or message here, which only HIP's host code can.
struct DeviceErrorText : Fact {};

/// This is the last bracket of a function whose end can be reached with no return.
struct MissingReturn : Fact {};

/// `{}`; the object of a method that returns a reference to its class; or another reference.
HIPSHIFT_ENUM(StandInResult, Empty, Self, Reference)

/// This can be returned before the bracket of this MissingReturn.
struct ValidReturn : Fact {
  StandInResult Value = StandInResult::Empty;
  HIPSHIFT_MEMBERS(Value)
};

/// A `return` with no value ends here, in a function that has a result.
struct BareReturn : Fact {};

/// The device variable named here has a constructor that does work.
struct SharedConstructor : Fact {
  std::optional<Span> MacroParameter; ///< What stands for the name, if that is a macro's argument.
  HIPSHIFT_MEMBERS(MacroParameter)
};

/// A function of the project's, as HIP sees it. Overloads that have become one are equal.
struct Signature {
  std::string Name;
  std::vector<std::string> Parameters;
  HIPSHIFT_MEMBERS(Name, Parameters)
};

/// This is the name in a declaration of a function that takes a type of HIP's.
struct OverloadDeclaration : Fact {
  Signature Function;
  std::vector<Span> TypeNames; ///< For each parameter. Invalid unless its type is HIP's.
  bool HasBody = false;
  bool HasName = false; ///< It is neither a constructor nor an operator.
  HIPSHIFT_MEMBERS(Function, TypeNames, HasBody, HasName)
};

/// This is the name in a call of such a function. The fact describes one argument.
struct OverloadArgument : Fact {
  Signature Function;
  Span Origin; ///< The name of its type, or of the API function or enumerator that gives it.
  Span Value;  ///< The expression at which it gets that type.
  size_t Position = 0;
  HIPSHIFT_MEMBERS(Function, Origin, Value, Position)
};

/// The declaration of a function starts here that clashes with one of HIP's, or that a macro
/// declares along with one that may.
struct OwnOverload : Fact {
  bool Clashes = false;
  bool ElementWise = false; ///< HIP's operator can take its place.
  HIPSHIFT_MEMBERS(Clashes, ElementWise)
};

struct OperandCast {
  Span Operand;
  std::string Type;
  bool operator==(const OperandCast &Other) const {
    return Operand == Other.Operand && Type == Other.Type;
  }
  HIPSHIFT_MEMBERS(Operand, Type)
};

/// HIP's operator is chosen here over the project's.
struct DisplacedOperator : Fact {
  std::string Symbol;
  Span Own;                       ///< Where the project's is declared.
  std::vector<OperandCast> Casts; ///< Those that make the project's win. Empty if none do.
  HIPSHIFT_MEMBERS(Symbol, Own, Casts)
};

} // namespace hipshift

#endif
