#include "hipshift/Report/Terminal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"
#include <map>

using namespace llvm;

namespace hipshift {

constexpr size_t WarningPlacesShown = 10;
/// How much of a long line is shown on either side of the caret, in bytes.
constexpr size_t ContextBytes = 120;

std::string painted(const Twine &Text, Ink Colour, TerminalStyle Style) {
  static constexpr const char *Codes[] = {"1", "1;31", "1;35", "1;32", "1;36"};
  if (!Style.Colour)
    return Text.str();
  return (Twine("\033[") + Codes[static_cast<int>(Colour)] + "m" + Text + "\033[0m").str();
}

std::string printable(StringRef Text) {
  std::string Result = Text.str();
  for (char &Byte : Result)
    if (isASCII(Byte) && !isPrint(Byte) && Byte != '\t')
      Byte = '?';
  return Result;
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string shellCommand(ArrayRef<std::string> Words) {
  auto IsPlain = [](char C) { return isAlnum(C) || StringRef("_-+=/.,:@%").contains(C); };
  std::vector<std::string> Quoted;
  for (const std::string &Word : Words)
    Quoted.push_back(!Word.empty() && all_of(Word, IsPlain)
                         ? Word
                         : "'" + join(SmallVector<StringRef>(split(Word, '\'')), "'\\''") + "'");
  return join(Quoted, " ");
}

LineColumn LineIndex::find(FileId File, uint32_t Offset) {
  std::vector<uint32_t> &Lines = Starts[File];
  StringRef Text = Files[File].Text;
  if (Lines.empty()) {
    Lines.push_back(std::min<uint32_t>(Files[File].contentStart(), Text.size()));
    for (size_t At = Text.find('\n'); At != StringRef::npos; At = Text.find('\n', At + 1))
      Lines.push_back(At + 1);
  }
  Offset = std::max(Offset, Lines.front());
  unsigned Line = upper_bound(Lines, Offset) - Lines.begin();
  return {Line, Offset - Lines[Line - 1] + 1};
}

StringRef LineIndex::lineOf(Span Where) {
  unsigned Line = find(Where.File, Where.Begin).Line;
  const std::vector<uint32_t> &Lines = Starts[Where.File];
  size_t End = Line < Lines.size() ? Lines[Line] : StringRef::npos;
  return StringRef(Files[Where.File].Text).slice(Lines[Line - 1], End).rtrim("\r\n");
}

std::string LineIndex::describe(Span Where) {
  auto [Line, Column] = find(Where.File, Where.Begin);
  return Files[Where.File].DisplayPath + ":" + utostr(Line) + ":" + utostr(Column);
}

std::vector<Cause> groupByCause(ArrayRef<Diagnostic> Diagnostics) {
  std::vector<Cause> Causes;
  std::map<std::tuple<Severity, Rule, StringRef>, size_t> Known;
  for (const Diagnostic &Each : Diagnostics) {
    auto [It, IsNew] = Known.try_emplace({Each.Level, Each.Id, Each.Message}, Causes.size());
    if (IsNew)
      Causes.emplace_back();
    Causes[It->second].push_back(&Each);
  }
  return Causes;
}

namespace {

class Printer {
public:
  Printer(raw_ostream &Out, const FileSet &Files, TerminalStyle Style)
      : Out(Out), Lines(Files), Style(Style) {}

  void printInFull(const Diagnostic &Shown);
  void printCause(const Cause &Places);

private:
  void printHeading(const Diagnostic &Shown, const Twine &Message);
  void printNote(Span Where, const Twine &Message);
  void printSource(Span Where);

  raw_ostream &Out;
  LineIndex Lines;
  TerminalStyle Style;
};

} // namespace

/// Filler as wide as Text is on a terminal. Tabs stay tabs, so they match at any tab width.
static std::string filled(StringRef Text, char Filler) {
  std::vector<std::string> Runs;
  for (StringRef Run : split(Text, '\t')) {
    int Width = sys::unicode::columnWidthUTF8(Run);
    Runs.emplace_back(Width < 0 ? Run.size() : Width, Filler);
  }
  return join(Runs, "\t");
}

void Printer::printSource(Span Where) {
  if (!Where.valid())
    return;
  auto [Number, Column] = Lines.find(Where.File, Where.Begin);
  StringRef Line = Lines.lineOf(Where);
  size_t Caret = std::min<size_t>(Column - 1, Line.size());
  size_t From = Caret - std::min(Caret, ContextBytes);
  std::string Before = (From ? "..." : "") + printable(Line.slice(From, Caret));
  std::string After = printable(Line.substr(Caret, ContextBytes));
  std::string Marker = filled(StringRef(After).take_front(Where.size()), '~');
  Marker.replace(0, 1, "^");
  std::string Margin = utostr(Number);
  size_t Width = std::max<size_t>(Margin.size(), 5);
  Out << right_justify(Margin, Width) << " | " << Before << After
      << (Line.size() > Caret + ContextBytes ? "...\n" : "\n");
  Out.indent(Width) << " | " << filled(Before, ' ') << painted(Marker, Ink::Green, Style) << '\n';
}

void Printer::printHeading(const Diagnostic &Shown, const Twine &Message) {
  std::string Place = Shown.Where.valid()  ? Lines.describe(Shown.Where)
                      : Shown.Path.empty() ? "hipshift"
                                           : Shown.Path;
  Out << painted(printable(Place) + ": ", Ink::Bold, Style)
      << (Shown.Level == Severity::Warning ? painted("warning: ", Ink::Magenta, Style)
                                           : painted("error: ", Ink::Red, Style))
      << painted(printable(Message.str()), Ink::Bold, Style) << " [" << nameOf(Shown.Id) << "]\n";
}

void Printer::printNote(Span Where, const Twine &Message) {
  if (Where.valid())
    Out << painted(printable(Lines.describe(Where)) + ": ", Ink::Bold, Style);
  Out << painted("note: ", Ink::Cyan, Style) << printable(Message.str()) << '\n';
}

void Printer::printInFull(const Diagnostic &Shown) {
  printHeading(Shown, Shown.Message);
  printSource(Shown.Where);
  for (const Note &Each : Shown.Notes) {
    printNote(Each.Where, Each.Message);
    printSource(Each.Where);
  }
}

void Printer::printCause(const Cause &Places) {
  printInFull(*Places.front());
  ArrayRef<const Diagnostic *> Others = ArrayRef(Places).drop_front();
  if (Others.empty())
    return;
  bool Shorten = Places.front()->Level == Severity::Warning && Others.size() > WarningPlacesShown;
  printNote({}, counted(Others.size(), "more place") + (Others.size() == 1 ? " has" : " have") +
                    " this cause" + (Shorten ? "; --verbose shows them all" : ""));
  for (const Diagnostic *Other : Shorten ? Others.take_front(WarningPlacesShown) : Others) {
    printHeading(*Other, Other->Message);
    for (const Note &Each : Other->Notes)
      if (Each.Where.valid())
        printNote(Each.Where, Each.Message);
  }
}

void printDiagnostics(raw_ostream &Out, const FileSet &Files, ArrayRef<Diagnostic> Diagnostics,
                      TerminalStyle Style) {
  Printer Screen(Out, Files, Style);
  if (Style.Verbose)
    for (const Diagnostic &Each : Diagnostics)
      Screen.printInFull(Each);
  else
    for (const Cause &Each : groupByCause(Diagnostics))
      Screen.printCause(Each);
}

void printProgress(raw_ostream &Out, StringRef Stage, size_t Done, size_t Total) {
  constexpr size_t Width = 30;
  Out << "\r\033[K";
  if (Done >= Total)
    return;
  size_t Full = Width * Done / Total;
  Out << '[' << std::string(Full, '#') << std::string(Width - Full, ' ') << "] " << Stage << ' '
      << Done << '/' << Total;
}

} // namespace hipshift
