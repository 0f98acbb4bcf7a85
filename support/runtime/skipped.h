// SPDX-License-Identifier: MIT-0
// What stands for a call that AMD's libraries have no use for, such as a hint for NVIDIA's
// hardware. Each gives the status that comes first. A port uses these only in text that is for AMD
// alone.
#ifndef HIPSHIFT_SKIPPED_H
#define HIPSHIFT_SKIPPED_H

// The part of a version that a libraryPropertyType asks for.
static __inline__ int hipshift_versionPart(int Part, int Major, int Minor, int Patch) {
  return Part == 0 ? Major : Part == 1 ? Minor : Patch;
}

#ifdef __cplusplus
namespace hipshift {

// The call's own arguments are still evaluated.
template <class Status, class... Arguments> Status skipped(Status Done, const Arguments &...) {
  return Done;
}

// Answers a query whose answer is known.
template <class Status, class Result, class Value>
Status stored(Status Done, Result *Into, Value Answer) {
  *Into = static_cast<Result>(Answer);
  return Done;
}

inline int versionPart(int Part, int Major, int Minor, int Patch) {
  return hipshift_versionPart(Part, Major, Minor, Patch);
}

} // namespace hipshift
#define hipshift_skipped hipshift::skipped
#define hipshift_stored hipshift::stored
#else
static __inline__ int hipshift_skipped(int Done, ...) { return Done; }
#define hipshift_stored(DONE, INTO, ANSWER) hipshift_skipped(DONE, *(INTO) = (ANSWER))
#endif

#endif
