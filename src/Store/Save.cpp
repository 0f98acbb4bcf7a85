// Writes the state: texts first, then the records that name them, and removals last.

#include "Layout.h"
#include "hipshift/Store/Disk.h"
#include "hipshift/Store/State.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;

namespace hipshift {

/// The state of an in-place port is a backup, which does not belong in the project's history.
constexpr StringLiteral IgnoreAll = "*\n";
/// The first line keeps the project's own patterns from hiding a base.
constexpr StringLiteral IgnoreLocal = "!*\n/local/\n/staging/\n/verify.log\n";
constexpr StringLiteral Attributes = "/files merge=union\n";

/// The mode of a text whose file has this one.
static unsigned textMode(unsigned Mode) { return (Mode & 0644) | 0600; }

/// The texts that the journal needs, by digest, with their modes.
static std::map<std::string, unsigned> localTexts(const Manifest &Data) {
  std::map<std::string, unsigned> Needed;
  auto Need = [&](const std::string &Digest, unsigned Mode) {
    if (!Digest.empty())
      Needed.try_emplace(Digest, 0644).first->second &= textMode(Mode);
  };
  // Any other write puts the new base into the file itself.
  for (const auto &[Path, Write] : Data.Pending)
    if (Write.Generated.HasBase && Write.Written != Write.Generated.Digest)
      Need(Write.Generated.Digest, Write.Generated.Mode);
  for (const std::vector<Replacement> &Run : Data.Runs)
    for (const Replacement &File : Run)
      for (const std::string &Digest : {File.Before, File.After, File.Origin})
        Need(Digest, File.Mode);
  return Needed;
}

/// Lets in only those who can read every file that the state records.
static unsigned folderMode(StringRef Port, const Manifest &Data) {
  unsigned Readers = 0044;
  StringSet<> Seen;
  auto Restrict = [&](StringRef Path, unsigned Mode) {
    Readers &= Mode;
    for (StringRef Above = sys::path::parent_path(Path);
         !Above.empty() && Seen.insert(Above).second; Above = sys::path::parent_path(Above))
      if (ErrorOr<sys::fs::perms> Entered = sys::fs::getPermissions(Port + "/" + Above))
        Readers &= *Entered << 2;
  };
  for (const auto &[Path, Generated] : Data.Files)
    Restrict(Path, Generated.Mode);
  for (const auto &[Path, Write] : Data.Pending)
    Restrict(Path, Write.Generated.Mode);
  for (const std::vector<Replacement> &Run : Data.Runs)
    for (const Replacement &File : Run)
      Restrict(File.Path, File.Mode);
  unsigned Others = Readers | Readers >> 2 | (Readers & 0040) >> 1;
  return 0700 | (Others & ~sys::fs::getUmask());
}

static Error removeAll(const std::string &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status, /*follow=*/false))
    return Error::success();
  std::error_code Failed = sys::fs::is_directory(Status)
                               ? sys::fs::remove_directories(Path, /*IgnoreErrors=*/false)
                               : sys::fs::remove(Path);
  return Failed ? createFileError(Path, Failed) : Error::success();
}

/// Each file of records with its text, in the order of writing. An empty one is no file.
std::vector<std::pair<StringRef, std::string>> State::records() const {
  return {{layout::Files, printFiles(Data, /*Local=*/false)},
          {layout::LocalFiles, printFiles(Data, /*Local=*/true)},
          {layout::Journal, printJournal(Data)},
          {layout::Heading, printHeading(Data)}};
}

bool State::isBaseSaved(const std::string &Path, const Entry &Generated) const {
  auto Saved = SavedBases.find(Path);
  return Saved != SavedBases.end() && Saved->second.Digest == Generated.Digest &&
         (Saved->second.Mode & 0044 & ~Generated.Mode) == 0;
}

bool State::isDirty() const {
  for (const auto &[Name, Text] : records())
    if (auto Saved = SavedRecords.find(Name);
        Saved == SavedRecords.end() ? !Text.empty() : Saved->second != Text)
      return true;
  for (const auto &[Path, Generated] : Data.Files)
    if (Generated.HasBase && !isBaseSaved(Path, Generated))
      return true;
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Folder);
  return sys::fs::exists(staging()) ||
         (Mode && (*Mode & 0055 & ~folderMode(sys::path::parent_path(Folder), Data)) != 0);
}

Error State::write(StringRef Name, StringRef Text, unsigned Mode, bool Durable) {
  if (Error Bad = checkFoldersAreReal(Folder, Name))
    return Bad;
  return writeFile(full(Name), Text, {Mode, staging(), Durable});
}

