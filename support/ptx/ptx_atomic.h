// SPDX-License-Identifier: MIT-0
// PTX's atomic addition of 16-bit floats. Stored is HIP's class for the same bits as T.
#ifndef HIPSHIFT_PTX_ATOMIC_H
#define HIPSHIFT_PTX_ATOMIC_H

#if defined(__HIP__)

#include "atomics.h"
#include "ptx_half.h"

namespace hipshift {
namespace ptx {

template <class Stored, class T> HIPSHIFT_PTX_FUNCTION T atom_add(T *Address, T Value) {
  return numeric::bitCast<T>(rmw::add<__HIP_MEMORY_SCOPE_SYSTEM>(
      reinterpret_cast<Stored *>(Address), numeric::bitCast<Stored>(Value)));
}

} // namespace ptx
} // namespace hipshift

#endif

#endif
