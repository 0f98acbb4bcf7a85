// Branches, calls, barriers, hardware registers, clocks, and the instructions that only matter to
// real hardware.
#include "Simulator/Check/Checks.h"
#include "Simulator/Isa/Bits.h"
#include "Simulator/Isa/Wavefront.h"
#include <chrono>

namespace hipshift::sim {
namespace {

void jump(Wavefront &Wave, const Instruction &In, Instruction *Target) {
  if (!Target)
    Wave.fail(Finding::DeviceFault, In, -1, "this call or jump leaves the device code");
  Wave.Pc = Target;
  if (--Wave.BranchesLeft == 0)
    Wave.State = Wavefront::Preempted;
}

template <class Taken> void defineBranch(OpcodeTable &Table, const std::string &Name, Taken) {
  Table[Name] = [Name](Instruction &In, AsmLine &Syntax) {
    Syntax.pop();
    In.Repeatable = false;
    In.ReadsScc = Name.starts_with("s_cbranch_scc");
    if (Name.starts_with("s_cbranch_vcc"))
      In.Src[0] = {
          .Kind = AsmOperand::Scalar, .Reg = Vcc, .Count = u8(In.Code->gpu().WaveLanes / 32)};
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
    In.Repeatable = false;
    if (Operands & HasDestination)
      In.Dst = Syntax.pop();
    if (Operands & HasSource)
      In.Src[0] = Syntax.pop();
    Syntax.Operands.clear();
    Syntax.Modifiers.clear();
  };
}

struct HardwareField {
  enum Register {
    Mode = 1,
    HardwareId = 4,
    ApertureBases = 15,
    ChipletId = 20,
    RdnaHardwareId = 23,
    ShaderCycles = 29
  };
  explicit HardwareField(u32 Word)
      : Reg(Word & 63), Offset(Word >> 6 & 31), Width((Word >> 11 & 31) + 1) {}
  u32 Reg, Offset, Width;
};

u64 cycles(u64 Megahertz) {
  static const auto Start = std::chrono::steady_clock::now();
  std::chrono::nanoseconds Elapsed = std::chrono::steady_clock::now() - Start;
  return u64(Elapsed.count()) * Megahertz / 1000;
}

/// The wave's place in the GPU. Some units of each engine are switched off, so `__smid()` has gaps.
u32 hardwareId(const Wavefront &Wave, GpuModel::Family Generation) {
  u32 Unit = Wave.Group->ComputeUnit, Slot = Wave.Index / 4, Simd = Wave.Index % 4;
  if (Generation == GpuModel::Rdna3)
    return Slot | Simd << 8 | Unit / 12 << 10 | Unit / 6 % 2 << 16 | Unit % 6 << 18;
  if (Generation == GpuModel::Cdna3)
    return Slot | Simd << 4 | Unit / 32 << 8 | Unit / 8 % 4 << 13;
  constexpr u32 SwitchedOff = 6;
  return Slot | Simd << 4 | (Unit / 8 + (Unit / 8 >= SwitchedOff)) << 8 | Unit % 8 << 13;
}

void getRegister(Wavefront &Wave, const Instruction &In) {
  const GpuModel &Gpu = In.Code->gpu();
  HardwareField Field(In.Word);
  u32 Value = 0;
  if (Field.Reg == HardwareField::Mode) {
    Value = Wave.Mode;
  } else if (Field.Reg ==
             (Gpu.isRdna() ? HardwareField::RdnaHardwareId : HardwareField::HardwareId)) {
    Value = hardwareId(Wave, Gpu.Generation);
  } else if (Field.Reg == HardwareField::ApertureBases) {
    Value = SharedAperture | PrivateAperture >> 16;
  } else if (Field.Reg == HardwareField::ChipletId && Gpu.Generation == GpuModel::Cdna3) {
    Value = Wave.Group->ComputeUnit % 8;
  } else if (Field.Reg == HardwareField::ShaderCycles && Gpu.isRdna()) {
    Value = cycles(Gpu.Megahertz) % (1 << 20);
    Wave.LastPoll = &In;
  } else {
    unsupported("instruction " + In.Text);
  }
  Wave.write(In.Dst, bitField(Value, Field.Offset, Field.Width));
}

void setRegister(Wavefront &Wave, const Instruction &In) {
  HardwareField Field(In.Word);
  if (Field.Reg != HardwareField::Mode)
    unsupported("instruction " + In.Text);
  u32 Mask = bitField(~0u, 0, Field.Width) << Field.Offset;
  Wave.setMode((Wave.Mode & ~Mask) | (Wave.read<u32>(In.Src[0]) << Field.Offset & Mask));
}

template <u32 GpuModel::*Megahertz> void readClock(Wavefront &Wave, const Instruction &In) {
  Wave.write(In.Dst, cycles(In.Code->gpu().*Megahertz));
}

/// Only a cache operation of the whole system can tell the host that results are ready. RDNA's do
/// not show their scope.
void fence(Wavefront &Wave, const Instruction &In) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (Wave.Checked && (In.Text == "buffer_wbl2" || In.Text == "buffer_wbl2 sc0 sc1" ||
                       In.Text.starts_with("buffer_gl1_inv")))
    Wave.Group->Checks.Launch->SignalsHost = true;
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
      In.listRegisters();
      Wave.execute(In);
    } else if (In.Text.starts_with("s_")) {
      Wave.execute(In);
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
    In.Repeatable = false;
    In.Run = [](Wavefront &Wave, const Instruction &In) {
      if (!Wave.exec())
        return;
      Wave.GridBarrierSize = Wave.Vgpr[In.Src[0].Reg][std::countr_zero(Wave.exec())] + 1;
      Wave.State = Wavefront::AtGridBarrier;
      Wave.LastPoll = &In;
    };
  };
}

} // namespace

