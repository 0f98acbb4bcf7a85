#include "BuildLog.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift {
namespace {

/// A row of the table: a message that we know, and what it means for a port.
struct KnownError {
  Regex Pattern;
  Rule Id;
  StringRef Meaning; ///< With `\1` for the pattern's first group, and so on.
};

class LogReader {
public:
  LogReader(ArrayRef<std::string> Folders, const Mappings &Tables, StringRef Shown, FileSet &Files);
  std::vector<Diagnostic> read(StringRef Log);

private:
  void readLine(StringRef Line, ArrayRef<StringRef> Following);
  bool readCompilerLine(StringRef Line);
  bool readCMakeError(StringRef Line, ArrayRef<StringRef> Following);
  void readLinkerError(StringRef Line, ArrayRef<StringRef> Following);
  bool recognise(StringRef Text, Diagnostic &Into) const;
  std::string adviceOnNames(StringRef Message) const;
  void place(Diagnostic &Into, StringRef Path, StringRef Line, StringRef Column);
  const File *load(StringRef Path);
  bool isInPort(Span Where) const { return Where.valid() && Files[Where.File].Path[0] != '/'; }

  std::vector<std::string> Folders;
  const Mappings &Tables;
  StringRef Shown;
  FileSet &Files;
  std::vector<KnownError> Known;
  std::vector<Diagnostic> Found;
  /// The last place in the port on the way to the error that comes next.
  Span Approach;
  Regex CompilerLine{
      "^([^:]+):([0-9]+):(([0-9]+):)? +(fatal error: |error: |note: |required )(.*)"};
  Regex IncludedFrom{"^(In file included| +) from ([^:]+):([0-9]+)[:,]"};
  Regex CMakeError{"^CMake Error( at (.+):([0-9]+) \\(.*\\)| in .*)?:(.*)"};
  Regex Entering{"^g?make(\\[[0-9]+\\])?: Entering directory [`'](.*)'$"};
};

} // namespace

static std::string demangled(StringRef Text) {
  std::string Result;
  for (size_t At; (At = Text.find("_Z")) != StringRef::npos;) {
    StringRef Symbol =
        Text.drop_front(At).take_while([](char C) { return isAlnum(C) || C == '_'; });
    bool StartsWord = At == 0 || !(isAlnum(Text[At - 1]) || Text[At - 1] == '_');
    Result += Text.take_front(At).str() + (StartsWord ? demangle(Symbol) : Symbol.str());
    Text = Text.drop_front(At + Symbol.size());
  }
  return Result + Text.str();
}

static std::string withoutColour(StringRef Line) {
  std::string Plain;
  while (!Line.empty()) {
    auto [Text, Rest] = Line.split("\033[");
    Plain += Text;
    Line = Rest.drop_until(isAlpha).substr(1);
  }
  return Plain;
}

LogReader::LogReader(ArrayRef<std::string> Folders, const Mappings &Tables, StringRef Shown,
                     FileSet &Files)
    : Folders(Folders), Tables(Tables), Shown(Shown), Files(Files) {
  readEmbeddedTable(
      "mappings/build/build-errors.tsv", {"pattern", "rule", "meaning"},
      [&](Cells Row) { Known.push_back({Regex(Row[0]), *findRule(Row[1]), Row[2]}); });
}

const File *LogReader::load(StringRef Path) {
  for (const std::string &Folder : reverse(Folders)) {
    std::string Absolute = joinPaths(Folder, Path);
    std::optional<std::string> Inside = Files.relativePath(Absolute);
    if (const File *Loaded = Files.find(Inside.value_or(Absolute)))
      return Loaded;
    auto Buffer = MemoryBuffer::getFile(Absolute);
    if (!Buffer)
      continue;
    File New;
    New.Path = Inside.value_or(Absolute);
    New.DisplayPath = joinPaths(Shown, New.Path);
    New.Text = (*Buffer)->getBuffer().str();
    return &Files[Files.add(std::move(New))];
  }
  return nullptr;
}

void LogReader::place(Diagnostic &Into, StringRef Path, StringRef Line, StringRef Column) {
  const File *In = load(Path);
  unsigned Row = 0;
  if (!In || !to_integer(Line, Row)) {
    Into.Path = (Path + ":" + Line).str();
    return;
  }
  StringRef Text = In->Text;
  uint32_t Begin = 0;
  for (unsigned Passed = 1; Passed < Row && Begin < Text.size(); ++Passed)
    Begin = nextLineStart(Text, Begin);
  StringRef Rest = Text.slice(Begin, nextLineStart(Text, Begin)).rtrim("\r\n");
  unsigned Skipped = 0;
  Rest = to_integer(Column, Skipped) && Skipped ? Rest.substr(Skipped - 1) : Rest.ltrim();
  Begin = Rest.data() - Text.data();
  uint32_t Size = Rest.take_while([](char C) { return isAlnum(C) || C == '_'; }).size();
  Into.Where = {In->Id, Begin, Begin + Size};
}

bool LogReader::recognise(StringRef Text, Diagnostic &Into) const {
  for (const KnownError &Each : Known) {
    SmallVector<StringRef> Groups;
    if (!Each.Pattern.match(Text, &Groups))
      continue;
    Into.Id = Each.Id;
    Into.Message = Each.Pattern.sub(Each.Meaning, Groups.front());
    return true;
  }
  return false;
}

