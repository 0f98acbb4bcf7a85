// Vector moves, integer arithmetic and bit operations.
#include "Simulator/Isa/Bits.h"
#include "Simulator/Isa/Vector.h"

namespace hipshift::sim {
namespace {

u64 unsigned24(u32 Value) { return Value & 0xffffff; }
i64 signed24(u32 Value) { return i32(Value << 8) >> 8; }
u32 distance(u32 A, u32 B) { return A > B ? A - B : B - A; }
WithFlag<u32> withCarry(u64 Sum) { return {u32(Sum), Sum >> 32 != 0}; }

/// Item Index of a dword that is split into Bits-wide items.
template <class T> T item(T Word, u32 Bits, u32 Index) {
  return bitField(Word, Bits * Index, Bits);
}

template <u32 Bits> u32 sumOfDistances(u32 A, u32 B) {
  u32 Sum = 0;
  for (u32 I = 0; I < 32 / Bits; ++I)
    Sum += distance(item(A, Bits, I), item(B, Bits, I));
  return Sum;
}

template <class T, u32 Bits> i64 dot(T A, T B, T C) {
  i64 Sum = C;
  for (u32 I = 0; I < 32 / Bits; ++I)
    Sum += i64(item(A, Bits, I)) * item(B, Bits, I);
  return Sum;
}

u32 permuteBytes(u32 High, u32 Low, u32 Selectors) {
  u64 Bytes = u64(High) << 32 | Low;
  u32 Result = 0;
  for (u32 I = 0; I < 4; ++I) {
    u32 Selector = item(Selectors, 8, I);
    u32 Byte = Selector < 8    ? Bytes >> Selector * 8 & 0xff
               : Selector < 12 ? (Bytes >> ((Selector - 8) * 16 + 15) & 1) * 0xff
               : Selector > 12 ? 0xff
                               : 0;
    Result |= Byte << I * 8;
  }
  return Result;
}

void defineBitwise(VectorDefiner Op) {
  Op("v_mov_b32,v_accvgpr_read_b32,v_accvgpr_write_b32,v_accvgpr_mov_b32", [](u32 A) { return A; });
  Op("v_cndmask_b32", [](u32 A, u32 B, bool Second) { return Second ? B : A; });
  Op("v_mov_b64", [](u64 A) { return A; });
  Op("v_mov_b16", [](u16 A) { return A; });
  Op("v_cndmask_b16", [](u16 A, u16 B, bool Second) { return Second ? B : A; });
  Op("v_not_b16", [](u16 A) { return u16(~A); });
  Op("v_and_b16", [](u16 A, u16 B) { return u16(A & B); });
  Op("v_or_b16", [](u16 A, u16 B) { return u16(A | B); });
  Op("v_xor_b16", [](u16 A, u16 B) { return u16(A ^ B); });
  Op("v_cvt_i32_i16", [](i16 A) { return i32(A); });
  Op("v_cvt_u32_u16", [](u16 A) { return u32(A); });
  Op("v_xor3_b32", [](u32 A, u32 B, u32 C) { return A ^ B ^ C; });
  Op("v_not_b32", [](u32 A) { return ~A; });
  Op("v_and_b32", [](u32 A, u32 B) { return A & B; });
  Op("v_or_b32", [](u32 A, u32 B) { return A | B; });
  Op("v_xor_b32", [](u32 A, u32 B) { return A ^ B; });
  Op("v_xnor_b32", [](u32 A, u32 B) { return ~(A ^ B); });
  Op("v_or3_b32", [](u32 A, u32 B, u32 C) { return A | B | C; });
  Op("v_and_or_b32", [](u32 A, u32 B, u32 C) { return (A & B) | C; });
  Op("v_lshl_or_b32", [](u32 A, u32 N, u32 C) { return A << (N & 31) | C; });
  Op("v_bfi_b32", [](u32 Mask, u32 A, u32 B) { return (Mask & A) | (~Mask & B); });
  Op("v_bfm_b32", [](u32 Width, u32 At) { return ((1u << (Width & 31)) - 1) << (At & 31); });
  Op("v_bfe_u32", [](u32 A, u32 At, u32 Width) { return bitField(A, At & 31, Width & 31); });
  Op("v_bfe_i32", [](i32 A, u32 At, u32 Width) { return bitField(A, At & 31, Width & 31); });
  Op("v_bfrev_b32", [](u32 A) { return __builtin_bitreverse32(A); });
  Op("v_bcnt_u32_b32", [](u32 A, u32 B) { return std::popcount(A) + B; });
  Op("v_ffbl_b32", [](u32 A) { return lowestOne(A); });
  Op("v_ffbh_u32", [](u32 A) { return highestOne(A); });
  Op("v_ffbh_i32", [](i32 A) { return highestUnlikeSign(A); });
  Op("v_alignbit_b32", [](u32 A, u32 B, u32 N) { return u32((u64(A) << 32 | B) >> (N & 31)); });
  Op("v_alignbyte_b32", [](u32 A, u32 B, u32 N) { return u32((u64(A) << 32 | B) >> (N & 3) * 8); });
  Op("v_perm_b32", [](u32 A, u32 B, u32 C) { return permuteBytes(A, B, C); });
  Op(
      "v_mbcnt_lo_u32_b32",
      [](u32 A, u32 B, u32 Lane) { return std::popcount(A & u32((u64(1) << Lane) - 1)) + B; },
      ReadsLaneIndex);
  Op(
      "v_mbcnt_hi_u32_b32",
      [](u32 A, u32 B, u32 Lane) {
        return std::popcount(A & u32(((u64(1) << Lane) - 1) >> 32)) + B;
      },
      ReadsLaneIndex);
}

template <class U> void defineShifts(VectorDefiner Op, const std::string &Bits) {
  using Signed = std::make_signed_t<U>;
  using Count = std::conditional_t<sizeof(U) == 2, u16, u32>;
  constexpr u32 Last = sizeof(U) * 8 - 1;
  Op("v_lshlrev_b" + Bits, [](Count N, U A) { return U(A << (N & Last)); });
  Op("v_lshrrev_b" + Bits, [](Count N, U A) { return U(A >> (N & Last)); });
  Op("v_ashrrev_i" + Bits, [](Count N, Signed A) { return Signed(A >> (N & Last)); });
}

template <class T> void defineOrderAndSum(VectorDefiner Op, const std::string &Type) {
  constexpr unsigned ThreeSources = sizeof(T) == 2 ? KeepsOtherHalf : 0;
  constexpr unsigned SumType = std::is_same_v<T, i16> ? KeepsOtherHalf : 0;
  Op("v_min" + Type, [](T A, T B) { return std::min(A, B); });
  Op("v_max" + Type, [](T A, T B) { return std::max(A, B); });
  Op("v_min3" + Type, [](T A, T B, T C) { return std::min(std::min(A, B), C); }, ThreeSources);
  Op("v_max3" + Type, [](T A, T B, T C) { return std::max(std::max(A, B), C); }, ThreeSources);
  Op(
      "v_med3" + Type, [](T A, T B, T C) { return std::clamp(C, std::min(A, B), std::max(A, B)); },
      ThreeSources);
  if constexpr (sizeof(T) == 4) {
    Op("v_maxmin" + Type, [](T A, T B, T C) { return std::min(std::max(A, B), C); });
    Op("v_minmax" + Type, [](T A, T B, T C) { return std::max(std::min(A, B), C); });
  }
  Op("v_add" + Type, [](T A, T B) { return T(A + B); }, SumType);
  Op("v_sub" + Type, [](T A, T B) { return T(A - B); }, SumType);
  Op("v_add" + Type + " clamp", [](T A, T B) { return saturate<T>(i64(A) + B); }, SumType);
  Op("v_sub" + Type + " clamp", [](T A, T B) { return saturate<T>(i64(A) - B); }, SumType);
  if constexpr (std::is_unsigned_v<T>) {
    Op("v_subrev" + Type, [](T A, T B) { return T(B - A); });
    Op("v_subrev" + Type + " clamp", [](T A, T B) { return saturate<T>(i64(B) - A); });
  }
}

void defineSums(VectorDefiner Op) {
  Op("v_add_co_u32", [](u32 A, u32 B) { return WithFlag<u32>{A + B, A + B < A}; });
  Op("v_sub_co_u32", [](u32 A, u32 B) { return WithFlag<u32>{A - B, B > A}; });
  Op("v_subrev_co_u32", [](u32 A, u32 B) { return WithFlag<u32>{B - A, A > B}; });
  Op("v_addc_co_u32", [](u32 A, u32 B, bool Carry) { return withCarry(u64(A) + B + Carry); });
  Op("v_subb_co_u32", [](u32 A, u32 B, bool Borrow) { return withCarry(u64(A) - B - Borrow); });
  Op("v_subbrev_co_u32", [](u32 A, u32 B, bool Borrow) { return withCarry(u64(B) - A - Borrow); });
  Op("v_add3_u32", [](u32 A, u32 B, u32 C) { return A + B + C; });
  Op("v_xad_u32", [](u32 A, u32 B, u32 C) { return (A ^ B) + C; });
  Op("v_lshl_add_u32", [](u32 A, u32 N, u32 C) { return (A << (N & 31)) + C; });
  Op("v_lshl_add_u64", [](u64 A, u32 N, u64 C) { return (A << (N & 7)) + C; });
  Op("v_add_lshl_u32", [](u32 A, u32 B, u32 N) { return (A + B) << (N & 31); });
  Op("v_sad_u32", [](u32 A, u32 B, u32 C) { return distance(A, B) + C; });
  Op("v_sad_u16", [](u32 A, u32 B, u32 C) { return sumOfDistances<16>(A, B) + C; });
  Op("v_sad_u8", [](u32 A, u32 B, u32 C) { return sumOfDistances<8>(A, B) + C; });
  Op("v_sad_hi_u8", [](u32 A, u32 B, u32 C) { return (sumOfDistances<8>(A, B) << 16) + C; });
  Op("v_lerp_u8", [](u32 A, u32 B, u32 Round) {
    u32 Result = 0;
    for (u32 I = 0; I < 4; ++I)
      Result |= (item(A, 8, I) + item(B, 8, I) + (item(Round, 8, I) & 1)) >> 1 << I * 8;
    return Result;
  });
  Op("v_cvt_pk_u16_u32",
     [](u32 A, u32 B) { return saturate<u16>(A) | u32(saturate<u16>(B)) << 16; });
  Op("v_cvt_pk_i16_i32",
     [](i32 A, i32 B) { return u16(saturate<i16>(A)) | u32(saturate<i16>(B)) << 16; });
}

void defineProducts(VectorDefiner Op) {
  Op("v_mul_lo_u32", [](u32 A, u32 B) { return A * B; });
  Op("v_mul_hi_u32", [](u32 A, u32 B) { return u32(u64(A) * B >> 32); });
  Op("v_mul_hi_i32", [](i32 A, i32 B) { return i32(i64(A) * B >> 32); });
  Op("v_mul_u32_u24", [](u32 A, u32 B) { return u32(unsigned24(A) * unsigned24(B)); });
  Op("v_mul_i32_i24", [](u32 A, u32 B) { return u32(signed24(A) * signed24(B)); });
  Op("v_mul_hi_u32_u24", [](u32 A, u32 B) { return u32(unsigned24(A) * unsigned24(B) >> 32); });
  Op("v_mul_hi_i32_i24", [](u32 A, u32 B) { return u32(signed24(A) * signed24(B) >> 32); });
  Op("v_mad_u32_u24", [](u32 A, u32 B, u32 C) { return u32(unsigned24(A) * unsigned24(B) + C); });
  Op("v_mad_i32_i24", [](u32 A, u32 B, u32 C) { return u32(signed24(A) * signed24(B) + C); });
  Op("v_mad_u64_u32",
     [](u32 A, u32 B, u64 C) { return WithFlag<u64>{u64(A) * B + C, u64(A) * B + C < C}; });
  Op("v_mad_i64_i32", [](i32 A, i32 B, i64 C) {
    __int128 Sum = __int128(i64(A) * B) + C;
    return WithFlag<i64>{i64(Sum), Sum < 0}; // Bit 64 of the sum.
  });
  Op("v_mul_lo_u16", [](u16 A, u16 B) { return u16(u32(A) * B); });
  Op("v_mad_legacy_u16,v_mad_legacy_i16", [](u16 A, u16 B, u16 C) { return u16(u32(A) * B + C); });
  Op(
      "v_mad_u16,v_mad_i16", [](u16 A, u16 B, u16 C) { return u16(u32(A) * B + C); },
      KeepsOtherHalf);
  Op("v_mad_u32_u16", [](u16 A, u16 B, u32 C) { return u32(A) * B + C; });
  Op("v_mad_i32_i16", [](i16 A, i16 B, i32 C) { return A * B + C; });
}

template <class T, u32 Bits> void defineDot(VectorDefiner Op) {
  const char *Sign = std::is_signed_v<T> ? "i" : "u";
  std::string Types = format("_%s32_%s%u", Sign, Sign, Bits), Name = format("v_dot%u", 32 / Bits);
  auto Wrapping = [](T A, T B, T C) { return T(dot<T, Bits>(A, B, C)); };
  Op(Name + Types, Wrapping);
  Op(Name + Types + " clamp", [](T A, T B, T C) { return saturate<T>(dot<T, Bits>(A, B, C)); });
  if (std::is_signed_v<T>)
    Op(Name + "c" + Types, Wrapping, ReadsDestination);
}

} // namespace

void defineVectorInteger(OpcodeTable &Table) {
  VectorDefiner Op{Table};
  defineBitwise(Op);
  defineShifts<u16>(Op, "16");
  defineShifts<u32>(Op, "32");
  defineShifts<u64>(Op, "64");
  defineOrderAndSum<u16>(Op, "_u16");
  defineOrderAndSum<i16>(Op, "_i16");
  defineOrderAndSum<u32>(Op, "_u32");
  defineOrderAndSum<i32>(Op, "_i32");
  defineSums(Op);
  defineProducts(Op);
  defineDot<i32, 16>(Op);
  defineDot<u32, 16>(Op);
  defineDot<i32, 8>(Op);
  defineDot<u32, 8>(Op);
  defineDot<i32, 4>(Op);
  defineDot<u32, 4>(Op);
}

} // namespace hipshift::sim
