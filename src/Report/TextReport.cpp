#include "Survey.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace hipshift {

using Rows = std::vector<std::vector<std::string>>;

/// The first column is a count. A section with no rows is left out.
static void printSection(raw_ostream &Out, StringRef Heading, const Rows &Table) {
  if (Table.empty())
    return;
  std::vector<size_t> Widths(Table.front().size());
  for (const auto &Row : Table)
    for (auto [Column, Cell] : enumerate(Row))
      Widths[Column] = std::max(Widths[Column], Cell.size());
  Out << '\n' << Heading << '\n';
  for (const auto &Row : Table) {
    std::string Line;
    raw_string_ostream Stream(Line);
    Stream << "  " << right_justify(Row.front(), std::max<size_t>(Widths.front(), 4));
    for (size_t Column = 1; Column < Row.size(); ++Column)
      Stream << "  " << left_justify(Row[Column], Widths[Column]);
    Out << printable(StringRef(Line).rtrim()) << '\n';
  }
}

static Rows causeRows(ArrayRef<Cause> Causes) {
  Rows Table;
  for (const Cause &Each : Causes)
    Table.push_back({utostr(Each.size()), nameOf(Each.front()->Id).str(), Each.front()->Message});
  return Table;
}

void printTextReport(raw_ostream &Out, const Port &Made, StringRef Project) {
  Survey Found = surveyPort(Made);
  const Totals &Sum = Found.Sum;
  Out << "A port of " << printable(Project) << " is " << describePercent(Sum.automaticPercent())
      << " automatic.\n"
      << "  Automatic:  " << counted(Sum.Changes, "change") << " in " << Sum.ChangedFiles << " of "
      << counted(Sum.Files, "file") << ", and " << counted(Sum.AddedFiles, "new file") << '\n'
      << "  Manual:     " << counted(Sum.Errors, "place") << " with "
      << counted(Found.Errors.size(), "cause") << '\n'
      << "  To review:  " << counted(Sum.Warnings, "warning") << '\n';
  if (std::string Unchecked = describeUnchecked(Made); !Unchecked.empty())
    Out << printable(Unchecked) << '\n';

  Rows Libraries;
  for (const LibraryUse &Each : Found.Libraries)
    Libraries.push_back({utostr(Each.Sites), Each.Title, "-> " + describeCounterpart(Each)});
  printSection(Out, "Libraries and features, with their uses", Libraries);

  Rows Changes;
  for (const RuleSurvey &Each : Found.Rules)
    if (Each.Changes)
      Changes.push_back({utostr(Each.Changes), nameOf(Each.Id).str()});
  printSection(Out, "Automatic changes, by rule", Changes);

  printSection(Out, "Manual work, by cause", causeRows(Found.Errors));
  Rows Files;
  for (const FileSurvey &Each : Found.Files)
    if (Each.Errors)
      Files.push_back({utostr(Each.Errors), Each.Path});
  printSection(Out, "Manual work, by file", Files);
  printSection(Out, "To review, by cause", causeRows(Found.Warnings));

  if (!Made.DeviceLinks.empty())
    Out << "\nTargets with relocatable device code\n";
  for (const DeviceLink &Each : Made.DeviceLinks)
    Out << "  " << printable(Each.Target + ": " + describeDeviceLink(Made, Each)) << '\n';
  if (!Made.HipFlags.empty())
    Out << "\nFlags for the HIP compiler: " << printable(shellCommand(Made.HipFlags)) << '\n';
}

} // namespace hipshift
