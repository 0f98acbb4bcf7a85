// SPDX-License-Identifier: MIT-0
// What a macro needs if its uses make different PTX statements of it. Its port holds the
// translation of each, and chooses one while it is compiled.
#ifndef HIPSHIFT_PTX_MACRO_H
#define HIPSHIFT_PTX_MACRO_H

#if defined(__HIP__)

#include "ptx.h"

namespace hipshift {
namespace ptx {

/// It is no constant, so the compiler stops at a use that came after the port.
__host__ __device__ int addThisUseOfTheMacroToItsPort();

/// The position of Spelled among the others.
template <class... Texts> constexpr int form(const char *Spelled, Texts... Ported) {
  const char *const All[] = {Ported...};
  int Position = 0;
  for (const char *Known : All) {
    if (__builtin_strcmp(Spelled, Known) == 0)
      return Position;
    ++Position;
  }
  return addThisUseOfTheMacroToItsPort();
}

/// An operand whose constraint differs between uses. It converts to and from every type, since the
/// translations that a use does not choose must compile too.
template <class From> struct AnyOperand {
  From Value;

  template <class To> HIPSHIFT_PTX_FUNCTION operator To() const {
    return convert<To>(std::integral_constant<bool, std::is_arithmetic<From>::value &&
                                                        std::is_arithmetic<To>::value>());
  }

private:
  template <class To> HIPSHIFT_PTX_FUNCTION To convert(std::true_type) const {
    return static_cast<To>(Value);
  }
  template <class To> HIPSHIFT_PTX_FUNCTION To convert(std::false_type) const {
    To Bits{};
    __builtin_memcpy(&Bits, &Value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return Bits;
  }
};

template <class From> HIPSHIFT_PTX_FUNCTION AnyOperand<From> operand(From Value) { return {Value}; }

} // namespace ptx
} // namespace hipshift

#endif

#endif
