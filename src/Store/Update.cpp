#include "Tree.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Store/Merge.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// How many new versions may wait beside one file that cannot be merged.
constexpr unsigned MostBeside = 20;
/// How many earlier versions of a file are recognised when they are put back.
constexpr size_t MostEarlier = 8;

namespace {

struct PlannedWrite {
  std::string Path;
  Entry Generated;
  Content New;
  std::string Beside = {}; ///< Where it goes, if not to Path.
  std::optional<sys::TimePoint<>> Modified = {};
};

class Updater {
public:
  Updater(const Port &Made, const UpdateOptions &Options, State Stored)
      : Made(Made), Options(Options), Stored(std::move(Stored)),
        Folder(Options.Folder, Options.DryRun) {}

  Expected<Update> run();

private:
  Error settlePending();
  void forgetTextsOfCopies();
  void removeObsolete();
  bool removeIfUnedited(const std::string &Path, const Entry &Last);
  std::optional<Content> contentOf(const OutputFile &Output, bool NeedsDigest);
  Error plan(const OutputFile &Output);
  Error planOverExisting(const std::string &Path, Content Wanted, const Entry &Current);
  Error planOverEdited(const std::string &Path, Content Wanted, const Entry &Current,
                       const Entry &Last, unsigned Mode);
  Expected<std::optional<std::string>> findBase(const std::string &Path, const Entry &Last);
  void planBeside(const std::string &Path, const Content &Wanted);
  void reportUnmergeable(const std::string &Path, const std::string &Beside);
  Error keepFoldersPrivate();
  Error carryOut();

  const Port &Made;
  const UpdateOptions &Options;
  State Stored;
  Tree Folder;
  StringMap<const OutputFile *> Outputs;
  std::vector<PlannedWrite> Writes;
  std::deque<std::string> MergedTexts;
};

} // namespace

static bool isOfKind(const Port &Made, const OutputFile &Output, FileKind Kind) {
  return !Output.Text && Made.Files[Output.Source].Kind == Kind;
}

/// Where a new version goes when the file cannot be merged. Number counts from 1.
static std::string besidePath(const std::string &Path, unsigned Number) {
  return Path + ".hipshift-new" + (Number > 1 ? "." + utostr(Number) : "");
}

/// Notes in the record of a file's new version which version that replaces.
static void supersede(Entry &New, const Entry &OnDisk, const Entry &Generated) {
  New.Earlier.push_back({OnDisk.Digest, Generated.Digest});
  if (New.Earlier.size() > MostEarlier)
    New.Earlier.erase(New.Earlier.begin(), New.Earlier.end() - MostEarlier);
}

Error Updater::settlePending() {
  for (const auto &[Path, Write] : std::exchange(Stored.Data.Pending, {})) {
    Expected<std::optional<Entry>> Current = Folder.look(Path);
    if (!Current) {
      Folder.reportCannotWrite(Path, Current.takeError());
      continue;
    }
    if (!*Current || (*Current)->Digest != Write.Written)
      continue;
    Stored.Data.Files[Path] = Write.Generated;
    if (!Write.Generated.HasBase || Write.Written != Write.Generated.Digest)
      continue;
    Expected<std::optional<std::string>> Text = readMergeable(Folder.full(Path));
    if (!Text)
      return Text.takeError();
    Stored.keep(Text->value_or(""));
  }
  return Error::success();
}

/// Format 1 kept them. They stay in memory, for the merges of this run.
void Updater::forgetTextsOfCopies() {
  for (auto &[Path, Last] : Stored.Data.Files) {
    const OutputFile *Output = Outputs.lookup(Path);
    const File *Source = Made.Files.find(Path);
    if (!Last.HasBase || (Output && Output->Source == NoFile))
      continue;
    if (!Source)
      Last.HasBase = StringRef(Path).starts_with("hipshift/");
    else if (Source->IsIgnored || Source->Kind == FileKind::Other)
      Last.HasBase = false;
    else
      Last.HasBase = Last.Digest != digestOf(Source->Text);
  }
}

