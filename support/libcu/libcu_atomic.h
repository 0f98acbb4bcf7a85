// SPDX-License-Identifier: MIT-0
// <cuda/atomic> and <cuda/std/atomic>, for objects of 1, 2, 4 or 8 bytes. Every operation is free
// of locks, so lanes of one wavefront can contend for an object.
#ifndef HIPSHIFT_LIBCU_ATOMIC_H
#define HIPSHIFT_LIBCU_ATOMIC_H

#include "any_memory.h"
#include "libcu_scope.h"

#if HIPSHIFT_LIBCU_AMD

namespace hipshift {
namespace libcu {

/// The integer that carries an object of that size through the compiler's atomic operations.
template <std::size_t Size>
using WordOfSize = std::conditional_t<
    Size == 1, std::uint8_t,
    std::conditional_t<Size == 2, std::uint16_t,
                       std::conditional_t<Size == 4, std::uint32_t, std::uint64_t>>>;

template <class T> struct OwnObject {
  alignas(sizeof(T)) T Value;
  HIPSHIFT_LIBCU_API T *address() const { return const_cast<T *>(__builtin_addressof(Value)); }
};

template <class T> struct OtherObject {
  T *Address;
  HIPSHIFT_LIBCU_API T *address() const { return Address; }
};

/// The operations of atomic and atomic_ref, on the object that Place holds or names.
template <class T, thread_scope Scope, class Place> class AtomicBase {
  using Word = WordOfSize<sizeof(T)>;
  static_assert(sizeof(T) == sizeof(Word), "an atomic object has 1, 2, 4 or 8 bytes on AMD GPUs");

  /// Whether the compiler's addition applies; the rest loops on compare-and-swap. AMD's
  /// floating-point atomics do not reach the host's memory.
#ifdef __HIP__
  static constexpr bool IsNumber =
      std::is_integral<T>::value ||
      (std::is_floating_point<T>::value && Scope != thread_scope_system);
  using NativeSum = std::integral_constant<bool, IsNumber>;
  using NativeExtreme = std::is_integral<T>;
#else
  using NativeSum = std::is_integral<T>;
  using NativeExtreme = std::false_type;
#endif

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer<T>::value, std::ptrdiff_t, T>;
  static constexpr bool is_always_lock_free = true;

  HIPSHIFT_LIBCU_API bool is_lock_free() const volatile noexcept { return true; }

  HIPSHIFT_LIBCU_API T load(memory_order Order = memory_order_seq_cst) const volatile noexcept {
    return valueOf(HIPSHIFT_SCOPED_ATOMIC(load_n, Scope, word(), int(Order)));
  }
  HIPSHIFT_LIBCU_API void store(T Value, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    HIPSHIFT_SCOPED_ATOMIC(store_n, Scope, word(), wordOf(Value), int(Order));
  }
  HIPSHIFT_LIBCU_API T exchange(T Value, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    return valueOf(HIPSHIFT_SCOPED_ATOMIC(exchange_n, Scope, word(), wordOf(Value), int(Order)));
  }
  HIPSHIFT_LIBCU_API operator T() const volatile noexcept { return load(); }

  HIPSHIFT_LIBCU_API bool compare_exchange_strong(T &Expected, T Desired, memory_order Success,
                                                  memory_order Failure) const volatile noexcept {
    Word Seen = wordOf(Expected);
    if (HIPSHIFT_SCOPED_ATOMIC(compare_exchange_n, Scope, word(), &Seen, wordOf(Desired), false,
                               int(Success), int(Failure)))
      return true;
    Expected = valueOf(Seen);
    return false;
  }
  HIPSHIFT_LIBCU_API bool compare_exchange_strong(T &Expected, T Desired,
                                                  memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    const memory_order Failure = Order == memory_order_acq_rel   ? memory_order_acquire
                                 : Order == memory_order_release ? memory_order_relaxed
                                                                 : Order;
    return compare_exchange_strong(Expected, Desired, Order, Failure);
  }
  template <class... Orders>
  HIPSHIFT_LIBCU_API bool compare_exchange_weak(T &Expected, T Desired, Orders... Order) const
      volatile noexcept {
    return compare_exchange_strong(Expected, Desired, Order...);
  }

  HIPSHIFT_LIBCU_API T fetch_add(difference_type Step,
                                 memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    return add(Step, Order, NativeSum());
  }
  HIPSHIFT_LIBCU_API T fetch_sub(difference_type Step,
                                 memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    return subtract(Step, Order, NativeSum());
  }
  HIPSHIFT_LIBCU_API T fetch_max(T Value, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    return raiseTo(Value, Order, NativeExtreme());
  }
  HIPSHIFT_LIBCU_API T fetch_min(T Value, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    return lowerTo(Value, Order, NativeExtreme());
  }
  HIPSHIFT_LIBCU_API T fetch_and(T Bits, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    if (rmw::hasEveryAtomic(object()))
      return HIPSHIFT_SCOPED_ATOMIC(fetch_and, Scope, object(), Bits, int(Order));
    return update(Order, [&](T Old) { return T(Old & Bits); });
  }
  HIPSHIFT_LIBCU_API T fetch_or(T Bits, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    if (rmw::hasEveryAtomic(object()))
      return HIPSHIFT_SCOPED_ATOMIC(fetch_or, Scope, object(), Bits, int(Order));
    return update(Order, [&](T Old) { return T(Old | Bits); });
  }
  HIPSHIFT_LIBCU_API T fetch_xor(T Bits, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    if (rmw::hasEveryAtomic(object()))
      return HIPSHIFT_SCOPED_ATOMIC(fetch_xor, Scope, object(), Bits, int(Order));
    return update(Order, [&](T Old) { return T(Old ^ Bits); });
  }

  HIPSHIFT_LIBCU_API T operator+=(difference_type Step) const volatile noexcept {
    return static_cast<T>(fetch_add(Step) + Step);
  }
  HIPSHIFT_LIBCU_API T operator-=(difference_type Step) const volatile noexcept {
    return static_cast<T>(fetch_sub(Step) - Step);
  }
  HIPSHIFT_LIBCU_API T operator&=(T Bits) const volatile noexcept { return fetch_and(Bits) & Bits; }
  HIPSHIFT_LIBCU_API T operator|=(T Bits) const volatile noexcept { return fetch_or(Bits) | Bits; }
  HIPSHIFT_LIBCU_API T operator^=(T Bits) const volatile noexcept { return fetch_xor(Bits) ^ Bits; }
  HIPSHIFT_LIBCU_API T operator++() const volatile noexcept { return *this += difference_type(1); }
  HIPSHIFT_LIBCU_API T operator--() const volatile noexcept { return *this -= difference_type(1); }
  HIPSHIFT_LIBCU_API T operator++(int) const volatile noexcept { return fetch_add(1); }
  HIPSHIFT_LIBCU_API T operator--(int) const volatile noexcept { return fetch_sub(1); }

  HIPSHIFT_LIBCU_API void wait(T Old, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    waitUntil([&] { return wordOf(load(Order)) != wordOf(Old); });
  }
  // Waiting threads poll, so they need no waking.
  HIPSHIFT_LIBCU_API void notify_one() const volatile noexcept {}
  HIPSHIFT_LIBCU_API void notify_all() const volatile noexcept {}

protected:
  AtomicBase() = default;
  HIPSHIFT_LIBCU_API constexpr explicit AtomicBase(Place Object) : Where(Object) {}

private:
  typedef Word __attribute__((may_alias)) AliasingWord;

  HIPSHIFT_LIBCU_API T *object() const volatile {
    return const_cast<const Place &>(Where).address();
  }
  HIPSHIFT_LIBCU_API AliasingWord *word() const volatile {
    return reinterpret_cast<AliasingWord *>(object());
  }
  HIPSHIFT_LIBCU_API static Word wordOf(T Value) { return __builtin_bit_cast(Word, Value); }
  HIPSHIFT_LIBCU_API static T valueOf(Word Bits) { return __builtin_bit_cast(T, Bits); }

  /// Storing the value that is there already would only make other threads try again. The fences
  /// order memory as that store would have.
  template <class Function>
  HIPSHIFT_LIBCU_API T update(memory_order Order, Function Next) const volatile {
    atomic_thread_fence(Order, Scope);
    T Old = load(memory_order_relaxed);
    while (wordOf(Next(Old)) != wordOf(Old))
      if (compare_exchange_strong(Old, Next(Old), Order, memory_order_relaxed))
        return Old;
    atomic_thread_fence(Order, Scope);
    return Old;
  }

  HIPSHIFT_LIBCU_API T add(T Step, memory_order Order, std::true_type) const volatile {
    HIPSHIFT_ON_ANY_MEMORY {
      return HIPSHIFT_SCOPED_ATOMIC(fetch_add, Scope, object(), Step, int(Order));
    }
  }
  HIPSHIFT_LIBCU_API T subtract(T Step, memory_order Order, std::true_type) const volatile {
    // Only additions reach the host's memory. The least integer must wrap around.
    using Wrapping = std::conditional_t<std::is_integral<T>::value, unsigned long long, T>;
    return add(static_cast<T>(-static_cast<Wrapping>(Step)), Order, std::true_type());
  }
#ifdef __HIP__
  HIPSHIFT_LIBCU_API T raiseTo(T Value, memory_order Order, std::true_type) const volatile {
    if (rmw::hasEveryAtomic(object()))
      return HIPSHIFT_SCOPED_ATOMIC(fetch_max, Scope, object(), Value, int(Order));
    return raiseTo(Value, Order, std::false_type());
  }
  HIPSHIFT_LIBCU_API T lowerTo(T Value, memory_order Order, std::true_type) const volatile {
    if (rmw::hasEveryAtomic(object()))
      return HIPSHIFT_SCOPED_ATOMIC(fetch_min, Scope, object(), Value, int(Order));
    return lowerTo(Value, Order, std::false_type());
  }
#endif

  HIPSHIFT_LIBCU_API T add(difference_type Step, memory_order Order, std::false_type) const
      volatile {
    return update(Order, [&](T Old) { return Old + Step; });
  }
  HIPSHIFT_LIBCU_API T subtract(difference_type Step, memory_order Order, std::false_type) const
      volatile {
    return update(Order, [&](T Old) { return Old - Step; });
  }
  HIPSHIFT_LIBCU_API T raiseTo(T Value, memory_order Order, std::false_type) const volatile {
    return update(Order, [&](T Old) { return Old < Value ? Value : Old; });
  }
  HIPSHIFT_LIBCU_API T lowerTo(T Value, memory_order Order, std::false_type) const volatile {
    return update(Order, [&](T Old) { return Value < Old ? Value : Old; });
  }

  Place Where;
};

} // namespace libcu

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : libcu::AtomicBase<T, Scope, libcu::OwnObject<T>> {
  /// Leaves the value unset, so that an atomic can be `__shared__`.
  atomic() = default;
  HIPSHIFT_LIBCU_API constexpr atomic(T Value) noexcept
      : atomic::AtomicBase(libcu::OwnObject<T>{Value}) {}
  atomic(const atomic &) = delete;
  atomic &operator=(const atomic &) = delete;
  HIPSHIFT_LIBCU_API T operator=(T Value) noexcept { return this->store(Value), Value; }
  HIPSHIFT_LIBCU_API T operator=(T Value) volatile noexcept { return this->store(Value), Value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref
    : libcu::AtomicBase<std::remove_cv_t<T>, Scope, libcu::OtherObject<std::remove_cv_t<T>>> {
  using value_type = std::remove_cv_t<T>;
  static constexpr std::size_t required_alignment = sizeof(T);

  HIPSHIFT_LIBCU_API explicit atomic_ref(T &Object) noexcept
      : atomic_ref::AtomicBase({const_cast<value_type *>(__builtin_addressof(Object))}) {}
  atomic_ref(const atomic_ref &) = default;
  atomic_ref &operator=(const atomic_ref &) = delete;
  HIPSHIFT_LIBCU_API value_type operator=(value_type Value) const noexcept {
    return this->store(Value), Value;
  }
};

namespace stl {

// Classes, since an alias could not deduce its argument before C++20.
template <class T> struct atomic : hipshift::atomic<T> {
  atomic() = default;
  HIPSHIFT_LIBCU_API constexpr atomic(T Value) noexcept : hipshift::atomic<T>(Value) {}
  using hipshift::atomic<T>::operator=;
};

template <class T> struct atomic_ref : hipshift::atomic_ref<T> {
  HIPSHIFT_LIBCU_API explicit atomic_ref(T &Object) noexcept : hipshift::atomic_ref<T>(Object) {}
  using hipshift::atomic_ref<T>::operator=;
};

class atomic_flag {
public:
  atomic_flag() = default;
  HIPSHIFT_LIBCU_API constexpr atomic_flag(bool IsSet) noexcept : State(IsSet) {}

  HIPSHIFT_LIBCU_API bool test(memory_order Order = memory_order_seq_cst) const volatile noexcept {
    return State.load(Order);
  }
  HIPSHIFT_LIBCU_API bool
  test_and_set(memory_order Order = memory_order_seq_cst) volatile noexcept {
    return State.exchange(1, Order);
  }
  HIPSHIFT_LIBCU_API void clear(memory_order Order = memory_order_seq_cst) volatile noexcept {
    State.store(0, Order);
  }
  HIPSHIFT_LIBCU_API void wait(bool Old, memory_order Order = memory_order_seq_cst) const
      volatile noexcept {
    State.wait(Old, Order);
  }
  HIPSHIFT_LIBCU_API void notify_one() volatile noexcept {}
  HIPSHIFT_LIBCU_API void notify_all() volatile noexcept {}

private:
  atomic<unsigned> State;
};

using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_long = atomic<long>;
using atomic_ulong = atomic<unsigned long>;
using atomic_llong = atomic<long long>;
using atomic_ullong = atomic<unsigned long long>;
using atomic_int32_t = atomic<int32_t>;
using atomic_uint32_t = atomic<uint32_t>;
using atomic_int64_t = atomic<int64_t>;
using atomic_uint64_t = atomic<uint64_t>;
using atomic_size_t = atomic<size_t>;

} // namespace stl
} // namespace hipshift

#else

#include <cuda/atomic>
#include <cuda/std/atomic>

namespace hipshift {
using ::cuda::atomic;
using ::cuda::atomic_ref;
} // namespace hipshift

#endif
#endif
