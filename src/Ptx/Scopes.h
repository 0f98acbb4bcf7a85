// The registers and labels of a PTX program, by the braces that they are declared in.

#ifndef HIPSHIFT_PTX_SCOPES_H
#define HIPSHIFT_PTX_SCOPES_H

#include "hipshift/Ptx/Syntax.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace hipshift::ptx {

class Scopes {
public:
  explicit Scopes(const Statement &Asm);

  void enter();
  /// A statement may close a scope that an earlier one opened.
  void leave();
  unsigned current() const { return Current; }

  /// These return false if the scope already has the name.
  bool declareRegister(llvm::StringRef Name, const Type &Holds);
  bool declareLabel(llvm::StringRef Name);

  std::optional<unsigned> findRegister(llvm::StringRef Name) const;
  /// The C++ name of the label, as seen from Scope; empty if there is none.
  llvm::StringRef findLabel(llvm::StringRef Name, unsigned Scope) const;

  /// The registers, by the indices that findRegister gave. Those of scopes that are still open are
  /// marked so; the outermost counts as open only if the statement does nothing but declare.
  std::vector<Register> finish(bool OnlyDeclares);

private:
  struct Scope {
    unsigned Parent = 0;
    llvm::StringMap<unsigned> Registers = {};
    llvm::StringMap<std::string> Labels = {};
  };

  std::string variableFor(llvm::StringRef Name);

  std::vector<Scope> All; ///< The first holds the registers of earlier statements.
  unsigned Current = 1;
  std::vector<Register> Registers;
  llvm::StringSet<> Taken;
};

/// The identifiers in C++ text.
std::vector<llvm::StringRef> identifiersOf(llvm::StringRef Text);

} // namespace hipshift::ptx

#endif
