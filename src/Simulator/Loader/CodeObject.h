// A code object, loaded and relocated: its kernels and its variables.

#ifndef HIPSHIFT_SIMULATOR_LOADER_CODEOBJECT_H
#define HIPSHIFT_SIMULATOR_LOADER_CODEOBJECT_H

#include "Simulator/Isa/Instruction.h"
#include <memory>
#include <span>

namespace hipshift::sim {

/// As LLVM's "AMDGPU Usage" guide lays it out.
struct KernelDescriptor {
  u32 LdsSize, ScratchSize, KernargSize, Reserved0;
  i64 EntryOffset;
  u32 Reserved1[5], Resources3, Resources1, Resources2;
  u16 Properties, KernargPreload;
  u32 Reserved2;
};
static_assert(sizeof(KernelDescriptor) == 64);

struct KernelArgument {
  u32 Offset, Size;
  std::string Kind;
};

struct KernelInfo {
  std::string Name;
  const KernelDescriptor *Descriptor;
  Instruction *Entry;
  std::vector<KernelArgument> Arguments, HiddenArguments;
  u32 KernargSize, MaxGroupSize, VectorRegisters;
  bool DynamicStack;
};

class CodeObject {
public:
  /// Copies all that it needs from the file.
  CodeObject(const u8 *Elf, const GpuModel &Gpu);
  CodeObject(const CodeObject &) = delete;
  ~CodeObject();

  /// Null if there is none.
  const KernelInfo *kernel(const std::string &Name) const;
  /// Has null data if there is none.
  std::span<u8> variable(const std::string &Name) const;

private:
  void map(const u8 *Elf);
  void link(const u8 *Elf);
  void readNotes(std::span<const u8> Notes);

  std::span<u8> Image;
  DecodedCode *Code;
  std::map<std::string, std::span<u8>> Symbols;
  std::map<std::string, KernelInfo> Kernels;
};

} // namespace hipshift::sim

#endif
