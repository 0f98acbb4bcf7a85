// SPDX-License-Identifier: MIT-0
// The interface of cublas.h, on top of the one with handles. C++ only.
//
// That interface keeps one handle for the process, takes modes as letters and scalars by value,
// returns results, and keeps the status for a later call to read. legacyBlas adapts any routine by
// its parameter types.
#ifndef HIPSHIFT_BLAS_LEGACY_H
#define HIPSHIFT_BLAS_LEGACY_H

#include "c_api.h"

#ifdef __cplusplus

#if HIPSHIFT_FOR_AMD
#include <hipblas/hipblas.h>
#define HIPSHIFT_BLAS(NAME) hipblas##NAME
#define HIPSHIFT_BLAS_V2(NAME) hipblas##NAME
#define HIPSHIFT_BLAS_CONSTANT(NAME) HIPBLAS_##NAME
#define HIPSHIFT_RUNTIME(NAME) hip##NAME
#else
#include <cublas.h>
#define HIPSHIFT_BLAS(NAME) cublas##NAME
#define HIPSHIFT_BLAS_V2(NAME) cublas##NAME##_v2
#define HIPSHIFT_BLAS_CONSTANT(NAME) CUBLAS_##NAME
#define HIPSHIFT_RUNTIME(NAME) cuda##NAME
#endif

#include <tuple>
#include <type_traits>
#include <utility>

