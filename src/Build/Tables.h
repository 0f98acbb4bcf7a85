// Reads the tables of mappings/build/, which are embedded and which the tests show to be sound.

#ifndef HIPSHIFT_BUILD_TABLES_H
#define HIPSHIFT_BUILD_TABLES_H

#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include <vector>

namespace hipshift {

/// What Make gives for each row of a table.
template <typename Maker>
auto readRows(llvm::StringRef Name, llvm::ArrayRef<llvm::StringRef> Columns, Maker Make) {
  std::vector<std::invoke_result_t<Maker, Cells>> Rows;
  readEmbeddedTable(("mappings/build/" + Name).str(), Columns,
                    [&](Cells Row) { Rows.push_back(Make(Row)); });
  return Rows;
}

/// The enumerator that a cell names. Spellings has a word for each, in their order.
template <typename Enum>
Enum enumerator(llvm::StringRef Cell, llvm::ArrayRef<llvm::StringRef> Spellings) {
  const llvm::StringRef *Found = llvm::find(Spellings, Cell);
  if (Found == Spellings.end())
    llvm::reportFatalInternalError("a table of mappings/build has the unknown word '" + Cell + "'");
  return static_cast<Enum>(Found - Spellings.begin());
}

/// A final `*` in Pattern stands for any text.
inline bool matchesName(llvm::StringRef Pattern, llvm::StringRef Name) {
  return Pattern.consume_back("*") ? Name.starts_with(Pattern) : Name == Pattern;
}

} // namespace hipshift

#endif
