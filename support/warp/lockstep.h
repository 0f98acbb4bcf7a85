// SPDX-License-Identifier: MIT-0
// Stops the compiler from moving code that relies on the lanes of a warp running together.
//
// The lanes of a wavefront leave a loop together. If the compiler sees that the lane which won a
// lock goes on to leave, it moves that lane's work after the loop, where the lane waits, lock in
// hand, for the lanes that wait for the lock. It also reorders a lane's accesses to memory, which
// other lanes can tell. Outside AMD's device code these functions do nothing.
#ifndef HIPSHIFT_LOCKSTEP_H
#define HIPSHIFT_LOCKSTEP_H

#ifdef __cplusplus

#if defined(__HIP__) || defined(__CUDACC__)
#define HIPSHIFT_LOCKSTEP __attribute__((host, device, always_inline)) inline
#else
#define HIPSHIFT_LOCKSTEP inline
#endif

namespace hipshift {

/// Condition as a bool, of which the compiler knows nothing.
template <class Type> HIPSHIFT_LOCKSTEP bool opaque(const Type &Condition) {
  int Bit = Condition ? 1 : 0;
#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIP__)
  asm volatile("" : "+v"(Bit));
#endif
  return Bit != 0;
}

/// Makes the lanes that took different branches meet here before any goes round again.
HIPSHIFT_LOCKSTEP void rejoin() {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIP__)
  __builtin_amdgcn_wave_barrier();
#endif
}

/// Makes an access to Cell, which other lanes use too, come after the accesses before it.
template <class Type> HIPSHIFT_LOCKSTEP Type &&fenced(Type &&Cell) {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIP__)
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
  return static_cast<Type &&>(Cell);
}

/// The result of one call that stands for a call in each arm of a branch, with the branch's
/// condition.
template <class Type> struct BothArms {
  Type Value;
  bool First;
  HIPSHIFT_LOCKSTEP explicit operator bool() const { return First; }
};

#if defined(__NVCC__)
#pragma nv_exec_check_disable
#endif
template <class Type, class Function>
HIPSHIFT_LOCKSTEP auto bothArms(const Type &Condition, Function Call)
    -> BothArms<decltype(Call(true))> {
  const bool First = Condition ? true : false;
  return {Call(First), First};
}

} // namespace hipshift

#undef HIPSHIFT_LOCKSTEP

#endif // __cplusplus

#endif
