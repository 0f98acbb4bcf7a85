// SPDX-License-Identifier: MIT-0
// g++'s order of evaluation, for host code that nvcc handed to g++ and that Clang now compiles.
//
//   f(HIPSHIFT_RIGHT_TO_LEFT(a, b, c))   is f(a, b, c), with c evaluated first and a last
//   HIPSHIFT_RIGHT_FIRST(a, +, b)        is a + b, with b evaluated first
//
// For other compilers and in device code they expand to just that text. Under Clang the first
// argument evaluates the others before itself, and they wait as temporaries on a stack until the
// call takes them. The call stays as it is written, so this suits constructors and launches too.
#ifndef HIPSHIFT_ARGUMENT_ORDER_H
#define HIPSHIFT_ARGUMENT_ORDER_H
#include "both_sides.h"

#ifdef __cplusplus
extern "C++" {
namespace hipshift {

/// A copy of an argument that a later evaluation changes.
template <class Type> HIPSHIFT_BOTH_SIDES Type valueOf(Type Value) { return Value; }

} // namespace hipshift
}
#endif

#if !defined(__HIP__) || defined(__HIP_DEVICE_COMPILE__)

#define HIPSHIFT_RIGHT_TO_LEFT(...) __VA_ARGS__
#define HIPSHIFT_RIGHT_FIRST(LEFT, OPERATOR, RIGHT) LEFT OPERATOR RIGHT

#else

extern "C++" {
#include <type_traits>

namespace hipshift {
namespace order {

/// One argument that has been evaluated. Like the argument, it lasts until its expression ends.
class Held {
public:
  template <class Type>
  HIPSHIFT_BOTH_SIDES explicit Held(Type &&Value)
      : Address((void *)__builtin_addressof(Value)), Below(top()) {
    top() = this;
  }
  /// It is still on the stack only if a later argument has thrown an exception.
  HIPSHIFT_BOTH_SIDES ~Held() {
    if (top() == this)
      top() = Below;
  }

  template <class Type> static HIPSHIFT_BOTH_SIDES Type &&take() {
    const Held &Taken = *top();
    top() = Taken.Below;
    return static_cast<Type &&>(*(typename std::remove_reference<Type>::type *)Taken.Address);
  }

private:
  static Held *&top() {
    static thread_local Held *Top = nullptr;
    return Top;
  }

  void *Address;
  Held *Below;
};

} // namespace order
} // namespace hipshift
}

#define HIPSHIFT_RIGHT_TO_LEFT(FIRST, ...)                                                         \
  (HIPSHIFT_BY_COUNT(HIPSHIFT_HOLD_, __VA_ARGS__)(__VA_ARGS__), FIRST),                            \
      HIPSHIFT_BY_COUNT(HIPSHIFT_TAKE_, __VA_ARGS__)(__VA_ARGS__)
#define HIPSHIFT_RIGHT_FIRST(LEFT, OPERATOR, RIGHT)                                                \
  (HIPSHIFT_HOLD_1(RIGHT), LEFT) OPERATOR HIPSHIFT_TAKE_1(RIGHT)

#define HIPSHIFT_BY_COUNT(NAME, ...)                                                               \
  HIPSHIFT_SIXTEENTH(NAME, __VA_ARGS__, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define HIPSHIFT_SIXTEENTH(NAME, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, COUNT, ...)          \
  NAME##COUNT

#define HIPSHIFT_HOLD_1(A) static_cast<void>(::hipshift::order::Held(A))
#define HIPSHIFT_HOLD_2(A, ...) HIPSHIFT_HOLD_1(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_3(A, ...) HIPSHIFT_HOLD_2(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_4(A, ...) HIPSHIFT_HOLD_3(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_5(A, ...) HIPSHIFT_HOLD_4(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_6(A, ...) HIPSHIFT_HOLD_5(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_7(A, ...) HIPSHIFT_HOLD_6(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_8(A, ...) HIPSHIFT_HOLD_7(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_9(A, ...) HIPSHIFT_HOLD_8(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_10(A, ...) HIPSHIFT_HOLD_9(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_11(A, ...) HIPSHIFT_HOLD_10(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_12(A, ...) HIPSHIFT_HOLD_11(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_13(A, ...) HIPSHIFT_HOLD_12(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_14(A, ...) HIPSHIFT_HOLD_13(__VA_ARGS__), HIPSHIFT_HOLD_1(A)
#define HIPSHIFT_HOLD_15(A, ...) HIPSHIFT_HOLD_14(__VA_ARGS__), HIPSHIFT_HOLD_1(A)

#define HIPSHIFT_TAKE_1(A) ::hipshift::order::Held::take<decltype((A))>()
#define HIPSHIFT_TAKE_2(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_1(__VA_ARGS__)
#define HIPSHIFT_TAKE_3(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_2(__VA_ARGS__)
#define HIPSHIFT_TAKE_4(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_3(__VA_ARGS__)
#define HIPSHIFT_TAKE_5(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_4(__VA_ARGS__)
#define HIPSHIFT_TAKE_6(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_5(__VA_ARGS__)
#define HIPSHIFT_TAKE_7(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_6(__VA_ARGS__)
#define HIPSHIFT_TAKE_8(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_7(__VA_ARGS__)
#define HIPSHIFT_TAKE_9(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_8(__VA_ARGS__)
#define HIPSHIFT_TAKE_10(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_9(__VA_ARGS__)
#define HIPSHIFT_TAKE_11(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_10(__VA_ARGS__)
#define HIPSHIFT_TAKE_12(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_11(__VA_ARGS__)
#define HIPSHIFT_TAKE_13(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_12(__VA_ARGS__)
#define HIPSHIFT_TAKE_14(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_13(__VA_ARGS__)
#define HIPSHIFT_TAKE_15(A, ...) HIPSHIFT_TAKE_1(A), HIPSHIFT_TAKE_14(__VA_ARGS__)

#endif
#endif
