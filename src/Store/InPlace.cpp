// An in-place run is recorded, with every old and new text, before it touches a file. Applying it,
// finishing it after a kill and undoing it are then one operation, in one direction or the other.

#include "Tree.h"
#include "hipshift/Core/Findings.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Store/Merge.h"
#include "hipshift/Store/Origins.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

using Run = std::vector<Replacement>;

static Expected<std::string> readText(const Tree &Folder, StringRef Path) {
  Expected<std::optional<std::string>> Text = readMergeable(Folder.full(Path));
  if (!Text)
    return Text.takeError();
  if (!*Text)
    return createStringError("the file is no longer text");
  return std::move(**Text);
}

/// Takes one file from the text From to the text To, where an empty digest is no file. Returns
/// whether that is done, so that it need not be tried again.
static Expected<bool> moveFile(Tree &Folder, State &Stored, const Replacement &File,
                               const std::string &From, const std::string &To) {
  std::optional<Entry> Current;
  if (Error Bad = Folder.look(File.Path).moveInto(Current))
    return Bad;
  bool Undoes = Stored.Data.LastRun == Phase::Undoing;
  std::string Digest = Current ? Current->Digest : "";
  if (Digest == To || (!Current && !From.empty() && !Undoes))
    return true;
  if (Current && (Current->Kind != EntryKind::File || From.empty())) {
    Folder.reportForeign(File.Path);
    return !Undoes || File.IsAdded;
  }
  if (To.empty() && Digest == From)
    return Folder.remove(File.Path);
  if (To.empty()) {
    Folder.report(Severity::Warning, Rule::OrphanedEdit, File.Path,
                  "the port added this file, but it stays because it was edited by hand");
    return true;
  }
  StringRef Wanted;
  if (Error Bad = Stored.neededText(To).moveInto(Wanted))
    return Bad;
  std::string Text = Wanted.str();
  if (Current && Digest != From) {
    StringRef Base;
    if (Error Bad = Stored.neededText(From).moveInto(Base))
      return Bad;
    if (Error Bad = readText(Folder, File.Path).moveInto(Text))
      return Bad;
    if (Folder.reportConflict(File.Path, Text))
      return !Undoes;
    Text = mergeTexts(Base, Text, Wanted);
    Folder.reportConflict(File.Path, Text);
    ++Folder.Done.Merged;
  }
  Content New = Content::of(EntryKind::File, Text, Current ? Current->Mode : File.Mode);
  return Folder.write(File.Path, New, {0, Stored.staging(), /*Durable=*/Digest != From});
}

static Expected<Update> carryOutLastRun(Tree Folder, State &Stored) {
  if (Error Bad = Stored.save())
    return Bad;
  Manifest &Data = Stored.Data;
  bool Forwards = Data.LastRun == Phase::Applying;
  Run Unfinished;
  for (const Replacement &File : Data.Runs.back()) {
    Expected<bool> Moved = Forwards ? moveFile(Folder, Stored, File, File.Before, File.After)
                                    : moveFile(Folder, Stored, File, File.After, File.Before);
    if (!Moved || !*Moved)
      Unfinished.push_back(File);
    if (!Moved)
      Folder.reportCannotWrite(File.Path, Moved.takeError());
  }
  // What could not be taken back is still ported, and stays recorded for the next undo.
  if (!Forwards || Unfinished.empty())
    Data.LastRun = Phase::Finished;
  if (!Forwards && Unfinished.empty())
    Data.Runs.pop_back();
  else if (!Forwards)
    Data.Runs.back() = std::move(Unfinished);
  if (Error Bad = Stored.finish())
    Folder.report(Severity::Failure, Rule::UnwritableFile, StateFolder, toString(std::move(Bad)));
  return std::move(Folder.Done);
}

namespace {

/// Works out the replacements of a new run.
class Planner {
public:
  Planner(Tree &Folder, State &Stored, const Port &Made, const UpdateOptions &Options)
      : Folder(Folder), Stored(Stored), Made(Made), Options(Options) {
    for (const Run &Earlier : Stored.Data.Runs)
      for (const Replacement &File : Earlier)
        if (File.IsAdded)
          LastGenerated[File.Path] = File.Origin;
    for (const auto &[Path, Generated] : Stored.Data.Files)
      LastGenerated.try_emplace(Path, Generated.Digest);
  }

