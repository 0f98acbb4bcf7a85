// Splits LLVM's AMDGPU assembly syntax into a mnemonic, operands and modifiers.
#include "Simulator/Isa/Instruction.h"
#include "llvm/ADT/StringRef.h"
#include <cstdlib>

namespace hipshift::sim {
namespace {

/// Splits at spaces and commas that are outside brackets.
std::vector<std::string> splitWords(const std::string &Line) {
  std::vector<std::string> Words(1);
  int Depth = 0;
  for (char C : Line) {
    Depth += (C == '(' || C == '[') - (C == ')' || C == ']');
    if (Depth > 0 || !(C == ',' || std::isspace(C)))
      Words.back() += C;
    else if (!Words.back().empty())
      Words.emplace_back();
  }
  if (Words.back().empty())
    Words.pop_back();
  return Words;
}

bool unwrap(std::string &Word, const std::string &Open, const std::string &Close) {
  if (Word.size() <= Open.size() + Close.size() || !Word.starts_with(Open) ||
      !Word.ends_with(Close))
    return false;
  Word = Word.substr(Open.size(), Word.size() - Open.size() - Close.size());
  return true;
}

bool parseNamed(const std::string &Word, AsmOperand &Operand) {
  static const std::pair<const char *, u16> Pairs[] = {
      {"vcc", Vcc}, {"exec", Exec}, {"flat_scratch", FlatScratch}};
  auto Scalar = [&](u16 Reg, u8 Count) {
    Operand.Kind = AsmOperand::Scalar;
    Operand.Reg = Reg;
    Operand.Count = Count;
    return true;
  };
  for (auto [Name, Reg] : Pairs) {
    if (Word == Name)
      return Scalar(Reg, 2);
    if (Word == Name + std::string("_lo"))
      return Scalar(Reg, 1);
    if (Word == Name + std::string("_hi"))
      return Scalar(Reg + 1, 1);
  }
  if (Word == "null") { // Reads as zero, and takes what is written.
    Operand.Kind = AsmOperand::Constant;
    Operand.Reg = Discarded;
    return true;
  }
  if (Word == "m0")
    return Scalar(M0, 1);
  if (Word == "src_scc")
    return Scalar(Scc, 1);
  if (Word == "src_shared_base" || Word == "src_private_base") {
    Operand.Kind = AsmOperand::Constant;
    Operand.Value = u64(Word == "src_shared_base" ? SharedAperture : PrivateAperture) << 32;
    return true;
  }
  return Word == "off";
}

bool parseRegister(const std::string &Word, AsmOperand &Operand) {
  char File = Word[0];
  if (File != 's' && File != 'v' && File != 'a')
    return false;
  llvm::StringRef Numbers = llvm::StringRef(Word).drop_front();
  bool IsRange = Numbers.consume_front("[") && Numbers.consume_back("]");
  auto [From, To] = Numbers.split(':');
  unsigned First = 0, Last = 0;
  if (From.getAsInteger(10, First) || (IsRange ? To : Numbers).getAsInteger(10, Last))
    return false;
  Operand.Kind = File == 's' ? AsmOperand::Scalar : AsmOperand::Vector;
  Operand.Reg = First + (File == 'a' ? FirstAgpr : 0);
  Operand.Count = Last - First + 1;
  return true;
}

bool parseConstant(const std::string &Word, AsmOperand &Operand) {
  // These are all the inline reals. strtod would read them in the program's locale.
  static const std::pair<const char *, f64> Reals[] = {
      {"0.5", 0.5},
      {"1.0", 1},
      {"2.0", 2},
      {"4.0", 4},
      {"0.15915494", 0.15915494309189532},
      {"-0.5", -0.5},
      {"-1.0", -1},
      {"-2.0", -2},
      {"-4.0", -4},
      {"0.15915494309189532", 0.15915494309189532}};
  Operand.Kind = AsmOperand::Constant;
  for (auto [Spelling, Real] : Reals)
    if (Word == Spelling) {
      Operand.Spelling = AsmOperand::Real;
      Operand.Value = bit_cast<u64>(Real);
      return true;
    }
  char *End = nullptr;
  Operand.Value = std::strtoull(Word.c_str(), &End, 0);
  Operand.Spelling = Word.starts_with("0x") ? AsmOperand::Literal : AsmOperand::Integer;
  return !*End;
}

std::optional<AsmOperand> parseOperand(std::string Word) {
  AsmOperand Operand;
  Operand.Sext = unwrap(Word, "sext(", ")");
  Operand.Neg = unwrap(Word, "neg(", ")") || (!std::isdigit(Word[1]) && unwrap(Word, "-", ""));
  Operand.Abs = unwrap(Word, "|", "|") || unwrap(Word, "abs(", ")");
  unwrap(Word, "lit(", ")");
  if (bool High = unwrap(Word, "", ".h"); High || unwrap(Word, "", ".l")) {
    Operand.Shift = High ? 16 : 0;
    Operand.Width = 16;
  }
  if (parseNamed(Word, Operand) || parseRegister(Word, Operand) || parseConstant(Word, Operand))
    return Operand;
  return std::nullopt;
}

} // namespace

void AsmOperand::setType(ValueType NewType) {
  Type = NewType;
  if (Kind != Constant)
    return;
  if (Spelling == Real) {
    f64 Real = bit_cast<f64>(Value);
    if (!isWide(Type))
      Value = Type == ValueType::F16 ? bit_cast<u16>(f16(Real)) : bit_cast<u32>(f32(Real));
  } else if (Spelling == Literal && Value >> 32 == 0) {
    if (Type == ValueType::F64)
      Value <<= 32;
    else if (Type == ValueType::I64)
      Value = i64(i32(Value));
  }
}

AsmLine::AsmLine(const std::string &Line) {
  std::vector<std::string> Words = splitWords(Line);
  Text = Line.substr(Line.find(Words.at(0)));
  Name = Words[0];
  for (const char *Encoding : {"_sdwa", "_dpp", "_e32", "_e64"})
    unwrap(Name, "", Encoding);
  for (size_t I = 1; I < Words.size(); ++I) {
    const std::string &Word = Words[I];
    if (std::optional<AsmOperand> Operand = parseOperand(Word)) {
      Operands.push_back(*Operand);
    } else {
      size_t End = Word.find_first_of(":(");
      Modifiers[Word.substr(0, End)] = End == std::string::npos ? "" : Word.substr(End + 1);
    }
  }
}

std::optional<std::string> AsmLine::take(const std::string &Modifier) {
  auto Entry = Modifiers.extract(Modifier);
  return Entry ? std::optional(Entry.mapped()) : std::nullopt;
}

i64 AsmLine::takeNumber(const std::string &Modifier, i64 Absent) {
  std::optional<std::string> Number = take(Modifier);
  if (!Number)
    return Absent;
  char *End = nullptr;
  i64 Value = std::strtoll(Number->c_str(), &End, 0);
  if (*End)
    reject();
  return Value;
}

u32 AsmLine::takeList(const std::string &Modifier, u32 Absent, int ItemBits) {
  std::optional<std::string> List = take(Modifier);
  if (!List)
    return Absent;
  u32 Packed = 0, Shift = 0;
  for (char C : *List)
    if (std::isdigit(C)) {
      Packed |= u32(C - '0') << Shift;
      Shift += ItemBits;
    }
  return Packed;
}

AsmOperand AsmLine::pop(ValueType Type) {
  if (Operands.empty())
    reject();
  AsmOperand Operand = Operands.front();
  Operands.erase(Operands.begin());
  Operand.setType(Type);
  return Operand;
}

void AsmLine::reject() const { unsupported("instruction " + Text); }

} // namespace hipshift::sim
