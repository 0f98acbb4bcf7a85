#include "Conversion.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "GeneratedHeaders.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Project/Load.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// What a converted file gets: its input's permissions, or those of a new file.
static unsigned modeOf(const std::string &Input) {
  sys::fs::file_status Status;
  if (Input != "-" && !sys::fs::status(Input, Status) && sys::fs::is_regular_file(Status))
    return Status.permissions() & sys::fs::all_all;
  return 0666 & ~sys::fs::getUmask();
}

/// `convert --in-place` records a file in its own folder.
static Error restoreInput(const std::string &Input, File &Loaded, RestoredFiles &Restored) {
  Origins Earlier(folderOf(Input));
  return Restored.restore(Earlier, sys::path::filename(Input), Loaded);
}

static FileId addInput(const std::string &Input, const Request &Asked, FileSet &Files,
                       RestoredFiles &Restored, std::vector<Diagnostic> &Diagnostics) {
  File New;
  New.DisplayPath = Input == "-" ? Asked.StdinName : Input;
  Classification Class = classifyName(New.DisplayPath);
  New.Kind = Class.Kind == FileKind::Other ? FileKind::CudaSource : Class.Kind;
  New.IsTemplate = Class.IsTemplate && Class.Kind != FileKind::Other;
  New.Mode = modeOf(Input);
  std::optional<Diagnostic> Refusal;
  Error Bad = locate(New.DisplayPath).moveInto(New.Path);
  if (!Bad) {
    New.Path.erase(0, 1);
    if (const File *Repeated = Files.find(New.Path))
      return Repeated->Id;
    Bad = loadText(New, Input).moveInto(Refusal);
  }
  if (!Bad && !Refusal && Input != "-")
    Bad = restoreInput(Input, New, Restored);
  if (Bad)
    Refusal = Diagnostic::about(Severity::Failure, Rule::UnreadableFile, New.DisplayPath,
                                "cannot read: " + causeOf(std::move(Bad)));
  if (Refusal) {
    Diagnostics.push_back(std::move(*Refusal));
    Diagnostics.back().Level = Severity::Failure;
    return NoFile;
  }
  if (!New.isCode())
    Diagnostics.push_back(Diagnostic::about(
        Severity::Error, Rule::NotASource, New.DisplayPath,
        "a build file is left as it is, as it can be ported only with its project; run 'hipshift "
        "port'"));
  if (!New.isCode() || isSupportHeader(New.Path) || isGeneratedHeader(New))
    New.Kind = FileKind::Other;
  FileId Id = Files.add(std::move(New));
  reportDamage(Files[Id], Diagnostics);
  return Id;
}

Expected<Conversion> convertFiles(const Request &Asked, const Console &Screen,
                                  bool LexicalByDefault) {
  Conversion Result;
  if (Error Bad = loadSettings(Asked, folderOf(Asked.Inputs.front()), /*Upwards=*/true)
                      .moveInto(Result.Chosen))
    return Bad;
  Result.Chosen.Lexical = Result.Chosen.Lexical.value_or(LexicalByDefault);
  Expected<PortOptions> Options = makePortOptions(Result.Chosen, Screen);
  if (!Options)
    return Options.takeError();
  Options->PortBuildFiles = false;
  Options->LaunchMacro = Asked.LaunchMacro;
  FileSet Files("/");
  std::vector<Diagnostic> Found;
  for (const std::string &Input : Asked.Inputs)
    Result.Inputs.push_back(addInput(Input, Asked, Files, Result.Restored, Found));
  for (const File &Each : Files)
    Options->Only.push_back(Each.Path);
  if (Error Bad = makePort(std::move(Files), std::move(Found), *Options, Result.Chosen)
                      .moveInto(Result.Made))
    return Bad;
  Result.Restored.showAsOnDisk(Result.Made);
  return Result;
}

const OutputFile *Conversion::findOutput(StringRef Path) const {
  auto Found = partition_point(Made.Outputs, [&](const auto &Each) { return Each.Path < Path; });
  return Found != Made.Outputs.end() && Found->Path == Path ? &*Found : nullptr;
}

StringRef Conversion::textOf(FileId Input) const {
  const OutputFile *Output = findOutput(Made.Files[Input].Path);
  return Output && Output->Text ? *Output->Text : Made.Files[Input].Text;
}

void Conversion::reportCannotWrite(StringRef Path, Error Cause) {
  Made.Diagnostics.push_back(Diagnostic::about(Severity::Failure, Rule::UnwritableFile, Path,
                                               "cannot write: " + causeOf(std::move(Cause))));
}

void Conversion::write(FileId Input, const std::string &Path, const std::string &SupportFolder) {
  // The headers come first, so that no converted file lacks them if the run is cut short.
  bool HasPlace = !SupportFolder.empty() || !isDevice(Path);
  if (HasPlace &&
      !writeHeaders(*this, Input, SupportFolder.empty() ? folderOf(Path) : SupportFolder))
    return;
  if (Error Bad = writeNamedFile(Path, textOf(Input), Made.Files[Input].Mode))
    reportCannotWrite(Path, std::move(Bad));
}

} // namespace hipshift
