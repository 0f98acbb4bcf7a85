#include "Simulator/Loader/Bundle.h"
#include "Simulator/Base/Options.h"
#include "Simulator/Base/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Error.h"
#include <algorithm>
#include <elf.h>
#include <map>
#include <mutex>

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

/// The ELF files of an image, by the names of their GPUs.
using CodeObjects = std::map<std::string, const u8 *>;

std::optional<CodeObjects> unbundle(const void *Image, std::vector<u8> &Storage) {
  auto *Bundle = static_cast<const u8 *>(Image);
  if (startsWith(Bundle, CompressedMagic)) {
    Storage = decompress(Bundle);
    Bundle = Storage.data();
  }
  if (startsWith(Bundle, ELFMAG)) {
    auto *Model = std::ranges::find(GpuModels, readAs<Elf64_Ehdr>(Bundle).e_flags & 0xff,
                                    &GpuModel::ElfMachine);
    return CodeObjects{{Model == std::end(GpuModels) ? "another GPU" : Model->Name, Bundle}};
  }
  if (!startsWith(Bundle, BundleMagic))
    return std::nullopt;

  struct EntryHeader {
    u64 Offset, Size, NameSize;
  };
  CodeObjects Found;
  const u8 *Next = Bundle + BundleMagic.size() + sizeof(u64);
  for (u64 Count = readAs<u64>(Bundle + BundleMagic.size()); Count; --Count) {
    auto Entry = readAs<EntryHeader>(Next);
    llvm::StringRef Name(reinterpret_cast<const char *>(Next + sizeof Entry), Entry.NameSize);
    Next += sizeof Entry + Entry.NameSize;
    llvm::StringRef Target = Name.split("--").second;
    // Code for both settings of XNACK may be there, and the simulated GPU has it off.
    if (!Name.starts_with("host") && !Target.contains("xnack+"))
      Found[Target.split(':').first.str()] = Bundle + Entry.Offset;
    else if (!Name.starts_with("host"))
      Found.try_emplace(Target.split(':').first.str(), Bundle + Entry.Offset);
  }
  return Found;
}

struct GpuChoice {
  std::mutex Lock;
  std::vector<const void *> Offered;
  const GpuModel *Chosen = nullptr;
};

const GpuModel &chooseGpu(const std::vector<const void *> &Offered) {
  for (const GpuModel &Model : GpuModels)
    if (the<Options>().Gpu == Model.Name)
      return Model;
  for (const void *Image : Offered) {
    std::vector<u8> Storage;
    CodeObjects Found = unbundle(Image, Storage).value_or(CodeObjects());
    for (const GpuModel &Model : GpuModels)
      if (Found.contains(Model.Name))
        return Model;
  }
  return GpuModels[0];
}

} // namespace

void offerBundle(const void *Image) {
  std::lock_guard Lock(the<GpuChoice>().Lock);
  the<GpuChoice>().Offered.push_back(Image);
}

void withdrawBundle(const void *Image) {
  std::lock_guard Lock(the<GpuChoice>().Lock);
  std::erase(the<GpuChoice>().Offered, Image);
}

const GpuModel &simulatedGpu() {
  GpuChoice &Choice = the<GpuChoice>();
  std::lock_guard Lock(Choice.Lock);
  if (!Choice.Chosen)
    Choice.Chosen = &chooseGpu(Choice.Offered);
  return *Choice.Chosen;
}

const u8 *findCodeObject(const void *Image, std::vector<u8> &Storage) {
  std::optional<CodeObjects> Found = unbundle(Image, Storage);
  if (!Found)
    return nullptr;
  offerBundle(Image);
  std::string Gpu = simulatedGpu().Name;
  withdrawBundle(Image);
  if (!Found->contains(Gpu))
    unsupported("device code for " + llvm::join(llvm::make_first_range(*Found), " and ") +
                " as a " + Gpu + "; build and run with one --offload-arch of " +
                llvm::join(llvm::ArrayRef(SimulatedGpus), ", "));
  return Found->at(Gpu);
}

} // namespace hipshift::sim
