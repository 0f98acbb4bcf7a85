// Facts about how host code uses the runtime: handles, launches, errors and device properties.

#ifndef HIPSHIFT_CORE_FACTS_RUNTIME_H
#define HIPSHIFT_CORE_FACTS_RUNTIME_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// A value of a type that is an integer in CUDA and a pointer in HIP.
struct HandleUse : Fact {
  std::string Handle; ///< HIP's name for the type.
  /// If present, Where is a callee or a cast, and the value is this argument, counted from 0.
  std::optional<unsigned> Argument;
};

/// This handle, or `void *`, is used as an integer.
struct PointerAsInteger : HandleUse {
  std::optional<Span> Operator;
  HIPSHIFT_MEMBERS(Handle, Argument, Operator)
};

/// This integer is used as a handle.
struct IntegerAsPointer : HandleUse {
  HIPSHIFT_MEMBERS(Handle, Argument)
};

/// The stream callback that is passed here reaches a runtime call that waits for the device.
struct BlockingCallback : Fact {
  std::string Callee;
  std::optional<Span> Call; ///< The last place in the project on the way to it.
  HIPSHIFT_MEMBERS(Callee, Call)
};

HIPSHIFT_ENUM(TermKind, Unknown, Number, Major, Minor, Operator)

struct FormulaTerm {
  TermKind Kind = TermKind::Unknown;
  /// A number, or one of C's binary operators. Division of integers is `div`.
  std::string Text = {};
  HIPSHIFT_MEMBERS(Kind, Text)
};

/// This condition depends on the GPU's compute capability.
struct CapabilityTest : Fact {
  std::vector<FormulaTerm> Formula; ///< In postfix order.
  bool OnlyRefuses = false;         ///< All that its branch does is give up.
  HIPSHIFT_MEMBERS(Formula, OnlyRefuses)
};

/// The error of this launch or call is read only after another runtime call.
struct ClearedError : Fact {
  bool OfLaunch = false;
  HIPSHIFT_MEMBERS(OfLaunch)
};

/// This launch has 2^32 threads or more along one axis.
struct WideLaunch : Fact {
  unsigned Axis = 0;
  uint64_t Threads = 0;
  HIPSHIFT_MEMBERS(Axis, Threads)
};

/// A kernel reaches this large variable, which each thread has.
struct LargeLocal : Fact {
  uint64_t Bytes = 0;
  HIPSHIFT_MEMBERS(Bytes)
};

/// A kernel reaches this call of `alloca`.
struct DeviceAlloca : Fact {};

} // namespace hipshift

#endif
