#include "Conversion.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// The absolute path with no links in its folders. A linked file looks for headers beside the link.
static Expected<std::string> locate(StringRef Input) {
  Expected<std::string> Folder =
      resolvePath(sys::path::has_parent_path(Input) ? sys::path::parent_path(Input) : ".");
  if (!Folder)
    return Folder;
  return joinPaths(*Folder, sys::path::filename(Input));
}

static Error readInto(File &Into, const std::string &Input, std::optional<Diagnostic> &Refusal) {
  Into.Mode = 0666 & ~sys::fs::getUmask();
  sys::fs::file_status Status;
  if (Input != "-" && !sys::fs::status(Input, Status) && sys::fs::is_regular_file(Status)) {
    Into.Mode = Status.permissions() & sys::fs::all_all;
    Refusal = refuseSize(Input, Status.getSize());
    if (Refusal)
      return Error::success();
  }
  auto Buffer = MemoryBuffer::getFileOrSTDIN(Input);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  Into.Text = (*Buffer)->getBuffer().str();
  Refusal = refuseText(Into);
  return Error::success();
}

static FileId addInput(const std::string &Input, const Request &Asked, FileSet &Files,
                       std::vector<Diagnostic> &Diagnostics) {
  File New;
  New.DisplayPath = Input == "-" ? Asked.StdinName : Input;
  std::optional<Diagnostic> Refusal;
  Error Bad = locate(New.DisplayPath).moveInto(New.Path);
  if (!Bad) {
    New.Path.erase(0, 1);
    if (const File *Repeated = Files.find(New.Path))
      return Repeated->Id;
    Bad = readInto(New, Input, Refusal);
  }
  if (Bad)
    Refusal = Diagnostic::about(Severity::Failure, "unreadable-file", New.DisplayPath,
                                "cannot read: " + causeOf(std::move(Bad)));
  if (Refusal) {
    Diagnostics.push_back(std::move(*Refusal));
    Diagnostics.back().Level = Severity::Failure;
    return NoFile;
  }
  Classification Class = classifyName(New.Path);
  New.Kind = Class.Kind == FileKind::Other ? FileKind::CudaSource : Class.Kind;
  New.IsTemplate = Class.IsTemplate;
  if (!New.isCode())
    Diagnostics.push_back(Diagnostic::about(
        Severity::Error, "not-a-source", New.DisplayPath,
        "a build file is left as it is, as it can be ported only with its project; run 'hipshift "
        "port'"));
  if (!New.isCode() || isSupportHeader(New.Path))
    New.Kind = FileKind::Other;
  FileId Id = Files.add(std::move(New));
  reportMergeMarkers(Files[Id], Diagnostics);
  return Id;
}

Expected<Conversion> convertFiles(const Request &Asked, const Console &Screen,
                                  bool LexicalByDefault) {
  Conversion Result;
  StringRef Folder = sys::path::parent_path(Asked.Inputs.front());
  if (Error Bad = loadSettings(Asked, Folder.empty() ? "." : Folder, /*Upwards=*/true)
                      .moveInto(Result.Chosen))
    return Bad;
  Result.Chosen.Lexical = Result.Chosen.Lexical.value_or(LexicalByDefault);
  if (Result.Chosen.KeepCuda.value_or(false) && Asked.Which != Command::Scan)
    return usageError("--keep-cuda needs the whole project, for its aliases and its build; use "
                      "'hipshift port', or --no-keep-cuda if hipshift.toml asks for it");
  Expected<PortOptions> Options = makePortOptions(Result.Chosen, Screen);
  if (!Options)
    return Options.takeError();
  Options->PortBuildFiles = false;
  Options->LaunchMacro = Asked.LaunchMacro;
  FileSet Files("/");
  std::vector<Diagnostic> Found;
  for (const std::string &Input : Asked.Inputs)
    Result.Inputs.push_back(addInput(Input, Asked, Files, Found));
  for (const File &Each : Files)
    Options->Only.push_back(Each.Path);
  if (Error Bad = makePort(std::move(Files), std::move(Found), *Options, Result.Chosen)
                      .moveInto(Result.Made))
    return Bad;
  return Result;
}

static const OutputFile *findOutput(const Port &Made, StringRef Path) {
  auto Found = partition_point(Made.Outputs, [&](const auto &Each) { return Each.Path < Path; });
  return Found != Made.Outputs.end() && Found->Path == Path ? &*Found : nullptr;
}

StringRef Conversion::textOf(FileId Input) const {
  const OutputFile *Output = findOutput(Made, Made.Files[Input].Path);
  return Output && Output->Text ? *Output->Text : Made.Files[Input].Text;
}

StringRef quotedInclude(StringRef Line) {
  Line.consume_front("\xEF\xBB\xBF");
  for (StringRef Part : {"#", "include", "\""}) {
    Line = Line.ltrim(" \t");
    if (!Line.consume_front(Part))
      return {};
  }
  return Line.split('"').first;
}

/// The generated header that a line includes, if any. Folder is that of the line's own file.
static const OutputFile *includedHeader(const Port &Made, StringRef Line, StringRef Folder) {
  StringRef Name = quotedInclude(Line);
  const OutputFile *Found = Name.empty() ? nullptr : findOutput(Made, joinPaths(Folder, Name));
  return Found && Found->Source == NoFile ? Found : nullptr;
}

