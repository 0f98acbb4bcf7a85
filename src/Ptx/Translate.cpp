// Gives a program's statements the meaning of an asm statement: every operand is evaluated once,
// and every input is read before any output is written.

#include "Emitter.h"
#include "Scopes.h"
#include "hipshift/Ptx/Ptx.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::ptx {

/// The output whose register an input shares, as `"0"(x)` does.
static std::optional<unsigned> tiedOutput(const Statement &Asm, const Operand &Input) {
  unsigned Index = 0;
  if (StringRef(Input.Constraint).getAsInteger(10, Index) || Index >= Asm.Operands.size() ||
      !Asm.Operands[Index].isOutput())
    return std::nullopt;
  return Index;
}

static Error checkConstraints(const Statement &Asm) {
  for (const Operand &Each : Asm.Operands) {
    const bool InRegister = Each.letters().size() == 1 && constraintType(Each.letters().front());
    if (!InRegister && Each.Constraint != "n" && !tiedOutput(Asm, Each))
      return createStringError("the asm constraint '" + Each.Constraint +
                               "' is not ported; write the statement in C++");
  }
  return Error::success();
}

static void untie(const Statement &Asm, Value &Given) {
  if (Given.Is == Value::AsmOperand)
    Given.Number = tiedOutput(Asm, Asm.Operands[Given.Number]).value_or(Given.Number);
}

static void untie(const Statement &Asm, Program &Ptx) {
  for (Instruction &Each : Ptx.Instructions) {
    if (Each.Guard)
      untie(Asm, *Each.Guard);
    for (Argument &Given : Each.Arguments)
      for (Value &Part : Given.Values)
        untie(Asm, Part);
  }
}

static std::vector<unsigned> countUses(const Statement &Asm, ArrayRef<std::string> Lines) {
  std::vector<unsigned> Uses(Asm.Operands.size());
  for (const std::string &Line : Lines)
    splitAtOperands(Line, [&](StringRef, std::optional<unsigned> Index) {
      if (Index)
        ++Uses[*Index];
    });
  return Uses;
}

/// Does output Index name the same object after the other outputs have been written?
static bool staysPut(const Statement &Asm, unsigned Index) {
  const Operand &Output = Asm.Operands[Index];
  return Output.Repeatable && none_of(Asm.Operands, [&](const Operand &Other) {
           if (&Other == &Output || !Other.isOutput())
             return false;
           const size_t At = Output.Expression.find(Other.Expression);
           return At != std::string::npos &&
                  (identifiersOf(Other.Expression).size() > 1 ||
                   is_contained(identifiersOf(Output.Expression), Other.Expression));
         });
}

/// Can the user's expressions stand in the statements that a single instruction became?
static bool needsNoVariables(const Statement &Asm, const Emitted &Direct) {
  const std::vector<unsigned> Uses = countUses(Asm, Direct.Text.Lines);
  for (auto [Index, Each] : enumerate(Asm.Operands)) {
    const bool Written = Direct.WrittenOperands.count(Index) != 0;
    if (Each.isConstant())
      continue;
    if (Uses[Index] == 0 || (Uses[Index] > 1 && !Each.Repeatable) || (Written && !Each.isOutput()))
      return false;
    if (Written && Direct.WrittenOperands.size() > 1 && !staysPut(Asm, Index))
      return false;
  }
  return true;
}

static std::string freshName(const Statement &Asm, std::string Name) {
  while (any_of(Asm.Operands, [&](const Operand &Each) {
    return is_contained(identifiersOf(Each.Expression), Name);
  }))
    Name += 'v';
  return Name;
}

namespace {

/// Copies the operands into variables before the statements, and the outputs back after them.
class Enclosure {
public:
  Enclosure(const Statement &Asm, const Emitted &Body)
      : Asm(Asm), Body(Body), Uses(countUses(Asm, Body.Text.Lines)) {}

  std::vector<std::string> lines() {
    for (unsigned Index = 0; Index < Asm.Operands.size(); ++Index)
      if (!Asm.Operands[Index].isConstant() && !tiedOutput(Asm, Asm.Operands[Index]))
        copy(Index);
    for (const std::string &Line : Body.Text.Lines)
      Before.push_back(withVariables(Line));
    append_range(Before, After);
    return std::move(Before);
  }

private:
  std::string variable(unsigned Index) const { return freshName(Asm, "ptx" + utostr(Index)); }

  std::optional<Code> tiedInput(unsigned Output) const {
    for (auto [Index, Each] : enumerate(Asm.Operands))
      if (tiedOutput(Asm, Each) == Output) {
        Code Input = expressionOf(Asm, Output);
        Input.Text = "$" + utostr(Index);
        return Input;
      }
    return std::nullopt;
  }

