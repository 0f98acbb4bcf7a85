#include "Simulator/Loader/Bundle.h"
#include "Simulator/Base/Report.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Error.h"
#include <elf.h>

namespace hipshift::sim {
namespace {

constexpr std::string_view BundleMagic = "__CLANG_OFFLOAD_BUNDLE__", CompressedMagic = "CCOB";

bool startsWith(const u8 *Bytes, std::string_view Magic) {
  return std::strncmp(reinterpret_cast<const char *>(Bytes), Magic.data(), Magic.size()) == 0;
}

std::vector<u8> decompress(const u8 *Bundle) {
  constexpr u16 Zlib = 0;
  u16 Version = readAs<u16>(Bundle + 4), Method = readAs<u16>(Bundle + 6);
  if (Version != 2 && Version != 3)
    unsupported(format("a compressed bundle of version %u", Version));

  // The sizes with and without compression, then a hash.
  size_t Width = Version == 2 ? 4 : 8, Header = 8 + 2 * Width + 8;
  auto SizeAt = [&](size_t Index) {
    return Width == 4 ? readAs<u32>(Bundle + 8 + 4 * Index) : readAs<u64>(Bundle + 8 + 8 * Index);
  };
  std::vector<u8> Plain(SizeAt(1));
  if (llvm::Error Bad = llvm::compression::decompress(
          Method == Zlib ? llvm::DebugCompressionType::Zlib : llvm::DebugCompressionType::Zstd,
          {Bundle + Header, SizeAt(0) - Header}, Plain.data(), Plain.size()))
    fault("a compressed bundle is damaged: " + toString(std::move(Bad)));
  return Plain;
}

} // namespace

const u8 *findCodeObject(const void *Image, std::vector<u8> &Storage) {
  auto *Bundle = static_cast<const u8 *>(Image);
  if (startsWith(Bundle, CompressedMagic)) {
    Storage = decompress(Bundle);
    Bundle = Storage.data();
  }
  if (startsWith(Bundle, ELFMAG))
    return Bundle;
  if (!startsWith(Bundle, BundleMagic))
    return nullptr;

  struct EntryHeader {
    u64 Offset, Size, NameSize;
  };
  std::string Others;
  const u8 *Next = Bundle + BundleMagic.size() + sizeof(u64);
  for (u64 Count = readAs<u64>(Bundle + BundleMagic.size()); Count; --Count) {
    auto Entry = readAs<EntryHeader>(Next);
    std::string Name(reinterpret_cast<const char *>(Next + sizeof Entry), Entry.NameSize);
    Next += sizeof Entry + Entry.NameSize;
    if (Name.find("-gfx90a") != std::string::npos)
      return Bundle + Entry.Offset;
    if (!Name.starts_with("host"))
      Others += " " + Name.substr(Name.rfind("--") + 2);
  }
  unsupported("device code for" + Others + "; build with --offload-arch=gfx90a");
}

} // namespace hipshift::sim
