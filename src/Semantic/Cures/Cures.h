// Turns the errors that a rule can cure into the facts that it needs for that.

#ifndef HIPSHIFT_SEMANTIC_CURES_H
#define HIPSHIFT_SEMANTIC_CURES_H

#include "ClangReport.h"
#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Errors.h"

namespace hipshift {

/// Where one of the ranges that a report points out is written.
inline Span rangeOf(const CollectContext &Unit, const ClangReport &Report, size_t Index) {
  return Index < Report.Ranges.size() ? Unit.spelled(Report.Ranges[Index].getAsRange()) : Span();
}

/// Group is an error and its notes. Returns the error's kind, for its CompilerError fact.
ErrorKind findCure(CollectContext &Unit, llvm::ArrayRef<ClangReport> Group);

/// The part of that job for the types that are integers in CUDA and pointers in HIP.
void findHandleCures(CollectContext &Unit, const ClangReport &Error,
                     llvm::ArrayRef<ClangReport> Notes);

/// The part for specialisations and explicit instantiations that differ from their template in
/// their execution spaces.
void findSpaceCures(CollectContext &Unit, const ClangReport &Error,
                    llvm::ArrayRef<ClangReport> Notes);

} // namespace hipshift

#endif
