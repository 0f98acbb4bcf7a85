// Reports kernels that the project holds already compiled for NVIDIA: as files, strings or arrays.

#include "Rules/Engine/Rule.h"
#include "Rules/Text/Literals.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

constexpr Rule Id = Rule::CompiledKernel;
constexpr StringLiteral Advice =
    ", which no AMD GPU can load; port the source that it was made from, and compile that with "
    "'hipcc --genco' or with hipRTC";

/// What these first bytes of an image are, or nothing.
static StringRef kindOfImage(StringRef Bytes) {
  constexpr size_t MachineOffset = offsetof(ELF::Elf64_Ehdr, e_machine);
  if (Bytes.starts_with("\x50\xed\x55\xba"))
    return "a CUDA fat binary";
  if (Bytes.starts_with(ELF::ElfMagic) && Bytes.size() >= MachineOffset + 2 &&
      support::endian::read16le(Bytes.data() + MachineOffset) == ELF::EM_CUDA)
    return "a CUBIN";
  bool IsPtx = (Bytes.contains(".version ") && Bytes.contains(".target ")) ||
               (Bytes.contains(".entry ") && Bytes.contains(".param "));
  return IsPtx ? "PTX" : "";
}

/// The first bytes of a list of numbers, as tools such as bin2c and xxd write one.
static std::string bytesOf(const ScannedFile &Scan, TokenRange List) {
  constexpr size_t Enough = 1024;
  std::string Bytes;
  for (uint32_t Index = List.First; Index < List.End && Bytes.size() < Enough; Index += 2) {
    StringRef Number = Scan.text(Index).rtrim("uUlL");
    uint64_t Value = 0;
    if (Number.getAsInteger(0, Value))
      break;
    size_t Width = Number.consume_front_insensitive("0x") ? (Number.size() + 1) / 2 : 1;
    for (; Width != 0; --Width, Value >>= CHAR_BIT)
      Bytes += static_cast<char>(Value);
  }
  return Bytes;
}

static void reportEmbedded(const ScannedFile &Scan, ArrayRef<Literal> Literals, Findings &Out) {
  for (const Literal &String : Literals)
    if (StringRef Kind = kindOfImage(String.text()); !Kind.empty())
      Out.error(Id, String.place(0, 0), "this string holds " + Kind + Advice);
  for (const Scope &Around : Scan.Scopes)
    if (StringRef Kind = kindOfImage(bytesOf(Scan, Around.Body)); !Kind.empty())
      Out.error(Id, Scan.span(Around.Body.First), "this array holds " + Kind + Advice);
}

/// The images among the tree's files, by name.
static std::map<StringRef, const File *> findImages(const FileSet &Files) {
  std::map<StringRef, const File *> Images;
  for (const File &Other : Files)
    if (isIn(NameGroup::CompiledKernelSuffix, sys::path::extension(Other.Path)))
      Images.try_emplace(sys::path::filename(Other.Path), &Other);
  return Images;
}

/// Then it is likely the output of the build, which makes it anew.
static bool hasSource(const FileSet &Files, const File &Image) {
  return any_of(Files, [&](const File &Other) {
    return Other.Kind == FileKind::CudaSource &&
           sys::path::stem(Other.Path) == sys::path::stem(Image.Path);
  });
}

void reportCompiledKernels(const RuleContext &Context, Findings &Out) {
  std::map<StringRef, const File *> Images = findImages(Context.Files);
  std::set<const File *> Reported;
  for (const Source &In : Context.Code.Sources) {
    std::vector<Literal> Literals = findLiterals(In.Scan);
    reportEmbedded(In.Scan, Literals, Out);
    for (const Literal &String : Literals) {
      auto Named = Images.find(sys::path::filename(String.text()));
      Span Where = In.Scan.span(String.Tokens);
      if (Named == Images.end() || hasSource(Context.Files, *Named->second) ||
          !Context.isCompiled(Where))
        continue;
      Out.error(Id, Where, "'" + Named->second->Path + "' is code for NVIDIA GPUs" + Advice);
      Reported.insert(Named->second);
    }
  }
  for (const File *Image : make_second_range(Images))
    if (!Reported.count(Image))
      Out.Diagnostics.push_back(Diagnostic::about(
          Severity::Warning, Id, Image->DisplayPath,
          "this file is code for NVIDIA GPUs and is copied as it is; if the program loads it, "
          "make it anew from the ported source"));
}

} // namespace hipshift
