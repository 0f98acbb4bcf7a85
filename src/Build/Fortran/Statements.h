// Splits Fortran, in fixed or free form, into statements.

#ifndef HIPSHIFT_BUILD_FORTRAN_STATEMENTS_H
#define HIPSHIFT_BUILD_FORTRAN_STATEMENTS_H

#include "hipshift/Core/File.h"
#include <vector>

namespace hipshift::fortran {

/// Its lines are joined. It has no comments, and no blanks outside its strings.
struct Statement {
  std::string Text;
  std::vector<uint32_t> Offsets; ///< Of each of those characters, in the file.

  Span place(FileId Id, size_t Begin, size_t End) const {
    return {Id, Offsets[Begin], Offsets[End - 1] + 1};
  }
};

bool isFixedForm(const File &Source);
/// A directive such as `!$cuf` counts as a statement.
std::vector<Statement> statementsOf(const File &Source);

} // namespace hipshift::fortran

#endif
