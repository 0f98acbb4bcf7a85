// `port`: to a folder, in place, or as a patch.

#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "OutputFolder.h"
#include "Summary.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Project/Git.h"
#include "hipshift/Report/Reports.h"
#include "hipshift/Store/State.h"
#include "hipshift/Store/Update.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

static Error checkIsFolder(const std::string &Source) {
  sys::fs::file_status Status;
  if (std::error_code Failed = sys::fs::status(Source, Status))
    return createFileError(Source, Failed);
  if (!sys::fs::is_directory(Status))
    return usageError("'" + Source + "' is not a folder; 'hipshift convert' takes single files");
  return Error::success();
}

static Error checkMode(const Request &Asked) {
  int Modes = !Asked.Output.empty() + Asked.InPlace + Asked.Diff;
  if (Modes != 1)
    return usageError(Twine(Modes ? "give only" : "say where the port goes, with") +
                      " one of -o OUT, --in-place and --diff");
  if (Asked.Check && Asked.Diff)
    return usageError("--check goes with -o OUT or --in-place, not with --diff");
  return checkIsFolder(Asked.Inputs.front());
}

/// OUT with no links in it, if no write to it can reach a file of SRC.
static Expected<std::string> checkedOutput(const std::string &Source, const std::string &Output) {
  std::string From;
  std::string To;
  if (Error Bad = joinErrors(resolvePath(Source).moveInto(From), resolvePath(Output).moveInto(To)))
    return Bad;
  if (From == To)
    return usageError("'" + Output + "' is the project itself; name another folder, or --in-place");
  if (isWithin(From, To))
    return usageError("'" + Output + "' holds the project '" + Source + "'; name another folder");
  if (sys::fs::exists(To) && !sys::fs::is_directory(To))
    return usageError("'" + Output + "' exists and is not a folder");
  std::error_code Absent;
  sys::fs::directory_iterator First(To, Absent);
  if (First == sys::fs::directory_iterator() || !isWithin(To, From))
    return To;
  // Inside the project, only an earlier port may be written to, even one that was cut short.
  Expected<State> Stored = State::open(Output);
  if (!Stored)
    return Stored.takeError();
  bool HoldsOnlyState = !Absent && First->path() == To + "/" + StateFolder.str() &&
                        First.increment(Absent) == sys::fs::directory_iterator();
  if (!HoldsOnlyState && Stored->Data.Files.empty() && Stored->Data.Pending.empty())
    return usageError("'" + Output + "' holds files of the project; name a new folder");
  return To;
}

static Exit finishCheck(const PortedTree &Tree, const std::string &Folder, const Update &Needed,
                        const Console &Screen) {
  Screen.report(Tree.Made.Files, Needed.Diagnostics);
  std::string List;
  for (const std::string &Path : Needed.Written)
    List += "  would write " + printable(Path) + "\n";
  for (const std::string &Path : Needed.Removed)
    List += "  would remove " + printable(Path) + "\n";
  bool IsStale = !List.empty() || exitCodeFor(Needed.Diagnostics) != Exit::Done;
  Screen.tell("The port in " + printable(Folder) +
              (IsStale ? " is out of date.\n" : " is up to date.\n") + List +
              describeSilenced(Tree.Made, Tree.Chosen));
  Exit Code = exitCodeFor(Tree.Made, Tree.Chosen);
  return IsStale && Code != Exit::Failed ? Exit::OutOfDate : Code;
}

/// The base of a merge that the state does not hold: an old version of a copied file, from SRC's
/// repository, or an old base, from OUT's.
static Expected<std::optional<std::string>> findOldText(StringRef Source, StringRef Output,
                                                        StringRef Path, StringRef Digest) {
  auto IsWanted = [&](StringRef Text) { return digestOf(Text) == Digest; };
  for (const auto &[Folder, Name] :
       {std::pair(Source, Path.str()), {Output, State::basePath(Path)}, {Output, Path.str()}}) {
    std::optional<GitFolder> Git;
    std::optional<std::string> Text;
    if (Error Bad = GitFolder::open(Folder).moveInto(Git))
      return Bad;
    if (Error Bad = Git ? Git->findVersion(Name, IsWanted).moveInto(Text) : Error::success())
      return Bad;
    if (Text)
      return Text;
  }
  return std::nullopt;
}

static UpdateOptions updateOptions(const Request &Asked, const PortedTree &Tree,
                                   const std::string &Folder) {
  UpdateOptions Options{Folder, Asked.Check, Tree.Architectures};
  Options.IsHeld = [&Tree](StringRef Path) { return Tree.isHeld(Path); };
  if (!Asked.InPlace) {
    if (!is_contained(Tree.Chosen.KeptIgnored, "*"))
      Options.FindOldText = [&Tree](StringRef Path, StringRef Digest) {
        return findOldText(Tree.Made.Files.root(), Tree.Output, Path, Digest);
      };
    return Options;
  }
  for (const File &Read : Tree.Made.Files)
    if (Read.WasPorted)
      Options.Origins[Read.Path] = Tree.Restored.originOf(Read);
  if (!Tree.Restored.mayNeedAddedFiles())
    Options.Added = Tree.Added;
  return Options;
}

