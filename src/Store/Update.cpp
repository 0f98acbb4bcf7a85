#include "Tree.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Store/Merge.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

/// Beside a hand-edited file that cannot be merged, this holds the new version.
constexpr StringLiteral NewVersionSuffix = ".hipshift-new";
/// A copied file of more bytes is taken for data, of which no merge base is kept.
constexpr size_t MaxCopiedBase = 128 << 10;

namespace {

struct PlannedWrite {
  std::string Path; ///< Of the output, which is not where it goes if Beside.
  Entry Generated;
  Content New;
  bool Beside = false;
  std::optional<sys::TimePoint<>> Modified = {};
};

class Updater {
public:
  Updater(const Port &Made, const UpdateOptions &Options, State Stored)
      : Made(Made), Options(Options), Stored(std::move(Stored)),
        Folder(Options.Folder, Options.DryRun) {}

  Expected<Update> run();

private:
  void settlePending();
  void removeObsolete();
  bool removeIfUnedited(const std::string &Path, const Entry &Last);
  std::optional<Content> contentOf(const OutputFile &Output);
  Error plan(const OutputFile &Output);
  Error planOverExisting(const std::string &Path, const Content &Wanted, const Content &Current);
  Error planMerge(const std::string &Path, const Content &Wanted, const Content &Current,
                  unsigned Mode);
  void reportUnmergeable(const std::string &Path);
  Error carryOut();

  const Port &Made;
  const UpdateOptions &Options;
  State Stored;
  Tree Folder;
  StringMap<const OutputFile *> Outputs;
  std::vector<PlannedWrite> Writes;
};

} // namespace

static bool isOfKind(const Port &Made, const OutputFile &Output, FileKind Kind) {
  return !Output.Text && Made.Files[Output.Source].Kind == Kind;
}

void Updater::settlePending() {
  for (const auto &[Path, Write] : std::exchange(Stored.Data.Pending, {})) {
    Expected<std::optional<Content>> Current = Folder.look(Path);
    if (!Current)
      Folder.reportCannotWrite(Path, Current.takeError());
    else if (*Current && (*Current)->Is.Digest == Write.Written)
      Stored.Data.Files[Path] = Write.Generated;
  }
}

/// Returns whether the manifest can forget the path.
bool Updater::removeIfUnedited(const std::string &Path, const Entry &Last) {
  Expected<std::optional<Content>> Current = Folder.look(Path);
  if (!Current) {
    Folder.reportCannotWrite(Path, Current.takeError());
    return false;
  }
  if (!*Current)
    return true;
  if (!(*Current)->Is.sameContent(Last)) {
    Folder.report(Severity::Warning, Rule::OrphanedEdit, Path,
                  "this file is no longer part of the port, but stays because it was edited by "
                  "hand; carry the edits over if its source was renamed, then delete it");
    return true;
  }
  std::error_code Failed;
  if (Last.Kind == EntryKind::Folder &&
      sys::fs::directory_iterator(Folder.full(Path), Failed) != sys::fs::directory_iterator())
    return true;
  return Folder.remove(Path);
}

void Updater::removeObsolete() {
  std::map<std::string, Entry> &Files = Stored.Data.Files;
  for (auto It = Files.begin(); It != Files.end();) {
    const auto &[Path, Last] = *It;
    const OutputFile *Output = Outputs.lookup(Path);
    bool Stays =
        Options.IsHeld(Path) || (Output && (Last.Kind != EntryKind::Folder ||
                                            isOfKind(Made, *Output, FileKind::EmptyFolder)));
    It = !Stays && removeIfUnedited(Path, Last) ? Files.erase(It) : std::next(It);
  }
}

std::optional<Content> Updater::contentOf(const OutputFile &Output) {
  auto View = [&](EntryKind Kind, StringRef Text) {
    return Content::of(Kind, MemoryBuffer::getMemBuffer(Text, "", false), Output.Mode);
  };
  if (Output.Text)
    return View(EntryKind::File, *Output.Text);
  const File &Source = Made.Files[Output.Source];
  if (Source.Kind == FileKind::EmptyFolder)
    return View(EntryKind::Folder, "");
  if (Source.Kind != FileKind::Other)
    return View(Source.Kind == FileKind::Link ? EntryKind::Link : EntryKind::File, Source.Text);
  auto Buffer = readFile(Made.Files.absolutePath(Source.Path));
  if (Buffer)
    return Content::of(EntryKind::File, std::move(*Buffer), Output.Mode);
  Folder.Done.Diagnostics.push_back(
      Diagnostic::about(Severity::Failure, Rule::UnreadableFile, Source.DisplayPath,
                        "cannot read: " + causeOf(Buffer.takeError())));
  return std::nullopt;
}

void Updater::reportUnmergeable(const std::string &Path) {
  Folder.report(Severity::Failure, Rule::MergeConflict, Path,
                "this file was changed both by hand and upstream, and cannot be merged; the new "
                "version is beside it as *" +
                    NewVersionSuffix + ", so keep one of the two and delete the other");
}

Error Updater::planMerge(const std::string &Path, const Content &Wanted, const Content &Current,
                         unsigned Mode) {
  const Entry &Last = Stored.Data.Files[Path];
  Expected<std::optional<StringRef>> Base = Stored.text(Last.Digest);
  if (!Base)
    return Base.takeError();
  if (!*Base || Last.Kind != EntryKind::File || !Wanted.isText() || !Current.isText()) {
    reportUnmergeable(Path);
    Writes.push_back({Path, Wanted.Is, Wanted, /*Beside=*/true});
    return Error::success();
  }
  std::string Merged = mergeTexts(**Base, Current.text(), Wanted.text());
  Folder.reportConflict(Path, Merged);
  if (Merged == Current.text() && Mode == Current.Is.Mode) {
    Stored.Data.Files[Path] = Wanted.Is;
    ++Folder.Done.Unchanged;
    return Error::success();
  }
  ++Folder.Done.Merged;
  Writes.push_back({Path, Wanted.Is, Content::copyOf(EntryKind::File, Merged, Mode)});
  return Error::success();
}

