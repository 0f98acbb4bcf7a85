#include "Overlay.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <array>
#include <sys/stat.h>

using namespace llvm;

namespace hipshift {
namespace {

/// Every spelling of one path gets the same identity, which is what `#pragma once` goes by.
vfs::Status statusOf(StringRef Spelled, StringRef Path, size_t Size, sys::fs::file_type Type) {
  return {
      Spelled,          sys::fs::UniqueID(~uint64_t{0}, xxh3_64bits(Path)), {}, 0, 0, Size, Type,
      sys::fs::all_read};
}

class DraftFile : public vfs::File {
public:
  DraftFile(vfs::Status Own, StringRef Text) : Own(std::move(Own)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Own; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool, bool) override {
    return MemoryBuffer::getMemBuffer(Text, Own.getName());
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Own;
  StringRef Text;
};

/// Any write changes the last of these times, and no program can set it back.
uint64_t stampOf(const struct stat &Status) {
  std::array<int64_t, 6> Parts{static_cast<int64_t>(Status.st_ino),
                               Status.st_size,
                               Status.st_mtim.tv_sec,
                               Status.st_mtim.tv_nsec,
                               Status.st_ctim.tv_sec,
                               Status.st_ctim.tv_nsec};
  return xxh3_64bits(StringRef(reinterpret_cast<const char *>(Parts.data()), sizeof Parts));
}

} // namespace

/// Notes the very text that Clang gets.
class Overlay::DiskFile : public vfs::File {
public:
  DiskFile(Overlay &Owner, std::string Path, std::unique_ptr<vfs::File> Real)
      : Owner(Owner), Path(std::move(Path)), Real(std::move(Real)) {}

