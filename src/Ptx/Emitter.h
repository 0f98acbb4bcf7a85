// Turns the instructions of a PTX program into C++ statements, one by one.
//
// `$N` in the statements is operand N. The caller decides what that is, and says so by the frame:
// the user's own expression, or a variable that has exactly the constraint's type.

#ifndef HIPSHIFT_PTX_EMITTER_H
#define HIPSHIFT_PTX_EMITTER_H

#include "Code.h"
#include "hipshift/Ptx/Ptx.h"

namespace hipshift::ptx {

enum class Frame : uint8_t { Expressions, Variables };

struct Emitted {
  Translation Text;
  std::set<unsigned> WrittenOperands;
  std::set<unsigned> ReadRegisters;
};

llvm::Expected<Emitted> emit(const Statement &Asm, const Program &Ptx, Frame Operands,
                             const InstructionTable &Table, const Mappings &Names);

/// The user's expression for operand Index.
Code expressionOf(const Statement &Asm, unsigned Index);

/// The statement that assigns From to Target, which is a variable or the user's expression.
std::string assignment(const Code &Target, const Code &From);

} // namespace hipshift::ptx

#endif
