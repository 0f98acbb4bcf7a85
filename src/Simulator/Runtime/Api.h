// What all runtime calls share. A call that is defined nowhere in this folder ends the program as
// unsupported.

#ifndef HIPSHIFT_SIMULATOR_RUNTIME_API_H
#define HIPSHIFT_SIMULATOR_RUNTIME_API_H

#include "Simulator/Base/Options.h"
#include <functional>
#include <hip/hip_runtime_api.h>
#include <mutex>
#include <set>

namespace hipshift::sim {

inline bool isHip6() { return the<Options>().HipMajor < 7; }

/// Unless it holds, ends the call in progress, which returns Error.
inline void require(bool Holds, hipError_t Error = hipErrorInvalidValue) {
  if (!Holds)
    throw Error;
}

/// Recursive, because calls are built from other calls, and callbacks may make them too.
inline auto lockRuntime() { return std::lock_guard(the<std::recursive_mutex>()); }

/// Runs the body of a runtime call: one call at a time, with the result kept for hipGetLastError.
hipError_t api(const std::function<void()> &Body);

inline hipError_t succeed() {
  return api([] {});
}

inline hipError_t fail(hipError_t Error) {
  return api([=] { throw Error; });
}

/// Stores a result that the caller must have asked for.
template <class T, class Given> void give(T *To, Given Value) {
  require(To);
  *To = T(Value);
}

/// A call that only reports a value.
template <class T, class Given> hipError_t answer(T *To, Given Value) {
  return api([&] { give(To, Value); });
}

inline void requireDevice(int Device) { require(Device == 0, hipErrorInvalidDevice); }

/// The live objects behind one kind of handle, so that a stale handle is an error and not a crash.
template <class T> class Handles {
public:
  template <class... Args> T *create(Args &&...Arguments) {
    return *Live.insert(new T{std::forward<Args>(Arguments)...}).first;
  }

  T &operator[](T *Handle) const {
    require(Live.contains(Handle), hipErrorInvalidHandle);
    return *Handle;
  }

  void destroy(T *Handle) {
    require(Live.erase(Handle), hipErrorInvalidHandle);
    delete Handle;
  }

  const std::set<T *> &all() const { return Live; }

private:
  std::set<T *> Live;
};

template <class T> Handles<T> &handles() { return the<Handles<T>>(); }

/// What a program may set on the device.
struct Settings {
  size_t StackSize = 1024, HeapSize = 8 << 20;
  unsigned Flags = 0;
  u64 Resets = 0; ///< How often it has called hipDeviceReset.
};

} // namespace hipshift::sim

#endif
