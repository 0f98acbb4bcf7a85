// Loads, stores and atomics in every address space. The data to store is Src[3]; see Address.h for
// the other sources. Only one wave runs at a time and its lanes act in order, so an atomic is a
// plain read and write.
#include "Simulator/Base/MemoryMap.h"
#include "Simulator/Isa/Address.h"
#include "Simulator/Isa/Real.h"

namespace hipshift::sim {
namespace {

void *pointer(u64 Address) { return reinterpret_cast<void *>(Address); }

template <class LaneAccess>
void access(Wavefront &Wave, const Instruction &In, LaneAccess PerLane) {
  if (!Wave.exec())
    return;
  u64 Addresses[Lanes];
  In.Locate(Wave, In, Addresses);
  forEachLane(Wave.exec(),
              [&](int Lane) { PerLane(Lane, static_cast<u8 *>(pointer(Addresses[Lane]))); });
}

template <int Dwords> void loadLane(LaneRow *To, int Lane, const u8 *From) {
  for (int I = 0; I < Dwords; ++I)
    To[I][Lane] = readAs<u32>(From + 4 * I);
}

template <int Dwords> void storeLane(const LaneRow *From, int Lane, u8 *To) {
  for (int I = 0; I < Dwords; ++I)
    writeAs(To + 4 * I, From[I][Lane]);
}

template <int Dwords> void load(Wavefront &Wave, const Instruction &In) {
  access(Wave, In,
         [To = &Wave.Vgpr[In.Dst.Reg]](int Lane, u8 *From) { loadLane<Dwords>(To, Lane, From); });
}

template <int Dwords> void store(Wavefront &Wave, const Instruction &In) {
  access(Wave, In, [From = &Wave.Vgpr[In.Src[3].Reg]](int Lane, u8 *To) {
    storeLane<Dwords>(From, Lane, To);
  });
}

template <class T> void loadExtended(Wavefront &Wave, const Instruction &In) {
  access(Wave, In,
         [&To = Wave.Vgpr[In.Dst.Reg]](int Lane, u8 *From) { To[Lane] = u32(readAs<T>(From)); });
}

template <class T, int Shift> void loadHalf(Wavefront &Wave, const Instruction &In) {
  access(Wave, In, [&To = Wave.Vgpr[In.Dst.Reg]](int Lane, u8 *From) {
    To[Lane] = (To[Lane] & 0xffff0000 >> Shift) | u32(u16(readAs<T>(From))) << Shift;
  });
}

template <class T, int Shift> void storeNarrow(Wavefront &Wave, const Instruction &In) {
  access(Wave, In, [&From = Wave.Vgpr[In.Src[3].Reg]](int Lane, u8 *To) {
    writeAs(To, T(From[Lane] >> Shift));
  });
}

template <int Dwords> void loadTwo(Wavefront &Wave, const Instruction &In) {
  u64 Second[Lanes];
  locateLdsSecond(Wave, In, Second);
  access(Wave, In, [&, To = &Wave.Vgpr[In.Dst.Reg]](int Lane, u8 *First) {
    loadLane<Dwords>(To, Lane, First);
    loadLane<Dwords>(To + Dwords, Lane, static_cast<u8 *>(pointer(Second[Lane])));
  });
}

template <int Dwords> void storeTwo(Wavefront &Wave, const Instruction &In) {
  u64 Second[Lanes];
  locateLdsSecond(Wave, In, Second);
  access(Wave, In, [&](int Lane, u8 *First) {
    storeLane<Dwords>(&Wave.Vgpr[In.Src[3].Reg], Lane, First);
    storeLane<Dwords>(&Wave.Vgpr[In.Src[2].Reg], Lane, static_cast<u8 *>(pointer(Second[Lane])));
  });
}

template <class T> T laneValue(const Wavefront &Wave, int Reg, int Lane) {
  u8 Bytes[sizeof(T)];
  storeLane<sizeof(T) / 4>(&Wave.Vgpr[Reg], Lane, Bytes);
  return readAs<T>(Bytes);
}

/// `update(lane, old)` gives the new value; the old one goes to the destination, if there is one.
template <class T, class Updater>
void atomically(Wavefront &Wave, const Instruction &In, Updater Update) {
  access(Wave, In, [&](int Lane, u8 *Place) {
    if (u64(Place) % sizeof(T))
      Wave.fail(In, Lane, "misaligned atomic");
    T Old = readAs<T>(Place);
    writeAs<T>(Place, Update(Lane, Old));
    if (In.Dst.Kind == AsmOperand::Vector)
      loadLane<sizeof(T) / 4>(&Wave.Vgpr[In.Dst.Reg], Lane, reinterpret_cast<u8 *>(&Old));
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

enum class AccessKind { Load, Store, Atomic };

struct MemoryTransfer {
  AccessKind Effect;
  u8 Bytes;
  Handler Run;
};

void bindTransfer(Instruction &In, AsmLine &Syntax, const MemoryTransfer &Transfer) {
  In.Run = Transfer.Run;
  In.Bytes = Transfer.Bytes;
  In.Writes = Transfer.Effect != AccessKind::Load;
  In.Offset = Syntax.takeNumber("offset");
}

/// Takes the cache controls. Returns glc, with which an atomic returns the old value.
bool takeCachePolicy(AsmLine &Syntax) {
  Syntax.take("slc");
  Syntax.take("scc");
  return Syntax.takeFlag("glc");
}

/// Defines `flat_NAME`, `global_NAME`, `scratch_NAME` and `buffer_NAME`.
void defineVmem(OpcodeTable &Table, const std::string &Name, MemoryTransfer Transfer) {
  for (auto [Space, Locate] :
       {std::pair{"flat_", &locateFlat}, {"global_", locateGlobal}, {"scratch_", locateScratch}})
    Table[Space + Name] = [Transfer, Locate = Locate](Instruction &In, AsmLine &Syntax) {
      bindTransfer(In, Syntax, Transfer);
      In.Locate = Locate;
      bool Returns = takeCachePolicy(Syntax) && Transfer.Effect == AccessKind::Atomic;
      if (!In.Writes || Returns)
        In.Dst = Syntax.pop();
      In.Src[0] = Syntax.pop();
      if (In.Writes)
        In.Src[3] = Syntax.pop();
      if (Locate != locateFlat)
        In.Src[1] = Syntax.pop();
    };
  Table["buffer_" + Name] = [Transfer](Instruction &In, AsmLine &Syntax) {
    bindTransfer(In, Syntax, Transfer);
    In.Locate = locateBuffer;
    bool Returns = takeCachePolicy(Syntax) && Transfer.Effect == AccessKind::Atomic;
    In.Src[3] = Syntax.pop();
    if (!In.Writes || Returns)
      In.Dst = In.Src[3];
    for (int I = 0; I < 3; ++I)
      In.Src[I] = Syntax.pop();
    Syntax.take("offen");
  };
}

/// PairStep is the unit of the two offsets of ds_read2 and ds_write2.
void defineLds(OpcodeTable &Table, const std::string &Name, MemoryTransfer Transfer,
               int PairStep = 0) {
  bool Returns = Transfer.Effect == AccessKind::Load || Name.find("_rtn") != std::string::npos;
  bool TwoValues = Name.starts_with("write2") || Name.starts_with("cmpst");
  Table["ds_" + Name] = [=](Instruction &In, AsmLine &Syntax) {
    bindTransfer(In, Syntax, Transfer);
    In.Locate = locateLds;
    if (PairStep) {
      In.Offset = Syntax.takeNumber("offset0") * PairStep;
      In.Offset1 = Syntax.takeNumber("offset1") * PairStep;
    }
    if (Returns)
      In.Dst = Syntax.pop();
    In.Src[0] = Syntax.pop();
    if (In.Writes)
      In.Src[3] = Syntax.pop();
    if (TwoValues)
      In.Src[2] = Syntax.pop();
  };
}

void defineLoadsAndStores(OpcodeTable &Table) {
  struct Entry {
    const char *Vmem, *Lds;
    u8 Bytes;
    Handler Run;
  };
  const Entry Loads[] = {{"ubyte", "u8", 1, loadExtended<u8>},
                         {"sbyte", "i8", 1, loadExtended<i8>},
                         {"ushort", "u16", 2, loadExtended<u16>},
                         {"sshort", "i16", 2, loadExtended<i16>},
                         {"dword", "b32", 4, load<1>},
                         {"dwordx2", "b64", 8, load<2>},
                         {"dwordx3", "b96", 12, load<3>},
                         {"dwordx4", "b128", 16, load<4>},
                         {"ubyte_d16", "u8_d16", 1, loadHalf<u8, 0>},
                         {"ubyte_d16_hi", "u8_d16_hi", 1, loadHalf<u8, 16>},
                         {"sbyte_d16", "i8_d16", 1, loadHalf<i8, 0>},
                         {"sbyte_d16_hi", "i8_d16_hi", 1, loadHalf<i8, 16>},
                         {"short_d16", "u16_d16", 2, loadHalf<u16, 0>},
                         {"short_d16_hi", "u16_d16_hi", 2, loadHalf<u16, 16>}};
  const Entry Stores[] = {{"byte", "b8", 1, storeNarrow<u8, 0>},
                          {"byte_d16_hi", "b8_d16_hi", 1, storeNarrow<u8, 16>},
                          {"short", "b16", 2, storeNarrow<u16, 0>},
                          {"short_d16_hi", "b16_d16_hi", 2, storeNarrow<u16, 16>},
                          {"dword", "b32", 4, store<1>},
                          {"dwordx2", "b64", 8, store<2>},
                          {"dwordx3", "b96", 12, store<3>},
                          {"dwordx4", "b128", 16, store<4>}};
  for (const Entry &Entry : Loads) {
    defineVmem(Table, std::string("load_") + Entry.Vmem,
               {AccessKind::Load, Entry.Bytes, Entry.Run});
    defineLds(Table, std::string("read_") + Entry.Lds, {AccessKind::Load, Entry.Bytes, Entry.Run});
  }
  for (const Entry &Entry : Stores) {
    defineVmem(Table, std::string("store_") + Entry.Vmem,
               {AccessKind::Store, Entry.Bytes, Entry.Run});
    defineLds(Table, std::string("write_") + Entry.Lds,
              {AccessKind::Store, Entry.Bytes, Entry.Run});
  }
  for (auto [Stride, Step] : {std::pair<std::string, int>{"", 1}, {"st64", 64}}) {
    defineLds(Table, "read2" + Stride + "_b32", {AccessKind::Load, 4, loadTwo<1>}, 4 * Step);
    defineLds(Table, "read2" + Stride + "_b64", {AccessKind::Load, 8, loadTwo<2>}, 8 * Step);
    defineLds(Table, "write2" + Stride + "_b32", {AccessKind::Store, 4, storeTwo<1>}, 4 * Step);
    defineLds(Table, "write2" + Stride + "_b64", {AccessKind::Store, 8, storeTwo<2>}, 8 * Step);
  }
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

void defineFloatAtomics(OpcodeTable &Table) {
  using Halves = f16 __attribute__((ext_vector_type(2)));
  defineAtomic(Table, "add_f32", "",
               [](f32 Old, f32 A) { return flushed(flushed(Old) + flushed(A)); });
  defineAtomic(Table, "", "add_f32", [](f32 Old, f32 A) { return Old + A; });
  defineAtomic(Table, "", "min_f32", [](f32 Old, f32 A) { return minimum(Old, A); });
  defineAtomic(Table, "", "max_f32", [](f32 Old, f32 A) { return maximum(Old, A); });
  defineAtomic(Table, "add_f64", "add_f64", [](f64 Old, f64 A) { return Old + A; });
  defineAtomic(Table, "min_f64", "min_f64", [](f64 Old, f64 A) { return minimum(Old, A); });
  defineAtomic(Table, "max_f64", "max_f64", [](f64 Old, f64 A) { return maximum(Old, A); });
  defineAtomic(Table, "pk_add_f16", "", [](Halves Old, Halves A) -> Halves { return Old + A; });
}

void scalarLoad(Wavefront &Wave, const Instruction &In) {
  u64 Offset = In.Src[1].Kind == AsmOperand::Scalar ? Wave.Sgpr[In.Src[1].Reg] : In.Src[1].Value;
  u64 Address = (Wave.pair(In.Src[0].Reg) + Offset + In.Offset) & ~u64(3);
  // Scalar loads ignore EXEC, so they also run in branches that no lane takes, where the address
  // may be anything.
  if (!Wave.exec() && !the<MemoryMap>().find(Address)) {
    fillJunk(&Wave.Sgpr[In.Dst.Reg], In.Bytes);
    return;
  }
  checkGlobal(Wave, In, -1, Address);
  std::memcpy(&Wave.Sgpr[In.Dst.Reg], pointer(Address), In.Bytes);
}

} // namespace

void defineMemory(OpcodeTable &Table) {
  defineLoadsAndStores(Table);
  defineIntegerAtomics<u32>(Table, "", "32");
  defineIntegerAtomics<u64>(Table, "_x2", "64");
  defineFloatAtomics(Table);
  for (const char *Size : {"", "x2", "x4", "x8", "x16"})
    Table[std::string("s_load_dword") + Size] = [](Instruction &In, AsmLine &Syntax) {
      In.Dst = Syntax.pop();
      In.Src[0] = Syntax.pop();
      In.Src[1] = Syntax.pop();
      bindTransfer(In, Syntax, {AccessKind::Load, u8(In.Dst.Count * 4), scalarLoad});
      takeCachePolicy(Syntax);
    };
}

} // namespace hipshift::sim