Error State::remove(StringRef Name) {
  if (Error Bad = checkFoldersAreReal(Folder, Name))
    return Bad;
  if (Error Bad = removeAll(full(Name)))
    return Bad;
  removeEmptyFolders(Folder, Name);
  return Error::success();
}

Error State::prepare() {
  if (std::error_code Failed = sys::fs::create_directory(Folder, true, sys::fs::owner_all))
    return createFileError(Folder, Failed);
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Folder);
  auto Wanted = static_cast<sys::fs::perms>(folderMode(sys::path::parent_path(Folder), Data));
  // Only its owner can open the folder wider, which is never needed. Closing it is.
  if (std::error_code Failed = sys::fs::setPermissions(Folder, Wanted);
      Failed && (!Mode || (*Mode & 0055 & ~Wanted) != 0))
    return createFileError(Folder, Failed);
  if (std::exchange(Prepared, true))
    return Error::success();
  if (Error Bad = removeAll(staging()))
    return Bad;
  if (std::error_code Failed = sys::fs::create_directory(staging(), true, sys::fs::all_all))
    return createFileError(Folder, Failed);
  bool IsBackup = Data.Files.empty() && Data.Pending.empty();
  if (!sys::fs::exists(full(".gitignore")))
    if (Error Bad = write(".gitignore", IsBackup ? IgnoreAll : IgnoreLocal, 0644, false))
      return Bad;
  if (IsBackup || sys::fs::exists(full(".gitattributes")))
    return Error::success();
  return write(".gitattributes", Attributes, 0644, false);
}

Error State::saveLocalTexts() {
  for (const auto &[Digest, Mode] : localTexts(Data))
    if (auto Text = Texts.find(Digest);
        Text != Texts.end() && !sys::fs::exists(full(layout::localText(Digest))))
      if (Error Bad = write(layout::localText(Digest), Text->second, Mode, !Data.Runs.empty()))
        return Bad;
  return Error::success();
}

Error State::saveBases() {
  constexpr size_t LongestName = 255;
  for (auto &[Path, Generated] : Data.Files) {
    if (!Generated.HasBase || isBaseSaved(Path, Generated))
      continue;
    std::optional<StringRef> Text;
    if (Error Bad = text(Generated.Digest).moveInto(Text))
      return Bad;
    Generated.HasBase =
        Text && sys::path::filename(Path).size() + layout::BaseSuffix.size() <= LongestName;
    if (!Generated.HasBase)
      continue;
    if (Error Bad = write(layout::baseOf(Path), *Text, textMode(Generated.Mode), false))
      return Bad;
    SavedBases[Path] = {EntryKind::File, Generated.Digest, textMode(Generated.Mode)};
  }
  return Error::success();
}

Error State::save() {
  for (auto Step : {&State::prepare, &State::saveLocalTexts, &State::saveBases})
    if (Error Bad = (this->*Step)())
      return Bad;
  for (auto &[Name, Text] : records()) {
    auto [Saved, IsNew] = SavedRecords.try_emplace(Name.str());
    if (Saved->second == Text && !(IsNew && sys::fs::exists(full(Name))))
      continue;
    if (Error Bad = Text.empty() ? remove(Name) : write(Name, Text, 0644, !Data.Runs.empty()))
      return Bad;
    Saved->second = std::move(Text);
  }
  return remove(layout::PackedTexts);
}

/// Looks at the disk, since a merge in git or a kill may have left texts that no record names.
Error State::dropUnneeded() {
  StringSet<> Needed;
  for (const auto &[Digest, Mode] : localTexts(Data))
    Needed.insert(layout::localText(Digest));
  for (const auto &[Path, Generated] : Data.Files)
    if (Generated.HasBase)
      Needed.insert(layout::baseOf(Path));
  std::vector<std::string> Unneeded;
  for (StringRef Holder : {layout::Bases, layout::LocalTexts}) {
    if (!sys::fs::exists(full(Holder)))
      continue;
    std::error_code Failed;
    for (sys::fs::recursive_directory_iterator It(full(Holder), Failed, /*follow_symlinks=*/false),
         End;
         !Failed && It != End; It.increment(Failed))
      if (StringRef Name = StringRef(It->path()).drop_front(Folder.size() + 1);
          It->type() != sys::fs::file_type::directory_file && !Needed.contains(Name))
        Unneeded.push_back(Name.str());
    if (Failed)
      return createFileError(full(Holder), Failed);
  }
  for (const std::string &Name : Unneeded)
    if (Error Bad = remove(Name))
      return Bad;
  return Error::success();
}

Error State::finish() {
  if (Error Bad = save())
    return Bad;
  if (Data.Files.empty() && Data.Runs.empty())
    return removeAll(Folder);
  if (Error Bad = dropUnneeded())
    return Bad;
  Prepared = false;
  return removeAll(staging());
}

} // namespace hipshift