  ErrorOr<vfs::Status> status() override {
    ErrorOr<vfs::Status> Own = Real->status();
    return Own ? vfs::Status::copyWithNewName(*Own, Path) : Own;
  }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t Size, bool Terminated,
                                                   bool Volatile) override {
    auto Buffer = Real->getBuffer(Name, Size, Terminated, Volatile);
    if (!Buffer) {
      Owner.noteFailure(Path, Buffer.getError());
    } else if (!StringRef(Path).ends_with(".pch")) { // Those are large, and have a digest already.
      Observation &Own = Owner.note(Path, /*WithText=*/false);
      Own.Found = Observation::Text;
      Own.Digest = xxh3_64bits((*Buffer)->getBuffer());
    }
    return Buffer;
  }
  std::error_code close() override { return Real->close(); }

private:
  Overlay &Owner;
  std::string Path;
  std::unique_ptr<vfs::File> Real;
};

Overlay::Overlay(const Draft &Text) : ProxyFileSystem(vfs::getRealFileSystem()), Text(Text) {}

std::optional<Overlay::Entry> Overlay::find(StringRef Spelled) const {
  // Clang's driver asks for relative paths, which have nothing to do with the project.
  if (!Spelled.starts_with("/"))
    return std::nullopt;
  std::string Path = joinPaths("", Spelled);
  if (auto Found = Text.Generated.find(Path); Found != Text.Generated.end())
    return Entry{Path, Found->second};
  std::optional<std::string> Inside = Text.Files.relativePath(Path);
  if (!Inside)
    return std::nullopt;
  const File *Own = Text.Files.find(*Inside);
  if (SmallString<256> Real;
      (!Own || Own->Kind == FileKind::Link) && !sys::fs::real_path(Spelled, Real))
    if (std::optional<std::string> Linked = Text.Files.relativePath(Real))
      Own = Text.Files.find(*Linked);
  if (!Own || !Own->isCode())
    return std::nullopt;
  return Entry{Own->Path, Text.Edited.textOf(*Own), Own->Id};
}

bool Overlay::isGeneratedFolder(StringRef Path) const {
  std::string Prefix = joinPaths("", Path) + "/";
  auto Next = Text.Generated.lower_bound(Prefix);
  return Next != Text.Generated.end() && StringRef(Next->first).starts_with(Prefix);
}

std::string Overlay::onDisk(StringRef Path) const {
  if (!Text.BuiltIn.empty())
    if (std::optional<std::string> Inside = Text.Files.relativePath(joinPaths("", Path)))
      if (std::string Built = joinPaths(Text.BuiltIn, *Inside); sys::fs::exists(Built))
        return Built;
  return Path.str();
}

void Overlay::noteFailure(StringRef Path, std::error_code Cause) {
  bool IsAbsence =
      is_contained({std::errc::no_such_file_or_directory, std::errc::not_a_directory,
                    std::errc::is_a_directory, std::errc::filename_too_long,
                    std::errc::too_many_symbolic_link_levels, std::errc::permission_denied},
                   Cause);
  // In a folder that may not be searched, a compiler finds nothing either.
  if (Trouble.empty() &&
      (!IsAbsence || (Cause == std::errc::permission_denied && sys::fs::is_regular_file(Path))))
    Trouble = ("'" + Path + "' (" + Cause.message() + ")").str();
}

Observation Overlay::observe(StringRef Path, bool WithText) {
  Observation Now{Path.str()};
  if (std::optional<Entry> Found = find(Path)) {
    Now.Found = WithText ? Observation::Text : Observation::Present;
    Now.File = Found->Id;
    Now.Generated = Found->Id == NoFile;
    Now.Digest = WithText ? xxh3_64bits(Found->Text) : 0;
    return Now;
  }
  std::string Real = onDisk(Path);
  struct stat Status{};
  if (::stat(Real.c_str(), &Status) != 0) {
    noteFailure(Real, errnoAsErrorCode());
    Now.Found = isGeneratedFolder(Path) ? Observation::Folder : Observation::Nothing;
    return Now;
  }
  Now.Found = S_ISDIR(Status.st_mode) ? Observation::Folder : Observation::Present;
  Now.Inode = Status.st_ino;
  Now.Stamp = stampOf(Status);
  if (!WithText || !S_ISREG(Status.st_mode))
    return Now;
  if (auto Buffer =
          MemoryBuffer::getFile(Real, /*IsText=*/false, /*RequiresNullTerminator=*/false)) {
    Now.Found = Observation::Text;
    Now.Digest = xxh3_64bits((*Buffer)->getBuffer());
  } else {
    noteFailure(Real, Buffer.getError());
  }
  return Now;
}

Observation &Overlay::note(const std::string &Path, bool WithText) {
  auto [Known, IsNew] = Seen.try_emplace(Path);
  if (IsNew || (WithText && Known->second.Found == Observation::Present))
    Known->second = observe(Path, WithText);
  return Known->second;
}

std::vector<Observation> Overlay::observations() const {
  auto All = make_second_range(Seen);
  return {All.begin(), All.end()};
}

ErrorOr<vfs::Status> Overlay::status(const Twine &Path) {
  std::string Spelled = Path.str();
  if (note(Spelled, /*WithText=*/false).Found == Observation::Nothing)
    return std::errc::no_such_file_or_directory;
  if (std::optional<Entry> Found = find(Spelled))
    return statusOf(Spelled, Found->Path, Found->Text.size(), sys::fs::file_type::regular_file);
  ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(onDisk(Spelled));
  if (OnDisk)
    return vfs::Status::copyWithNewName(*OnDisk, Spelled);
  if (isGeneratedFolder(Spelled))
    return statusOf(Spelled, joinPaths("", Spelled), 0, sys::fs::file_type::directory_file);
  noteFailure(Spelled, OnDisk.getError());
  return OnDisk;
}

ErrorOr<std::unique_ptr<vfs::File>> Overlay::openFileForRead(const Twine &Path) {
  std::string Spelled = Path.str();
  if (note(Spelled, /*WithText=*/false).Found == Observation::Nothing)
    return std::errc::no_such_file_or_directory;
  std::optional<Entry> Found = find(Spelled);
  if (!Found) {
    auto OnDisk = ProxyFileSystem::openFileForRead(onDisk(Spelled));
    if (OnDisk)
      return std::make_unique<DiskFile>(*this, Spelled, std::move(*OnDisk));
    noteFailure(Spelled, OnDisk.getError());
    return OnDisk;
  }
  note(Spelled, /*WithText=*/true);
  if (Found->Id != NoFile)
    Served[Found->Text.data()] = Found->Id;
  return std::make_unique<DraftFile>(
      statusOf(Spelled, Found->Path, Found->Text.size(), sys::fs::file_type::regular_file),
      Found->Text);
}

vfs::directory_iterator Overlay::dir_begin(const Twine &Folder, std::error_code &Failed) {
  vfs::directory_iterator First = ProxyFileSystem::dir_begin(Folder, Failed);
  if (Failed)
    noteFailure(Folder.str(), Failed);
  return First;
}

} // namespace hipshift
