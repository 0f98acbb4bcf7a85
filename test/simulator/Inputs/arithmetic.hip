// Evaluates the same expressions on the host and on the device, for random and awkward inputs.
#include "check.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <type_traits>

constexpr int Count = 2000;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;
using half = _Float16;
template <class T> using Pair = T __attribute__((ext_vector_type(2)));

bool failed = false;
std::mt19937_64 generator;

template <class T> T draw() {
  u64 bits = generator(), kind = generator() % 8;
  T value;
  std::memcpy(&value, &bits, sizeof value);
  if constexpr (std::is_integral_v<T>) {
    const T edges[] = {0, 1, T(-1), std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
    return kind == 0 ? edges[bits % 5] : kind < 4 ? T(value >> generator() % (8 * sizeof(T))) : value;
  } else {
    const double edges[] = {0, -0.0, 1, -1, 0.5, 2.5, INFINITY, -INFINITY, NAN, 1e-40, 1e-310, 3e38, 1.7e308};
    double ordinary = std::ldexp(double(i64(bits)), -60 - int(generator() % 6));
    return kind == 0 ? T(edges[bits % 13]) : kind < 4 ? T(ordinary) : value != value ? T(NAN) : value;
  }
}

template <class R> bool agree(R got, R wanted, double ulps) {
  if constexpr (!std::is_integral_v<R>) {
    if (got != got || wanted != wanted)
      return got != got && wanted != wanted;
    if constexpr (sizeof(R) > 2)
      if (ulps && got != wanted)
        return std::fabs(got - wanted) <= ulps * (std::fabs(wanted) - std::nextafter(std::fabs(wanted), R(-1)));
  }
  return ulps ? got == wanted : !std::memcmp(&got, &wanted, sizeof got);
}

template <class T, class R, class F> __global__ void evaluate(const T *in, R *out, F function) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < Count)
    out[i] = function(in[3 * i], in[3 * i + 1], in[3 * i + 2]);
}

template <class T, class F> void compare(const char *text, double ulps, F function) {
  using R = decltype(function(T(), T(), T()));
  T *in = shared<T>(3 * Count);
  R *out = shared<R>(Count);
  for (int i = 0; i < 3 * Count; ++i)
    in[i] = draw<T>();
  evaluate<<<(Count + 99) / 100, 100>>>(in, out, function);
  finish();
  for (int i = 0; i < Count; ++i)
    if (R wanted = function(in[3 * i], in[3 * i + 1], in[3 * i + 2]); !agree(out[i], wanted, ulps)) {
      std::printf("%s, %zu bytes: (%a, %a, %a) gives %a, not %a\n", text, sizeof(T), double(in[3 * i]),
                  double(in[3 * i + 1]), double(in[3 * i + 2]), double(out[i]), double(wanted));
      failed = true;
      break;
    }
  OK(hipFree(in));
  OK(hipFree(out));
}

#define NEAR(ulps, ...) compare<T>(#__VA_ARGS__, ulps, [] __host__ __device__(T a, T b, T c) { return __VA_ARGS__; })
#define SAME(...) NEAR(0, __VA_ARGS__)

template <class T> void integers() {
  using U = std::make_unsigned_t<T>;
  constexpr int Last = 8 * sizeof(T) - 1;
  SAME(T(u64(a) * u64(b) + u64(c)));
  SAME(T(b && b != T(-1) ? a / b ^ c % b : a / 7));
  SAME(T(U(a) << (b & Last) ^ a >> (c & Last)));
  SAME(T((a & b) | (~a & c)));
  SAME(T(a < b ? (b < c ? b : c) : (a < c ? a : c)));
  SAME(T((__int128(a) * i64(b)) >> (Last + 1)));
  SAME(a ? __builtin_clzll(U(a)) + 64 * __builtin_ctzll(U(a)) + 4096 * __builtin_popcountll(U(b)) : -1);
  SAME(__builtin_bswap64(a) ^ __builtin_bitreverse64(b) ^ __builtin_rotateleft64(a, c));
  SAME(T(__builtin_elementwise_add_sat(a, b) ^ __builtin_elementwise_sub_sat(b, c)));
  SAME(__builtin_mul_overflow(a, b, &c) + 2 * __builtin_add_overflow(a, b, &c));
  SAME(float(a));
  SAME(double(a));
}

template <class T> void basicReals() {
  SAME(T(a + b));
  SAME(T(-a * b));
  SAME(T(a / b));
  SAME((a < b) + 2 * (b >= c) + 4 * (a != c));
  SAME(float(a));
  SAME(double(a));
  SAME(half(float(a)));
  SAME(a > -30000 && a < 30000 ? int(a) : 0);
  SAME((Pair<T>{a, b} * Pair<T>{c, -a}).y);
}

template <class T> void reals() {
  basicReals<T>();
  SAME(std::fma(a, b, c));
  SAME(std::sqrt(a));
  SAME(std::floor(a) + std::ceil(b));
  SAME(std::rint(a) - std::trunc(b));
  SAME(std::round(a));
  SAME(std::fmod(a, b));
  SAME(std::ldexp(a, std::fabs(b) < 9 ? int(b * 200) : 3));
  SAME(std::fabs(a) < 9e18 ? i64(a) : 0);
  SAME(std::isnan(a) + 2 * std::isinf(a) + 4 * std::isnormal(a));
  NEAR(1, std::fmin(a, std::fmax(b, c)));
  NEAR(4, std::sin(a));
  NEAR(4, std::cos(a));
  NEAR(5, std::tan(a));
  NEAR(4, std::exp(a));
  NEAR(4, std::log(a));
  NEAR(4, std::pow(a, b));
  NEAR(6, std::atan2(a, b));
  NEAR(4, std::asin(a));
  NEAR(5, std::tanh(a));
  NEAR(5, std::cbrt(a));
  NEAR(5, std::erf(a));
  NEAR(4, std::hypot(a, b));
}

int main() {
  integers<signed char>();
  integers<u16>();
  integers<short>();
  integers<int>();
  integers<u32>();
  integers<i64>();
  integers<u64>();
  basicReals<half>();
  reals<float>();
  reals<double>();
  return failed;
}
