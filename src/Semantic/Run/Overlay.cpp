#include "Overlay.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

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

} // namespace

Overlay::Overlay(const Draft &Text) : ProxyFileSystem(vfs::getRealFileSystem()), Text(Text) {}

std::optional<Overlay::Entry> Overlay::find(StringRef Spelled) const {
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

ErrorOr<vfs::Status> Overlay::status(const Twine &Path) {
  std::string Spelled = Path.str();
  if (std::optional<Entry> Found = find(Spelled))
    return statusOf(Spelled, Found->Path, Found->Text.size(), sys::fs::file_type::regular_file);
  ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Spelled);
  if (!OnDisk && isGeneratedFolder(Spelled))
    return statusOf(Spelled, joinPaths("", Spelled), 0, sys::fs::file_type::directory_file);
  if (!OnDisk)
    Absent.insert(Spelled);
  return OnDisk;
}

ErrorOr<std::unique_ptr<vfs::File>> Overlay::openFileForRead(const Twine &Path) {
  std::string Spelled = Path.str();
  std::optional<Entry> Found = find(Spelled);
  if (!Found) {
    auto OnDisk = ProxyFileSystem::openFileForRead(Spelled);
    if (OnDisk)
      Opened[Spelled] = NoFile;
    else
      Absent.insert(Spelled);
    return OnDisk;
  }
  if (Found->Id != NoFile)
    Served[Found->Text.data()] = Found->Id;
  Opened[Found->Path] = Found->Id;
  return std::make_unique<DraftFile>(
      statusOf(Spelled, Found->Path, Found->Text.size(), sys::fs::file_type::regular_file),
      Found->Text);
}

} // namespace hipshift
