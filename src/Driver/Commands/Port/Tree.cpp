#include "Tree.h"
#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "hipshift/Project/Discover.h"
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

Expected<PortedTree> portTree(const Request &Asked, const Console &Screen, StringRef Output) {
  const std::string &Source = Asked.Inputs.front();
  PortedTree Result;
  if (Error Bad = loadSettings(Asked, Source, /*Upwards=*/false).moveInto(Result.Chosen))
    return Bad;
  Expected<PortOptions> Options = makePortOptions(Result.Chosen, Screen);
  if (!Options)
    return Options.takeError();
  Expected<Discovery> Found =
      discoverTree(Source, {Result.Chosen.Excludes, Output.str(), isEarlierPort});
  if (!Found)
    return handleErrors(Found.takeError(), [](const StringError &BadGlob) {
      return usageError(BadGlob.getMessage());
    });
  for (const std::string &Named : Asked.Only)
    if (Error Bad = addNamedFiles(Found->Files, Named, Result.Only))
      return Bad;
  llvm::sort(Result.Only);
  Result.Only.erase(llvm::unique(Result.Only), Result.Only.end());
  Options->Only = Result.Only;
  Result.Architectures = Options->Build.Architectures;
  Result.Unreadable = std::move(Found->Unreadable);
  Result.BuildFolders = std::move(Found->BuildFolders);
  if (Error Bad =
          makePort(std::move(Found->Files), std::move(Found->Diagnostics), *Options, Result.Chosen)
              .moveInto(Result.Made))
    return Bad;
  dropShadowedCopies(Result.Made);
  return Result;
}

} // namespace hipshift