  /// If a source has been edited since it was read, that edit is merged like any later one.
  void planSource(const OutputFile &Output) {
    const std::string &Read = Made.Files[Output.Source].Text;
    if (*Output.Text == Read)
      return;
    auto Origin = Options.Origins.find(Output.Path);
    Planned.push_back({Output.Path, Stored.keep(Read), Stored.keep(*Output.Text), Output.Mode,
                       Stored.keep(Origin == Options.Origins.end() ? Read : Origin->second)});
  }

  Error planAdded(const OutputFile &Output) {
    std::string Generated = Stored.keep(*Output.Text);
    Replacement New{Output.Path, "", Generated, Output.Mode, Generated, /*IsAdded=*/true};
    std::optional<Entry> Existing;
    if (Error Bad = Folder.look(Output.Path).moveInto(Existing))
      return Bad;
    if (!Existing) {
      Planned.push_back(std::move(New));
      return Error::success();
    }
    std::string Last = LastGenerated.lookup(Output.Path);
    if (Existing->Digest == Generated || Last == Generated)
      return Error::success();
    std::optional<std::string> Text;
    std::optional<StringRef> Base;
    if (Existing->Kind == EntryKind::File)
      if (Error Bad = readMergeable(Folder.full(Output.Path)).moveInto(Text))
        return Bad;
    if (Error Bad = Stored.text(Last).moveInto(Base))
      return Bad;
    // A fresh clone of an in-place port has no state. There a header is ours if it says so, and the
    // build logic is, since its parts must fit each other.
    StringRef Path = Output.Path;
    bool IsBuildLogic = Path.split('/').first == SupportFolder && !Path.ends_with(".h");
    if (!Text || (!Base && !IsBuildLogic && !saysItIsGenerated(*Text))) {
      Folder.reportForeign(Output.Path);
      return Error::success();
    }
    if (Base && *Base != *Text) {
      if (Folder.reportConflict(Output.Path, *Text))
        return Error::success();
      std::string Merged = mergeTexts(*Base, *Text, *Output.Text);
      Folder.reportConflict(Output.Path, Merged);
      New.After = Stored.keep(Merged);
      ++Folder.Done.Merged;
    }
    New.Before = Stored.keep(*Text);
    Planned.push_back(std::move(New));
    return Error::success();
  }

  /// A file that was edited by hand stays, as the project's own.
  Error planRemoval(const std::string &Path) {
    std::optional<Entry> Existing;
    if (Error Bad = Folder.look(Path).moveInto(Existing))
      return Bad;
    auto Last = LastGenerated.find(Path);
    if (!Existing || (Last != LastGenerated.end() && Last->second != Existing->Digest))
      return Error::success();
    Expected<std::string> Text = readText(Folder, Path);
    if (!Text)
      return Text.takeError();
    Planned.push_back({Path, Stored.keep(*Text), "", Existing->Mode, "", /*IsAdded=*/true});
    return Error::success();
  }

  Run Planned;

private:
  Tree &Folder;
  State &Stored;
  const Port &Made;
  const UpdateOptions &Options;
  StringMap<std::string> LastGenerated; ///< The digest of each added file, without hand edits.
};

} // namespace

Expected<Update> updateInPlace(const Port &Made, const UpdateOptions &Options) {
  Expected<State> Stored = State::open(Options.Folder);
  if (!Stored)
    return Stored.takeError();
  Tree Folder(Options.Folder, Options.DryRun);
  Planner Plan(Folder, *Stored, Made, Options);
  StringSet<> Outputs;
  for (const OutputFile &Output : Made.Outputs) {
    Outputs.insert(Output.Path);
    if (Output.Source == NoFile) {
      if (Error Bad = Plan.planAdded(Output))
        return createFileError(Folder.full(Output.Path), std::move(Bad));
    } else if (Output.Text) {
      Plan.planSource(Output);
    }
  }
  Folder.Done.Unchanged = Made.Outputs.size() - Plan.Planned.size();
  for (const std::string &Path : Options.Added)
    if (!Outputs.contains(Path) && !Options.IsHeld(Path))
      if (Error Bad = Plan.planRemoval(Path))
        return createFileError(Folder.full(Path), std::move(Bad));
  if (Plan.Planned.empty() || Options.DryRun) {
    for (const Replacement &File : Plan.Planned)
      (File.After.empty() ? Folder.Done.Removed : Folder.Done.Written).push_back(File.Path);
    return std::move(Folder.Done);
  }
  if (!Made.BuildCommands.empty())
    Stored->Data.Build = {Options.Architectures, Made.BuildCommands};
  Stored->Data.Runs.push_back(std::move(Plan.Planned));
  Stored->Data.LastRun = Phase::Applying;
  return carryOutLastRun(std::move(Folder), *Stored);
}