  void copy(unsigned Index) {
    const Operand &Given = Asm.Operands[Index];
    Code Own = expressionOf(Asm, Index);
    if (!Given.isOutput() && Uses[Index] == 0) {
      Before.push_back("(void)" + Own.grouped() + ";");
      return;
    }
    if (Given.isOutput() && !staysPut(Asm, Index)) {
      const std::string Reference = freshName(Asm, "ptxOut" + utostr(Index));
      Before.push_back("auto &" + Reference + " = " + Own.Text + ";");
      Own = {Reference, Own.Is, Own.Loose};
    }
    const std::optional<Code> Input = Given.isInput() ? Own : tiedInput(Index);
    const bool Constant = !Given.isOutput() && Body.WrittenOperands.count(Index) == 0;
    const Code Start = !Input            ? Code{"0"}
                       : Given.OfAnyType ? Code{anyOperand(Input->Text)}
                                         : convert(*Input, *Own.Is);
    Before.push_back(((Constant ? "const " : "") + Own.Is->Cxx + " " + variable(Index) + " = " +
                      (Start.Implicit.empty() ? Start.Text : Start.Implicit) + ";")
                         .str());
    if (Given.isOutput())
      After.push_back(Given.OfAnyType ? Own.grouped() + " = " + anyOperand(variable(Index)) + ";"
                                      : assignment(Own, {variable(Index), Own.Is}));
  }

  static std::string anyOperand(const std::string &Value) {
    return "hipshift::ptx::operand(" + Value + ")";
  }

  /// Constants stay where they are used, so that they remain constants.
  std::string withVariables(StringRef Line) const {
    std::string Result;
    splitAtOperands(Line, [&](StringRef Text, std::optional<unsigned> Index) {
      Result += Text;
      if (Index)
        Result += Asm.Operands[*Index].isConstant() ? "$" + utostr(*Index) : variable(*Index);
    });
    return Result;
  }

  const Statement &Asm;
  const Emitted &Body;
  const std::vector<unsigned> Uses;
  std::vector<std::string> Before;
  std::vector<std::string> After;
};

} // namespace

/// Declares the registers and labels that the statements use.
static void declareLocals(const Program &Ptx, Emitted &Body) {
  std::vector<std::string> Lines;
  std::set<StringRef> Mentioned;
  for (const std::string &Line : Body.Text.Lines)
    for (StringRef Name : identifiersOf(Line))
      Mentioned.insert(Name);
  // A local label lets a function hold the statement twice, as it may through a macro.
  for (const Instruction &Each : Ptx.Instructions)
    if (!Each.Label.empty())
      Lines.push_back("__label__ " + Each.Label + ";");
  for (auto [Index, Each] : enumerate(Ptx.Registers)) {
    const std::string Declaration =
        (StringRef(Body.ReadRegisters.count(Index) != 0 ? "" : "__attribute__((unused)) ") +
         Each.Holds->Cxx + " " + Each.Variable +
         (Each.Holds->Class == Type::Predicate ? " = false;" : " = 0;"))
            .str();
    if (Each.Open) {
      Body.Text.Declarations.push_back(Declaration);
      Body.Text.Declared.push_back(Each);
    } else if (!Each.Outer && Mentioned.count(Each.Variable) != 0) {
      Lines.push_back(Declaration);
    }
  }
  Body.Text.Lines.insert(Body.Text.Lines.begin(), Lines.begin(), Lines.end());
}

static Expected<Emitted> emitBody(const Statement &Asm, const Program &Ptx,
                                  const InstructionTable &Table, const Mappings &Names) {
  if (Ptx.Instructions.size() == 1 && !Ptx.Instructions.front().Guard &&
      none_of(Asm.Operands, [](const Operand &Given) { return Given.OfAnyType; })) {
    Expected<Emitted> Direct = emit(Asm, Ptx, Frame::Expressions, Table, Names);
    if (!Direct || needsNoVariables(Asm, *Direct))
      return Direct;
  }
  Expected<Emitted> Body = emit(Asm, Ptx, Frame::Variables, Table, Names);
  if (Body)
    Body->Text.Lines = Enclosure(Asm, *Body).lines();
  return Body;
}

Expected<Translation> translate(const Statement &Asm, const InstructionTable &Table,
                                const Mappings &Names) {
  Expected<Program> Ptx = parse(Asm);
  if (!Ptx)
    return createStringError("this PTX cannot be ported: " + toString(Ptx.takeError()) +
                             "; write it in C++");
  if (Error Unknown = checkConstraints(Asm))
    return Unknown;
  untie(Asm, *Ptx);
  Expected<Emitted> Body = emitBody(Asm, *Ptx, Table, Names);
  if (!Body)
    return Body.takeError();
  declareLocals(*Ptx, *Body);
  Translation &Result = Body->Text;
  // Every ptx_*.h includes ptx.h.
  if (none_of(Result.Headers,
              [](StringRef Header) { return Header.starts_with("hipshift/ptx_"); }) &&
      any_of(Result.Lines, [](StringRef Line) { return Line.contains("hipshift::ptx::"); }))
    Result.Headers.insert("hipshift/ptx.h");
  return std::move(Result);
}

} // namespace hipshift::ptx
