// SPDX-License-Identifier: MIT-0
// The first of the arguments of `__launch_bounds__`, where a macro hides how many there are.
#ifndef HIPSHIFT_LAUNCH_BOUNDS_H
#define HIPSHIFT_LAUNCH_BOUNDS_H
#ifdef __cplusplus

namespace hipshift {

/// HIP would read a second argument as waves per execution unit, and takes no third.
constexpr unsigned threadLimit(unsigned Threads, unsigned /*Blocks*/ = 0,
                               unsigned /*Cluster*/ = 0) {
  return Threads;
}

} // namespace hipshift

#endif // __cplusplus
#endif
