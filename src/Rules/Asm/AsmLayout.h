// Writes the translation of an asm statement in its place, with the original in a comment.

#ifndef HIPSHIFT_RULES_ASMLAYOUT_H
#define HIPSHIFT_RULES_ASMLAYOUT_H

#include "AsmStatements.h"
#include "hipshift/Ptx/Ptx.h"

namespace hipshift {

/// Does a statement of a block start here, so that declarations may stand before it?
bool startsBlockStatement(const ScannedFile &Scan, uint32_t Index);

/// Operands has the place of each operand's expression. Original is the PTX to keep.
Edit layOut(const ScannedFile &Scan, const AsmStatement &Found, llvm::StringRef Original,
            const ptx::Translation &New, llvm::ArrayRef<Span> Operands);

/// Makes one edit of those for each of the arms, which all replace the whole statement. The chain's
/// directives then stand around them.
Edit layOutInArms(const ScannedFile &Scan, const AsmArms &Arms, llvm::ArrayRef<Edit> Edits);

} // namespace hipshift

#endif
