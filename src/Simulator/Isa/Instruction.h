// A decoded instruction, and the table that binds a mnemonic to the code that runs it.

#ifndef HIPSHIFT_SIMULATOR_ISA_INSTRUCTION_H
#define HIPSHIFT_SIMULATOR_ISA_INSTRUCTION_H

#include "Simulator/Base/SourceLines.h"
#include "Simulator/Isa/Gpu.h"
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace hipshift::sim {

constexpr int Lanes = 64;

struct Wavefront;
struct Instruction;
struct LaneIo;
struct LanePlaces;
class DecodedCode;

/// One vector register.
struct alignas(64) LaneRow {
  u32 Lane[Lanes];

  u32 &operator[](int Index) { return Lane[Index]; }
  u32 operator[](int Index) const { return Lane[Index]; }
};

/// Places in Wavefront::Sgpr, numbered as the hardware numbers scalar operands.
enum ScalarRegister : u16 {
  FlatScratch = 102,
  Vcc = 106,
  M0 = 124,
  Exec = 126,
  Discarded = 200,
  Scc = 253
};
/// Rows of Wavefront::Vgpr after the 256 VGPRs. The last two are the simulator's own. In LaneIndex,
/// lane n holds n.
enum VectorRegister : u16 { FirstAgpr = 256, LaneIndex = 512, SpareRow };
constexpr int ScalarRegisters = 256, VectorRegisters = SpareRow + 1;

/// Flat addresses whose upper half is one of these mean LDS or private memory.
constexpr u32 SharedAperture = 0x10000000, PrivateAperture = 0x20000000;

/// What decides an operand's width, the bits of a constant and the meaning of a modifier.
enum class ValueType : u8 { None, B16, F16, B32, F32, B64, I64, F64, Mask };

constexpr bool isWide(ValueType Type) {
  return Type == ValueType::B64 || Type == ValueType::I64 || Type == ValueType::F64;
}
constexpr bool isHalf(ValueType Type) { return Type == ValueType::B16 || Type == ValueType::F16; }
constexpr bool isFloat(ValueType Type) {
  return Type == ValueType::F16 || Type == ValueType::F32 || Type == ValueType::F64;
}

template <class T> constexpr ValueType typeOf() {
  if constexpr (std::is_void_v<T>)
    return ValueType::None;
  else if constexpr (std::is_same_v<T, bool>)
    return ValueType::Mask;
  else if constexpr (sizeof(T) == 2)
    return std::is_integral_v<T> ? ValueType::B16 : ValueType::F16;
  else if constexpr (sizeof(T) == 4)
    return std::is_integral_v<T> ? ValueType::B32 : ValueType::F32;
  else
    return !std::is_integral_v<T> ? ValueType::F64
           : std::is_signed_v<T>  ? ValueType::I64
                                  : ValueType::B64;
}

struct AsmOperand {
  enum Category : u8 { None, Scalar, Vector, Constant };
  /// How the disassembler wrote a constant, which decides how it widens.
  enum Notation : u8 { Integer, Literal, Real };

  Category Kind = None;
  Notation Spelling = Integer;
  ValueType Type = ValueType::B32;
  u16 Reg = 0;
  u8 Count = 1;
  u8 Shift = 0, Width = 32; ///< The bits that SDWA or op_sel selects.
  bool Neg = false, Abs = false, Sext = false;
  bool Modified = false; ///< Whether any of the five fields above asks for something.
  u64 Value = 0;

  /// Fixes the type, and with it the bits of a constant. Call it once.
  void setType(ValueType NewType);
  /// Whether the two share a register.
  bool overlaps(const AsmOperand &Other) const {
    return Kind == Other.Kind && (Kind == Vector || Kind == Scalar) &&
           Reg < Other.Reg + Other.Count && Other.Reg < Reg + Count;
  }
};

/// An operand's registers, in one numbering: the vector registers, and then the scalar ones.
inline auto registersOf(const AsmOperand &Operand) {
  bool IsRegister = Operand.Kind == AsmOperand::Vector || Operand.Kind == AsmOperand::Scalar;
  u16 First = Operand.Reg + (Operand.Kind == AsmOperand::Scalar ? VectorRegisters : 0);
  return std::views::iota(First, u16(First + (IsRegister ? Operand.Count : 0)));
}

/// Which lane each lane reads under DPP.
struct LanePattern {
  static constexpr u8 Invalid = 0xff;
  std::array<u8, Lanes> From;
  u64 Writable;
  bool ZeroInvalid, ReadsInactive;
};

using Handler = void (*)(Wavefront &, const Instruction &);
using LaneKernel = void (*)(const LaneIo &);

enum class AccessKind : u8 { None, Load, Store, Atomic };
/// IntegerAdd and Exchange are the ones that PCIe has.
enum class AtomicKind : u8 { IntegerAdd, Exchange, OtherSum, Other };

struct Instruction {
  bool Decoded = false; ///< Set last, so that other threads see the rest.
  Handler Run = nullptr;
  Instruction *Next = nullptr;
  Instruction *Target = nullptr;
  LaneKernel Kernel = nullptr;
  AsmOperand Dst, Flag; ///< Flag takes a lane mask: a comparison's result, or a carry.
  std::array<AsmOperand, 4> Src;
  u8 Sources = 0;

  // Vector arithmetic
  bool PlainResult = true; ///< No clamp, output scale or destination field.
  bool Clamp = false, KeepRest = false, WritesExec = false;
  f32 OutputScale = 1;
  u8 OpSel = 0, OpSelHi = 0, NegLo = 0, NegHi = 0;
  std::optional<LanePattern> Dpp;

  // Memory
  i32 Offset = 0, Offset1 = 0;
  u8 Bytes = 0;
  AccessKind Access = AccessKind::None;
  AtomicKind Atomic = AtomicKind::Other;
  u8 DataShift = 0;      ///< 16 if the data is the upper half of its register.
  bool Coherent = false; ///< It is volatile or atomic in the source.
  void (*Locate)(Wavefront &, const Instruction &, LanePlaces &) = nullptr;

  // For the checks
  std::vector<u16> Reads, Writes; ///< Registers, as registersOf() numbers them.
  bool ReadsScc = false, MayWriteScc = false;
  bool Repeatable = true;     ///< It changes nothing but those registers.
  bool LaneWise = false;      ///< Each active lane writes its own result, from its own sources.
  bool Computes = false;      ///< It does more than move or mask bits.
  u16 Site = 0;               ///< A memory instruction's number.
  bool SpansWavefront = true; ///< Its source may rely on all lanes running together.
  bool NeedsAlignment = false;
  /// For a step of a call such as CUB's BlockReduce: one bit that stands for the call, and what
  /// runs the instruction once it has been checked.
  u64 Collective = 0;
  Handler RunUnchecked = nullptr;

  std::vector<Instruction> Parts; ///< Of a dual instruction.

  DecodedCode *Code = nullptr;
  u64 Address = 0;
  u32 Word = 0; ///< The first 32 bits of the encoding.
  std::string Text;

  bool isDecoded() const { return __atomic_load_n(&Decoded, __ATOMIC_ACQUIRE); }
  bool writes() const { return Access > AccessKind::Load; }
  /// Fills Reads and Writes from the operands.
  void listRegisters();
  SourceFrames frames() const;
  /// In the user's own source.
  SourcePlace place() const;
};

/// One line of disassembly, split up. A binder takes the modifiers it implements; any left over is
/// unsupported.
struct AsmLine {
  explicit AsmLine(const std::string &Line);

  std::optional<std::string> take(const std::string &Modifier);
  bool takeFlag(const std::string &Modifier) { return take(Modifier).has_value(); }
  i64 takeNumber(const std::string &Modifier, i64 Absent = 0);
  /// Packs a list such as [1,0,1], first item lowest, into ItemBits bits each.
  u32 takeList(const std::string &Modifier, u32 Absent = 0, int ItemBits = 1);
  /// Removes the first operand.
  AsmOperand pop(ValueType Type = ValueType::B32);
  [[noreturn]] void reject() const;

  std::string Text, Name;
  std::vector<AsmOperand> Operands;
  std::map<std::string, std::string> Modifiers;
};

using Binder = std::function<void(Instruction &, AsmLine &)>;
using OpcodeTable = std::unordered_map<std::string, Binder>;

void defineScalarArithmetic(OpcodeTable &);
void defineControl(OpcodeTable &);
void defineVectorInteger(OpcodeTable &);
void defineVectorFloat(OpcodeTable &);
void defineVectorCompare(OpcodeTable &);
void defineVectorPacked(OpcodeTable &);
void defineMatrix(OpcodeTable &);
void defineCrossLane(OpcodeTable &);
void defineMemory(OpcodeTable &);
void defineAtomics(OpcodeTable &);
/// Gives one of RDNA's instructions the name and the operands that the table knows.
void respellRdna(AsmLine &);

/// The instructions of one loaded image, each decoded when it first runs. Any thread may use it.
class DecodedCode {
public:
  DecodedCode(std::span<const u8> Image, std::span<const u8> Elf, const GpuModel &Gpu);
  DecodedCode(const DecodedCode &) = delete;

  /// Null if Address is outside the image.
  Instruction *at(u64 Address);
  /// Does nothing to an instruction that is already decoded.
  void decode(Instruction &In);
  /// Returns the size of the instruction, or 0 if the bytes are none.
  size_t disassemble(u64 Address, std::string &Text) const;
  SourceFrames framesAt(u64 Address) const { return Lines.at(Address - Start); }
  const GpuModel &gpu() const { return Gpu; }

private:
  u64 Start, Size;
  const GpuModel &Gpu;
  DeviceLines Lines;
  std::unordered_map<u64, Instruction> Instructions;
};

} // namespace hipshift::sim

#endif