/// Stores a port, or checks the one that is stored, and reports.
static Expected<Exit> store(const Request &Asked, PortedTree &Tree, const std::string &Folder,
                            const Console &Screen) {
  if (!Asked.InPlace) {
    if (Error Bad = Asked.Force ? Error::success() : checkSameProject(Asked, Tree))
      return Bad;
    if (Error Bad = keepIgnoring(Tree.Made))
      return Bad;
  }
  Expected<Update> Done =
      (Asked.InPlace ? updateInPlace : updateFolder)(Tree.Made, updateOptions(Asked, Tree, Folder));
  if (!Done)
    return Done.takeError();
  if (Error Bad = Asked.InPlace ? Error::success() : countHandFixes(Asked, Screen, Tree))
    return Bad;
  Screen.report(Tree.Made.Files, Tree.Made.Diagnostics);
  if (Asked.Check)
    return finishCheck(Tree, Folder, *Done, Screen);
  Screen.report(Tree.Made.Files, Done->Diagnostics);
  append_range(Tree.Made.Diagnostics, Done->Diagnostics);
  summarise(Tree, Folder, *Done, Screen);
  if (Asked.InPlace && !Done->Written.empty())
    Screen.tell("Take it back with:\n  " + commandOn("undo", Folder) + "\n");
  return exitCodeFor(Tree.Made, Tree.Chosen);
}

static Expected<Exit> portToFolder(const Request &Asked, const Console &Screen) {
  Expected<std::string> Resolved = checkedOutput(Asked.Inputs.front(), Asked.Output);
  if (!Resolved)
    return Resolved.takeError();
  // State that cannot be used is reported before the long part.
  if (Error Bad = State::open(Asked.Output).takeError())
    return Bad;
  Expected<PortedTree> Tree = portTree(Asked, Screen, *Resolved);
  if (!Tree)
    return Tree.takeError();
  if (Asked.Check && !sys::fs::exists(*Resolved))
    return store(Asked, *Tree, Asked.Output, Screen);
  if (std::error_code Failed = sys::fs::create_directories(*Resolved, true, sys::fs::all_all))
    return createFileError(Asked.Output, Failed);
  Expected<FolderLock> Lock = lockFolder(Asked.Output, Screen);
  if (!Lock)
    return Lock.takeError();
  return store(Asked, *Tree, Asked.Output, Screen);
}

static Expected<Exit> portInPlace(const Request &Asked, const Console &Screen) {
  const std::string &Folder = Asked.Inputs.front();
  Expected<FolderLock> Lock = lockFolder(Folder, Screen);
  if (!Lock)
    return Lock.takeError();
  if (!Asked.Check) {
    Expected<Update> Resumed = finishInPlace(Folder);
    if (!Resumed)
      return Resumed.takeError();
    Screen.report({}, Resumed->Diagnostics);
    if (exitCodeFor(Resumed->Diagnostics) != Exit::Done)
      return Exit::Failed;
    if (!Resumed->Written.empty())
      Screen.tell("Finished an interrupted run: " + describeUpdate(*Resumed) + ".\n");
  }
  Expected<PortedTree> Tree = portTree(Asked, Screen);
  if (!Tree)
    return Tree.takeError();
  return store(Asked, *Tree, Folder, Screen);
}

/// Makes each generated file that the project already has an edit of that file.
static Error adoptExistingFiles(Port &Made) {
  for (OutputFile &Output : Made.Outputs) {
    std::string Absolute = Made.Files.absolutePath(Output.Path);
    if (Output.Source != NoFile || !sys::fs::is_regular_file(Absolute))
      continue;
    File Loaded;
    if (Error Bad = readWhole(Absolute).moveInto(Loaded.Text))
      return Bad;
    Loaded.Path = "/" + Output.Path; // The set may have the relative path, with no text.
    Output.Source = Made.Files.add(std::move(Loaded));
  }
  return Error::success();
}

static Expected<Exit> portToPatch(const Request &Asked, const Console &Screen) {
  Expected<PortedTree> Tree = portTree(Asked, Screen);
  if (!Tree)
    return Tree.takeError();
  if (Error Bad = adoptExistingFiles(Tree->Made))
    return Bad;
  Screen.report(Tree->Made.Files, Tree->Made.Diagnostics);
  printPatch(outs(), Tree->Made);
  outs().flush();
  summarise(*Tree, "", {}, Screen);
  return exitCodeFor(Tree->Made, Tree->Chosen);
}

Expected<Exit> runPort(const Request &Asked) {
  if (Error Bad = checkMode(Asked))
    return Bad;
  if (Asked.Verify)
    return runVerifiedPort(Asked);
  Console Screen(Asked);
  if (Asked.Diff)
    return portToPatch(Asked, Screen);
  return Asked.InPlace ? portInPlace(Asked, Screen) : portToFolder(Asked, Screen);
}

} // namespace hipshift
