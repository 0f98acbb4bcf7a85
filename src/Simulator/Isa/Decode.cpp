// Turns machine code into Instructions, by way of LLVM's disassembler.
#include "Simulator/Isa/Wavefront.h"
#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"

namespace hipshift::sim {
namespace {

class Disassembler {
public:
  Disassembler() {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    Context = LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", "gfx90a", nullptr, 0, nullptr, nullptr);
  }

  /// Returns the instruction's size, or 0 if the bytes are none.
  size_t read(u64 Address, u64 Available, std::string &Text) const {
    char Line[512] = "";
    size_t Size =
        LLVMDisasmInstruction(Context, bytesAt(Address), Available, Address, Line, sizeof Line);
    Text = Line;
    return Size;
  }

private:
  LLVMDisasmContextRef Context;
};

struct AllOpcodes : OpcodeTable {
  AllOpcodes() {
    for (auto Define :
         {defineScalarArithmetic, defineControl, defineVectorInteger, defineVectorFloat,
          defineVectorCompare, defineVectorPacked, defineMatrix, defineCrossLane, defineMemory})
      Define(*this);
  }
};

void decodeAndRetry(Wavefront &Wave, const Instruction &Undecoded) {
  Wave.Pc = Undecoded.Code->at(Undecoded.Address);
  Undecoded.Code->decode(*Wave.Pc);
}

} // namespace

DecodedCode::DecodedCode(const u8 *Start, size_t Size) : Start(u64(Start)), Size(Size) {}

Instruction *DecodedCode::at(u64 Address) {
  if (Address - Start > Size || Address % 4)
    return nullptr;
  auto [Entry, Added] = Instructions.try_emplace(Address);
  if (Added) {
    Entry->second.Run = decodeAndRetry;
    Entry->second.Code = this;
    Entry->second.Address = Address;
  }
  return &Entry->second;
}

void DecodedCode::decode(Instruction &In) {
  if (In.Next)
    return;
  std::string Line;
  size_t Length = the<Disassembler>().read(In.Address, Start + Size - In.Address, Line);
  if (!Length)
    unsupported(format("the bytes at offset %#lx of a code object, which are no instruction",
                       In.Address - Start));

  AsmLine Syntax(Line);
  In.Text = Syntax.Text;
  In.Word = readAs<u32>(reinterpret_cast<void *>(In.Address));
  In.Next = at(In.Address + Length);

  // Saturating integer arithmetic is a different operation, so it has its own entry.
  const AllOpcodes &Opcodes = the<AllOpcodes>();
  auto Opcode = Opcodes.find(Syntax.Name + " clamp");
  if (Opcode == Opcodes.end() || !Syntax.takeFlag("clamp"))
    Opcode = Opcodes.find(Syntax.Name);
  if (Opcode == Opcodes.end())
    Syntax.reject();
  Opcode->second(In, Syntax);
  if (!Syntax.Operands.empty() || !Syntax.Modifiers.empty())
    Syntax.reject();
}

} // namespace hipshift::sim
