#include "hipshift/Store/State.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral ManifestName = "/manifest.json";
constexpr StringLiteral TextsName = "/texts";

std::string digestOf(StringRef Text) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Text));
  return utohexstr(Hash.high64, /*LowerCase=*/true, 16) + utohexstr(Hash.low64, true, 16);
}

Error State::damaged(StringRef File, const Twine &Cause) const {
  return createStringError(Folder + File + " is damaged: it " + Cause + "; restore it, or delete " +
                           Folder + " to start afresh, which overwrites none of your files");
}

Expected<State> State::open(StringRef PortFolder) {
  State Opened;
  Opened.Folder = (PortFolder.rtrim('/') + "/" + StateFolder).str();
  sys::fs::file_status Status;
  if (!sys::fs::status(Opened.Folder, Status, /*follow=*/false) && !sys::fs::is_directory(Status))
    return Opened.damaged("", "is not a folder");
  std::string Path = Opened.Folder + ManifestName.str();
  if (!sys::fs::exists(Path))
    return Opened;
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  Opened.Saved = (*Buffer)->getBuffer().str();
  if (Error Bad = parseManifest(Opened.Saved).moveInto(Opened.Data))
    return handleErrors(std::move(Bad), [&](const StringError &Cause) {
      if (Cause.convertToErrorCode() != std::errc::not_supported)
        return Opened.damaged(ManifestName, Cause.getMessage());
      return createStringError(Path + " " + Cause.getMessage() +
                               "; use the newer hipshift that wrote it");
    });
  return Opened;
}

/// Takes the line that holds a number from the front of a text.
static bool consumeSize(StringRef &Text, size_t &Size) {
  return !Text.consumeInteger(10, Size) && Text.consume_front("\n");
}

Error State::loadTexts() {
  if (Texts)
    return Error::success();
  std::map<std::string, std::string> Loaded;
  if (!Saved.empty() && sys::fs::exists(Folder + TextsName)) {
    auto Buffer = readFile(Folder + TextsName);
    if (!Buffer)
      return Buffer.takeError();
    StringRef Packed = (*Buffer)->getBuffer();
    size_t Size = 0;
    if (!consumeSize(Packed, Size) || Size > UINT32_MAX)
      return damaged(TextsName, "does not start with its size");
    SmallVector<uint8_t, 0> Bytes;
    if (Error Bad = compression::zstd::decompress(arrayRefFromStringRef(Packed), Bytes, Size))
      return damaged(TextsName, "does not unpack: " + toString(std::move(Bad)));
    for (StringRef Rest = toStringRef(Bytes); !Rest.empty(); Rest = Rest.drop_front(Size)) {
      if (!consumeSize(Rest, Size) || Size > Rest.size())
        return damaged(TextsName, "is cut off");
      Loaded[digestOf(Rest.take_front(Size))] = Rest.take_front(Size).str();
    }
  }
  Texts = std::move(Loaded);
  return Error::success();
}

Error State::saveTexts() {
  if (!std::exchange(TextsChanged, false))
    return Error::success();
  std::string Bytes;
  for (const auto &[Digest, Text] : *Texts)
    Bytes.append(utostr(Text.size())).append("\n").append(Text);
  SmallVector<uint8_t, 0> Packed;
  compression::zstd::compress(arrayRefFromStringRef(Bytes), Packed,
                              compression::zstd::BestSpeedCompression);
  return writeFile(Folder + TextsName.str(),
                   utostr(Bytes.size()) + "\n" + toStringRef(Packed).str(),
                   {0644, staging(), /*Durable=*/!Data.Runs.empty()});
}

Error State::keep(StringRef Text) {
  if (Error Bad = loadTexts())
    return Bad;
  TextsChanged |= Texts->try_emplace(digestOf(Text), Text).second;
  return Error::success();
}

Expected<std::optional<StringRef>> State::text(const std::string &Digest) {
  if (Error Bad = loadTexts())
    return Bad;
  auto Found = Texts->find(Digest);
  return Found == Texts->end() ? std::nullopt : std::optional<StringRef>(Found->second);
}

bool State::isDirty() const { return sys::fs::exists(staging()) || printManifest(Data) != Saved; }

static Error removeFolder(const std::string &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status, /*follow=*/false))
    return Error::success();
  std::error_code Failed = sys::fs::is_directory(Status)
                               ? sys::fs::remove_directories(Path, /*IgnoreErrors=*/false)
                               : sys::fs::remove(Path);
  return Failed ? createFileError(Path, Failed) : Error::success();
}

Error State::save() {
  if (!std::exchange(Prepared, true)) {
    if (Error Bad = removeFolder(staging()))
      return Bad;
    if (std::error_code Failed = sys::fs::create_directories(staging(), true, sys::fs::all_all))
      return createFileError(Folder, Failed);
  }
  // The state of an in-place port is a backup, which does not belong in the project's history.
  if (Data.Files.empty() && !Data.Runs.empty() && Saved.empty())
    if (Error Bad = writeFile(Folder + "/.gitignore", "*\n", {0644, staging()}))
      return Bad;
  if (Error Bad = saveTexts())
    return Bad;
  std::string Text = printManifest(Data);
  if (Text == Saved)
    return Error::success();
  if (Error Bad = writeFile(Folder + ManifestName.str(), Text,
                            {0644, staging(), /*Durable=*/!Data.Runs.empty()}))
    return Bad;
  Saved = std::move(Text);
  return Error::success();
}

Error State::finish() {
  if (Error Bad = save())
    return Bad;
  if (Data.Files.empty() && Data.Runs.empty())
    return removeFolder(Folder);
  if (Error Bad = loadTexts())
    return Bad;
  StringSet<> Needed;
  for (const auto &[Path, Generated] : Data.Files)
    Needed.insert(Generated.Digest);
  for (const std::vector<Replacement> &Run : Data.Runs) {
    for (const Replacement &Each : Run) {
      Needed.insert(Each.Before);
      Needed.insert(Each.After);
    }
  }
  size_t Before = Texts->size();
  for (auto It = Texts->begin(); It != Texts->end();)
    It = Needed.contains(It->first) ? std::next(It) : Texts->erase(It);
  TextsChanged = Texts->size() != Before;
  if (Error Bad = saveTexts())
    return Bad;
  return removeFolder(staging());
}

} // namespace hipshift