/// Returns whether the manifest can forget the path.
bool Updater::removeIfUnedited(const std::string &Path, const Entry &Last) {
  Expected<std::optional<Entry>> Current = Folder.look(Path);
  if (!Current) {
    Folder.reportCannotWrite(Path, Current.takeError());
    return false;
  }
  if (!*Current)
    return true;
  if (!(*Current)->sameContent(Last)) {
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

std::optional<Content> Updater::contentOf(const OutputFile &Output, bool NeedsDigest) {
  if (Output.Text)
    return Content::of(EntryKind::File, *Output.Text, Output.Mode);
  const File &Source = Made.Files[Output.Source];
  if (Source.Kind == FileKind::EmptyFolder)
    return Content::of(EntryKind::Folder, "", Output.Mode);
  if (Source.Kind != FileKind::Other)
    return Content::of(Source.Kind == FileKind::Link ? EntryKind::Link : EntryKind::File,
                       Source.Text, Output.Mode);
  std::string From = Made.Files.absolutePath(Source.Path);
  Expected<std::string> Digest = NeedsDigest ? digestOfFile(From) : std::string();
  if (Digest)
    return Content{{EntryKind::File, std::move(*Digest), Output.Mode}, {}, std::move(From)};
  Folder.Done.Diagnostics.push_back(
      Diagnostic::about(Severity::Failure, Rule::UnreadableFile, Source.DisplayPath,
                        "cannot read: " + causeOf(Digest.takeError())));
  return std::nullopt;
}

void Updater::reportUnmergeable(const std::string &Path, const std::string &Beside) {
  Folder.report(Severity::Failure, Rule::MergeConflict, Path,
                "this file was changed both by hand and upstream, and cannot be merged; the new "
                "version is beside it as '" +
                    sys::path::filename(Beside) + "', so keep one of the two and delete the other");
}

/// An earlier new version is replaced only if the user has not begun to work in it.
void Updater::planBeside(const std::string &Path, const Content &Wanted) {
  for (unsigned Number : seq_inclusive(1U, MostBeside)) {
    std::string Beside = besidePath(Path, Number);
    Expected<std::optional<Entry>> Waiting = Folder.look(Beside);
    if (!Waiting)
      return Folder.reportCannotWrite(Beside, Waiting.takeError());
    if (!*Waiting || (*Waiting)->sameContent(Stored.Data.Files[Path]) ||
        (*Waiting)->sameContent(Wanted.Is)) {
      reportUnmergeable(Path, Beside);
      Writes.push_back({Path, Wanted.Is, Wanted, Beside});
      return;
    }
  }
  Folder.reportCannotWrite(
      Path, createStringError("too many edited *.hipshift-new files wait beside it; delete some"));
}

Expected<std::optional<std::string>> Updater::findBase(const std::string &Path, const Entry &Last) {
  if (Last.Kind != EntryKind::File)
    return std::nullopt;
  Expected<std::optional<StringRef>> Kept = Stored.text(Last.Digest);
  if (!Kept)
    return Kept.takeError();
  if (*Kept)
    return (*Kept)->str();
  if (!Options.FindOldText)
    return std::nullopt;
  return Options.FindOldText(Path, Last.Digest);
}

Error Updater::planOverEdited(const std::string &Path, Content Wanted, const Entry &Current,
                              const Entry &Last, unsigned Mode) {
  std::optional<std::string> Edited;
  if (Current.Kind == EntryKind::File)
    if (Error Bad = readMergeable(Folder.full(Path)).moveInto(Edited))
      return Bad;
  if (Edited && Folder.reportConflict(Path, *Edited))
    return Error::success();
  Content New{Current, {}, Folder.full(Path)};
  if (Last.sameContent(Wanted.Is)) {
    for (unsigned Number : reverse(seq_inclusive(1U, MostBeside)))
      if (sys::fs::exists(Folder.full(besidePath(Path, Number)))) {
        reportUnmergeable(Path, besidePath(Path, Number));
        break;
      }
  } else {
    std::optional<std::string> Upstream = Wanted.Text.str();
    std::optional<std::string> Base;
    if (!Wanted.CopyOf.empty())
      if (Error Bad = readMergeable(Wanted.CopyOf).moveInto(Upstream))
        return Bad;
    if (Edited && Upstream && Wanted.Is.Kind == EntryKind::File)
      if (Error Bad = findBase(Path, Last).moveInto(Base))
        return Bad;
    if (!Base) {
      planBeside(Path, Wanted);
      return Error::success();
    }
    New = Content::of(EntryKind::File,
                      MergedTexts.emplace_back(mergeTexts(*Base, *Edited, *Upstream)), Mode);
    // To go back to one's own version is one way to resolve a conflict.
    if (!Folder.reportConflict(Path, New.Text) && !New.Is.sameContent(Current))
      supersede(Wanted.Is, Current, Last);
    Folder.Done.Merged += !New.Is.sameContent(Current);
  }
  New.Is.Mode = Mode;
  if (New.Is.sameContent(Current) && (Mode == Current.Mode || Current.Kind != EntryKind::File)) {
    Stored.Data.Files[Path] = Wanted.Is;
    ++Folder.Done.Unchanged;
  } else {
    Writes.push_back({Path, Wanted.Is, std::move(New)});
  }
  return Error::success();
}

Error Updater::planOverExisting(const std::string &Path, Content Wanted, const Entry &Current) {
  auto Known = Stored.Data.Files.find(Path);
  if (Known == Stored.Data.Files.end() && !Current.sameContent(Wanted.Is)) {
    Folder.reportForeign(Path);
    return Error::success();
  }
  Entry Last = Known == Stored.Data.Files.end() ? Wanted.Is : Known->second;
  bool IsCurrent = Current.sameContent(Wanted.Is);
  // A version that an earlier run replaced is no hand edit. It is merged from its own base.
  auto PutBack = find_if(Wanted.Is.Earlier, [&](const EarlierVersion &Version) {
    return Version.OnDisk == Current.Digest;
  });
  if (PutBack != Wanted.Is.Earlier.end()) {
    if (!IsCurrent && !Current.sameContent(Last)) {
      Last.Digest = PutBack->Generated;
      if (!Last.sameContent(Wanted.Is))
        Folder.report(Severity::Warning, Rule::OlderVersion, Path,
                      "this file was put back to an older version of the port, which lacks "
                      "later changes to its source; porting brings them in again");
    }
    Wanted.Is.Earlier.erase(PutBack);
  }
  bool KeepsMode = Last.Mode == Wanted.Is.Mode && Current.Kind == Wanted.Is.Kind;
  unsigned Mode = KeepsMode ? Current.Mode : Wanted.Is.Mode;
  if (!IsCurrent && !Current.sameContent(Last))
    return planOverEdited(Path, std::move(Wanted), Current, Last, Mode);
  if (IsCurrent && (Mode == Current.Mode || Current.Kind != EntryKind::File)) {
    Stored.Data.Files[Path] = Wanted.Is;
    ++Folder.Done.Unchanged;
    return Error::success();
  }
  if (!IsCurrent)
    supersede(Wanted.Is, Current, Last);
  Writes.push_back({Path, Wanted.Is, Wanted});
  Writes.back().New.Is.Mode = Mode;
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
  Expected<std::optional<Entry>> Current = Folder.look(Path);
  if (!Current) {
    Folder.reportCannotWrite(Path, Current.takeError());
    return Error::success();
  }
  std::optional<Content> Wanted = contentOf(Output, *Current || !Options.DryRun);
  if (!Wanted)
    return Error::success();
  Wanted->Is.IsLocal = Output.Source != NoFile && Made.Files[Output.Source].IsIgnored;
  Wanted->Is.HasBase = Output.Text && !Wanted->Is.IsLocal;
  if (Wanted->Is.HasBase)
    Stored.keep(Wanted->Text);
  if (IsKnown)
    Wanted->Is.Earlier = Known->second.Earlier;
  if (*Current)
    return planOverExisting(Path, std::move(*Wanted), **Current);
  if (IsKnown && !Known->second.sameContent(Wanted->Is))
    supersede(Wanted->Is, Known->second, Known->second);
  Writes.push_back({Path, Wanted->Is, *Wanted});
  // A first copy keeps its age, so that Make rebuilds what an earlier build left in the tree.
  sys::fs::file_status Status;
  if (!IsKnown && !Wanted->CopyOf.empty() && !sys::fs::status(Wanted->CopyOf, Status))
    Writes.back().Modified = Status.getLastModificationTime();
  return Error::success();
}

/// A folder of the project that others cannot enter is closed to them in the port too.
Error Updater::keepFoldersPrivate() {
  StringSet<> Seen;
  for (const OutputFile &Output : Made.Outputs) {
    for (StringRef Above = sys::path::parent_path(Output.Path);
         Output.Source != NoFile && !Above.empty() && Seen.insert(Above).second;
         Above = sys::path::parent_path(Above)) {
      ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Made.Files.absolutePath(Above));
      // A link in the way has been reported with the files behind it.
      if (!Mode || (*Mode & sys::fs::others_exe) ||
          errorToBool(checkFoldersAreReal(Options.Folder, (Above + "/.").str())))
        continue;
      std::string Full = Folder.full(Above);
      std::error_code Failed = sys::fs::create_directories(Full, true, sys::fs::all_all);
      ErrorOr<sys::fs::perms> Now = sys::fs::getPermissions(Full);
      if (!Failed && Now && (*Now & ~*Mode & 0077))
        Failed = sys::fs::setPermissions(Full, *Now & (*Mode | sys::fs::owner_all));
      if (Failed)
        return createFileError(Full, Failed);
    }
  }
  return Error::success();
}

Error Updater::carryOut() {
  for (const PlannedWrite &Write : Writes)
    if (Write.Beside.empty())
      Stored.Data.Pending[Write.Path] = {Write.Generated, Write.New.Is.Digest};
  if (!Options.DryRun) {
    if (Error Bad = Writes.empty() ? Error::success() : Stored.save())
      return Bad;
    if (Error Bad = keepFoldersPrivate())
      return Bad;
  }
  for (const PlannedWrite &Write : Writes) {
    WriteOptions How;
    How.Staging = Stored.staging();
    How.Durable = Write.New.Is.Digest != Write.Generated.Digest;
    How.Modified = Write.Modified;
    if (Folder.write(Write.Beside.empty() ? Write.Path : Write.Beside, Write.New, How))
      Stored.Data.Files[Write.Path] = Write.Generated;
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
  if (Error Bad = settlePending())
    return Bad;
  if (Stored.Data.Format == 1)
    forgetTextsOfCopies();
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
