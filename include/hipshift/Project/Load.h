// Takes the snapshot of one source or build file, within limits that lie well above real code.
//
// The bytes are never decoded. A file past a limit is refused before any later stage sees it.

#ifndef HIPSHIFT_PROJECT_LOAD_H
#define HIPSHIFT_PROJECT_LOAD_H

#include "hipshift/Core/Diagnostic.h"
#include "hipshift/Core/Read.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace hipshift {

/// How deep brackets of one kind, or conditional blocks, may nest.
constexpr unsigned MaxNesting = 4096;

/// Gives a file that has its kind and DisplayPath the text at Path, where `-` is standard input.
/// Returns why it cannot be ported, if so; it then has no text.
llvm::Expected<std::optional<Diagnostic>> loadText(File &Into, llvm::StringRef Path);

/// Reports what an editor or a merge left in a file that is ported all the same.
void reportDamage(const File &Loaded, std::vector<Diagnostic> &Diagnostics);

} // namespace hipshift

#endif