namespace hipshift {
namespace legacy_blas {

using Status = HIPSHIFT_BLAS(Status_t);
using Handle = HIPSHIFT_BLAS(Handle_t);
constexpr Status Success = HIPSHIFT_BLAS_CONSTANT(STATUS_SUCCESS);

inline Handle &sharedHandle() {
  static Handle Shared = nullptr;
  return Shared;
}

inline Status &lastStatus() {
  static thread_local Status Last = Success;
  return Last;
}

inline Status start() {
  return sharedHandle() ? Success : HIPSHIFT_BLAS_V2(Create)(&sharedHandle());
}

inline bool isLetter(char Letter, char Upper) { return (Letter & ~0x20) == Upper; }

// One argument, as the routine's parameter of type T takes it.
template <class T> struct Argument {
  T Value;
  Argument(T Given) : Value(Given) {}
  T get() { return Value; }
};

template <class T> struct Argument<T *> {
  using Scalar = typename std::remove_const<T>::type;
  T *Pointer = nullptr;
  Scalar Value{};
  bool ByValue = false;
  Argument(T *Given) : Pointer(Given) {}
  Argument(Scalar Given) : Value(Given), ByValue(true) {}
  T *get() { return ByValue ? &Value : Pointer; }
};

// A letter that names no mode becomes a number that the library rejects.
#define HIPSHIFT_LETTERS(TYPE, FIRST_LETTER, FIRST, SECOND_LETTER, SECOND, THIRD_LETTER, THIRD)    \
  template <> struct Argument<HIPSHIFT_BLAS(TYPE)> {                                               \
    char Letter;                                                                                   \
    Argument(char Given) : Letter(Given) {}                                                        \
    HIPSHIFT_BLAS(TYPE) get() {                                                                    \
      return isLetter(Letter, FIRST_LETTER)    ? HIPSHIFT_BLAS_CONSTANT(FIRST)                     \
             : isLetter(Letter, SECOND_LETTER) ? HIPSHIFT_BLAS_CONSTANT(SECOND)                    \
             : isLetter(Letter, THIRD_LETTER)  ? HIPSHIFT_BLAS_CONSTANT(THIRD)                     \
                                               : static_cast<HIPSHIFT_BLAS(TYPE)>(NoMode);         \
    }                                                                                              \
  };
constexpr int NoMode = 0x7f;
HIPSHIFT_LETTERS(Operation_t, 'N', OP_N, 'T', OP_T, 'C', OP_C)
HIPSHIFT_LETTERS(FillMode_t, 'U', FILL_MODE_UPPER, 'L', FILL_MODE_LOWER, 'L', FILL_MODE_LOWER)
HIPSHIFT_LETTERS(SideMode_t, 'L', SIDE_LEFT, 'R', SIDE_RIGHT, 'R', SIDE_RIGHT)
HIPSHIFT_LETTERS(DiagType_t, 'U', DIAG_UNIT, 'N', DIAG_NON_UNIT, 'N', DIAG_NON_UNIT)
#undef HIPSHIFT_LETTERS

template <class... Parameters, class... Values>
void call(Status (*Routine)(Handle, Parameters...), Values... Given) {
  Status Outcome = start();
  if (Outcome == Success)
    Outcome = Routine(sharedHandle(), Argument<Parameters>(Given).get()...);
  if (Outcome != Success)
    lastStatus() = Outcome;
}

// What a routine's last parameter points to.
template <class... Parameters>
using Result = typename std::remove_pointer<
    typename std::tuple_element<sizeof...(Parameters) - 1, std::tuple<Parameters...>>::type>::type;

} // namespace legacy_blas

template <class... Parameters, class... Values>
typename std::enable_if<sizeof...(Parameters) == sizeof...(Values)>::type
legacyBlas(legacy_blas::Status (*Routine)(legacy_blas::Handle, Parameters...), Values... Given) {
  legacy_blas::call(Routine, Given...);
}

// A routine with one more parameter writes its result there.
template <class... Parameters, class... Values>
typename std::enable_if<sizeof...(Parameters) == sizeof...(Values) + 1,
                        legacy_blas::Result<Parameters...>>::type
legacyBlas(legacy_blas::Status (*Routine)(legacy_blas::Handle, Parameters...), Values... Given) {
  legacy_blas::Result<Parameters...> Answer{};
  legacy_blas::call(Routine, Given..., &Answer);
  return Answer;
}

inline legacy_blas::Status legacyBlasInit() { return legacy_blas::start(); }

inline legacy_blas::Status legacyBlasShutdown() {
  const legacy_blas::Handle Old = legacy_blas::sharedHandle();
  legacy_blas::sharedHandle() = nullptr;
  return Old ? HIPSHIFT_BLAS_V2(Destroy)(Old) : legacy_blas::Success;
}

inline legacy_blas::Status legacyBlasGetError() {
  const legacy_blas::Status Last = legacy_blas::lastStatus();
  legacy_blas::lastStatus() = legacy_blas::Success;
  return Last;
}

inline legacy_blas::Status legacyBlasSetKernelStream(HIPSHIFT_RUNTIME(Stream_t) Stream) {
  const legacy_blas::Status Started = legacy_blas::start();
  return Started != legacy_blas::Success
             ? Started
             : HIPSHIFT_BLAS_V2(SetStream)(legacy_blas::sharedHandle(), Stream);
}

inline legacy_blas::Status legacyBlasAlloc(int Count, int ElementSize, void **Memory) {
  if (Count <= 0 || ElementSize <= 0)
    return HIPSHIFT_BLAS_CONSTANT(STATUS_INVALID_VALUE);
  const size_t Bytes = static_cast<size_t>(Count) * static_cast<size_t>(ElementSize);
  return HIPSHIFT_RUNTIME(Malloc)(Memory, Bytes) == HIPSHIFT_RUNTIME(Success)
             ? legacy_blas::Success
             : HIPSHIFT_BLAS_CONSTANT(STATUS_ALLOC_FAILED);
}

inline legacy_blas::Status legacyBlasFree(void *Memory) {
  return HIPSHIFT_RUNTIME(Free)(Memory) == HIPSHIFT_RUNTIME(Success)
             ? legacy_blas::Success
             : HIPSHIFT_BLAS_CONSTANT(STATUS_INTERNAL_ERROR);
}

} // namespace hipshift

#undef HIPSHIFT_RUNTIME
#undef HIPSHIFT_BLAS_CONSTANT
#undef HIPSHIFT_BLAS_V2
#undef HIPSHIFT_BLAS

#endif

#endif
