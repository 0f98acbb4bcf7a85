#include "Binaries.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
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

static Error readLinked(MemoryBufferRef Buffer, Binary &Into) {
  auto Object = object::ObjectFile::createObjectFile(Buffer);
  if (!Object)
    return Object.takeError();
  if ((*Object)->getArch() == Triple::amdgcn)
    return readCode(Buffer.getBuffer(), Into);
  for (const object::SectionRef &Section : (*Object)->sections()) {
    StringRef Name;
    StringRef Bytes;
    if (Error Bad = Section.getName().moveInto(Name))
      return Bad;
    Into.HasNvidiaCode |= Name == ".nv_fatbin";
    if (Name != ".hip_fatbin" && Name != ".dynstr")
      continue;
    if (Error Bad = Section.getContents().moveInto(Bytes))
      return Bad;
    if (Name == ".dynstr") {
      Into.RegistersKernels = Bytes.contains("__hipRegisterFunction");
      Into.CompilesAtRunTime = Bytes.contains("hiprtcCompileProgram");
    } else if (Error Bad = readCode(Bytes, Into)) {
      return Bad;
    }
  }
  return Error::success();
}

static Error addBinary(const std::string &Path, std::vector<Binary> &Found) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Bytes = (*Buffer)->getBuffer();
  file_magic Kind = identify_magic(Bytes);
  bool IsLinked = Kind == file_magic::elf_executable || Kind == file_magic::elf_shared_object;
  if (!IsLinked && !is_contained({file_magic::archive, file_magic::offload_bundle,
                                  file_magic::offload_bundle_compressed},
                                 Kind))
    return Error::success();
  Binary &New = Found.emplace_back();
  New.Path = Path;
  if (Error Bad = IsLinked ? readLinked(**Buffer, New) : readCode(Bytes, New))
    return createFileError(Path, std::move(Bad));
  // Relocatable device code is bitcode, which has no kernel descriptors until it is linked.
  if (Kind == file_magic::archive)
    New.HasKernels |= Bytes.contains("__hipRegisterFunction");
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
