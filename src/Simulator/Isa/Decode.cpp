// Turns machine code into Instructions, by way of LLVM's disassembler.

#include "Simulator/Base/Options.h"
#include "Simulator/Check/Checks.h"
#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/ADT/StringRef.h"

namespace hipshift::sim {
namespace {

/// The process has one GPU, and decodes one instruction at a time.
struct Decoder {
  Decoder() {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    for (auto Define : {defineScalarArithmetic, defineControl, defineVectorInteger,
                        defineVectorFloat, defineVectorCompare, defineVectorPacked, defineMatrix,
                        defineCrossLane, defineMemory, defineAtomics})
      Define(Opcodes);
  }

  std::recursive_mutex Lock;
  LLVMDisasmContextRef Disassembler = nullptr;
  OpcodeTable Opcodes;
};

bool hasAny(llvm::StringRef Name, std::initializer_list<const char *> Parts) {
  return std::ranges::any_of(Parts, [&](const char *Part) { return Name.contains(Part); });
}

void bind(Instruction &In, AsmLine Syntax) {
  In.Text = Syntax.Text;
  if (In.Code->gpu().isRdna())
    respellRdna(Syntax);
  // Saturating integer arithmetic is a different operation, so it has its own entry.
  const OpcodeTable &Opcodes = the<Decoder>().Opcodes;
  auto Opcode = Opcodes.find(Syntax.Name + " clamp");
  if (Opcode == Opcodes.end() || !Syntax.takeFlag("clamp"))
    Opcode = Opcodes.find(Syntax.Name);
  if (Opcode == Opcodes.end())
    Syntax.reject();
  Opcode->second(In, Syntax);
  if (!Syntax.Operands.empty() || !Syntax.Modifiers.empty())
    Syntax.reject();
  In.Computes = hasAny(Syntax.Name, {"add", "sub", "mul", "fma", "mad", "mac",  "min",  "max",
                                     "med", "cvt", "cmp", "div", "rcp", "rsq",  "sqrt", "exp",
                                     "log", "sin", "cos", "dot", "sad", "wmma", "bcnt"});
  In.listRegisters();
}

bool reads(const Instruction &In, u16 Reg) { return std::ranges::count(In.Reads, Reg); }

SourcePlace placeOfUse(const Instruction &Load) {
  constexpr int Reach = 256;
  auto IsLoaded = [&](const AsmOperand &Operand) { return Operand.overlaps(Load.Dst); };
  u64 Address = Load.Next->Address;
  std::string Text;
  for (int Step = 0; Step < Reach; ++Step) {
    size_t Size = Load.Code->disassemble(Address, Text);
    if (!Size || hasAny(Text, {"s_endpgm", "s_setpc"}))
      break;
    if (std::ranges::any_of(AsmLine(Text).Operands, IsLoaded))
      if (SourcePlace Place = userPlace(Load.Code->framesAt(Address)); Place.Line)
        return Place;
    Address += Size;
  }
  return {};
}

/// RDNA issues two instructions as one. Both read before either writes.
void bindDual(Instruction &In, llvm::StringRef Line) {
  auto [Left, Right] = Line.split("::");
  In.Text = Line.trim();
  for (llvm::StringRef Half : {Left, Right}) {
    Instruction &Part = In.Parts.emplace_back();
    Part.Code = In.Code;
    Part.Address = In.Address;
    AsmLine Syntax("v_" + Half.split("v_dual_").second.str());
    if (Syntax.Name == "v_cndmask_b32")
      Syntax.Operands.push_back({.Kind = AsmOperand::Scalar, .Reg = Vcc});
    bind(Part, Syntax);
  }
  if (reads(In.Parts[1], In.Parts[0].Dst.Reg))
    std::swap(In.Parts[0], In.Parts[1]);
  if (u16 Reg = In.Parts[0].Dst.Reg; reads(In.Parts[1], Reg)) {
    Instruction &Move = In.Parts.emplace_back();
    Move.Code = In.Code;
    Move.Address = In.Address;
    bind(Move, AsmLine(format("v_mov_b32 v%u, v%u", Reg, u32(SpareRow))));
    In.Parts[0].Dst.Reg = SpareRow;
    In.Parts[0].listRegisters();
  }
  In.Run = [](Wavefront &Wave, const Instruction &Dual) {
    for (const Instruction &Part : Dual.Parts)
      Wave.execute(Part);
  };
}

} // namespace

void Instruction::listRegisters() {
  Reads.clear();
  Writes.clear();
  auto Add = [](std::vector<u16> &List, const AsmOperand &Operand) {
    for (u16 Reg : registersOf(Operand))
      if (!std::ranges::count(List, Reg))
        List.push_back(Reg);
  };
  for (const AsmOperand &Source : Src)
    Add(Reads, Source);
  Add(Writes, Dst);
  Add(Writes, Flag);
  if (WritesExec)
    Add(Writes, {.Kind = AsmOperand::Scalar, .Reg = Exec, .Count = 2});
  if (ReadsScc)
    Reads.push_back(VectorRegisters + Scc);
  if (MayWriteScc)
    Writes.push_back(VectorRegisters + Scc);
}

SourceFrames Instruction::frames() const { return Code->framesAt(Address); }

SourcePlace Instruction::place() const {
  // An instruction that serves several lines has none. The best guess is then the first use of what
  // it loads, or else the nearest line before it.
  if (SourceFrames Own = frames();
      Access == AccessKind::Load && !Own.empty() && !userPlace(Own).Line)
    if (SourcePlace Place = placeOfUse(*this); Place.Line)
      return Place;
  constexpr u64 Reach = 64;
  for (u64 Back = 0; Back < Reach; Back += 4) {
    SourceFrames Frames = Code->framesAt(Address - Back);
    if (SourcePlace Place = userPlace(Frames); Place.Line || Frames.empty())
      return Place;
  }
  return {};
}

DecodedCode::DecodedCode(std::span<const u8> Image, std::span<const u8> Elf, const GpuModel &Gpu)
    : Start(u64(Image.data())), Size(Image.size()), Gpu(Gpu), Lines(Elf) {}

Instruction *DecodedCode::at(u64 Address) {
  if (Address - Start > Size || Address % 4)
    return nullptr;
  std::lock_guard Lock(the<Decoder>().Lock);
  Instruction &In = Instructions[Address];
  if (!In.Code) {
    In.Code = this;
    In.Address = Address;
  }
  return &In;
}

size_t DecodedCode::disassemble(u64 Address, std::string &Text) const {
  Decoder &Shared = the<Decoder>();
  std::lock_guard Lock(Shared.Lock);
  if (!Shared.Disassembler)
    Shared.Disassembler =
        LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", Gpu.Name, nullptr, 0, nullptr, nullptr);
  if (Address - Start >= Size)
    return 0;
  char Line[512] = "";
  size_t Length = LLVMDisasmInstruction(Shared.Disassembler, bytesAt(Address),
                                        Start + Size - Address, Address, Line, sizeof Line);
  Text = Line;
  return Length;
}

void DecodedCode::decode(Instruction &In) {
  std::lock_guard Lock(the<Decoder>().Lock);
  if (In.isDecoded())
    return;
  std::string Line;
  size_t Length = disassemble(In.Address, Line);
  if (!Length)
    unsupported(format("the bytes at offset %#lx of a code object, which are no instruction",
                       In.Address - Start));
  In.Word = readAs<u32>(bytesAt(In.Address));
  In.Next = at(In.Address + Length);
  if (Line.find("::") != std::string::npos)
    bindDual(In, Line);
  else
    bind(In, AsmLine(Line));
  if (the<Options>().Checks)
    (In.Access != AccessKind::None ? studyAccess : studyCollective)(In);
  __atomic_store_n(&In.Decoded, true, __ATOMIC_RELEASE);
}

} // namespace hipshift::sim
