#include "Binaries.h"
#include "OffloadImages.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Object/OffloadBundle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// Reads offload bundles and code objects, which both name their targets as `amdhsa--GPU`.
static void readPlainCode(StringRef Code, Binary &Into) {
  constexpr StringLiteral Triple = "amdhsa--";
  for (size_t At = Code.find(Triple); At != StringRef::npos; At = Code.find(Triple, At + 1)) {
    StringRef Name = Code.drop_front(At + Triple.size());
    // In a bundle's table a number follows the name at once, and its bytes may look like letters.
    size_t Start = Code.take_front(At).rfind("hip");
    if (Start != StringRef::npos && Start >= 8 && At - Start < 20)
      Name = Name.take_front(Start + static_cast<uint8_t>(Code[Start - 8]) - At - Triple.size());
    Name = Name.take_while([](char C) { return isAlnum(C) || C == '-'; });
    if (Name.starts_with("gfx"))
      Into.Architectures.insert(Name.str());
  }
  Into.HasKernels |= Code.contains(StringRef(".kd\0", 4));
}

static Error readCode(StringRef Code, Binary &Into) {
  using Bundle = object::CompressedOffloadBundle;
  while (Code.starts_with("CCOB")) {
    auto Header = Bundle::CompressedBundleHeader::tryParse(Code);
    if (!Header)
      return Header.takeError();
    StringRef Packed = Code.take_front(std::max<size_t>(Header->FileSize.value_or(Code.size()), 4));
    auto Unpacked = Bundle::decompress(*MemoryBuffer::getMemBuffer(Packed, "", false));
    if (!Unpacked)
      return Unpacked.takeError();
    readPlainCode((*Unpacked)->getBuffer(), Into);
    Code = Code.drop_front(Packed.size()).ltrim('\0');
  }
  readPlainCode(Code, Into);
  return Error::success();
}

static Error readOffloadImages(StringRef Section, Binary &Into) {
  Expected<std::vector<StringRef>> Gpus = gpusOfOffloadImages(Section);
  if (!Gpus)
    return Gpus.takeError();
  for (StringRef Gpu : *Gpus)
    if (Gpu.starts_with("gfx"))
      Into.Architectures.insert(Gpu.split(':').first.str());
  return Error::success();
}

/// With the new offload driver, host code only lists its kernels in a section of entries. The
/// device link adds the code that registers them, which calls HIP's function for every kind.
static void readImports(StringRef Imports, bool HasEntries, Binary &Into) {
  Into.RegistersKernels =
      Imports.contains(HasEntries ? "hipLaunchKernel" : "__hipRegisterFunction");
  Into.LacksDeviceLink =
      HasEntries && Into.RegistersKernels && !Imports.contains("__hipRegisterSurface");
  Into.CompilesAtRunTime = Imports.contains("hiprtcCompileProgram");
}

static Error readObject(MemoryBufferRef Buffer, Binary &Into) {
  auto Object = object::ObjectFile::createObjectFile(Buffer);
  if (!Object)
    return Object.takeError();
  if ((*Object)->getArch() == Triple::amdgcn)
    return readCode(Buffer.getBuffer(), Into);
  StringRef Imports;
  bool HasEntries = false;
  for (const object::SectionRef &Section : (*Object)->sections()) {
    StringRef Name;
    StringRef Bytes;
    if (Error Bad = Section.getName().moveInto(Name))
      return Bad;
    if (Error Bad = Section.getContents().moveInto(Bytes))
      return Bad;
    Into.HasNvidiaCode |= Name == ".nv_fatbin" && !(*Object)->isRelocatableObject();
    HasEntries |= Name.starts_with("llvm_offload_entries");
    if (Name == ".dynstr")
      Imports = Bytes;
    if (Name.starts_with("__CLANG_OFFLOAD_BUNDLE__hip") && Name.contains("--gfx"))
      Into.Architectures.insert(Name.rsplit("--").second.split(':').first.str());
    if (Error Bad = Name == ".hip_fatbin"        ? readCode(Bytes, Into)
                    : Name == ".llvm.offloading" ? readOffloadImages(Bytes, Into)
                                                 : Error::success())
      return Bad;
  }
  if (!(*Object)->isRelocatableObject()) {
    readImports(Imports, HasEntries, Into);
    return Error::success();
  }
  // Relocatable device code is bitcode, which has no kernel descriptors until it is linked.
  Into.HasKernels |= !Into.Architectures.empty() && Buffer.getBuffer().contains("__device_stub__");
  return Error::success();
}

static Error readArchive(MemoryBufferRef Buffer, Binary &Into) {
  auto Archive = object::Archive::create(Buffer);
  if (!Archive)
    return Archive.takeError();
  Error Unlisted = Error::success();
  Error Unread = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Unlisted)) {
    Expected<MemoryBufferRef> Bytes = Member.getMemoryBufferRef();
    if (!Bytes)
      Unread = joinErrors(std::move(Unread), Bytes.takeError());
    else if (identify_magic(Bytes->getBuffer()) == file_magic::elf_relocatable)
      // A member may lie at an odd address, which the reader of objects refuses.
      Unread = joinErrors(std::move(Unread),
                          readObject(*MemoryBuffer::getMemBufferCopy(Bytes->getBuffer()), Into));
  }
  return joinErrors(std::move(Unlisted), std::move(Unread));
}

static Error addBinary(const std::string &Path, std::vector<Binary> &Found) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Bytes = (*Buffer)->getBuffer();
  const file_magic Kind = identify_magic(Bytes);
  const bool IsBundle =
      Kind == file_magic::offload_bundle || Kind == file_magic::offload_bundle_compressed;
  if (!IsBundle && !is_contained({file_magic::elf_executable, file_magic::elf_shared_object,
                                  file_magic::elf_relocatable, file_magic::archive},
                                 Kind))
    return Error::success();
  Binary &New = Found.emplace_back();
  New.Path = Path;
  New.IsObject = Kind == file_magic::elf_relocatable;
  if (Error Bad = IsBundle                      ? readCode(Bytes, New)
                  : Kind == file_magic::archive ? readArchive(**Buffer, New)
                                                : readObject(**Buffer, New))
    return createFileError(Path, std::move(Bad));
  return Error::success();
}

Expected<std::vector<Binary>> findBinaries(StringRef Folder) {
  std::vector<Binary> Found;
  std::error_code Failed;
  for (sys::fs::recursive_directory_iterator It(Folder, Failed, /*follow_symlinks=*/false), End;
       !Failed && It != End; It.increment(Failed)) {
    StringRef Name = sys::path::filename(It->path());
    if (Name == "CMakeFiles" || Name.starts_with("."))
      It.no_push();
    else if (It->type() == sys::fs::file_type::regular_file)
      if (Error Bad = addBinary(It->path(), Found))
        return Bad;
  }
  if (Failed)
    return createFileError(Folder, Failed);
  llvm::sort(Found, [](const Binary &A, const Binary &B) { return A.Path < B.Path; });
  return Found;
}

} // namespace hipshift