Error Updater::planOverExisting(const std::string &Path, const Content &Wanted,
                                const Content &Current) {
  auto Known = Stored.Data.Files.find(Path);
  if (Known == Stored.Data.Files.end()) {
    if (!Current.Is.sameContent(Wanted.Is)) {
      Folder.reportForeign(Path);
      return Error::success();
    }
    Known = Stored.Data.Files.emplace(Path, Wanted.Is).first;
  }
  Entry &Last = Known->second;
  bool IsEdited = !Current.Is.sameContent(Last) && !Current.Is.sameContent(Wanted.Is);
  if (IsEdited && Current.isText() && Folder.reportConflict(Path, Current.text()))
    return Error::success();
  bool KeepsMode = Last.Mode == Wanted.Is.Mode && Current.Is.Kind == Wanted.Is.Kind;
  unsigned Mode = KeepsMode ? Current.Is.Mode : Wanted.Is.Mode;
  if (IsEdited && !Last.sameContent(Wanted.Is))
    return planMerge(Path, Wanted, Current, Mode);
  if (IsEdited && sys::fs::exists(Folder.full(Path) + NewVersionSuffix))
    reportUnmergeable(Path);

  Content New = IsEdited ? Current : Wanted;
  New.Is.Mode = Mode;
  if (New.Is.sameContent(Current.Is) &&
      (Mode == Current.Is.Mode || New.Is.Kind != EntryKind::File)) {
    Last = Wanted.Is;
    ++Folder.Done.Unchanged;
  } else {
    Writes.push_back({Path, Wanted.Is, std::move(New)});
  }
  return Error::success();
}

Error Updater::plan(const OutputFile &Output) {
  const std::string &Path = Output.Path;
  auto Known = Stored.Data.Files.find(Path);
  bool IsKnown = Known != Stored.Data.Files.end();
  if (IsKnown && Output.Source != NoFile && Options.IsHeld(Path))
    return Error::success();
  // The project may have a file or link with the name of the support folder.
  const OutputFile *Top = Outputs.lookup(StringRef(Path).split('/').first);
  if (Top && Top != &Output && !isOfKind(Made, *Top, FileKind::EmptyFolder)) {
    Folder.reportCannotWrite(Path, createStringError("rename the project's '" + Top->Path + "'"));
    return Error::success();
  }
  std::optional<Content> Wanted = contentOf(Output);
  if (!Wanted)
    return Error::success();
  bool IsCopy = isOfKind(Made, Output, FileKind::Other);
  bool IsNewBase = !IsKnown || !Known->second.sameContent(Wanted->Is);
  if (IsNewBase && (!IsCopy || Wanted->text().size() <= MaxCopiedBase) && Wanted->isText())
    if (Error Bad = Stored.keep(Wanted->text()))
      return Bad;

  Expected<std::optional<Content>> Current = Folder.look(Path);
  if (!Current) {
    Folder.reportCannotWrite(Path, Current.takeError());
    return Error::success();
  }
  if (*Current)
    return planOverExisting(Path, *Wanted, **Current);
  Writes.push_back({Path, Wanted->Is, *Wanted});
  // A first copy keeps its age, so that Make rebuilds the objects that nvcc left in the tree.
  sys::fs::file_status Status;
  if (IsCopy && !IsKnown && !sys::fs::status(Made.Files.absolutePath(Path), Status))
    Writes.back().Modified = Status.getLastModificationTime();
  return Error::success();
}

Error Updater::carryOut() {
  for (const PlannedWrite &Each : Writes)
    if (!Each.Beside)
      Stored.Data.Pending[Each.Path] = {Each.Generated, Each.New.Is.Digest};
  if (!Options.DryRun && !Writes.empty())
    if (Error Bad = Stored.save())
      return Bad;
  for (const PlannedWrite &Each : Writes) {
    WriteOptions How;
    How.Staging = Stored.staging();
    How.Durable = Each.New.Is.Digest != Each.Generated.Digest;
    How.Modified = Each.Modified;
    if (Folder.write(Each.Beside ? Each.Path + NewVersionSuffix.str() : Each.Path, Each.New, How))
      Stored.Data.Files[Each.Path] = Each.Generated;
  }
  Stored.Data.Pending.clear();
  if (!Options.DryRun && Stored.isDirty())
    if (Error Bad = Stored.finish())
      Folder.report(Severity::Failure, Rule::UnwritableFile, StateFolder, toString(std::move(Bad)));
  return Error::success();
}

Expected<Update> Updater::run() {
  for (const OutputFile &Output : Made.Outputs)
    Outputs[Output.Path] = &Output;
  settlePending();
  removeObsolete();
  for (const OutputFile &Output : Made.Outputs)
    if (Error Bad = plan(Output))
      return Bad;
  if (!Made.BuildCommands.empty())
    Stored.Data.Build = {Options.Architectures, Made.BuildCommands};
  if (Error Bad = carryOut())
    return Bad;
  return std::move(Folder.Done);
}

Expected<Update> updateFolder(const Port &Made, const UpdateOptions &Options) {
  Expected<State> Stored = State::open(Options.Folder);
  if (!Stored)
    return Stored.takeError();
  return Updater(Made, Options, std::move(*Stored)).run();
}

} // namespace hipshift