/// What the tables say of the first CUDA name or header that a message quotes.
std::string LogReader::adviceOnNames(StringRef Message) const {
  auto Advise = [](StringRef Name, Status State, StringRef Target, StringRef Note) {
    if (State == Status::Unsupported)
      return ("; '" + Name + "' has no HIP equivalent: " + Note).str();
    return Target == Name || Target.empty()
               ? ""
               : ("; '" + Name + "' is CUDA's, and HIP has '" + Target + "'").str();
  };
  SmallVector<StringRef> Words;
  // What follows a semicolon is the compiler's own suggestion.
  SplitString(Message.split("; ").first, Words, " '`():;");
  for (StringRef Word : Words) {
    if (const HeaderRow *Row = Tables.findHeader(Word))
      return Advise(Word, Row->State, join(Row->targetsFor(Word), " "), Row->Note);
    const NameRow *Row = Tables.findName(Word);
    if (Row && Message.contains(("'" + Word).str()) &&
        (Row->Target != Word || Row->State == Status::Unsupported))
      return Advise(Word, Row->State, Row->Target, Row->Note);
  }
  return {};
}

bool LogReader::readCompilerLine(StringRef Line) {
  SmallVector<StringRef> Groups;
  Diagnostic New = Diagnostic::error(Rule::CompileError, {}, "");
  if (IncludedFrom.match(Line, &Groups)) {
    place(New, Groups[2], Groups[3], "");
    Approach = isInPort(New.Where) ? New.Where : Approach;
    return true;
  }
  if (!CompilerLine.match(Line, &Groups))
    return false;
  place(New, Groups[1], Groups[2], Groups[4]);
  StringRef Message = Groups[6];
  if (Groups[5] == "required ") {
    Approach = isInPort(New.Where) ? New.Where : Approach;
  } else if (Groups[5] == "note: ") {
    // An error inside a library's template is mended where the port uses it.
    bool Helps = !Found.empty() && !isInPort(Found.back().Where) && isInPort(New.Where);
    if (Helps)
      Found.back().note(New.Where, Message);
  } else {
    if (std::string Advice = adviceOnNames(Message); !Advice.empty() || !recognise(Message, New))
      New.Message = Message.str() + Advice;
    if (!isInPort(New.Where) && Approach.valid())
      New.note(Approach, "reached from here");
    Found.push_back(std::move(New));
    Approach = {};
  }
  return true;
}

bool LogReader::readCMakeError(StringRef Line, ArrayRef<StringRef> Following) {
  SmallVector<StringRef> Groups;
  if (!CMakeError.match(Line, &Groups))
    return false;
  SmallVector<StringRef> Words;
  SplitString(Groups[4], Words);
  for (StringRef Next : Following.take_while([](StringRef Each) { return Each.starts_with(" "); }))
    SplitString(Next, Words);
  Diagnostic New = Diagnostic::error(Rule::ConfigureError, {}, join(Words, " "));
  recognise(join(Words, " "), New);
  if (!Groups[2].empty())
    place(New, Groups[2], Groups[3], "");
  Found.push_back(std::move(New));
  return true;
}

void LogReader::readLinkerError(StringRef Line, ArrayRef<StringRef> Following) {
  Diagnostic New = Diagnostic::error(Rule::LinkError, {}, "");
  if (!recognise(Line, New))
    return;
  if (New.Id == Rule::LinkError && Line.contains("undefined"))
    New.Message += adviceOnNames(New.Message);
  // lld names the places on lines of their own, and GNU ld at the start of the line.
  for (StringRef Next :
       Following.take_while([](StringRef Each) { return Each.starts_with(">>>"); }))
    New.note({}, demangled(Next.drop_front(3).trim()));
  if (size_t End = Line.find(":(."); End != StringRef::npos)
    New.note({}, "in " + Line.take_front(End).substr(Line.take_front(End).rfind(' ') + 1));
  Found.push_back(std::move(New));
}

void LogReader::readLine(StringRef Line, ArrayRef<StringRef> Following) {
  // Long lines are commands, on which the patterns would only waste time.
  constexpr size_t LongestMessage = 4000;
  Line = Line.take_front(LongestMessage);
  if (SmallVector<StringRef> Groups; Entering.match(Line, &Groups))
    Folders.push_back(Groups[2].str());
  else if (Line.contains(':') && !readCompilerLine(Line) && !readCMakeError(Line, Following) &&
           !Line.contains("warning: ") && !Line.starts_with(" "))
    readLinkerError(demangled(Line), Following);
}

std::vector<Diagnostic> LogReader::read(StringRef Log) {
  std::string Plain = withoutColour(Log);
  SmallVector<StringRef> Lines(split(Plain, '\n'));
  for (auto [Index, Line] : enumerate(Lines))
    readLine(Line, ArrayRef(Lines).drop_front(Index + 1));
  sortDiagnostics(Found);
  return std::move(Found);
}

std::vector<Diagnostic> explainBuildLog(StringRef Log, ArrayRef<std::string> Folders,
                                        const Mappings &Tables, StringRef Shown, FileSet &Files) {
  return LogReader(Folders, Tables, Shown, Files).read(Log);
}

} // namespace hipshift
