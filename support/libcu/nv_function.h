// SPDX-License-Identifier: MIT-0
// nvstd::function: std::function for both sides. As in CUDA, one that was made on one side cannot
// be used on the other.
#ifndef HIPSHIFT_NV_FUNCTION_H
#define HIPSHIFT_NV_FUNCTION_H

#if defined(__CUDACC__) && !defined(__HIP__)
#if __has_include(<nvfunctional>) // The toolkit may be installed without it.
#include <nvfunctional>
#endif
#else

#include "both_sides.h"
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

namespace nvstd {

template <class Signature> class function;

template <class Result, class... Arguments> class function<Result(Arguments...)> {
  enum class Task { Copy, Destroy };
  struct Storage {
    alignas(16) unsigned char Bytes[32];
  };

  /// Keeps a callable in the storage if it fits, and else on the heap.
  template <class Callable, bool Fits = sizeof(Callable) <= sizeof(Storage) &&
                                        alignof(Callable) <= alignof(Storage)>
  struct Holder {
    Callable Own;
    HIPSHIFT_BOTH_SIDES Holder(const Callable &Given) : Own(Given) {}
    HIPSHIFT_BOTH_SIDES Callable &get() { return Own; }
  };
  template <class Callable> struct Holder<Callable, false> {
    Callable *Own;
    HIPSHIFT_BOTH_SIDES Holder(const Callable &Given) : Own(new Callable(Given)) {}
    HIPSHIFT_BOTH_SIDES ~Holder() { delete Own; }
    HIPSHIFT_BOTH_SIDES Callable &get() { return *Own; }
  };

  template <class Held> static HIPSHIFT_BOTH_SIDES Result invoke(void *At, Arguments &&...Given) {
    return static_cast<Result>(static_cast<Held *>(At)->get()(static_cast<Arguments &&>(Given)...));
  }
  template <class Held> static HIPSHIFT_BOTH_SIDES void manage(Task What, void *At, void *To) {
    if (What == Task::Copy)
      new (To) Held(static_cast<Held *>(At)->get());
    else
      static_cast<Held *>(At)->~Held();
  }

  template <class Callable> static HIPSHIFT_BOTH_SIDES bool isNull(const Callable &) {
    return false;
  }
  template <class Target> static HIPSHIFT_BOTH_SIDES bool isNull(Target *Pointer) {
    return !Pointer;
  }

  HIPSHIFT_BOTH_SIDES void take(const function &Other) {
    Invoke = Other.Invoke, Manage = Other.Manage;
    if (Manage)
      Manage(Task::Copy, &Other.Kept, &Kept);
  }

  mutable Storage Kept;
  Result (*Invoke)(void *, Arguments &&...) = nullptr;
  void (*Manage)(Task, void *, void *) = nullptr;

public:
  using result_type = Result;

  HIPSHIFT_BOTH_SIDES function() {}
  HIPSHIFT_BOTH_SIDES function(std::nullptr_t) {}
  HIPSHIFT_BOTH_SIDES function(const function &Other) { take(Other); }
  template <class Callable,
            class = typename std::enable_if<!std::is_same<Callable, function>::value>::type,
            class = decltype(std::declval<Callable &>()(std::declval<Arguments>()...))>
  HIPSHIFT_BOTH_SIDES function(Callable Given) {
    if (isNull(Given))
      return;
    new (&Kept) Holder<Callable>(Given);
    Invoke = invoke<Holder<Callable>>, Manage = manage<Holder<Callable>>;
  }
  HIPSHIFT_BOTH_SIDES ~function() {
    if (Manage)
      Manage(Task::Destroy, &Kept, nullptr);
  }

  HIPSHIFT_BOTH_SIDES function &operator=(function Other) {
    if (Manage)
      Manage(Task::Destroy, &Kept, nullptr);
    take(Other);
    return *this;
  }
  HIPSHIFT_BOTH_SIDES void swap(function &Other) {
    const function Old = *this;
    *this = Other, Other = Old;
  }

  HIPSHIFT_BOTH_SIDES explicit operator bool() const { return Invoke != nullptr; }
  HIPSHIFT_BOTH_SIDES Result operator()(Arguments... Given) const {
    return Invoke(&Kept, static_cast<Arguments &&>(Given)...);
  }

  friend HIPSHIFT_BOTH_SIDES bool operator==(const function &F, std::nullptr_t) { return !F; }
  friend HIPSHIFT_BOTH_SIDES bool operator==(std::nullptr_t, const function &F) { return !F; }
  friend HIPSHIFT_BOTH_SIDES bool operator!=(const function &F, std::nullptr_t) { return bool(F); }
  friend HIPSHIFT_BOTH_SIDES bool operator!=(std::nullptr_t, const function &F) { return bool(F); }
};

template <class Signature>
HIPSHIFT_BOTH_SIDES void swap(function<Signature> &First, function<Signature> &Second) {
  First.swap(Second);
}

} // namespace nvstd

#endif
#endif
