// SPDX-License-Identifier: MIT-0
// Lets the constructors of a file's global objects use that file's kernels and device variables.
//
// Clang registers them with the runtime in a function of its own, which runs after those
// constructors. This header calls that function first. Its second run changes nothing, since the
// runtime keeps what it already has. Include it only in a file that defines device code, and that
// has no `__managed__` variable, which would be allocated twice.
#ifndef HIPSHIFT_BEFORE_MAIN_H
#define HIPSHIFT_BEFORE_MAIN_H

// From Clang 23 on, relocatable device code is registered by the link, before any constructor.
#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__) &&                                        \
    !(defined(__CLANG_RDC__) && __clang_major__ >= 23)
namespace hipshift {

// The \01 keeps Clang from seeing that this is the name of its own function, and choosing another.
__attribute__((visibility("hidden"))) void registerDeviceCode() asm("\01__hip_module_ctor");

__attribute__((constructor(101))) static void registerDeviceCodeEarly() { registerDeviceCode(); }

} // namespace hipshift
#endif

#endif
