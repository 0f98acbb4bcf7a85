#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Convert/Conversion.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "Driver/Commands/Port/Tree.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Report/Reports.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

static Expected<PortedTree> portOneFile(const Request &Asked, const Console &Screen) {
  Expected<Conversion> Converted = convertFiles(Asked, Screen);
  if (!Converted)
    return Converted.takeError();
  PortedTree Tree;
  Tree.Made = std::move(Converted->Made);
  Tree.Chosen = Converted->Chosen;
  erase_if(Tree.Made.Outputs, [&](const OutputFile &Output) {
    return Output.Source != NoFile && !is_contained(Converted->Inputs, Output.Source);
  });
  return Tree;
}

static std::string render(const Port &Made, StringRef Format, StringRef Project) {
  std::string Text;
  raw_string_ostream Out(Text);
  if (Format == "json")
    printJsonReport(Out, Made, Project);
  else if (Format == "sarif")
    printSarifReport(Out, Made);
  else if (Format == "html")
    printHtmlReport(Out, Made, Project);
  else
    printTextReport(Out, Made, Project);
  return Text;
}

Expected<Exit> runScan(const Request &Asked) {
  Console Screen(Asked);
  const std::string &Source = Asked.Inputs.front();
  if (classifyName(Asked.Output).Kind != FileKind::Other && sys::fs::exists(Asked.Output))
    return usageError("the report would overwrite '" + Asked.Output + "'; name another file");
  Expected<PortedTree> Tree =
      sys::fs::is_regular_file(Source) ? portOneFile(Asked, Screen) : portTree(Asked, Screen);
  if (!Tree)
    return Tree.takeError();
  const Port &Made = Tree->Made;
  // The other forms hold every diagnostic, so there only failures need to be shown as well.
  std::vector<Diagnostic> Shown = Made.Diagnostics;
  if (Asked.Format != "text")
    erase_if(Shown, [](const Diagnostic &Each) { return Each.Level != Severity::Failure; });
  Screen.report(Made.Files, Shown);
  if (!Shown.empty())
    Screen.tell("\n");
  std::string Report = render(Made, Asked.Format, Source);
  if (Asked.Output.empty() || Asked.Output == "-")
    outs() << Report;
  else if (Error Bad = writeNamedFile(Asked.Output, Report))
    return Bad;
  // A report is what was asked for, whatever it says.
  return Tree->Chosen.Strict.value_or(false) ? exitCodeFor(Made, Tree->Chosen)
                                             : exitCodeFor(Made.Diagnostics);
}

} // namespace hipshift
