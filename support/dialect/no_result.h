// SPDX-License-Identifier: MIT-0
// What a function that returns a reference gives back where its author wrote no `return`.
#ifndef HIPSHIFT_NO_RESULT_H
#define HIPSHIFT_NO_RESULT_H
#include "both_sides.h"
#ifdef __cplusplus
extern "C++" {
namespace hipshift {

/// Converts to a reference to no object. As under nvcc, the caller must not use it.
struct NoResult {
  template <class Type> HIPSHIFT_BOTH_SIDES operator Type &() const {
    return *reinterpret_cast<Type *>(alignof(Type));
  }
};

} // namespace hipshift
}
#endif // __cplusplus
#endif