Expected<Update> finishInPlace(StringRef Folder) {
  Expected<State> Stored = State::open(Folder);
  if (!Stored)
    return Stored.takeError();
  if (Stored->Data.LastRun == Phase::Finished)
    return Update();
  return carryOutLastRun(Tree(Folder, /*DryRun=*/false), *Stored);
}

/// Undoes those files of one run that are chosen. They become a run of their own, and the last.
static Expected<Update> undoPart(Tree Folder, State &Stored, Run &From,
                                 function_ref<bool(const Replacement &)> IsChosen) {
  Run Chosen;
  copy_if(From, std::back_inserter(Chosen), IsChosen);
  erase_if(From, IsChosen);
  erase_if(Stored.Data.Runs, [](const Run &Left) { return Left.empty(); });
  Stored.Data.Runs.push_back(std::move(Chosen));
  Stored.Data.LastRun = Phase::Undoing;
  return carryOutLastRun(std::move(Folder), Stored);
}

/// Why the original of a file cannot be restored now. Empty if it can.
static Expected<StringRef> findObstacle(Tree &Folder, const Replacement &File) {
  if (File.IsAdded)
    return "";
  std::optional<Entry> Current;
  if (Error Bad = Folder.look(File.Path).moveInto(Current))
    return Bad;
  if (!Current)
    return "this file was renamed or deleted";
  if (Current->Kind != EntryKind::File)
    return "a link or a folder has taken this file's place";
  Expected<std::optional<std::string>> Text = readMergeable(Folder.full(File.Path));
  if (!Text)
    return Text.takeError();
  if (!*Text)
    return "this file is no longer text";
  return findConflict(**Text) ? "this file holds a conflict that is not resolved" : "";
}

Expected<Update> undoInPlace(StringRef Path) {
  Expected<State> Stored = State::open(Path);
  if (!Stored)
    return Stored.takeError();
  if (Stored->Data.Runs.empty())
    return createStringError("'" + Path +
                             "' has no in-place port to undo; for files that were converted in its "
                             "subfolders, name the files");
  Tree Folder(Path, /*DryRun=*/false);
  if (Stored->Data.LastRun == Phase::Undoing)
    return carryOutLastRun(std::move(Folder), *Stored);
  // A run of which nothing can be restored now does not keep the earlier ones from being undone.
  StringSet<> Stuck;
  for (Run &Last : reverse(Stored->Data.Runs)) {
    for (const Replacement &File : Last) {
      Expected<StringRef> Obstacle = findObstacle(Folder, File);
      std::string Cause = Obstacle ? Obstacle->str() : causeOf(Obstacle.takeError());
      if (!Cause.empty() && Stuck.insert(File.Path).second)
        Folder.report(Severity::Failure, Rule::OriginalKept, File.Path,
                      Cause + ", so its original stays in " + StateFolder +
                          "; put the file back and undo again, or name it to 'hipshift undo' to "
                          "get the original");
    }
    auto CanGo = [&](const Replacement &File) { return !Stuck.contains(File.Path); };
    if (any_of(Last, CanGo))
      return undoPart(std::move(Folder), *Stored, Last, CanGo);
  }
  return std::move(Folder.Done);
}

Expected<std::optional<Update>> undoFile(StringRef Folder, StringRef Path) {
  Expected<State> Stored = State::open(Folder);
  if (!Stored)
    return Stored.takeError();
  auto IsNamed = [&](const Replacement &File) { return File.Path == Path; };
  for (Run &Last : reverse(Stored->Data.Runs))
    if (any_of(Last, IsNamed))
      return undoPart(Tree(Folder, /*DryRun=*/false), *Stored, Last, IsNamed);
  return std::nullopt;
}

} // namespace hipshift
