// Reads small pieces of C++ from tokens alone, so that it works in macros and in any `#if` arm.

#ifndef HIPSHIFT_SCAN_SYNTAX_H
#define HIPSHIFT_SCAN_SYNTAX_H

#include "hipshift/Scan/ScannedFile.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace hipshift {

struct Call {
  uint32_t Open = None;
  uint32_t Close = None;
  llvm::SmallVector<TokenRange, 4> Arguments;
};

/// The arguments that follow the name that ends at Callee, past any template arguments. Absent if
/// there are none, or if a directive or `__VA_ARGS__` hides how many there are.
std::optional<Call> callAfter(const ScannedFile &Scan, uint32_t Callee);

/// Splits at the commas outside brackets. The preprocessor does not know template brackets.
llvm::SmallVector<TokenRange, 4> splitAtCommas(const ScannedFile &Scan, TokenRange Range,
                                               bool KnowsTemplates = true);

/// The `>` that closes the `<` at Open, if these look like template arguments.
uint32_t templateClose(const ScannedFile &Scan, uint32_t Open);

/// `kernel<<<grid, block>>>`. Either triple may be split by spaces, and so be several tokens.
struct Launch {
  TokenRange Opening;
  TokenRange Closing;

  TokenRange configuration() const { return {Opening.End, Closing.First}; }
};

std::vector<Launch> findLaunches(const ScannedFile &Scan);

/// Does the word at Index look like the name that a declaration declares?
bool isDeclared(const ScannedFile &Scan, uint32_t Index);

/// The first token of the object expression that ends at Last, as in `a.b[i]->c`.
uint32_t postfixStart(const ScannedFile &Scan, uint32_t Last);

/// Does one of the range's tokens spell one of Words?
bool containsAny(const ScannedFile &Scan, TokenRange Range, llvm::ArrayRef<llvm::StringRef> Words);

/// Where, grown to its whole lines if nothing else is on them, and otherwise over the spaces after.
Span withLayout(const File &In, Span Where);

} // namespace hipshift

#endif
