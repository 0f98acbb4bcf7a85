#include "Steps.h"
#include "Driver/Commands/Commands.h"
#include "Summary.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Rules/Engine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

/// The folder that the run writes to, or would.
static std::string targetOf(const PortedTree &Tree, const FileSet &Files) {
  return Tree.Output.empty() ? Files.root().str() : Tree.Output;
}

static bool keepsCuda(StringRef Folder) {
  return sys::fs::exists(Folder + "/" + AliasFolder + "/aliases.h");
}

/// The files that this run does not name keep the names that they have.
static Error findRenamed(const FileSet &Files, const PortedTree &Tree, PortOptions &Options) {
  std::string Target = targetOf(Tree, Files);
  if (!sys::fs::exists(joinPaths(Target, HipNamesHeader)))
    return Error::success();
  for (const File &Read : Files) {
    std::string Ported = joinPaths(Target, Read.Path);
    if (!Read.isCode() || !Tree.isHeld(Read.Path) || !sys::fs::is_regular_file(Ported))
      continue;
    Expected<std::string> Text = readWhole(Ported);
    if (!Text)
      return Text.takeError();
    if (StringRef(*Text).contains(HipNamesHeader))
      Options.WithHipNames.insert(Read.Path);
  }
  return Error::success();
}

Error continueKeptCuda(const Request &Asked, const FileSet &Files, PortedTree &Tree,
                       PortOptions &Options) {
  const std::string &Source = Asked.Inputs.front();
  bool SourceKeeps = keepsCuda(Files.root());
  bool IsStep = !Tree.Only.empty() && keepsCuda(targetOf(Tree, Files));
  if (IsStep && !Options.Build.KeepCuda)
    Options.WithHipNames.insert(Tree.Only.begin(), Tree.Only.end());
  if (IsStep || (SourceKeeps && Asked.Which == Command::Scan && !Tree.Chosen.KeepCuda))
    Tree.Chosen.KeepCuda = Options.Build.KeepCuda = true;
  if (IsStep)
    return findRenamed(Files, Tree, Options);
  if (!SourceKeeps || Options.Build.KeepCuda)
    return Error::success();
  if (!Tree.Chosen.KeepCuda)
    return usageError("'" + Source +
                      "' builds for both vendors; pass --keep-cuda to keep it so, or "
                      "--no-keep-cuda to give up its NVIDIA build");
  if (!is_contained(Tree.Added, joinPaths(AliasFolder, "aliases.h")))
    return usageError("'" + Source +
                      "' was ported with --keep-cuda, and has no .hipshift folder with the "
                      "originals to port anew; copy that folder from the checkout that made the "
                      "port, or run there");
  return Error::success();
}

/// The files that a port of the whole tree would still change or add.
static Expected<std::vector<std::string>> findUnported(const PortedTree &Tree) {
  const Port &Made = Tree.Made;
  Expected<State> Stored = Tree.Output.empty() ? State() : State::open(Tree.Output);
  if (!Stored)
    return Stored.takeError();
  StringMap<StringRef> Written;
  for (const OutputFile &Output : Made.Outputs)
    if (Output.Text && (Output.Source == NoFile || !Tree.isHeld(Output.Path)))
      Written[Output.Path] = *Output.Text;
  std::vector<std::string> Sources;
  std::vector<std::string> Generated;
  for (const OutputFile &Wanted : Made.WholePort) {
    std::string Digest = digestOf(*Wanted.Text);
    auto Recorded = Stored->Data.Files.find(Wanted.Path);
    if (Written.contains(Wanted.Path) ||
        (Recorded != Stored->Data.Files.end() && Recorded->second.Digest == Digest) ||
        (Tree.Output.empty() &&
         expectedToOptional(digestOfFile(Made.Files.absolutePath(Wanted.Path))) == Digest))
      continue;
    (Wanted.Source == NoFile ? Generated : Sources).push_back(Wanted.Path);
  }
  return Sources.empty() ? Generated : Sources;
}

Error reportHalfPorted(const Request &Asked, PortedTree &Tree) {
  if (Tree.Only.empty() || Asked.Which == Command::Scan)
    return Error::success();
  Expected<std::vector<std::string>> Unported = findUnported(Tree);
  if (!Unported)
    return Unported.takeError();
  Tree.IsHalfPorted = !Unported->empty();
  if (!Tree.IsHalfPorted)
    return Error::success();
  std::vector<std::string> NowHip;
  for (const OutputFile &Output : Tree.Made.Outputs)
    if (Output.Source != NoFile && Output.Text)
      NowHip.push_back(Output.Path);
  std::string Message = "the tree will not build right for AMD, since these still need porting: " +
                        listSome(*Unported);
  if (!Tree.Chosen.KeepCuda.value_or(false) && !NowHip.empty())
    Message += "; nor for NVIDIA, since these are HIP: " + listSome(NowHip) +
               "; port the rest, or begin with a run with --keep-cuda so that every step builds";
  else
    Message += "; run again without --only";
  Tree.Made.Diagnostics.push_back(
      Diagnostic::about(Severity::Warning, Rule::HalfPorted,
                        Asked.Output.empty() ? Asked.Inputs.front() : Asked.Output, Message));
  if (is_contained(Tree.Chosen.Allowed, nameOf(Rule::HalfPorted)))
    Tree.Made.Diagnostics.pop_back();
  return Error::success();
}

} // namespace hipshift
