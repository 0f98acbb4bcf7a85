#include "Statements.h"

using namespace llvm;

namespace hipshift {

Edit lastStatement(const ScannedFile &Scan, Span Bracket, StringRef Statement) {
  StringRef Text = Scan.Source->Text;
  uint32_t Index = Scan.tokenAt(Bracket.Begin);
  uint32_t Line = lineStart(Text, Bracket.Begin);
  if (!Text.slice(Line, Bracket.Begin).trim().empty() || Scan.macroAt(Index) ||
      Scan.partner(Index) == None)
    return Edit::insert(Bracket.File, Bracket.Begin, Statement + " ");
  uint32_t First = Scan.Tokens[Scan.next(Scan.partner(Index))].Begin;
  StringRef Indent =
      Text.substr(lineStart(Text, First)).take_while([](char C) { return C == ' ' || C == '\t'; });
  return Edit::insert(Bracket.File, Line, Indent + Statement + Scan.Source->lineEnd());
}

} // namespace hipshift
