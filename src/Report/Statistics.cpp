#include "Survey.h"
#include "hipshift/Core/LineDiff.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace hipshift {
namespace {

struct NameCounts {
  /// By CUDA's name and HIP's, which is empty for a name that was left.
  std::map<std::pair<std::string, std::string>, unsigned> Names;
  unsigned Converted = 0;
  unsigned Unconverted = 0;
  unsigned Warnings = 0;
  size_t Lines = 0;
};

} // namespace

/// A name or a header, as opposed to a stretch of code.
static bool isName(StringRef Text) {
  return !Text.empty() &&
         all_of(Text, [](char C) { return isAlnum(C) || StringRef("_:./").contains(C); });
}

/// The counts of each of Files, and their total under NoFile.
static std::map<FileId, NameCounts> countNames(const Port &Made, ArrayRef<FileId> Files) {
  std::map<FileId, NameCounts> Result{{NoFile, {}}};
  for (FileId Id : Files)
    if (Result.try_emplace(Id).second)
      Result[NoFile].Lines += Result[Id].Lines = splitLines(Made.Files[Id].Text).size();
  auto Count = [&](Span Where, StringRef Target, unsigned NameCounts::*Which) {
    if (!Where.valid() || !Result.count(Where.File))
      return;
    StringRef Name = Made.Files.text(Where).trim("<>\"");
    for (FileId Id : {Where.File, NoFile}) {
      ++(Result[Id].*Which);
      if (isName(Name) && Which != &NameCounts::Warnings)
        ++Result[Id].Names[{Name.str(), Target.str()}];
    }
  };
  for (const Change &Each : Made.Changes) {
    for (const Edit &Part : Each.Edits) {
      StringRef Target = Part.Pieces.empty() ? "" : StringRef(Part.Pieces[0].Text).trim("<>\"");
      if (isName(Target) && isName(Made.Files.text(Part.Where).trim("<>\"")))
        Count(Part.Where, Target, &NameCounts::Converted);
    }
  }
  for (const Diagnostic &Each : Made.Diagnostics)
    Count(Each.Where, "",
          Each.Level == Severity::Warning ? &NameCounts::Warnings : &NameCounts::Unconverted);
  return Result;
}

static void printCounts(raw_ostream &Out, const std::string &Title, const NameCounts &Found) {
  Out << "\n[HIPIFY] info: " << printable(Title) << " statistics:\n"
      << "  CONVERTED refs count: " << Found.Converted << '\n'
      << "  UNCONVERTED refs count: " << Found.Unconverted << '\n'
      << "  TOTAL lines of code: " << Found.Lines << '\n'
      << "  WARNINGS: " << Found.Warnings + Found.Unconverted << '\n';
  for (bool Converted : {true, false}) {
    if (Converted || Found.Unconverted)
      Out << "[HIPIFY] info: " << (Converted ? "" : "UN") << "CONVERTED refs by names:\n";
    for (const auto &[Names, Count] : Found.Names)
      if (Names.second.empty() != Converted)
        Out << "  " << Names.first << (Converted ? " => " : "") << Names.second << ": " << Count
            << '\n';
  }
}

void printStatistics(raw_ostream &Out, const Port &Made, ArrayRef<FileId> Files) {
  std::map<FileId, NameCounts> Found = countNames(Made, Files);
  for (const auto &[Id, Each] : Found) {
    if (Id != NoFile)
      printCounts(Out, "file '" + Made.Files[Id].DisplayPath + "'", Each);
    else if (Found.size() > 2)
      printCounts(Out, "file 'GLOBAL'", Each);
  }
}

/// A cell that a spreadsheet shows as it is, and never runs as a formula.
static std::string csvCell(StringRef Text) {
  std::string Cell = !Text.empty() && StringRef("=+-@\t\r").contains(Text.front()) ? "'" : "";
  Cell += join(SmallVector<StringRef>(split(Text, '"')), "\"\"");
  return Text.find_first_of("\",;\r\n") == StringRef::npos ? Cell : '"' + Cell + '"';
}

void printStatisticsCsv(raw_ostream &Out, const Port &Made, ArrayRef<FileId> Files) {
  Out << "file,cuda,hip,count\n";
  for (const auto &[Id, Each] : countNames(Made, Files))
    for (const auto &[Names, Count] : Each.Names)
      Out << (Id == NoFile ? "GLOBAL" : csvCell(Made.Files[Id].DisplayPath)) << ','
          << csvCell(Names.first) << ',' << csvCell(Names.second) << ',' << Count << '\n';
}

} // namespace hipshift
