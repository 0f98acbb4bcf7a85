#include "Commands.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Store/Disk.h"

using namespace llvm;

namespace hipshift {

Expected<Exit> runConvert(const Request &Asked) {
  Console Screen(Asked);
  Expected<PortOptions> Options = makePortOptions(Asked.Given, Screen);
  if (!Options)
    return Options.takeError();
  FileSet Files("/");
  for (const std::string &Input : Asked.Inputs) {
    File New;
    New.DisplayPath = Input == "-" ? Asked.StdinName : Input;
    auto Text = MemoryBuffer::getFileOrSTDIN(Input);
    if (!Text)
      return createFileError(Input, Text.getError());
    Expected<std::string> Path = resolvePath(New.DisplayPath);
    if (!Path)
      return Path.takeError();
    New.Path = Path->substr(1);
    New.Kind = classifyName(New.Path).Kind;
    if (!New.isCode())
      New.Kind = FileKind::CudaSource;
    New.Text = (*Text)->getBuffer().str();
    Options->Only.push_back(New.Path);
    Files.add(std::move(New));
  }
  Options->PortBuildFiles = false;
  Expected<Port> Made = makePort(std::move(Files), {}, *Options, Asked.Given);
  if (!Made)
    return Made.takeError();
  Screen.report(Made->Files, Made->Diagnostics);
  for (const OutputFile &Output : Made->Outputs) {
    if (Output.Source == NoFile && !Asked.SupportFolder.empty())
      if (Error Bad = writeFile(joinPaths(Asked.SupportFolder, Output.Path), *Output.Text))
        return Bad;
    if (Output.Source >= Asked.Inputs.size())
      continue;
    const std::string &Text = Output.Text ? *Output.Text : Made->Files[Output.Source].Text;
    if (Asked.Output.empty())
      outs() << Text;
    else if (Error Bad = writeFile(Asked.Output, Text))
      return Bad;
  }
  return exitCodeFor(Made->Diagnostics, Asked.Given);
}

} // namespace hipshift
