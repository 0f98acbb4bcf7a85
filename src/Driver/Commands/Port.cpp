#include "Commands.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Store/Disk.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

static Error writeOutput(const Port &Made, const OutputFile &Output, const std::string &Folder) {
  std::string Path = joinPaths(Folder, Output.Path);
  if (Output.Text)
    return writeFile(Path, *Output.Text, {Output.Mode});
  const File &Source = Made.Files[Output.Source];
  if (Source.Kind == FileKind::Link)
    return writeLink(Path, Source.Text, Folder);
  if (Source.Kind == FileKind::EmptyFolder)
    return errorCodeToError(sys::fs::create_directories(Path));
  auto Copy = readFile(Made.Files.absolutePath(Source.Path));
  return Copy ? writeFile(Path, (*Copy)->getBuffer(), {Output.Mode}) : Copy.takeError();
}

Expected<Exit> runPort(const Request &Asked) {
  Console Screen(Asked);
  if (Asked.Output.empty())
    return usageError("say where the port goes, with -o OUT");
  Expected<std::string> Folder = resolvePath(Asked.Output);
  if (!Folder)
    return Folder.takeError();
  Expected<PortOptions> Options = makePortOptions(Asked.Given, Screen);
  if (!Options)
    return Options.takeError();
  Expected<Discovery> Tree = discoverTree(Asked.Inputs.front(), {Asked.Given.Excludes, *Folder});
  if (!Tree)
    return Tree.takeError();
  if (Tree->Files.root() == *Folder)
    return usageError("OUT is SRC");
  Expected<Port> Made = makePort(std::move(Tree->Files), Tree->Diagnostics, *Options, Asked.Given);
  if (!Made)
    return Made.takeError();
  Screen.report(Made->Files, Made->Diagnostics);
  for (const OutputFile &Output : Made->Outputs)
    if (Error Bad = writeOutput(*Made, Output, *Folder))
      return Bad;
  return exitCodeFor(Made->Diagnostics, Asked.Given);
}

} // namespace hipshift
