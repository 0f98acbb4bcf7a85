#include "OutputFolder.h"
#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "Summary.h"
#include "hipshift/Core/Findings.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Store/Merge.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// The port of a source or build file.
static StringRef textOf(const Port &Made, const OutputFile &Output) {
  return Output.Text ? *Output.Text : Made.Files[Output.Source].Text;
}

static bool isRead(const Port &Made, const OutputFile &Output) {
  return Output.Source != NoFile && Made.Files[Output.Source].Kind < FileKind::Link;
}

Error checkSameProject(const Request &Asked, const PortedTree &Tree) {
  Expected<State> Stored = State::open(Tree.Output);
  if (!Stored)
    return Stored.takeError();
  const Port &Made = Tree.Made;
  const std::map<std::string, Entry> &Recorded = Stored->Data.Files;
  if (Recorded.empty())
    return Error::success();
  // A file that was only moved keeps its name or its text.
  StringSet<> Survivors;
  for (const OutputFile &Output : Made.Outputs) {
    Survivors.insert(sys::path::filename(Output.Path));
    if (!isRead(Made, Output))
      continue;
    std::string Digest = digestOf(textOf(Made, Output));
    if (auto Same = Recorded.find(Output.Path); Made.Files[Output.Source].isCode() &&
                                                Same != Recorded.end() &&
                                                Same->second.Digest == Digest)
      return Error::success();
    Survivors.insert(Digest);
  }
  std::vector<std::string> Lost;
  size_t Sources = 0;
  for (const auto &[Path, Last] : Recorded) {
    if (classifyName(Path).Kind > FileKind::Header || isWithin(Path, SupportFolder))
      continue;
    ++Sources;
    if (!Survivors.contains(sys::path::filename(Path)) && !Survivors.contains(Last.Digest) &&
        !Tree.isHeld(Path) && !sys::fs::exists(Made.Files.absolutePath(Path)))
      Lost.push_back(Path);
  }
  if (Lost.size() * 2 <= Sources && Made.Files.size() > 0)
    return Error::success();
  return usageError("'" + Asked.Output + "' seems to be the port of another project than '" +
                    Asked.Inputs.front() + "', which " +
                    (Lost.empty() ? "is empty" : "lacks " + listSome(Lost)) +
                    "; name another folder, or pass --force to replace the port");
}

/// A line of .gitignore that matches this path alone.
static std::string ignoreLine(StringRef Path) {
  std::string Line = "/";
  for (char Byte : Path)
    Line += Byte == '\n'                         ? "?"
            : StringRef("\\*?[ ").contains(Byte) ? std::string{'\\', Byte}
                                                 : std::string{Byte};
  return Line + "\n";
}

Error keepIgnoring(Port &Made) {
  constexpr StringLiteral Name = ".gitignore";
  StringSet<> HoldTracked;
  for (const File &Read : Made.Files)
    for (StringRef Path = Read.Path;
         !Read.IsIgnored && Read.Kind != FileKind::EmptyFolder && HoldTracked.insert(Path).second;)
      Path = sys::path::parent_path(Path);
  // The rule that ignores a file may be in a place that the port does not copy.
  std::set<std::string> Lines;
  for (const File &Read : Made.Files) {
    StringRef Top = Read.Path;
    while (sys::path::has_parent_path(Top) && !HoldTracked.contains(sys::path::parent_path(Top)))
      Top = sys::path::parent_path(Top);
    if (Read.IsIgnored)
      Lines.insert(ignoreLine(Top));
  }
  if (Lines.empty())
    return Error::success();
  auto Output = partition_point(Made.Outputs, [&](const auto &Known) { return Known.Path < Name; });
  std::string Text;
  if (Output == Made.Outputs.end() || Output->Path != Name)
    Output = Made.Outputs.insert(Output, {Name.str(), NoFile, {}, 0644});
  else if (Error Bad = readWhole(Made.Files.absolutePath(Name)).moveInto(Text))
    return Bad;
  Output->Text = Text + (Text.empty() ? "" : "\n") +
                 "# Git ignores these in the CUDA project too.\n" + join(Lines, "");
  return Error::success();
}

Error countHandFixes(const Request &Asked, const Console &Screen, PortedTree &Tree) {
  Port &Made = Tree.Made;
  if (exitCodeFor(Made, Tree.Chosen) != Exit::ManualWork)
    return Error::success();
  SourceTexts Edited;
  Request Again = Asked;
  for (const OutputFile &Output : Made.Outputs) {
    std::string Path = joinPaths(Tree.Output, Output.Path);
    if (!isRead(Made, Output) || Tree.isHeld(Output.Path) || !sys::fs::is_regular_file(Path))
      continue;
    Expected<std::string> Text = readStart(Path, 2 * MaxFileBytes);
    if (!Text)
      return createFileError(Path, Text.takeError());
    if (*Text == textOf(Made, Output) || findConflict(*Text))
      continue;
    Edited[Output.Path] = carryEditsBack(Tree.Restored.originOf(Made.Files[Output.Source]),
                                         textOf(Made, Output), *Text);
    // The fix may be in a header that only OUT has.
    if (!is_contained(Again.Given.IncludeFolders, folderOf(Path)))
      Again.Given.IncludeFolders.push_back(folderOf(Path));
  }
  if (Edited.empty())
    return Error::success();
  Expected<PortedTree> Fixed = portTree(Again, Screen, Tree.Output, Edited);
  if (!Fixed)
    return Fixed.takeError();
  if (Fixed->Made.Files.size() != Made.Files.size())
    return Error::success(); // The places of the one port mean nothing in the other.
  for (Diagnostic &Left : Fixed->Made.Diagnostics)
    if (Left.Where.valid() && Edited.contains(Made.Files[Left.Where.File].Path) &&
        none_of(Made.Diagnostics, [&](const Diagnostic &Old) {
          return Old.Where.File == Left.Where.File && Old.Message == Left.Message;
        }))
      Left.note({}, "this comes from a hand edit in '" +
                        joinPaths(Asked.Output, Made.Files[Left.Where.File].Path) + "'");
  Made.Diagnostics = std::move(Fixed->Made.Diagnostics);
  Made.SilencedErrors = std::move(Fixed->Made.SilencedErrors);
  Made.UncheckedBuiltUnits = Fixed->Made.UncheckedBuiltUnits;
  return Error::success();
}

} // namespace hipshift
