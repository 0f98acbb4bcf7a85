// Number types and small helpers that the whole simulator uses.

#ifndef HIPSHIFT_SIMULATOR_BASE_BASICS_H
#define HIPSHIFT_SIMULATOR_BASE_BASICS_H

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <emmintrin.h>
#include <string>

namespace hipshift::sim {

// These are spelled as in AMD's mnemonics, beside which they stand.
using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using f16 = _Float16;
using f32 = float;
using f64 = double;
using std::bit_cast;

/// The simulator cannot tell what the hardware would do. Ends the program.
[[noreturn]] void unsupported(const std::string &What);

[[gnu::format(printf, 1, 2)]] std::string format(const char *Pattern, ...);

/// A symbol's name as the source spells it.
std::string demangled(const std::string &Name);

/// The same with no parameters and no return type, as those of libraries fill a screen.
std::string kernelTitle(const std::string &Name);

/// What new memory holds. It is huge as a float, a double or an index, no valid pointer, and no
/// marker that a program would pick.
constexpr u32 Junk = 0xDEA7B5E9;
void fillJunk(void *Start, size_t Size);

template <class T> T readAs(const void *From) {
  T Value;
  std::memcpy(&Value, From, sizeof Value);
  return Value;
}

template <class T> void writeAs(void *To, T Value) {
  std::memcpy(To, static_cast<const void *>(&Value), sizeof(T));
}

/// These move up to 16 bytes in one access, so that no other thread sees a part of a value.
template <size_t Size> void writeAtOnce(void *To, const u32 *From) {
  if constexpr (Size == 16)
    *static_cast<volatile __m128i_u *>(To) = readAs<__m128i>(From);
  else if constexpr (Size == 8)
    *static_cast<volatile u64 *>(To) = readAs<u64>(From);
  else
    std::memcpy(To, From, Size);
}

template <size_t Size> void readAtOnce(u32 *To, const void *From) {
  if constexpr (Size == 16)
    writeAs<__m128i>(To, *static_cast<const volatile __m128i_u *>(From));
  else if constexpr (Size == 8)
    writeAs<u64>(To, *static_cast<const volatile u64 *>(From));
  else
    std::memcpy(To, From, Size);
}

/// Device addresses are host addresses.
inline u8 *bytesAt(u64 Address) { return bit_cast<u8 *>(Address); }

constexpr u64 roundUp(u64 Value, u64 Step) { return (Value + Step - 1) / Step * Step; }

/// The process's one T. HIP's interface has no handle for the runtime itself, so its state is here.
/// It is never destroyed, because programs call HIP from their own static destructors.
template <class T> T &the() {
  static T &Instance = *new T;
  return Instance;
}

} // namespace hipshift::sim

#endif
