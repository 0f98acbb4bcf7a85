// An asm statement, and the PTX program in its template.
//
// The parser resolves names to registers and labels, and knows no instruction. It accepts any
// bytes.

#ifndef HIPSHIFT_PTX_SYNTAX_H
#define HIPSHIFT_PTX_SYNTAX_H

#include "hipshift/Ptx/Types.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace hipshift::ptx {

struct Operand {
  std::string Constraint; ///< As `=r`.
  std::string Expression; ///< Its C++ text.
  std::string Label = {}; ///< The name by which `%[NAME]` refers to it.
  /// May it be evaluated more than once, or not at all, to the same effect?
  bool Repeatable = false;
  /// The C++ must also compile if the expression's type does not suit the constraint.
  bool OfAnyType = false;

  bool isOutput() const { return Constraint.find_first_of("=+") != std::string::npos; }
  bool isInput() const { return Constraint.find('=') == std::string::npos; }
  /// The constraint without its modifiers.
  llvm::StringRef letters() const { return llvm::StringRef(Constraint).ltrim("=+&"); }
  bool isConstant() const { return letters() == "n"; }
};

/// A register that PTX declares with `.reg`.
struct Register {
  std::string Name;
  const Type *Holds = nullptr;
  std::string Variable; ///< Its name in C++.
  bool Outer = false;   ///< An earlier statement declared it.
  bool Open = false;    ///< This statement declares it for later ones.
};

struct Statement {
  std::string Template; ///< With its string literals joined and decoded.
  std::vector<Operand> Operands = {};
  /// The registers that earlier statements of the same C++ block declared, oldest first.
  std::vector<Register> Outer = {};
  bool InKernel = false; ///< Directly in a kernel's body, where `return` ends the thread.
};

struct Value {
  enum Kind : uint8_t {
    AsmOperand, ///< Number is its index.
    Local,      ///< Number indexes Program::Registers.
    Special,    ///< Text is its name, as `%tid.x`.
    Label,      ///< Text is its name in C++.
    Sink,
    Integer,    ///< Number holds its bits.
    Single,     ///< Likewise.
    Double,     ///< Likewise.
    Expression, ///< A constant; Text is its C++, with `$N` for operands.
  };

  Kind Is = Sink;
  uint64_t Number = 0;
  std::string Text = {};
  std::string Part = {}; ///< What follows a register's dot, as `b0`.
  bool Negated = false;
};

struct Argument {
  enum Kind : uint8_t {
    Plain,
    Pair,    ///< `a|b`
    Vector,  ///< `{a, b}`
    Address, ///< `[a]` or `[a+b]`
  };

  Kind Is = Plain;
  llvm::SmallVector<Value, 1> Values;
};

struct Instruction {
  std::string Label; ///< If set, this is only a label, by its name in C++.
  std::optional<Value> Guard;
  std::string Name; ///< With its modifiers, as `add.cc.u32`.
  std::vector<Argument> Arguments;
  std::string Problem; ///< Why the arguments could not be read.
};

struct Program {
  std::vector<Register> Registers;
  std::vector<Instruction> Instructions;
};

llvm::Expected<Program> parse(const Statement &Asm);

} // namespace hipshift::ptx

#endif
