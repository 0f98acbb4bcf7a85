#include "Simulator/Loader/CodeObject.h"
#include "Simulator/Base/MemoryMap.h"
#include "Simulator/Base/Report.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include <elf.h>

namespace hipshift::sim {
namespace {

enum RelocationType { Low32 = 1, High32 = 2, Absolute64 = 3, Relative64 = 13 };
constexpr u32 MetadataNote = 32;

const Elf64_Ehdr &headerOf(const u8 *Elf) { return *reinterpret_cast<const Elf64_Ehdr *>(Elf); }

std::span<const Elf64_Phdr> segmentsOf(const u8 *Elf) {
  return {reinterpret_cast<const Elf64_Phdr *>(Elf + headerOf(Elf).e_phoff), headerOf(Elf).e_phnum};
}

std::span<const Elf64_Shdr> sectionsOf(const u8 *Elf) {
  return {reinterpret_cast<const Elf64_Shdr *>(Elf + headerOf(Elf).e_shoff), headerOf(Elf).e_shnum};
}

template <class T> std::span<const T> contentOf(const u8 *Elf, const Elf64_Shdr &Section) {
  return {reinterpret_cast<const T *>(Elf + Section.sh_offset), Section.sh_size / sizeof(T)};
}

const char *nameOf(const u8 *Elf, const Elf64_Shdr &Table, const Elf64_Sym &Symbol) {
  return &contentOf<char>(Elf, sectionsOf(Elf)[Table.sh_link])[Symbol.st_name];
}

void relocate(const u8 *Elf, const Elf64_Shdr &Table, const Elf64_Rela &Relocation, u8 *Image) {
  u8 *Place = Image + Relocation.r_offset;
  u32 Type = ELF64_R_TYPE(Relocation.r_info);
  if (Type == Relative64)
    return writeAs(Place, u64(Image) + Relocation.r_addend);

  const Elf64_Sym &Symbol = contentOf<Elf64_Sym>(Elf, Table)[ELF64_R_SYM(Relocation.r_info)];
  if (Symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(Symbol.st_info) != STB_WEAK)
    fault(format("undefined device symbol %s", nameOf(Elf, Table, Symbol)));
  u64 Base = Symbol.st_shndx == SHN_UNDEF || Symbol.st_shndx == SHN_ABS ? 0 : u64(Image);
  u64 Value = Base + Symbol.st_value + Relocation.r_addend;
  if (Type == Absolute64)
    writeAs(Place, Value);
  else if (Type == Low32 || Type == High32)
    writeAs(Place, u32(Type == Low32 ? Value : Value >> 32));
  else
    unsupported(format("relocation type %u in a code object", Type));
}

/// Code outlives its module, as a later finding may name one of its instructions.
struct AllCode : std::deque<DecodedCode> {};

using Metadata = llvm::msgpack::DocNode;

std::string textOf(Metadata Map, const char *Key) {
  Metadata Value = Map.getMap(true)[Key];
  return !Value.isEmpty() && Value.isString() ? Value.getString().str() : "";
}

u32 numberOf(Metadata Map, const char *Key) {
  Metadata Value = Map.getMap(true)[Key];
  if (Value.isEmpty())
    return 0;
  using llvm::msgpack::Type;
  return Value.getKind() == Type::Boolean ? Value.getBool()
         : Value.getKind() == Type::Int   ? Value.getInt()
                                          : Value.getUInt();
}

KernelInfo describeKernel(Metadata Entry) {
  KernelInfo Kernel{.Name = textOf(Entry, ".name"),
                    .KernargSize = numberOf(Entry, ".kernarg_segment_size"),
                    .MaxGroupSize = numberOf(Entry, ".max_flat_workgroup_size"),
                    .VectorRegisters = numberOf(Entry, ".vgpr_count"),
                    .DynamicStack = numberOf(Entry, ".uses_dynamic_stack") != 0};
  if (std::string Kind = textOf(Entry, ".kind"); Kind == "init" || Kind == "fini")
    unsupported("constructors and destructors of device variables");
  for (Metadata Item : Entry.getMap(true)[".args"].getArray(true)) {
    KernelArgument Argument{numberOf(Item, ".offset"), numberOf(Item, ".size"),
                            textOf(Item, ".value_kind")};
    (Argument.Kind.starts_with("hidden_") ? Kernel.HiddenArguments : Kernel.Arguments)
        .push_back(Argument);
  }
  return Kernel;
}

} // namespace

CodeObject::CodeObject(const u8 *Elf, const GpuModel &Gpu) {
  const Elf64_Ehdr &Header = headerOf(Elf);
  if (Header.e_machine != EM_AMDGPU || Header.e_type != ET_DYN)
    unsupported("a code object that is not linked for an AMD GPU");
  map(Elf);
  u64 FileSize = Header.e_shoff + u64(Header.e_shnum) * Header.e_shentsize;
  for (const Elf64_Shdr &Section : sectionsOf(Elf))
    if (Section.sh_type != SHT_NOBITS)
      FileSize = std::max(FileSize, Section.sh_offset + Section.sh_size);
  Code = &the<AllCode>().emplace_back(Image, std::span(Elf, FileSize), Gpu);
  link(Elf);
  for (const Elf64_Shdr &Section : sectionsOf(Elf))
    if (Section.sh_type == SHT_NOTE)
      readNotes(contentOf<u8>(Elf, Section));
}

CodeObject::~CodeObject() { the<MemoryMap>().release(Image.data()); }

void CodeObject::map(const u8 *Elf) {
  u64 Size = 0, Alignment = 4096;
  for (const Elf64_Phdr &Segment : segmentsOf(Elf))
    if (Segment.p_type == PT_LOAD) {
      Size = std::max(Size, Segment.p_vaddr + Segment.p_memsz);
      Alignment = std::max(Alignment, Segment.p_align);
    }
  void *Start = the<MemoryMap>().allocate(Size, MemoryKind::Image, 0, Alignment);
  if (!Start)
    fault("a code object does not fit the device");
  Image = {static_cast<u8 *>(std::memset(Start, 0, Size)), Size};
  for (const Elf64_Phdr &Segment : segmentsOf(Elf))
    if (Segment.p_type == PT_LOAD)
      std::memcpy(&Image[Segment.p_vaddr], Elf + Segment.p_offset, Segment.p_filesz);
}

void CodeObject::link(const u8 *Elf) {
  for (const Elf64_Shdr &Section : sectionsOf(Elf)) {
    if (Section.sh_type == SHT_DYNSYM)
      for (const Elf64_Sym &Symbol : contentOf<Elf64_Sym>(Elf, Section))
        if (Symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(Symbol.st_info) == STT_OBJECT)
          Symbols[nameOf(Elf, Section, Symbol)] = Image.subspan(Symbol.st_value, Symbol.st_size);
    if (Section.sh_type == SHT_RELA && Section.sh_flags & SHF_ALLOC)
      for (const Elf64_Rela &Relocation : contentOf<Elf64_Rela>(Elf, Section))
        relocate(Elf, sectionsOf(Elf)[Section.sh_link], Relocation, Image.data());
  }
}

void CodeObject::readNotes(std::span<const u8> Notes) {
  for (u64 Next = 0; Next + sizeof(Elf64_Nhdr) <= Notes.size();) {
    auto Note = readAs<Elf64_Nhdr>(&Notes[Next]);
    u64 Content = Next + sizeof Note + roundUp(Note.n_namesz, 4);
    Next = Content + roundUp(Note.n_descsz, 4);
    if (Note.n_type != MetadataNote)
      continue;
    llvm::msgpack::Document Document;
    if (!Document.readFromBlob({reinterpret_cast<const char *>(&Notes[Content]), Note.n_descsz},
                               false))
      fault("a code object's metadata is damaged");
    for (Metadata Item : Document.getRoot().getMap(true)["amdhsa.kernels"].getArray(true)) {
      KernelInfo Kernel = describeKernel(Item);
      Kernel.Descriptor =
          reinterpret_cast<KernelDescriptor *>(variable(textOf(Item, ".symbol")).data());
      if (!Kernel.Descriptor)
        continue; // It is not exported, so nothing can launch it.
      Kernel.Entry = Code->at(u64(Kernel.Descriptor) + Kernel.Descriptor->EntryOffset);
      Kernels[Kernel.Name] = Kernel;
    }
  }
}

const KernelInfo *CodeObject::kernel(const std::string &Name) const {
  auto Entry = Kernels.find(Name);
  return Entry == Kernels.end() ? nullptr : &Entry->second;
}

std::span<u8> CodeObject::variable(const std::string &Name) const {
  auto Entry = Symbols.find(Name);
  return Entry == Symbols.end() ? std::span<u8>() : Entry->second;
}

} // namespace hipshift::sim
