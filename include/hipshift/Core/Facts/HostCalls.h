// Facts about calls of the standard library's host functions in code that is also compiled for the
// device.

#ifndef HIPSHIFT_CORE_FACTS_HOSTCALLS_H
#define HIPSHIFT_CORE_FACTS_HOSTCALLS_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// Clang refuses the name here for the device, as that of a standard host function.
struct RefusedHostName : Fact {};

/// This whole expression, in a function for both sides, is a call of a standard host function.
struct LibraryHostCall : Fact {};

} // namespace hipshift

#endif
