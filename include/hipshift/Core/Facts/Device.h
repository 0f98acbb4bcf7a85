// Facts about what device code computes.

#ifndef HIPSHIFT_CORE_FACTS_DEVICE_H
#define HIPSHIFT_CORE_FACTS_DEVICE_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// This is the name in a call of `min` or `max` for which HIP's overload is not CUDA's.
struct MinMaxCall : Fact {
  std::string Name;
  HIPSHIFT_MEMBERS(Name)
};

/// This subscript is no integer, perhaps because HIP's `min` or `max` in it gives a double. Clang
/// drops such an expression, so there is no MinMaxCall for it.
struct RealSubscript : Fact {};

/// This host call passes floats to a C function that takes doubles.
struct WidenedCall : Fact {
  std::string Name;
  HIPSHIFT_MEMBERS(Name)
};

/// This is the name in a call of `atomicAdd` on a float or a double.
struct RealAtomicAdd : Fact {};

/// This is the keyword of an asm statement in device code.
struct DeviceAsm : Fact {
  std::string Template;
  Span Use; ///< The statement, or the macro use that makes it.
  HIPSHIFT_MEMBERS(Template, Use)
};

} // namespace hipshift

#endif
