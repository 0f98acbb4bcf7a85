// Evaluates the condition of an `#if` arm when only some macros are known.

#ifndef HIPSHIFT_SCAN_CONDITION_H
#define HIPSHIFT_SCAN_CONDITION_H

#include "hipshift/Scan/ScannedFile.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace hipshift {

/// What is known of a macro. An absent member is not known.
struct MacroState {
  std::optional<bool> Defined;
  std::optional<int64_t> Value;

  static MacroState undefined() { return {false, 0}; }
};

/// It is also asked for `<NAME>`, whose value is that of `__has_include(<NAME>)`.
using MacroLookup = llvm::function_ref<MacroState(llvm::StringRef)>;

/// Does the arm's own condition hold? Absent if that depends on something unknown.
std::optional<bool> conditionHolds(const ScannedFile &Scan, uint32_t ArmIndex, MacroLookup Lookup);

/// Is the arm taken when its chain is reached? Also looks at the arms before it.
std::optional<bool> armIsTaken(const ScannedFile &Scan, uint32_t ArmIndex, MacroLookup Lookup);

/// Does the word at Index of a directive ask whether a macro is defined, not what its value is?
bool testsPresence(const ScannedFile &Scan, uint32_t Index);

} // namespace hipshift

#endif
