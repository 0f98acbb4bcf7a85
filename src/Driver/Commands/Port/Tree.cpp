#include "Tree.h"
#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "Steps.h"
#include "hipshift/Store/State.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {

/// The files that one `--only` names, from the current folder or else from the project's top.
static Error addNamedFiles(const FileSet &Files, const std::string &Named,
                           std::vector<std::string> &Only) {
  Expected<std::string> Resolved = resolvePath(Named);
  if (!Resolved)
    return Resolved.takeError();
  size_t Before = Only.size();
  for (const std::string &Absolute : {*Resolved, Files.absolutePath(Named)}) {
    if (std::optional<std::string> Path = Files.relativePath(Absolute))
      for (const File &Each : Files)
        if (isWithin(Each.Path, *Path))
          Only.push_back(Each.Path);
    if (Only.size() > Before)
      return Error::success();
  }
  return usageError("--only: '" + Named + "' is not among the project's files");
}

/// A generated file takes the place of the copy that an earlier port left in the project.
static void dropShadowedCopies(Port &Made) {
  StringSet<> Generated;
  for (const OutputFile &Output : Made.Outputs)
    if (Output.Source == NoFile)
      Generated.insert(Output.Path);
  erase_if(Made.Outputs, [&](const OutputFile &Output) {
    return Output.Source != NoFile && Generated.contains(Output.Path);
  });
}

/// A folder whose state cannot be read is ported like any other, which changes no HIP code.
static bool isEarlierPort(StringRef Folder) {
  std::optional<State> Stored = expectedToOptional(State::open(Folder));
  return Stored && !Stored->Data.Files.empty();
}

bool PortedTree::isHeld(StringRef Path) const {
  return (!Only.empty() && !binary_search(Only, Path)) ||
         any_of(Unreadable, [&](StringRef Skipped) { return isWithin(Path, Skipped); });
}

/// Finds the project as it was before any in-place run, with the edits made since.
static Expected<Discovery> discoverProject(const std::string &Source, const SourceTexts &Edited,
                                           PortedTree &Tree) {
  Origins Earlier(Source);
  DiscoverOptions Options{Tree.Chosen.Excludes, Tree.Output, isEarlierPort,
                          Tree.Chosen.KeptIgnored};
  Options.IsAdded = [&](StringRef Path) { return Earlier.isAdded(Path); };
  Options.Restore = [&](File &Loaded) {
    Error Bad = Tree.Restored.restore(Earlier, Loaded.Path, Loaded);
    if (auto Text = Edited.find(Loaded.Path); Text != Edited.end()) {
      Tree.Restored.replace(Loaded, Text->second);
      Loaded.WasPorted = true;
    }
    return Bad;
  };
  Expected<Discovery> Found = discoverTree(Source, Options);
  if (!Found)
    return handleErrors(Found.takeError(), [](std::unique_ptr<StringError> Cause) -> Error {
      if (Cause->convertToErrorCode() == std::errc::invalid_argument)
        return usageError(Cause->getMessage());
      return Error(std::move(Cause));
    });
  Tree.Unreadable = std::move(Found->Unreadable);
  Tree.Added = std::move(Found->Added);
  for (const auto &[Path, Why] : Found->LeftOut) {
    auto Inside =
        std::partition_point(Found->Files.begin(), Found->Files.end(),
                             [Start = Path + "/"](const File &Kept) { return Kept.Path < Start; });
    bool IsPartly =
        Found->Files.find(Path) || (Inside != Found->Files.end() && isWithin(Inside->Path, Path));
    Tree.LeftOut[Why].push_back((IsPartly ? "parts of " : "") + joinPaths(Source, Path));
  }
  return Found;
}

Expected<PortedTree> portTree(const Request &Asked, const Console &Screen, StringRef Output,
                              const SourceTexts &Edited) {
  const std::string &Source = Asked.Inputs.front();
  PortedTree Result;
  Result.Output = Output;
  if (Error Bad = loadSettings(Asked, Source, /*Upwards=*/false).moveInto(Result.Chosen))
    return Bad;
  Expected<PortOptions> Options = makePortOptions(Result.Chosen, Screen);
  if (!Options)
    return Options.takeError();
  Expected<Discovery> Found = discoverProject(Source, Edited, Result);
  if (!Found)
    return Found.takeError();
  for (const std::string &Named : Asked.Only)
    if (Error Bad = addNamedFiles(Found->Files, Named, Result.Only))
      return Bad;
  llvm::sort(Result.Only);
  Result.Only.erase(llvm::unique(Result.Only), Result.Only.end());
  Options->Only = Result.Only;
  Result.Architectures = Options->Build.Architectures;
  if (Error Bad = continueKeptCuda(Asked, Found->Files, Result, *Options))
    return Bad;
  if (Error Bad =
          makePort(std::move(Found->Files), std::move(Found->Diagnostics), *Options, Result.Chosen)
              .moveInto(Result.Made))
    return Bad;
  dropShadowedCopies(Result.Made);
  Result.Restored.showAsOnDisk(Result.Made);
  // A file that an earlier run ported in place stays so.
  for (OutputFile &Held : Result.Made.Outputs)
    if (Held.Source != NoFile && Result.isHeld(Held.Path))
      Held.Text.reset();
  if (Error Bad = reportHalfPorted(Asked, Result))
    return Bad;
  return Result;
}

} // namespace hipshift
