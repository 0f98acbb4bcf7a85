// An in-place run is recorded, with every old and new text, before it touches a file. Applying it,
// finishing it after a kill and undoing it are then one operation, in one direction or the other.

#include "Tree.h"
#include "hipshift/Store/Merge.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

static Expected<StringRef> neededText(State &Stored, const std::string &Digest) {
  Expected<std::optional<StringRef>> Text = Stored.text(Digest);
  if (!Text)
    return Text.takeError();
  if (!*Text)
    return createStringError("its recorded text is missing from " + StateFolder + "/texts");
  return **Text;
}

/// Takes one file from the text From to the text To, where an empty digest is no file. Returns
/// whether that is done, so that it need not be tried again.
static Expected<bool> moveFile(Tree &Folder, State &Stored, const Replacement &Each,
                               const std::string &From, const std::string &To) {
  std::optional<Content> Current;
  if (Error Bad = Folder.look(Each.Path).moveInto(Current))
    return Bad;
  std::string Digest = Current ? Current->Is.Digest : "";
  if (Digest == To || (!Current && !From.empty()))
    return true;
  if (Current && (Current->Is.Kind != EntryKind::File || From.empty())) {
    Folder.reportForeign(Each.Path);
    return true;
  }
  if (To.empty() && Digest == From)
    return Folder.remove(Each.Path);
  if (To.empty()) {
    Folder.report(Severity::Warning, "orphaned-edit", Each.Path,
                  "the port added this file, but it stays because it was edited by hand");
    return true;
  }
  StringRef Wanted;
  if (Error Bad = neededText(Stored, To).moveInto(Wanted))
    return Bad;
  std::string Text = Wanted.str();
  if (Digest != From) {
    StringRef Base;
    if (Error Bad = neededText(Stored, From).moveInto(Base))
      return Bad;
    if (Folder.reportConflict(Each.Path, Current->text()))
      return true;
    Text = mergeTexts(Base, Current->text(), Wanted);
    Folder.reportConflict(Each.Path, Text);
    ++Folder.Done.Merged;
  }
  Content New = Content::copyOf(EntryKind::File, Text, Current ? Current->Is.Mode : Each.Mode);
  return Folder.write(Each.Path, New, {0, Stored.staging(), /*Durable=*/Digest != From});
}

static Expected<Update> carryOutLastRun(Tree Folder, State &Stored) {
  if (Error Bad = Stored.save())
    return Bad;
  Manifest &Data = Stored.Data;
  bool Forwards = Data.LastRun == Phase::Applying;
  bool Complete = true;
  for (const Replacement &Each : Data.Runs.back()) {
    Expected<bool> Moved = Forwards ? moveFile(Folder, Stored, Each, Each.Before, Each.After)
                                    : moveFile(Folder, Stored, Each, Each.After, Each.Before);
    Complete &= Moved && *Moved;
    if (!Moved)
      Folder.reportCannotWrite(Each.Path, Moved.takeError());
  }
  if (Complete) {
    if (!Forwards)
      Data.Runs.pop_back();
    Data.LastRun = Phase::Finished;
  }
  if (Error Bad = Stored.finish())
    Folder.report(Severity::Failure, "unwritable-file", StateFolder, toString(std::move(Bad)));
  return std::move(Folder.Done);
}

static bool wasGenerated(const Manifest &Data, const std::string &Path, StringRef Digest) {
  auto Known = Data.Files.find(Path);
  if (Known != Data.Files.end() && Known->second.Digest == Digest)
    return true;
  return any_of(Data.Runs, [&](const std::vector<Replacement> &Run) {
    return any_of(Run, [&](const auto &Each) { return Each.Path == Path && Each.After == Digest; });
  });
}

/// Adds the replacement that one output needs, if any, to Run.
static Error planReplacement(Tree &Folder, State &Stored, const Port &Made,
                             const OutputFile &Output, std::vector<Replacement> &Run) {
  Replacement New{Output.Path, "", digestOf(*Output.Text), Output.Mode};
  std::optional<Content> Existing;
  if (Output.Source != NoFile)
    Existing = Content::copyOf(EntryKind::File, Made.Files[Output.Source].Text, Output.Mode);
  else if (Error Bad = Folder.look(Output.Path).moveInto(Existing))
    return Bad;
  if (Existing) {
    New.Before = Existing->Is.Digest;
    if (New.Before == New.After)
      return Error::success();
    if (Output.Source == NoFile && !wasGenerated(Stored.Data, New.Path, New.Before)) {
      if (!wasGenerated(Stored.Data, New.Path, New.After))
        Folder.reportForeign(New.Path);
      return Error::success();
    }
    if (Error Bad = Stored.keep(Existing->text()))
      return Bad;
  }
  Run.push_back(std::move(New));
  return Stored.keep(*Output.Text);
}

Expected<Update> updateInPlace(const Port &Made, const UpdateOptions &Options) {
  Expected<State> Stored = State::open(Options.Folder);
  if (!Stored)
    return Stored.takeError();
  Tree Folder(Options.Folder, Options.DryRun);
  std::vector<Replacement> Run;
  for (const OutputFile &Output : Made.Outputs)
    if (Error Bad =
            Output.Text ? planReplacement(Folder, *Stored, Made, Output, Run) : Error::success())
      return createFileError(Folder.full(Output.Path), std::move(Bad));
  Folder.Done.Unchanged = Made.Outputs.size() - Run.size();
  if (Run.empty() || Options.DryRun) {
    for (const Replacement &Each : Run)
      Folder.Done.Written.push_back(Each.Path);
    return std::move(Folder.Done);
  }
  if (!Made.BuildCommands.empty())
    Stored->Data.Build = {Options.Architectures, Made.BuildCommands};
  Stored->Data.Runs.push_back(std::move(Run));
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

Expected<Update> undoInPlace(StringRef Folder) {
  Expected<State> Stored = State::open(Folder);
  if (!Stored)
    return Stored.takeError();
  if (Stored->Data.Runs.empty())
    return createStringError("'" + Folder + "' has no in-place port to undo");
  Stored->Data.LastRun = Phase::Undoing;
  return carryOutLastRun(Tree(Folder, /*DryRun=*/false), *Stored);
}

} // namespace hipshift