void defineControl(OpcodeTable &Table) {
  defineBranch(Table, "s_branch", [](Wavefront &) { return true; });
  defineBranch(Table, "s_cbranch_scc0", [](Wavefront &Wave) { return !Wave.Sgpr[Scc]; });
  defineBranch(Table, "s_cbranch_scc1", [](Wavefront &Wave) { return Wave.Sgpr[Scc] != 0; });
  defineBranch(Table, "s_cbranch_vccz", [](Wavefront &Wave) { return !Wave.vcc(); });
  defineBranch(Table, "s_cbranch_vccnz", [](Wavefront &Wave) { return Wave.vcc() != 0; });
  defineBranch(Table, "s_cbranch_execz", [](Wavefront &Wave) { return !Wave.exec(); });
  defineBranch(Table, "s_cbranch_execnz", [](Wavefront &Wave) { return Wave.exec() != 0; });

  define(Table, "s_getpc_b64", HasDestination,
         [](Wavefront &Wave, const Instruction &In) { Wave.write(In.Dst, In.Next->Address); });
  define(Table, "s_setpc_b64", HasSource, [](Wavefront &Wave, const Instruction &In) {
    u64 Target = Wave.read<u64>(In.Src[0]);
    if (Wave.Calls.empty() || Wave.Calls.back()->Next->Address != Target)
      return jump(Wave, In, In.Code->at(Target));
    jump(Wave, In, Wave.Calls.back()->Next);
    Wave.Calls.pop_back();
  });
  define(Table, "s_swappc_b64", HasDestination | HasSource,
         [](Wavefront &Wave, const Instruction &In) {
           jump(Wave, In, In.Code->at(Wave.read<u64>(In.Src[0])));
           Wave.Calls.push_back(&In);
           Wave.write(In.Dst, In.Next->Address);
         });

  define(Table, "s_endpgm", NoOperands,
         [](Wavefront &Wave, const Instruction &) { Wave.State = Wavefront::Ended; });
  define(Table, "s_barrier", NoOperands, [](Wavefront &Wave, const Instruction &In) {
    Wave.State = Wavefront::AtBarrier;
    if (Wave.Checked)
      arriveAtBarrier(Wave, In);
  });
  define(Table, "s_sleep", NoOperands,
         [](Wavefront &Wave, const Instruction &) { Wave.State = Wavefront::Sleeping; });
  define(Table, "s_trap", NoOperands, [](Wavefront &Wave, const Instruction &In) {
    constexpr u8 DebugTrap = 3; // Does nothing without a debugger.
    if (u8(In.Word) != DebugTrap)
      Wave.fail(Finding::DeviceFault, In, -1, "the kernel traps, or fails an assert");
  });
  defineGridBarrier(Table);
  define(Table, "s_sendmsg", NoOperands, [](Wavefront &Wave, const Instruction &In) {
    constexpr u16 Interrupt = 1, FreeRegisters = 3;
    if (u16(In.Word) == Interrupt)
      Wave.State = Wavefront::Interrupting;
    else if (u16(In.Word) != FreeRegisters || !In.Code->gpu().isRdna())
      unsupported("instruction " + In.Text);
  });
  define(Table, "s_sendmsg_rtn_b64", HasDestination, [](Wavefront &Wave, const Instruction &In) {
    if (In.Text.find("GET_REALTIME") == std::string::npos)
      unsupported("instruction " + In.Text);
    readClock<&GpuModel::WallMegahertz>(Wave, In);
  });
  define(Table, "s_round_mode", NoOperands, [](Wavefront &Wave, const Instruction &In) {
    Wave.setMode((Wave.Mode & ~0xfu) | (In.Word & 15));
  });
  define(Table, "s_denorm_mode", NoOperands, [](Wavefront &Wave, const Instruction &In) {
    Wave.setMode((Wave.Mode & ~0xf0u) | (In.Word & 15) << 4);
  });

  define(Table, "s_getreg_b32", HasDestination, getRegister);
  define(Table, "s_setreg_b32", HasSource, setRegister);
  define(Table, "s_setreg_imm32_b32", HasSource, setRegister);
  define(Table, "s_memtime", HasDestination, readClock<&GpuModel::Megahertz>);
  define(Table, "s_memrealtime", HasDestination, readClock<&GpuModel::WallMegahertz>);
  define(Table, "s_set_gpr_idx_on", HasSource, runIndexed);
  define(Table, "s_set_gpr_idx_off", NoOperands, [](Wavefront &, const Instruction &) {});

  for (const char *Name : {"buffer_wbinvl1", "buffer_wbinvl1_vol", "buffer_wbl2", "buffer_invl2",
                           "buffer_inv", "buffer_gl1_inv"})
    define(Table, Name, NoOperands, fence);
  // Every instruction completes at once and there are no caches.
  for (const char *Name : {"s_nop",
                           "v_nop",
                           "ds_nop",
                           "s_waitcnt",
                           "s_waitcnt_vscnt",
                           "s_waitcnt_vmcnt",
                           "s_waitcnt_lgkmcnt",
                           "s_waitcnt_depctr",
                           "s_wait_alu",
                           "s_delay_alu",
                           "s_clause",
                           "s_set_inst_prefetch_distance",
                           "s_setprio",
                           "s_wakeup",
                           "s_icache_inv",
                           "s_dcache_inv",
                           "s_dcache_inv_vol",
                           "s_dcache_wb",
                           "s_dcache_wb_vol",
                           "s_gl1_inv",
                           "buffer_gl0_inv"})
    define(Table, Name, NoOperands, [](Wavefront &, const Instruction &) {});
}

} // namespace hipshift::sim
