#include "Summary.h"
#include "hipshift/Report/Reports.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

std::string describeUpdate(const Update &Done) {
  std::string Text = counted(Done.Written.size(), "file") + " written";
  if (Done.Merged)
    Text += " (" + utostr(Done.Merged) + " merged with hand edits)";
  if (!Done.Removed.empty())
    Text += ", " + utostr(Done.Removed.size()) + " removed";
  if (Done.Unchanged)
    Text += ", " + utostr(Done.Unchanged) + " up to date";
  return Text;
}

static std::string describeRemainder(const Port &Made, const Totals &Sum, TerminalStyle Style) {
  if (!Sum.Errors && !Sum.Warnings && !Made.SilencedErrors.empty())
    return "No other manual work was found.";
  if (!Sum.Errors && !Sum.Warnings)
    return painted("No manual work was found.", Ink::Green, Style);
  unsigned Failures = count_if(
      Made.Diagnostics, [](const Diagnostic &Each) { return Each.Level == Severity::Failure; });
  std::vector<std::string> Parts;
  if (Failures)
    Parts.push_back(painted(
        counted(Failures, "file") + " that could not be read, merged or written", Ink::Red, Style));
  if (Sum.Errors > Failures)
    Parts.push_back(
        painted(counted(Sum.Errors - Failures, "error") + " to fix by hand", Ink::Red, Style));
  if (Sum.Warnings)
    Parts.push_back(painted(counted(Sum.Warnings, "warning") + " to review", Ink::Magenta, Style));
  return "Left: " + join(Parts, " and ") + ". 'hipshift explain RULE' says more.";
}

std::string describeSilenced(const Port &Made, const Settings &Chosen) {
  std::map<std::string, std::vector<std::string>> ByCause;
  for (auto [Id, Count] : Made.SilencedErrors)
    ByCause[is_contained(Chosen.AllowedByFile, nameOf(Id)) ? printable(Chosen.File) : "--allow"]
        .push_back(counted(Count, "error") + " of " + nameOf(Id).str());
  std::string Text;
  for (const auto &[Cause, Parts] : ByCause)
    Text += Cause + " silences " + join(Parts, " and ") + ".\n";
  return Text;
}

std::string listSome(ArrayRef<std::string> Paths) {
  constexpr size_t MostNamed = 5;
  std::string Text = printable(join(Paths.take_front(MostNamed), ", "));
  return Paths.size() > MostNamed ? Text + " and " + utostr(Paths.size() - MostNamed) + " more"
                                  : Text;
}

static std::string describeLeftOut(const PortedTree &Tree) {
  constexpr StringLiteral Titles[] = {"Left out, as git ignores them", "Environments left out",
                                      "Build folders left out", "Build products left out"};
  std::string Text;
  for (const auto &[Why, Paths] : Tree.LeftOut)
    Text += (Titles[static_cast<size_t>(Why)] + ": " + listSome(Paths) + ".\n").str();
  if (!Tree.Chosen.ExcludedByFile.empty())
    Text += printable(Tree.Chosen.File) +
            " leaves these unported and unchecked: " + listSome(Tree.Chosen.ExcludedByFile) + ".\n";
  return Text;
}

static std::string asOperand(const std::string &Path) {
  return Path.front() == '-' ? "./" + Path : Path;
}

std::string commandOn(const std::string &Command, const std::string &Folder) {
  return printable(shellCommand({"hipshift", Command, asOperand(Folder)}));
}

static std::string describeBuild(const Port &Made, const std::string &Folder) {
  // A tree of many projects has too many commands to read, and `verify` runs them all.
  constexpr size_t MostCommands = 6;
  if (Made.BuildCommands.size() > MostCommands)
    return commandOn("verify", Folder);
  std::vector<std::string> Steps;
  if (Folder != ".")
    Steps.push_back(shellCommand({"cd", asOperand(Folder)}));
  for (const std::vector<std::string> &Command : Made.BuildCommands)
    Steps.push_back(shellCommand(Command));
  return printable(join(Steps, " && "));
}

void summarise(const PortedTree &Tree, const std::string &Folder, const Update &Done,
               const Console &Screen) {
  const Port &Made = Tree.Made;
  Totals Sum = countUp(Made);
  std::string Text;
  raw_string_ostream Out(Text);
  if (!Made.Diagnostics.empty())
    Out << '\n';
  Out << "Ported " << Sum.ChangedFiles << " of " << counted(Sum.Files, "file") << " with "
      << counted(Sum.Changes, "change");
  if (Sum.AddedFiles)
    Out << ", and added " << Sum.AddedFiles;
  Out << ".\n";
  if (!Folder.empty())
    Out << "In " << printable(Folder) << ": " << describeUpdate(Done) << ".\n";
  Out << describeLeftOut(Tree);
  if (std::string Unchecked = describeUnchecked(Made); !Unchecked.empty())
    Out << printable(Unchecked) << '\n';
  Out << describeSilenced(Made, Tree.Chosen);
  Out << describeRemainder(Made, Sum, Screen.style()) << '\n';
  if (!Folder.empty() && !Made.BuildCommands.empty() && !Tree.IsHalfPorted)
    Out << "Build it with:\n  " << painted(describeBuild(Made, Folder), Ink::Bold, Screen.style())
        << '\n';
  Screen.tell(Text);
}

} // namespace hipshift
