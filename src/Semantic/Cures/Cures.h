// Turns the errors that a rule can cure into the facts that it needs for that.

#ifndef HIPSHIFT_SEMANTIC_CURES_H
#define HIPSHIFT_SEMANTIC_CURES_H

#include "Semantic/Collect/CollectContext.h"
#include "hipshift/Core/Facts/Errors.h"

namespace hipshift {

/// A diagnostic that stays valid after Clang has moved on.
struct ClangReport {
  unsigned Id = 0;
  bool IsError = false;
  clang::SourceLocation Where;
  std::string Message;
  llvm::SmallVector<clang::CharSourceRange, 2> Ranges;
  llvm::SmallVector<clang::FixItHint, 1> Hints;
  const clang::DeclContext *Around = nullptr;

  /// The text between the Index-th pair of single quotes.
  llvm::StringRef quoted(unsigned Index = 0) const {
    llvm::SmallVector<llvm::StringRef> Parts;
    llvm::StringRef(Message).split(Parts, '\'');
    return 2 * Index + 1 < Parts.size() ? Parts[2 * Index + 1] : "";
  }
  Span range(const CollectContext &Unit, size_t Index) const {
    return Index < Ranges.size() ? Unit.spelled(Ranges[Index].getAsRange()) : Span();
  }
};

/// Group is an error and its notes. Returns the error's kind, for its CompilerError fact.
ErrorKind findCure(CollectContext &Unit, llvm::ArrayRef<ClangReport> Group);

/// The part of that job for the types that are integers in CUDA and pointers in HIP.
void findHandleCures(CollectContext &Unit, const ClangReport &Error,
                     llvm::ArrayRef<ClangReport> Notes);

} // namespace hipshift

#endif
