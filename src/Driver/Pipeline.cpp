#include "hipshift/Driver/Pipeline.h"
#include "hipshift/Build/CompileCommands.h"
#include "hipshift/Core/Rewrite.h"

using namespace llvm;

namespace hipshift {

Expected<Port> runPipeline(FileSet Files, const PortOptions &Options) {
  Expected<Mappings> Tables = Mappings::load(Options.MappingFiles);
  if (!Tables)
    return Tables.takeError();
  BuildModel Model;
  readBuild(Files, *Tables, Model);
  if (!Options.CompileCommands.empty())
    if (Error Bad = readCompileCommands(Options.CompileCommands, Files, *Tables, Model))
      return Bad;
  BuildContext Context{Files, *Tables, Model, Options.Build, {}, {}, {}, false};
  for (const Unit &Each : Model.Units)
    Context.Sources[Each.File].Lang = Each.Lang;
  Findings Out;
  Port Result;
  if (Options.PortBuildFiles)
    Result.BuildCommands = portBuild(Context, Out);
  Rewrite Edited = applyChanges(Files, Out.Changes);
  for (const File &Each : Files) {
    OutputFile &Output = Result.Outputs.emplace_back(OutputFile{Each.Path, Each.Id, {}, Each.Mode});
    if (Edited.Texts.count(Each.Id))
      Output.Text = Edited.textOf(Each).str();
  }
  for (auto &[Path, New] : Out.NewFiles)
    Result.Outputs.push_back({Path, NoFile, New.Text, New.Executable ? 0755U : 0644U});
  Result.Changes = std::move(Out.Changes);
  Result.Diagnostics = std::move(Out.Diagnostics);
  append_range(Result.Diagnostics, Edited.Conflicts);
  Result.Files = std::move(Files);
  return Result;
}

} // namespace hipshift
