// Branches, calls, barriers, hardware registers, clocks, and the instructions that only matter to
// real hardware.
#include "Simulator/Isa/Bits.h"
#include "Simulator/Isa/Wavefront.h"
#include <chrono>

namespace hipshift::sim {
namespace {

void jump(Wavefront &Wave, const Instruction &In, Instruction *Target) {
  if (!Target)
    Wave.fail(In, -1, "jump out of the code object");
  Wave.Pc = Target;
  if (--Wave.BranchesLeft == 0)
    Wave.State = Wavefront::Preempted;
}

template <class Taken> void defineBranch(OpcodeTable &Table, const std::string &Name, Taken) {
  Table[Name] = [](Instruction &In, AsmLine &Syntax) {
    Syntax.pop();
    In.Target = In.Code->at(In.Next->Address + i64(i16(In.Word)) * 4);
    In.Run = [](Wavefront &Wave, const Instruction &In) {
      if (Taken{}(Wave))
        jump(Wave, In, In.Target);
    };
  };
}

enum OperandUse { NoOperands = 0, HasDestination = 1, HasSource = 2 };

/// For instructions whose other operands mean nothing here, or are read from the encoding.
void define(OpcodeTable &Table, const std::string &Name, int Operands, Handler Run) {
  Table[Name] = [=](Instruction &In, AsmLine &Syntax) {
    In.Run = Run;
    if (Operands & HasDestination)
      In.Dst = Syntax.pop();
    if (Operands & HasSource)
      In.Src[0] = Syntax.pop();
    Syntax.Operands.clear();
    Syntax.Modifiers.clear();
  };
}

struct HardwareField {
  enum Register { Mode = 1, HardwareId = 4, ApertureBases = 15 };
  explicit HardwareField(u32 Word)
      : Reg(Word & 63), Offset(Word >> 6 & 31), Width((Word >> 11 & 31) + 1) {}
  u32 Reg, Offset, Width;
};

void getRegister(Wavefront &Wave, const Instruction &In) {
  HardwareField Field(In.Word);
  u32 Value = 0, Unit = Wave.Group->ComputeUnit;
  if (Field.Reg == HardwareField::Mode)
    Value = Wave.Mode;
  else if (Field.Reg == HardwareField::HardwareId)
    Value = Wave.Index / 4 | Wave.Index % 4 << 4 | Unit / 8 << 8 | Unit % 8 << 13;
  else if (Field.Reg == HardwareField::ApertureBases)
    Value = SharedAperture | PrivateAperture >> 16;
  else
    unsupported("instruction " + In.Text);
  Wave.write(In.Dst, bitField(Value, Field.Offset, Field.Width));
}

void setRegister(Wavefront &Wave, const Instruction &In) {
  HardwareField Field(In.Word);
  if (Field.Reg != HardwareField::Mode)
    unsupported("instruction " + In.Text);
  u32 Mask = bitField(~0u, 0, Field.Width) << Field.Offset;
  Wave.setMode((Wave.Mode & ~Mask) | (Wave.read<u32>(In.Src[0]) << Field.Offset & Mask));
}

template <u64 Megahertz> void readClock(Wavefront &Wave, const Instruction &In) {
  static const auto Start = std::chrono::steady_clock::now();
  std::chrono::nanoseconds Elapsed = std::chrono::steady_clock::now() - Start;
  Wave.write(In.Dst, u64(Elapsed.count()) * Megahertz / 1000);
}

/// Runs the moves up to s_set_gpr_idx_off, which is how the compiler indexes an array that it keeps
/// in VGPRs.
void runIndexed(Wavefront &Wave, const Instruction &On) {
  u32 Index = Wave.read<u32>(On.Src[0]) & 255, Enabled = On.Word >> 8 & 15;
  Wave.Sgpr[M0] = (Wave.Sgpr[M0] & ~0xf0ffu) | Index | Enabled << 12;
  for (;;) {
    On.Code->decode(*Wave.Pc);
    Instruction In = *Wave.Pc;
    Wave.Pc = In.Next;
    if (In.Text.starts_with("s_set_gpr_idx_off"))
      return;
    if (In.Text.starts_with("v_mov_b32")) {
      AsmOperand *Operands[] = {&In.Src[0], &In.Src[1], &In.Src[2], &In.Dst};
      for (int I = 0; I < 4; ++I)
        if (Enabled >> I & 1 && Operands[I]->Kind == AsmOperand::Vector)
          Operands[I]->Reg += Index;
      In.Run(Wave, In);
    } else if (In.Text.starts_with("s_")) {
      In.Run(Wave, In);
    }
    bool Understood = In.Text.starts_with("v_mov_b32") || In.Text.starts_with("s_");
    if (!Understood || Wave.Pc != In.Next || Wave.State != Wavefront::Running)
      unsupported("VGPR indexing across " + In.Text);
  }
}

void defineGridBarrier(OpcodeTable &Table) {
  Table["ds_gws_barrier"] = [](Instruction &In, AsmLine &Syntax) {
    In.Src[0] = Syntax.pop();
    Syntax.take("gds");
    In.Run = [](Wavefront &Wave, const Instruction &In) {
      if (!Wave.exec())
        return;
      Wave.GridBarrierSize = Wave.Vgpr[In.Src[0].Reg][std::countr_zero(Wave.exec())] + 1;
      Wave.State = Wavefront::AtGridBarrier;
    };
  };
}

} // namespace

void defineControl(OpcodeTable &Table) {
  defineBranch(Table, "s_branch", [](Wavefront &) { return true; });
  defineBranch(Table, "s_cbranch_scc0", [](Wavefront &Wave) { return !Wave.Sgpr[Scc]; });
  defineBranch(Table, "s_cbranch_scc1", [](Wavefront &Wave) { return Wave.Sgpr[Scc] != 0; });
  defineBranch(Table, "s_cbranch_vccz", [](Wavefront &Wave) { return !Wave.pair(Vcc); });
  defineBranch(Table, "s_cbranch_vccnz", [](Wavefront &Wave) { return Wave.pair(Vcc) != 0; });
  defineBranch(Table, "s_cbranch_execz", [](Wavefront &Wave) { return !Wave.exec(); });
  defineBranch(Table, "s_cbranch_execnz", [](Wavefront &Wave) { return Wave.exec() != 0; });

  define(Table, "s_getpc_b64", HasDestination,
         [](Wavefront &Wave, const Instruction &In) { Wave.write(In.Dst, In.Next->Address); });
  define(Table, "s_setpc_b64", HasSource, [](Wavefront &Wave, const Instruction &In) {
    jump(Wave, In, In.Code->at(Wave.read<u64>(In.Src[0])));
  });
  define(Table, "s_swappc_b64", HasDestination | HasSource,
         [](Wavefront &Wave, const Instruction &In) {
           jump(Wave, In, In.Code->at(Wave.read<u64>(In.Src[0])));
           Wave.write(In.Dst, In.Next->Address);
         });

  define(Table, "s_endpgm", NoOperands,
         [](Wavefront &Wave, const Instruction &) { Wave.State = Wavefront::Ended; });
  define(Table, "s_barrier", NoOperands,
         [](Wavefront &Wave, const Instruction &) { Wave.State = Wavefront::AtBarrier; });
  define(Table, "s_sleep", NoOperands,
         [](Wavefront &Wave, const Instruction &) { Wave.State = Wavefront::Sleeping; });
  define(Table, "s_trap", NoOperands, [](Wavefront &Wave, const Instruction &In) {
    constexpr u8 DebugTrap = 3; // Does nothing without a debugger.
    if (u8(In.Word) != DebugTrap)
      Wave.fail(In, -1, "trap");
  });
  defineGridBarrier(Table);
  define(Table, "s_sendmsg", NoOperands, [](Wavefront &Wave, const Instruction &In) {
    constexpr u16 Interrupt = 1;
    if (u16(In.Word) != Interrupt)
      unsupported("instruction " + In.Text);
    Wave.State = Wavefront::Interrupting;
  });

  define(Table, "s_getreg_b32", HasDestination, getRegister);
  define(Table, "s_setreg_b32", HasSource, setRegister);
  define(Table, "s_setreg_imm32_b32", HasSource, setRegister);
  define(Table, "s_memtime", HasDestination, readClock<1700>);
  define(Table, "s_memrealtime", HasDestination, readClock<25>);
  define(Table, "s_set_gpr_idx_on", HasSource, runIndexed);
  define(Table, "s_set_gpr_idx_off", NoOperands, [](Wavefront &, const Instruction &) {});

  // Every instruction completes at once and there are no caches.
  for (const char *Name :
       {"s_nop", "v_nop", "ds_nop", "s_waitcnt", "s_setprio", "s_wakeup", "s_icache_inv",
        "s_dcache_inv", "s_dcache_inv_vol", "s_dcache_wb", "s_dcache_wb_vol", "buffer_wbinvl1",
        "buffer_wbinvl1_vol", "buffer_wbl2", "buffer_invl2"})
    define(Table, Name, NoOperands, [](Wavefront &, const Instruction &) {});
}

} // namespace hipshift::sim
