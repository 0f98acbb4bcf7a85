// Reads a tab-separated table. Cells are views of the text, which must outlive them.

#ifndef HIPSHIFT_MAPPINGS_TABLE_H
#define HIPSHIFT_MAPPINGS_TABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hipshift {

/// One row's cells, in the order of the columns asked for. A `-` is empty.
using Cells = llvm::ArrayRef<llvm::StringRef>;

/// Calls Visit on each row of a table that has exactly these Columns. The errors, Visit's among
/// them, are one for each bad line, as `PATH:LINE:1: error: ... [bad-mapping]`.
llvm::Error readTable(llvm::StringRef Path, llvm::StringRef Text,
                      llvm::ArrayRef<llvm::StringRef> Columns,
                      llvm::function_ref<llvm::Error(Cells)> Visit);

/// Reads an embedded table, which the tests have shown to be sound.
void readEmbeddedTable(llvm::StringRef Path, llvm::ArrayRef<llvm::StringRef> Columns,
                       llvm::function_ref<void(Cells)> Visit);

/// The cells of one line.
llvm::SmallVector<llvm::StringRef, 12> cellsOf(llvm::StringRef Line);

/// The words of a cell.
llvm::SmallVector<llvm::StringRef, 2> wordsOf(llvm::StringRef Cell);

} // namespace hipshift

#endif
