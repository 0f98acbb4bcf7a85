// Reads the state.

#include "hipshift/Store/State.h"
#include "Layout.h"
#include "hipshift/Store/Disk.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

std::string State::basePath(StringRef Path) {
  return (StateFolder + "/" + layout::baseOf(Path)).str();
}

std::string State::staging() const { return full(layout::Staging); }

Error State::damaged(StringRef Name, const Twine &Cause) const {
  return createStringError((Name.empty() ? Folder : full(Name)) + " is damaged: it " + Cause +
                           "; restore it, or delete " + Folder +
                           " to start afresh, which overwrites none of your files");
}

Expected<std::optional<std::string>> State::read(StringRef Name) const {
  sys::fs::file_status Status;
  std::error_code Failed = sys::fs::status(full(Name), Status, /*follow=*/false);
  if (Failed == std::errc::no_such_file_or_directory || Failed == std::errc::not_a_directory)
    return std::nullopt;
  if (Failed)
    return createFileError(full(Name), Failed);
  if (!sys::fs::is_regular_file(Status))
    return damaged(Name, "is not a plain file");
  auto Buffer = readFile(full(Name));
  if (!Buffer)
    return Buffer.takeError();
  return (*Buffer)->getBuffer().str();
}

Error State::load(StringRef Name, function_ref<Error(StringRef)> Parse) {
  std::optional<std::string> Text;
  if (Error Bad = read(Name).moveInto(Text); Bad || !Text)
    return Bad;
  return handleErrors(Parse(SavedRecords[Name.str()] = std::move(*Text)),
                      [&](const StringError &Cause) {
                        if (Cause.convertToErrorCode() != std::errc::not_supported)
                          return damaged(Name, Cause.getMessage());
                        return createStringError(full(Name) + " " + Cause.getMessage() +
                                                 "; use the newer hipshift that wrote it");
                      });
}

/// A base is its own record, so that it stays true when git merges it or puts it back.
Error State::loadBases() {
  for (auto &[Path, Generated] : Data.Files) {
    if (!Generated.HasBase)
      continue;
    std::optional<std::string> Text;
    if (Error Bad = read(layout::baseOf(Path)).moveInto(Text))
      return Bad;
    Generated.HasBase = Text.has_value();
    if (!Text)
      continue;
    Generated.Digest = keep(*Text);
    ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(full(layout::baseOf(Path)));
    if (!Mode)
      return createFileError(full(layout::baseOf(Path)), Mode.getError());
    SavedBases[Path] = {EntryKind::File, Generated.Digest, *Mode};
  }
  return Error::success();
}

Expected<State> State::open(StringRef PortFolder) {
  State Opened;
  Manifest &Data = Opened.Data;
  Opened.Folder = (PortFolder.rtrim('/') + "/" + StateFolder).str();
  sys::fs::file_status Status;
  if (sys::fs::status(Opened.Folder, Status, /*follow=*/false))
    return Opened;
  if (!sys::fs::is_directory(Status))
    return Opened.damaged("", "is not a folder");
  if (Error Bad =
          Opened.load(layout::Heading, [&](StringRef Text) { return parseHeading(Text, Data); }))
    return Bad;
  // The heading is written last, so without it the rest is what an unfinished first save left.
  if (Opened.SavedRecords.empty())
    return Opened;
  if (Data.Format < StateFormat) {
    if (Error Bad = Opened.migrate())
      return Bad;
    return Opened;
  }
  for (bool Local : {false, true})
    if (Error Bad = Opened.load(Local ? layout::LocalFiles : layout::Files,
                                [&](StringRef Text) { return parseFiles(Text, Local, Data); }))
      return Bad;
  if (Error Bad =
          Opened.load(layout::Journal, [&](StringRef Text) { return parseJournal(Text, Data); }))
    return Bad;
  if (Error Bad = Opened.loadBases())
    return Bad;
  return Opened;
}

std::string State::keep(StringRef Text) {
  return Texts.try_emplace(digestOf(Text), Text).first->first;
}

Expected<std::optional<StringRef>> State::text(const std::string &Digest) {
  if (!Texts.count(Digest) && !Digest.empty()) {
    std::optional<std::string> Text;
    if (Error Bad = read(layout::localText(Digest)).moveInto(Text))
      return Bad;
    if (Text && keep(*Text) != Digest)
      return damaged(layout::localText(Digest), "does not have the digest that is its name");
  }
  auto Found = Texts.find(Digest);
  return Found == Texts.end() ? std::nullopt : std::optional<StringRef>(Found->second);
}

Expected<StringRef> State::neededText(const std::string &Digest) {
  Expected<std::optional<StringRef>> Text = text(Digest);
  if (!Text)
    return Text.takeError();
  if (!*Text)
    return damaged(layout::localText(Digest), "is missing");
  return **Text;
}

} // namespace hipshift
