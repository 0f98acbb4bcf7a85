// Facts about the memory that device code takes from a thread's stack.

#ifndef HIPSHIFT_CORE_FACTS_STACK_H
#define HIPSHIFT_CORE_FACTS_STACK_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// Device code calls `alloca` here, outside any macro, with a size that the compiler can work out.
struct FixedAlloca : Fact {
  uint64_t Bytes = 0;
  Span Size;
  Span Brace; ///< It opens the function's body.
  /// The brace or semicolon after which Size can be the length of an array that lasts to the end of
  /// the function, if there is one.
  std::optional<Span> SizeKnownAfter;
  HIPSHIFT_MEMBERS(Bytes, Size, Brace, SizeKnownAfter)
};

} // namespace hipshift

#endif
