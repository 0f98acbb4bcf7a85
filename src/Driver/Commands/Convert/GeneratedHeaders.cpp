#include "GeneratedHeaders.h"
#include "Driver/Commands/Options/Paths.h"
#include "hipshift/Core/LineDiff.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Rules/Engine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// The name in `#include "NAME"`, if that is the line.
static StringRef quotedInclude(StringRef Line) {
  Line.consume_front("\xEF\xBB\xBF");
  for (StringRef Part : {"#", "include", "\""}) {
    Line = Line.ltrim(" \t");
    if (!Line.consume_front(Part))
      return {};
  }
  return Line.split('"').first;
}

/// The generated header that a line includes, if any. Folder is that of the line's own file.
static const OutputFile *includedHeader(const Conversion &Converted, StringRef Line,
                                        StringRef Folder) {
  StringRef Name = quotedInclude(Line);
  const OutputFile *Found = Name.empty() ? nullptr : Converted.findOutput(joinPaths(Folder, Name));
  return Found && Found->Source == NoFile ? Found : nullptr;
}

static void collectHeaders(const Conversion &Converted, StringRef Text, StringRef Folder,
                           std::vector<const OutputFile *> &Headers) {
  for (StringRef Line : split(Text, '\n')) {
    const OutputFile *Header = includedHeader(Converted, Line, Folder);
    if (Header && !is_contained(Headers, Header)) {
      Headers.push_back(Header);
      collectHeaders(Converted, *Header->Text, sys::path::parent_path(Header->Path), Headers);
    }
  }
}

std::vector<const OutputFile *> headersFor(const Conversion &Converted, FileId Input) {
  std::vector<const OutputFile *> Headers;
  collectHeaders(Converted, Converted.textOf(Input), "", Headers);
  // No source includes the aliases. The HIP build finds them by its flags.
  for (const OutputFile &Output : Converted.Made.Outputs) {
    if (Output.Source == NoFile && isWithin(Output.Path, AliasFolder) &&
        !is_contained(Headers, &Output)) {
      Headers.push_back(&Output);
      collectHeaders(Converted, *Output.Text, sys::path::parent_path(Output.Path), Headers);
    }
  }
  return Headers;
}

/// A header is pasted at each include, since any of them may be in an `#if` arm that is not taken.
/// Its guard keeps the copies apart.
static void paste(const Conversion &Converted, StringRef Text,
                  std::vector<const OutputFile *> &Open, std::string &Result) {
  StringRef Folder = Open.empty() ? "" : sys::path::parent_path(Open.back()->Path);
  while (!Text.empty()) {
    StringRef Line = Text.take_front(nextLineStart(Text, 0));
    Text = Text.drop_front(Line.size());
    const OutputFile *Header = includedHeader(Converted, Line, Folder);
    if (!Header) {
      Result += Line;
    } else if (!is_contained(Open, Header)) {
      Result += Open.empty() ? "// hipshift: off\n" : "";
      Open.push_back(Header);
      paste(Converted, *Header->Text, Open, Result);
      Open.pop_back();
      Result += Open.empty() ? "// hipshift: on\n" : "";
    }
  }
}

std::string selfContainedText(const Conversion &Converted, FileId Input) {
  std::string Result;
  std::vector<const OutputFile *> Open;
  paste(Converted, Converted.textOf(Input), Open, Result);
  return Result;
}

/// The lines of a header of aliases. An `#if` stays in one piece with its body and the blank line
/// before it.
static std::vector<StringRef> splitEntries(StringRef Text) {
  std::vector<StringRef> Entries;
  while (!Text.empty()) {
    size_t Last = Text.starts_with("\n#if ") ? Text.find("#endif") : 0;
    Entries.push_back(Text.take_front(nextLineStart(Text, std::min(Last, Text.size()))));
    Text = Text.drop_front(Entries.back().size());
  }
  return Entries;
}

static StringRef definedMacro(StringRef Entry) {
  return Entry.consume_front("#define ")
             ? Entry.take_until([](char C) { return isSpace(C) || C == '('; })
             : "";
}

/// The aliases that earlier runs wrote for their files, together with those of this one.
static Expected<std::string> joinAliases(StringRef Earlier, StringRef Own) {
  std::vector<StringRef> Old = splitEntries(Earlier);
  std::vector<StringRef> New = splitEntries(Own);
  std::string Joined;
  size_t Next = 0;
  for (const Hunk &Each : diffLines(Old, New)) {
    std::vector<StringRef> Both = ArrayRef(Old).slice(Each.OldBegin, Each.OldEnd - Each.OldBegin);
    for (StringRef Entry : ArrayRef(New).slice(Each.NewBegin, Each.NewEnd - Each.NewBegin)) {
      if (is_contained(Old, Entry))
        continue;
      StringRef Name = definedMacro(Entry);
      if (!Name.empty() && is_contained(map_range(Old, definedMacro), Name))
        return createStringError("it has another alias of '" + Name +
                                 "', for a file that uses the name in another way; delete it, and "
                                 "convert all its files in one run");
      Both.push_back(Entry);
    }
    llvm::sort(Both);
    Joined += linesBetween(Old, Next, Each.OldBegin).str() + join(Both, "");
    Next = Each.OldEnd;
  }
  return Joined + linesBetween(Old, Next, Old.size()).str();
}

static Error writeAliases(const std::string &Path, StringRef Text) {
  std::string Folder = folderOf(Path);
  if (std::error_code Failed = sys::fs::create_directories(Folder, true, sys::fs::all_all))
    return errorCodeToError(Failed);
  Expected<FolderLock> Lock = FolderLock::take(Folder, [] {});
  if (!Lock)
    return Lock.takeError();
  if (!sys::fs::exists(Path))
    return writeNamedFile(Path, Text);
  auto Earlier = readFile(Path);
  if (!Earlier)
    return Earlier.takeError();
  Expected<std::string> Joined = joinAliases((*Earlier)->getBuffer(), Text);
  if (!Joined)
    return Joined.takeError();
  return *Joined == (*Earlier)->getBuffer() ? Error::success() : writeNamedFile(Path, *Joined);
}

/// Runs side by side write the same bytes, so it does not matter which of them wins.
static Error writeSupportHeader(const std::string &Path, StringRef Text,
                                std::vector<Diagnostic> &Diagnostics) {
  if (!sys::fs::exists(Path))
    return writeNamedFile(Path, Text);
  auto Existing = readFile(Path);
  if (!Existing)
    return Existing.takeError();
  if ((*Existing)->getBuffer() != Text)
    Diagnostics.push_back(Diagnostic::about(
        Severity::Warning, Rule::ForeignFile, Path,
        "this differs from the header that hipshift would write, and is kept; delete it to get "
        "that one"));
  return Error::success();
}

bool writeHeaders(Conversion &Converted, FileId Input, StringRef Folder) {
  for (const OutputFile *Header : headersFor(Converted, Input)) {
    std::string Path = Folder == "." ? Header->Path : (Folder + "/" + Header->Path).str();
    Error Bad = checkFoldersAreReal(Folder, Header->Path);
    if (!Bad)
      Bad = isWithin(Header->Path, AliasFolder)
                ? writeAliases(Path, *Header->Text)
                : writeSupportHeader(Path, *Header->Text, Converted.Made.Diagnostics);
    if (Bad) {
      Converted.reportCannotWrite(Path, std::move(Bad));
      return false;
    }
  }
  return true;
}

} // namespace hipshift
