// C++ expressions as text, and the conversions between the types of PTX's registers.

#ifndef HIPSHIFT_PTX_CODE_H
#define HIPSHIFT_PTX_CODE_H

#include "hipshift/Ptx/Syntax.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include <string>

namespace hipshift::ptx {

struct Code {
  std::string Text;
  /// Null for a constant that is an integer of some type, and for what is no register's value.
  const Type *Is = nullptr;
  /// It is the user's expression: an integer of this width and of either sign, or at 64 bits a
  /// pointer.
  bool Loose = false;
  /// It needs no parentheses beside an operator.
  bool Primary = true;
  /// The same value without a cast that a parameter of type Is would make by itself.
  std::string Implicit = {};

  /// The text, with parentheses if it needs them.
  std::string grouped() const { return Primary ? Text : "(" + Text + ")"; }
};

/// Can this C++ expression stand beside any operator?
bool isPrimary(llvm::StringRef Expression);

/// The value as a register of another type holds it. Floats keep their bits; integers are cut
/// short, or extended by their own sign. Both types are predicates, or neither is.
Code convert(const Code &From, const Type &To);

/// An integer or floating-point literal, as an instruction on type To reads it.
Code literal(const Value &Number, const Type &To);

/// Form with `$1`, `$2` and so on replaced by the arguments.
Code fill(llvm::StringRef Form, llvm::ArrayRef<Code> Arguments, const Type *Result);

} // namespace hipshift::ptx

#endif
