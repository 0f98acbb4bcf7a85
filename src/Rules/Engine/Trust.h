// Tells which of Clang's errors the real build would meet too.

#ifndef HIPSHIFT_RULES_TRUST_H
#define HIPSHIFT_RULES_TRUST_H

#include "Rule.h"
#include "hipshift/Core/Facts/Errors.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace hipshift {

/// A unit, one of its variants, and a ROCm release.
using CheckId = std::tuple<FileId, uint16_t, uint8_t>;
inline CheckId checkOf(const Fact &Found) { return {Found.Unit, Found.Variant, Found.OlderRocm}; }

class Trust {
public:
  Trust(const RuleContext &Context, llvm::ArrayRef<Change> Changes);

  /// Errors that follow from a missing header or a guessed value, or that g++ would not raise,
  /// prove nothing.
  bool holds(const CompilerError &Error) const;

  bool lacksHeader(CheckId Check) const { return Incomplete.contains(Check); }
  bool isLineEdited(Span Where) const { return EditedLines.contains(Context.lineOf(Where)); }

  /// For each check that a guess may have spoilt, the first error that points to one.
  const std::map<CheckId, const CompilerError *> &doubts() const { return Doubts; }

private:
  bool mayFollowFromGuess(const CompilerError &Error) const;
  bool dependsOnGuess(Span Where) const;
  bool isInOwnEdit(const CompilerError &Error) const;
  bool isImplicitCall(const CompilerError &Error) const;
  bool mayLackSpace(const CompilerError &Error) const;

  const RuleContext &Context;
  llvm::ArrayRef<Change> Changes;
  llvm::DenseSet<std::pair<FileId, uint32_t>> EditedLines;
  llvm::DenseSet<CheckId> Incomplete;
  llvm::StringSet<> Guessed; ///< The macros that configured headers set.
  std::map<CheckId, const CompilerError *> Doubts;
};

} // namespace hipshift

#endif
