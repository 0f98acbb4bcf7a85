// Keeps a critical section inside the loop that takes its lock.
//
// The lanes of a wavefront leave a loop together. If the compiler sees that the lane which won the
// lock goes on to leave, it moves that lane's work after the loop, where the lane waits, lock in
// hand, for the lanes that wait for the lock. These hide the way out. Elsewhere they do nothing.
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

} // namespace hipshift

#undef HIPSHIFT_LOCKSTEP

#endif // __cplusplus

#endif