static void collectHeaders(const Port &Made, StringRef Text, StringRef Folder,
                           std::vector<const OutputFile *> &Headers) {
  for (StringRef Line : split(Text, '\n')) {
    const OutputFile *Header = includedHeader(Made, Line, Folder);
    if (Header && !is_contained(Headers, Header)) {
      Headers.push_back(Header);
      collectHeaders(Made, *Header->Text, sys::path::parent_path(Header->Path), Headers);
    }
  }
}

std::vector<const OutputFile *> Conversion::headersFor(FileId Input) const {
  std::vector<const OutputFile *> Headers;
  collectHeaders(Made, textOf(Input), "", Headers);
  return Headers;
}

/// A header is pasted at each include, since any of them may be in an `#if` arm that is not taken.
/// Its guard keeps the copies apart.
static void paste(const Port &Made, StringRef Text, std::vector<const OutputFile *> &Open,
                  std::string &Result) {
  StringRef Folder = Open.empty() ? "" : sys::path::parent_path(Open.back()->Path);
  while (!Text.empty()) {
    StringRef Line = Text.take_front(nextLineStart(Text, 0));
    Text = Text.drop_front(Line.size());
    const OutputFile *Header = includedHeader(Made, Line, Folder);
    if (!Header) {
      Result += Line;
    } else if (!is_contained(Open, Header)) {
      Result += Open.empty() ? "// hipshift: off\n" : "";
      Open.push_back(Header);
      paste(Made, *Header->Text, Open, Result);
      Open.pop_back();
      Result += Open.empty() ? "// hipshift: on\n" : "";
    }
  }
}

std::string Conversion::selfContainedText(FileId Input) const {
  std::string Result;
  std::vector<const OutputFile *> Open;
  paste(Made, textOf(Input), Open, Result);
  return Result;
}

std::string Conversion::describeFlags() const {
  std::string Text;
  for (const auto &[Whom, Flags] : {std::pair("the HIP compiler", &Made.HipFlags),
                                    {"a host compiler", &Made.HostFlags},
                                    {"the linker", &Made.LinkFlags}})
    if (!Flags->empty())
      Text += "Flags for " + std::string(Whom) + ": " + shellCommand(*Flags) + "\n";
  return Text;
}

void Conversion::reportCannotWrite(StringRef Path, Error Cause) {
  Made.Diagnostics.push_back(Diagnostic::about(Severity::Failure, "unwritable-file", Path,
                                               "cannot write: " + causeOf(std::move(Cause))));
}

void Conversion::writeHeaders(FileId Input, const std::string &Folder) {
  for (const OutputFile *Header : headersFor(Input)) {
    std::string Path = Folder.empty() ? Header->Path : Folder + "/" + Header->Path;
    // Runs side by side write the same bytes, so it does not matter which of them wins.
    auto Existing = MemoryBuffer::getFile(Path);
    if (!Existing) {
      if (Error Bad = writeNamedFile(Path, *Header->Text))
        reportCannotWrite(Path, std::move(Bad));
    } else if ((*Existing)->getBuffer() != *Header->Text) {
      Made.Diagnostics.push_back(Diagnostic::about(
          Severity::Warning, "foreign-file", Path,
          "this differs from the header that hipshift would write, and is kept; delete it to get "
          "that one"));
    }
  }
}

void Conversion::write(FileId Input, const std::string &Path, const std::string &SupportFolder) {
  // The headers come first, so that no converted file lacks them if the run is cut short.
  if (!SupportFolder.empty() || !isDevice(Path))
    writeHeaders(Input, SupportFolder.empty() ? sys::path::parent_path(Path).str() : SupportFolder);
  if (Error Bad = writeNamedFile(Path, textOf(Input), Made.Files[Input].Mode))
    reportCannotWrite(Path, std::move(Bad));
}

Expected<std::vector<std::string>> pathsInside(StringRef Folder, ArrayRef<std::string> Inputs) {
  std::vector<std::string> Paths;
  for (const std::string &Input : Inputs)
    if (Error Bad = locate(Input).moveInto(Paths.emplace_back()))
      return Bad;
  std::string Common = sys::path::parent_path(Paths.front()).str();
  for (const std::string &Path : Paths)
    while (!isWithin(Path, Common))
      Common = sys::path::parent_path(Common).str();
  for (std::string &Path : Paths)
    Path = (Folder.rtrim('/') + "/" + pathFrom(Common, Path)).str();
  return Paths;
}

Error checkKeepsInputs(ArrayRef<std::string> Outputs, ArrayRef<std::string> Inputs,
                       StringRef InPlaceFlag) {
  std::map<sys::fs::UniqueID, StringRef> Known;
  sys::fs::file_status Status;
  for (const std::string &Input : Inputs)
    if (!sys::fs::status(Input, Status) && sys::fs::is_regular_file(Status))
      Known.emplace(Status.getUniqueID(), Input);
  for (const std::string &Output : Outputs)
    if (!sys::fs::status(Output, Status) && Known.count(Status.getUniqueID()))
      return usageError("the output '" + Output + "' would overwrite the input '" +
                        Known[Status.getUniqueID()] + "'; name another, or ask for " + InPlaceFlag);
  return Error::success();
}

} // namespace hipshift
