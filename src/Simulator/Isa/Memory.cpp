#include "Simulator/Isa/Memory.h"
#include "Simulator/Check/Checks.h"
#include "llvm/ADT/StringRef.h"

namespace hipshift::sim {
namespace {

/// One of an instruction's accesses. Reg is the first register of its data.
template <class LaneAccess>
void accessAt(Wavefront &Wave, const Instruction &In, const LanePlaces &Places, int Reg,
              LaneAccess PerLane) {
  if (Wave.Checked) {
    if (In.Access == AccessKind::Store)
      return checkAndStore(Wave, In, Places, Reg);
    if (In.Access == AccessKind::Load)
      checkLoad(Wave, In, Places, Reg);
  }
  forEachLane(Wave.exec(), [&](int Lane) { PerLane(Lane, bytesAt(Places.Address[Lane])); });
}

template <class LaneAccess>
void access(Wavefront &Wave, const Instruction &In, LaneAccess PerLane) {
  LanePlaces Places;
  if (locate(Wave, In, Places))
    accessAt(Wave, In, Places, In.writes() ? In.Src[3].Reg : In.Dst.Reg, PerLane);
}

template <int Dwords> auto loader(LaneRow *To) {
  return [To](int Lane, const u8 *From) {
    u32 Data[Dwords];
    readAtOnce<sizeof Data>(Data, From);
    for (int I = 0; I < Dwords; ++I)
      To[I][Lane] = Data[I];
  };
}

template <int Dwords> auto storer(const LaneRow *From) {
  return [From](int Lane, u8 *To) {
    u32 Data[Dwords];
    for (int I = 0; I < Dwords; ++I)
      Data[I] = From[I][Lane];
    writeAtOnce<sizeof Data>(To, Data);
  };
}

template <int Dwords> void load(Wavefront &Wave, const Instruction &In) {
  access(Wave, In, loader<Dwords>(&Wave.Vgpr[In.Dst.Reg]));
}

template <int Dwords> void store(Wavefront &Wave, const Instruction &In) {
  access(Wave, In, storer<Dwords>(&Wave.Vgpr[In.Src[3].Reg]));
}

template <class T> void loadExtended(Wavefront &Wave, const Instruction &In) {
  access(Wave, In,
         [&To = Wave.Vgpr[In.Dst.Reg]](int Lane, u8 *From) { To[Lane] = u32(+readAs<T>(From)); });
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
  LanePlaces First, Second;
  if (!locate(Wave, In, First))
    return;
  locateLdsSecond(Wave, In, Second);
  int Reg = In.Dst.Reg;
  accessAt(Wave, In, First, Reg, loader<Dwords>(&Wave.Vgpr[Reg]));
  accessAt(Wave, In, Second, Reg + Dwords, loader<Dwords>(&Wave.Vgpr[Reg + Dwords]));
}

template <int Dwords> void storeTwo(Wavefront &Wave, const Instruction &In) {
  LanePlaces First, Second;
  if (!locate(Wave, In, First))
    return;
  locateLdsSecond(Wave, In, Second);
  accessAt(Wave, In, First, In.Src[3].Reg, storer<Dwords>(&Wave.Vgpr[In.Src[3].Reg]));
  accessAt(Wave, In, Second, In.Src[2].Reg, storer<Dwords>(&Wave.Vgpr[In.Src[2].Reg]));
}

AtomicKind atomicKindOf(llvm::StringRef Name) {
  if (Name.contains("swap") || Name.contains("xchg") || Name.contains("cmpst"))
    return AtomicKind::Exchange;
  if (Name.contains("_add") && !Name.contains("_f") && !Name.contains("_bf"))
    return AtomicKind::IntegerAdd;
  bool Sums = Name.contains("_add") || Name.contains("_sub") || Name.contains("_inc") ||
              Name.contains("_dec");
  return Sums ? AtomicKind::OtherSum : AtomicKind::Other;
}

void bindTransfer(Instruction &In, AsmLine &Syntax, const MemoryTransfer &Transfer) {
  llvm::StringRef Name = Syntax.Name;
  In.Run = Transfer.Run;
  In.Bytes = Transfer.Bytes;
  In.Access = Transfer.Effect;
  In.Atomic = atomicKindOf(Name);
  In.KeepRest = Name.contains("_d16");
  In.DataShift = Name.contains("_d16_hi") ? 16 : 0;
  In.Offset = Syntax.takeNumber("offset");
}

/// Takes the cache controls. Returns whether the instruction is an atomic that gives the old value.
bool takeCachePolicy(Instruction &In, AsmLine &Syntax) {
  bool First = Syntax.takeFlag("glc") || Syntax.takeFlag("sc0");
  bool Second = Syntax.takeFlag("dlc") || Syntax.takeFlag("sc1") || Syntax.takeFlag("scc");
  // A non-temporal access has some of the same controls.
  bool Streams = Syntax.takeFlag("slc") || Syntax.takeFlag("nt");
  In.Coherent = (First || Second) && !Streams;
  return First && In.Access == AccessKind::Atomic;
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
  for (const auto &[Stride, Step] : {std::pair<std::string, int>{"", 1}, {"st64", 64}}) {
    defineLds(Table, "read2" + Stride + "_b32", {AccessKind::Load, 4, loadTwo<1>}, 4 * Step);
    defineLds(Table, "read2" + Stride + "_b64", {AccessKind::Load, 8, loadTwo<2>}, 8 * Step);
    defineLds(Table, "write2" + Stride + "_b32", {AccessKind::Store, 4, storeTwo<1>}, 4 * Step);
    defineLds(Table, "write2" + Stride + "_b64", {AccessKind::Store, 8, storeTwo<2>}, 8 * Step);
  }
}

void scalarLoad(Wavefront &Wave, const Instruction &In) {
  u64 Offset = In.Src[1].Kind == AsmOperand::Scalar ? Wave.Sgpr[In.Src[1].Reg] : In.Src[1].Value;
  u64 Address = Wave.pair(In.Src[0].Reg) + Offset + In.Offset;
  // Scalar loads ignore EXEC, so they also run in branches that no lane takes, where the address
  // may be anything.
  if (!Wave.exec() && (Address % 4 || !the<MemoryMap>().find(Address))) {
    fillJunk(&Wave.Sgpr[In.Dst.Reg], In.Bytes);
    for (u16 Reg : In.Writes)
      Wave.Unset.clearLanes(Reg, AllLanes);
    return;
  }
  checkAddress(Wave, In);
  MemoryRegion &Region = checkGlobal(Wave, In, -1, Address);
  if (Address % 4)
    Wave.fail(
        Finding::MisalignedAccess, In, -1,
        format("the address of this read is %lu past a multiple of 4, so the GPU reads other bytes",
               Address % 4));
  if (Wave.Checked)
    checkScalarLoad(Wave, In, Region, Address);
  std::memcpy(&Wave.Sgpr[In.Dst.Reg], bytesAt(Address), In.Bytes);
}

void checkAlignment(Wavefront &Wave, const Instruction &In, const LanePlaces &Places) {
  forEachLane(Wave.exec(), [&](int Lane) {
    u64 Rest = Places.Address[Lane] % In.Bytes;
    if (Rest && isNewFinding(Wave, Finding::MisalignedAccess, &In, nullptr))
      report(Finding::MisalignedAccess, {{format("the address of this atomic or volatile %s is %lu "
                                                 "past a multiple of %u, so it is not one access",
                                                 In.writes() ? "write" : "read", Rest, In.Bytes),
                                          Wave.placeOf(In)},
                                         Wave.describe(In, Lane)});
  });
}

} // namespace

bool locate(Wavefront &Wave, const Instruction &In, LanePlaces &Places) {
  if (!Wave.exec())
    return false;
  checkAddress(Wave, In);
  In.Locate(Wave, In, Places);
  if (In.NeedsAlignment)
    checkAlignment(Wave, In, Places);
  bool Polls =
      In.Dst.Kind == AsmOperand::Vector && (In.Coherent || In.Access == AccessKind::Atomic);
  if (Polls && Places.Count) {
    Wave.LastPoll = &In;
    Wave.PolledRegion = Places.Targets[0].Region;
  }
  return true;
}

void defineVmem(OpcodeTable &Table, const std::string &Name, MemoryTransfer Transfer) {
  for (auto [Space, Locate] :
       {std::pair{"flat_", &locateFlat}, {"global_", locateGlobal}, {"scratch_", locateScratch}})
    Table[Space + Name] = [Transfer, Locate = Locate](Instruction &In, AsmLine &Syntax) {
      bindTransfer(In, Syntax, Transfer);
      In.Locate = Locate;
      bool Returns = takeCachePolicy(In, Syntax);
      if (!In.writes() || Returns)
        In.Dst = Syntax.pop();
      In.Src[0] = Syntax.pop();
      if (In.writes())
        In.Src[3] = Syntax.pop();
      if (Locate != locateFlat)
        In.Src[1] = Syntax.pop();
    };
  Table["buffer_" + Name] = [Transfer](Instruction &In, AsmLine &Syntax) {
    bindTransfer(In, Syntax, Transfer);
    In.Locate = locateBuffer;
    bool Returns = takeCachePolicy(In, Syntax);
    In.Src[3] = Syntax.pop();
    if (!In.writes() || Returns)
      In.Dst = In.Src[3];
    for (int I = 0; I < 3; ++I)
      In.Src[I] = Syntax.pop();
    Syntax.take("offen");
  };
}

void defineLds(OpcodeTable &Table, const std::string &Name, MemoryTransfer Transfer, int PairStep) {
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
    if (In.writes())
      In.Src[3] = Syntax.pop();
    if (TwoValues)
      In.Src[2] = Syntax.pop();
  };
}

void defineMemory(OpcodeTable &Table) {
  defineLoadsAndStores(Table);
  for (const char *Size : {"", "x2", "x4", "x8", "x16"})
    Table[std::string("s_load_dword") + Size] = [](Instruction &In, AsmLine &Syntax) {
      In.Dst = Syntax.pop();
      In.Src[0] = Syntax.pop();
      In.Src[1] = Syntax.pop();
      bindTransfer(In, Syntax, {AccessKind::Load, u8(In.Dst.Count * 4), scalarLoad});
      takeCachePolicy(In, Syntax);
    };
}

} // namespace hipshift::sim
