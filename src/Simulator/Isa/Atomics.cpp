// Atomic operations in every address space. The lanes of a wave act in order.

#include "Simulator/Check/Checks.h"
#include "Simulator/Isa/Memory.h"
#include "Simulator/Isa/Real.h"

namespace hipshift::sim {
namespace {

template <class T> T laneValue(const Wavefront &Wave, int Reg, int Lane) {
  u32 Data[2] = {Wave.Vgpr[Reg][Lane], sizeof(T) > 4 ? Wave.Vgpr[Reg + 1][Lane] : 0};
  return readAs<T>(Data);
}

void reportLostAtomic(Wavefront &Wave, const Instruction &In, int Lane,
                      const MemoryRegion &Region) {
  if (!isNewFinding(Wave, Finding::LostAtomic, &In, nullptr))
    return;
  std::vector<Remark> Remarks{
      {format("this atomic operation does nothing on %s, because its memory is %s",
              In.Code->gpu().Name, Region.Kind == MemoryKind::Managed ? "managed" : "pinned"),
       Wave.placeOf(In)},
      Wave.describe(In, Lane)};
  if (SourcePlace Place = Region.Allocation.place(); Place.Line)
    Remarks.push_back({"it was allocated here", Place});
  report(Finding::LostAtomic, Remarks);
}

/// `Update(Lane, Old)` gives the new value. The old one goes to the destination, if there is one.
template <class T, class Updater>
void atomically(Wavefront &Wave, const Instruction &In, Updater Update) {
  using Word = std::conditional_t<sizeof(T) == 8, u64, u32>;
  LanePlaces Places;
  if (!locate(Wave, In, Places))
    return;
  forEachLane(Wave.exec(), [&](int Lane) {
    if (u64 Rest = Places.Address[Lane] % sizeof(T))
      Wave.fail(Finding::MisalignedAccess, In, Lane,
                format("the address of this atomic operation is %lu past a multiple of %zu", Rest,
                       sizeof(T)));
  });
  if (Wave.Checked)
    checkAtomic(Wave, In, Places);
  bool NeedsLocalMemory = In.Atomic > AtomicKind::Exchange && In.Code->gpu().LosesRemoteAtomics;
  for (const LanePlaces::Target &Target : Places.targets())
    forEachLane(Target.Mask, [&](int Lane) {
      std::atomic_ref Place(*reinterpret_cast<Word *>(bytesAt(Places.Address[Lane])));
      Word Old = Place.load();
      auto Next = [&] { return bit_cast<Word>(T(Update(Lane, bit_cast<T>(Old)))); };
      if (NeedsLocalMemory && Target.Region->FineGrained) {
        if (Wave.Checked && Next() != Old)
          reportLostAtomic(Wave, In, Lane, *Target.Region);
      } else if (!Target.Region->isGlobal()) {
        Place.store(Next(), std::memory_order_relaxed);
      } else {
        while (!Place.compare_exchange_weak(Old, Next())) {
        }
      }
      if (In.Dst.Kind == AsmOperand::Vector)
        for (size_t Dword = 0; Dword < sizeof(T) / 4; ++Dword)
          Wave.Vgpr[In.Dst.Reg + Dword][Lane] = u32(u64(Old) >> 32 * Dword);
    });
}

template <class T, class Fn> void atomic(Wavefront &Wave, const Instruction &In) {
  atomically<T>(Wave, In, [&](int Lane, T Old) {
    return Fn{}(Old, laneValue<T>(Wave, In.Src[3].Reg, Lane));
  });
}

/// In memory the new value comes first and the expected one follows it.
template <class T> void compareSwap(Wavefront &Wave, const Instruction &In) {
  atomically<T>(Wave, In, [&, Reg = In.Src[3].Reg](int Lane, T Old) {
    return Old == laneValue<T>(Wave, Reg + sizeof(T) / 4, Lane) ? laneValue<T>(Wave, Reg, Lane)
                                                                : Old;
  });
}

/// In LDS the expected value comes first.
template <class T> void compareStore(Wavefront &Wave, const Instruction &In) {
  atomically<T>(Wave, In, [&](int Lane, T Old) {
    return Old == laneValue<T>(Wave, In.Src[3].Reg, Lane) ? laneValue<T>(Wave, In.Src[2].Reg, Lane)
                                                          : Old;
  });
}

/// Either name may be empty. The LDS name gets its `_rtn` form too.
void addAtomic(OpcodeTable &Table, const std::string &Vmem, const std::string &Lds, u8 Bytes,
               Handler Run) {
  MemoryTransfer Transfer{AccessKind::Atomic, Bytes, Run};
  if (!Vmem.empty())
    defineVmem(Table, "atomic_" + Vmem, Transfer);
  if (!Lds.empty()) {
    defineLds(Table, Lds, Transfer);
    defineLds(Table, std::string(Lds).insert(Lds.rfind('_'), "_rtn"), Transfer);
  }
}

template <class Fn>
void defineAtomic(OpcodeTable &Table, const std::string &Vmem, const std::string &Lds, Fn) {
  [&]<class T>(T (Fn::*)(T, T) const) {
    addAtomic(Table, Vmem, Lds, sizeof(T), atomic<T, Fn>);
  }(&Fn::operator());
}

template <class U>
void defineIntegerAtomics(OpcodeTable &Table, const std::string &X2, const std::string &Bits) {
  using Signed = std::make_signed_t<U>;
  defineAtomic(Table, "swap" + X2, "wrxchg_b" + Bits, [](U, U A) { return A; });
  defineAtomic(Table, "add" + X2, "add_u" + Bits, [](U Old, U A) { return Old + A; });
  defineAtomic(Table, "sub" + X2, "sub_u" + Bits, [](U Old, U A) { return Old - A; });
  defineAtomic(Table, "smin" + X2, "min_i" + Bits,
               [](Signed Old, Signed A) { return std::min(Old, A); });
  defineAtomic(Table, "smax" + X2, "max_i" + Bits,
               [](Signed Old, Signed A) { return std::max(Old, A); });
  defineAtomic(Table, "umin" + X2, "min_u" + Bits, [](U Old, U A) { return std::min(Old, A); });
  defineAtomic(Table, "umax" + X2, "max_u" + Bits, [](U Old, U A) { return std::max(Old, A); });
  defineAtomic(Table, "and" + X2, "and_b" + Bits, [](U Old, U A) { return Old & A; });
  defineAtomic(Table, "or" + X2, "or_b" + Bits, [](U Old, U A) { return Old | A; });
  defineAtomic(Table, "xor" + X2, "xor_b" + Bits, [](U Old, U A) { return Old ^ A; });
  defineAtomic(Table, "inc" + X2, "inc_u" + Bits,
               [](U Old, U Top) { return Old >= Top ? 0 : Old + 1; });
  defineAtomic(Table, "dec" + X2, "dec_u" + Bits,
               [](U Old, U Top) { return Old == 0 || Old > Top ? Top : Old - 1; });
  addAtomic(Table, "cmpswap" + X2, "", sizeof(U), compareSwap<U>);
  addAtomic(Table, "", "cmpst_b" + Bits, sizeof(U), compareStore<U>);
}

/// Two bfloat16 sums, each rounded to the nearest even.
u32 addBf16Pairs(u32 Left, u32 Right) {
  auto Add = [](u32 A, u32 B) {
    f32 Sum = bit_cast<f32>(A) + bit_cast<f32>(B);
    u32 Bits = bitsOf(Sum);
    return Sum != Sum ? 0x7fc0 : (Bits + 0x7fff + (Bits >> 16 & 1)) >> 16;
  };
  return Add(Left << 16, Right << 16) | Add(Left & 0xffff0000, Right & 0xffff0000) << 16;
}

void defineFloatAtomics(OpcodeTable &Table) {
  using Halves = f16 __attribute__((ext_vector_type(2)));
  defineAtomic(Table, "add_f32", "",
               [](f32 Old, f32 A) { return flushed(flushed(Old) + flushed(A)); });
  defineAtomic(Table, "", "add_f32", [](f32 Old, f32 A) { return Old + A; });
  defineAtomic(Table, "min_f32", "min_f32", [](f32 Old, f32 A) { return minimum(Old, A); });
  defineAtomic(Table, "max_f32", "max_f32", [](f32 Old, f32 A) { return maximum(Old, A); });
  defineAtomic(Table, "pk_add_bf16", "pk_add_bf16",
               [](u32 Old, u32 A) { return addBf16Pairs(Old, A); });
  defineAtomic(Table, "add_f64", "add_f64", [](f64 Old, f64 A) { return Old + A; });
  defineAtomic(Table, "min_f64", "min_f64", [](f64 Old, f64 A) { return minimum(Old, A); });
  defineAtomic(Table, "max_f64", "max_f64", [](f64 Old, f64 A) { return maximum(Old, A); });
  defineAtomic(Table, "pk_add_f16", "pk_add_f16",
               [](Halves Old, Halves A) -> Halves { return Old + A; });
}

} // namespace

void defineAtomics(OpcodeTable &Table) {
  defineIntegerAtomics<u32>(Table, "", "32");
  defineIntegerAtomics<u64>(Table, "_x2", "64");
  defineFloatAtomics(Table);
}

} // namespace hipshift::sim
