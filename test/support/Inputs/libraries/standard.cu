#include "expect.h"

#include "libcu_array.h"
#include "libcu_bit.h"
#include "libcu_chrono.h"
#include "libcu_complex.h"
#include "libcu_integer.h"
#include "libcu_limits.h"
#include "libcu_optional.h"
#include "libcu_span.h"
#include "libcu_tuple.h"
#include "nv_target.h"

#ifdef __HIP__
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

namespace stl = hipshift::stl;
#define BOTH __host__ __device__

// Each takes One at run time, so that the code runs and is not only folded.
BOTH void arrays(int One) {
  stl::array<int, 3> A = {One, 2, 3}, B;
  B.fill(7);
  A.swap(B);
  EXPECT(A.at(2) == 7 && B.front() == 1 && *B.rbegin() == 3 && B < A && B != A);
  auto [X, Y, Z] = B;
  EXPECT(X + Y * Z == 7 && stl::get<1>(B) == 2 && stl::size(B) == 3);
  stl::array Deduced{1.5f, 2.5f};
  static_assert(stl::tuple_size<decltype(Deduced)>::value == 2 && sizeof Deduced == 8);

  stl::span<int> All(B);
  stl::span<const int> Tail = All.subspan(One);
  All.back() = 9;
  EXPECT(Tail.size() == 2 && Tail[1] == 9 && All.first<2>().size_bytes() == 8);
  EXPECT(stl::span(B.data(), 0).empty() && stl::span(B.data(), B.data() + 2).size() == 2);
}

struct Counter {
  int Value;
  BOTH int plus(int Step) const { return Value + Step; }
};

BOTH void tuples(int One) {
  int A = One, B = 2;
  stl::tie(A, B) = stl::make_tuple(B, A);
  EXPECT(A == 2 && B == 1);
  stl::tie(A, stl::ignore) = stl::make_pair(5, 6.0);
  EXPECT(A == 5);
  auto Left = stl::tie(A), Right = stl::tie(B);
  stl::swap(Left, Right);
  EXPECT(A == 1 && B == 5);

  stl::tuple<int, float> T{One, 2.5f}, U;
  U = T;
  stl::get<float>(U) += 1;
  auto [I, F] = U;
  EXPECT(I == 1 && F == 3.5f && T < U && T != U);
  U = {4, 0.5f};
  EXPECT(stl::apply([](int X, float Y) { return X * Y; }, U) == 2);
  EXPECT(stl::get<3>(stl::tuple_cat(T, stl::make_pair('a', 'b'))) == 'b');
  stl::get<0>(stl::make_tuple(stl::ref(A))) = 8;
  EXPECT(A == 8);

  stl::pair P(One, 2.0), Q(1, 3.0);
  EXPECT(P < Q && stl::get<1>(P) == 2);
  P = Q;
  auto &[First, Second] = P;
  First = 7;
  EXPECT(P.first == 7 && Second == 3 && stl::exchange(A, 3) == 8 && A == 3);
  EXPECT(stl::cmp_less(-One, 1u) && stl::cmp_equal(-One, -1ll) && !stl::cmp_equal(-One, ~0u));

  const Counter C{One};
  EXPECT(stl::invoke(&Counter::plus, C, 2) == 3 && stl::invoke(&Counter::Value, &C) == 1);
  EXPECT(hipshift::maximum<>{}(One, 2.5) == 2.5 && hipshift::minimum<int>{}(One, 0) == 0);
  EXPECT(stl::plus<>{}(One, 2) == 3 && stl::identity{}(One) == 1);
}

BOTH void optionals(int One) {
  stl::optional<int> O, Empty = stl::nullopt;
  EXPECT(!O && O == Empty && O == stl::nullopt && O.value_or(4) == 4);
  O = One;
  EXPECT(O.value() == 1 && O == 1 && Empty < O && O != Empty);
  EXPECT(O.emplace(3) == 3 && O == stl::make_optional(3));
  O = stl::nullopt;
  EXPECT(!O.has_value());
}

BOTH void numbers(unsigned One) {
  using Complex = stl::complex<float>;
  Complex Z(3.0f * One, 4);
  Z *= stl::conj(Z) / Complex(0, 5);
  EXPECT(stl::abs(Z - Complex(0, -5)) < 1e-5f);
  EXPECT(stl::abs(stl::exp(stl::polar(3.14159265f, 1.57079633f * One)) + 1.0f) < 1e-5f);
  EXPECT(stl::abs(stl::sqrt(Complex(-4.0f * One)) - Complex(0, 2)) < 1e-5f);
  EXPECT(stl::sqrt(16.0f * One) == 4 && stl::max(One, 3u) == 3 && !stl::isnan(1.0 * One));

  using Half = stl::numeric_limits<__half>;
  EXPECT(float(Half::max()) == 65504 && float(Half::lowest()) == -65504);
  EXPECT(float(Half::epsilon()) == 0x1p-10f && float(Half::min()) == 0x1p-14f);
  EXPECT(float(Half::denorm_min()) == 0x1p-24f);
  static_assert(Half::digits10 == 3 && Half::max_digits10 == 5 && Half::min_exponent10 == -4);
  static_assert(stl::numeric_limits<const int>::max() == 0x7fffffff);

  const stl::uint8_t Byte = 0x30 * One;
  EXPECT(stl::countl_zero(Byte) == 2 && stl::countr_zero(Byte) == 4 && stl::popcount(Byte) == 2);
  EXPECT(stl::rotl(Byte, 3) == 0x81 && stl::rotr(Byte, -3) == 0x81 &&
         stl::countl_zero(One - 1) == 32);
  EXPECT(stl::bit_ceil(Byte) == 0x40 && stl::bit_floor(Byte) == 0x20 && stl::bit_width(Byte) == 6);
  EXPECT(stl::bit_cast<float>(0x3f800000 * One) == 1 && stl::byteswap(One) == 1u << 24);
  EXPECT(hipshift::ceil_div(~0u, 2 * One) == 1u << 31 && hipshift::round_up(One, 8) == 8);
  EXPECT(hipshift::ilog2(9 * One) == 3 && hipshift::ilog10(1000 * One) == 3);
  EXPECT(hipshift::bitfield_insert(0xffffu, One, 4, 8) == 0xf01f &&
         hipshift::bit_reverse(Byte) == 0x0c);
  EXPECT(hipshift::bitfield_extract(0xabcd * One, 4, 8) == 0xbc &&
         hipshift::bitmask<unsigned>(0, 32) == ~0u);

  unsigned Copy = 0;
  stl::memcpy(&Copy, &One, sizeof One);
  const auto Start = stl::chrono::system_clock::now();
  EXPECT(Copy == 1 && stl::chrono::system_clock::now() - Start < stl::chrono::seconds(100));
}

BOTH int everything(int One) {
  arrays(One);
  tuples(One);
  optionals(One);
  numbers(One);
  int Place = 0;
  HIPSHIFT_IF_TARGET(HIPSHIFT_PROVIDES_SM_70, (int A = 1, B = 1; Place = A + B;), (Place = 1;))
  HIPSHIFT_IF_TARGET(HIPSHIFT_IS_HOST, Place += 10;)
  return Place;
}

__global__ void onDevice(int One) { EXPECT(everything(One) == 2); }

int main(int Count, char **) {
  EXPECT(everything(Count) == 11);
  onDevice<<<1, 1>>>(Count);
  finish();
  return Failures;
}
