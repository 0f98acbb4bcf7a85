// Translates one inline PTX statement to C++.
//
// The translation is a pure function of the statement and the tables. It is whole or it is an
// error: no part of a statement is translated unless all of it is understood.

#ifndef HIPSHIFT_PTX_PTX_H
#define HIPSHIFT_PTX_PTX_H

#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Ptx/Instructions.h"
#include "hipshift/Ptx/Syntax.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hipshift::ptx {

struct Translation {
  /// Declares the registers that the statement leaves for later ones. They go outside any block.
  std::vector<std::string> Declarations;
  std::vector<Register> Declared;
  /// C++ statements, in which `$N` stands for the expression of operand N. More than one need a
  /// block around them.
  std::vector<std::string> Lines;
  std::set<std::string> Headers;
  /// How the result differs from the original, for the instructions that have no exact twin.
  std::set<std::string> Warnings;
};

/// An error's message names the instruction, and says what to do.
llvm::Expected<Translation> translate(const Statement &Asm, const InstructionTable &Table,
                                      const Mappings &Names);

/// Calls Visit on each stretch of a line's text, with the operand that follows it, if one does.
void splitAtOperands(llvm::StringRef Line,
                     llvm::function_ref<void(llvm::StringRef, std::optional<unsigned>)> Visit);

enum class Dialect : uint8_t {
  Empty, ///< No instruction: a compiler barrier or a comment.
  Ptx,
  Amd,
  Other, ///< A processor's assembly, or PTX that nothing marks as such.
};

/// Which assembly language the statement is in, by its own text.
Dialect dialectOf(const Statement &Asm, const InstructionTable &Table);

} // namespace hipshift::ptx

#endif
