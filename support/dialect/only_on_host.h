// SPDX-License-Identifier: MIT-0
// Stands around a call of a standard host function in a function for both sides.
//
// nvcc lets such a call pass with a warning, and the device must never make it. Clang refuses it,
// so for Clang's device pass it is a trap of the same type.
#ifndef HIPSHIFT_ONLY_ON_HOST_H
#define HIPSHIFT_ONLY_ON_HOST_H

#if defined(__HIP_DEVICE_COMPILE__)
extern "C++" {
namespace hipshift {
template <class Result> __attribute__((host, device)) Result never() { __builtin_trap(); }
} // namespace hipshift
}
#define HIPSHIFT_ONLY_ON_HOST(...) (::hipshift::never<decltype((__VA_ARGS__))>())
#else
#define HIPSHIFT_ONLY_ON_HOST(...) (__VA_ARGS__)
#endif

#endif
