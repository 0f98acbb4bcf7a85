// What the code of one file can see, as far as tokens and includes show. For rules that must work
// where no parse reaches.

#ifndef HIPSHIFT_RULES_TEXT_SIGHT_H
#define HIPSHIFT_RULES_TEXT_SIGHT_H

#include "Rules/Engine/Rule.h"
#include "llvm/ADT/DenseSet.h"

namespace hipshift {

/// Does nvcc compile the file, so that CUDA's implicit declarations are in sight? For a header that
/// nothing includes, its suffix and its words decide.
bool isCudaCode(const Source &In);

/// The files that share a unit with one that Matches, and the headers outside all units that are
/// or include one.
llvm::DenseSet<FileId> filesThatSee(const Project &Code,
                                    llvm::function_ref<bool(const Source &)> Matches);

/// The `<` that the `>` or `>>` at Close ends, if these look like template arguments.
uint32_t templateOpen(const ScannedFile &Scan, uint32_t Close);

/// For a word that is written `name` or `::name`, not as a member or in a namespace, the tokens of
/// that. Otherwise empty.
TokenRange globalName(const ScannedFile &Scan, uint32_t Word);

} // namespace hipshift

#endif
