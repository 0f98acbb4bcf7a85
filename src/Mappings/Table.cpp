#include "hipshift/Mappings/Table.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

SmallVector<StringRef, 12> cellsOf(StringRef Line) {
  SmallVector<StringRef, 12> Row;
  Line.split(Row, '\t');
  replace(Row, StringRef("-"), StringRef());
  return Row;
}

static Error readRow(StringRef Line, ArrayRef<StringRef> Columns, bool IsHeading,
                     function_ref<Error(Cells)> Visit) {
  auto Row = cellsOf(Line);
  if (IsHeading)
    return Cells(Row) == Columns
               ? Error::success()
               : createStringError("the first line must name these columns, with tabs between: " +
                                   join(Columns, " "));
  if (Row.size() != Columns.size())
    return createStringError("this row has " + Twine(Row.size()) + " cells, not " +
                             Twine(Columns.size()) +
                             "; put tabs between cells, and '-' in an "
                             "empty one");
  return Visit(Row);
}

Error readTable(StringRef Path, StringRef Text, ArrayRef<StringRef> Columns,
                function_ref<Error(Cells)> Visit) {
  Text.consume_front("\xEF\xBB\xBF");
  Error All = Error::success();
  bool IsHeading = true;
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Line.consume_back("\r");
    if (Line.starts_with("#") || Line.find_first_not_of(" \t") == StringRef::npos)
      continue;
    if (Error Bad = readRow(Line, Columns, IsHeading, Visit)) {
      All = joinErrors(std::move(All), createStringError(Path + ":" + Twine(Number) +
                                                         ":1: error: " + toString(std::move(Bad)) +
                                                         " [bad-mapping]"));
      if (IsHeading)
        break;
    }
    IsHeading = false;
  }
  return All;
}

void readEmbeddedTable(StringRef Path, ArrayRef<StringRef> Columns,
                       function_ref<void(Cells)> Visit) {
  if (Error Bad = readTable(Path, resource(Path), Columns, [&](Cells Row) {
        Visit(Row);
        return Error::success();
      }))
    reportFatalInternalError(std::move(Bad));
}

SmallVector<StringRef, 2> wordsOf(StringRef Cell) {
  SmallVector<StringRef, 2> Words;
  SplitString(Cell, Words, " ");
  return Words;
}

} // namespace hipshift
