#include "Simulator/Runtime/Module.h"
#include "Simulator/Base/MemoryMap.h"
#include "Simulator/Base/Report.h"
#include "Simulator/Loader/Bundle.h"
#include <fstream>

using namespace hipshift::sim;

/// Loads its code when something first needs it.
struct ihipModule_t {
  const void *Bundle;
  std::map<std::string, void *> ManagedVariables;
  std::unique_ptr<CodeObject> Loaded;

  const CodeObject &code() {
    if (Loaded)
      return *Loaded;
    std::vector<u8> Storage;
    const u8 *Elf = findCodeObject(Bundle, Storage);
    require(Elf, hipErrorInvalidImage);
    Loaded = std::make_unique<CodeObject>(Elf, simulatedGpu());
    // Device code reaches a managed variable through a pointer of the same name.
    for (const auto &[Name, Address] : ManagedVariables)
      if (u8 *Pointer = Loaded->variable(Name).data())
        writeAs(Pointer, Address);
    return *Loaded;
  }
};

namespace {

struct Registry {
  struct Name {
    hipModule_t Module;
    std::string Name;
  };
  /// With relocatable device code, many translation units register one bundle.
  std::map<const void *, hipModule_t> Modules;
  /// A template or an inline variable is registered by every unit that uses it, and the first
  /// counts.
  std::map<const void *, Name> Functions, Variables;
  /// Modules that were unregistered: their addresses may come back in another library.
  std::set<hipModule_t> Stale;

  void add(std::map<const void *, Name> &Names, const void *Host, hipModule_t Module,
           const char *Name) {
    auto [Entry, Added] = Names.try_emplace(Host, Module, Name);
    if (!Added && Stale.contains(Entry->second.Module))
      Entry->second = {Module, Name};
  }
};

/// What the compiler passes to __hipRegisterFatBinary.
struct FatBinary {
  u32 Magic, Version;
  const void *Bundle;
};

hipFunction_t handleOf(const KernelInfo &Kernel) {
  return reinterpret_cast<hipFunction_t>(const_cast<KernelInfo *>(&Kernel));
}

} // namespace

const KernelInfo &hipshift::sim::kernelOf(const void *Function) {
  auto Entry = the<Registry>().Functions.find(Function);
  require(Entry != the<Registry>().Functions.end(), hipErrorInvalidDeviceFunction);
  const KernelInfo *Kernel = Entry->second.Module->code().kernel(Entry->second.Name);
  if (!Kernel)
    fault("the host code has the kernel " + demangled(Entry->second.Name) +
          ", and the device code does not");
  return *Kernel;
}

std::span<u8> hipshift::sim::variableOf(const void *Symbol) {
  auto Entry = the<Registry>().Variables.find(Symbol);
  if (const MemoryRegion *Region = the<MemoryMap>().find(Symbol);
      Region && Region->Flags & MemoryMap::Permanent)
    unsupported("a __managed__ variable as a symbol, which some releases of HIP reject");
  require(Entry != the<Registry>().Variables.end(), hipErrorInvalidSymbol);
  std::span<u8> Variable = Entry->second.Module->code().variable(Entry->second.Name);
  if (!Variable.data())
    fault("the host code has the variable " + demangled(Entry->second.Name) +
          ", and the device code does not");
  return Variable;
}

extern "C" {

#pragma GCC visibility push(default)
// The compiler calls these by name.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

hipModule_t __hipRegisterFatBinary(const FatBinary *Binary) {
  auto Lock = lockRuntime();
  hipModule_t &Module = the<Registry>().Modules[Binary->Bundle];
  if (!Module) {
    Module = new ihipModule_t{Binary->Bundle};
    offerBundle(Binary->Bundle);
  }
  return Module;
}

/// The code stays, because a static destructor that runs later may still launch it.
void __hipUnregisterFatBinary(hipModule_t Module) {
  auto Lock = lockRuntime();
  the<Registry>().Modules.erase(Module->Bundle);
  the<Registry>().Stale.insert(Module);
  withdrawBundle(Module->Bundle);
}

void __hipRegisterFunction(hipModule_t Module, const void *Function, char *, const char *Name) {
  auto Lock = lockRuntime();
  the<Registry>().add(the<Registry>().Functions, Function, Module, Name);
}

void __hipRegisterVar(hipModule_t Module, void *Shadow, char *, const char *Name) {
  auto Lock = lockRuntime();
  the<Registry>().add(the<Registry>().Variables, Shadow, Module, Name);
}

void __hipRegisterManagedVar(hipModule_t Module, void **Pointer, const void *Initial,
                             const char *Name, size_t Size, unsigned Alignment) {
  auto Lock = lockRuntime();
  if (!*Pointer) {
    *Pointer = the<MemoryMap>().allocate(Size, MemoryKind::Managed, MemoryMap::Permanent,
                                         std::max(Alignment, 256u));
    std::memcpy(*Pointer, Initial, Size);
  }
  Module->ManagedVariables[Name] = *Pointer;
}

// Binding them is what is unsupported.
void __hipRegisterTexture() {}
void __hipRegisterSurface() {}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility pop

hipError_t hipGetSymbolAddress(void **Address, const void *Symbol) {
  return api([&] { give(Address, variableOf(Symbol).data()); });
}
hipError_t hipGetSymbolSize(size_t *Size, const void *Symbol) {
  return api([&] { give(Size, variableOf(Symbol).size()); });
}
hipError_t hipGetFuncBySymbol(hipFunction_t *Function, const void *Symbol) {
  return api([&] { give(Function, handleOf(kernelOf(Symbol))); });
}

hipError_t hipModuleLoadData(hipModule_t *Module, const void *Image) {
  return api([&] {
    require(Module && Image);
    ihipModule_t Loading{Image};
    Loading.code();
    *Module = handles<ihipModule_t>().create(std::move(Loading));
  });
}
hipError_t hipModuleLoadDataEx(hipModule_t *Module, const void *Image, unsigned, hipJitOption *,
                               void **) {
  return hipModuleLoadData(Module, Image);
}
hipError_t hipModuleLoad(hipModule_t *Module, const char *Path) {
  std::ifstream File(Path ? Path : "", std::ios::binary);
  if (!File)
    return fail(hipErrorFileNotFound);
  return hipModuleLoadData(Module, std::string(std::istreambuf_iterator(File), {}).c_str());
}
hipError_t hipModuleUnload(hipModule_t Module) {
  return api([&] { handles<ihipModule_t>().destroy(Module); });
}
hipError_t hipModuleGetFunction(hipFunction_t *Function, hipModule_t Module, const char *Name) {
  return api([&] {
    require(Name);
    const KernelInfo *Kernel = handles<ihipModule_t>()[Module].code().kernel(Name);
    require(Kernel, hipErrorNotFound);
    give(Function, handleOf(*Kernel));
  });
}
hipError_t hipModuleGetGlobal(hipDeviceptr_t *Address, size_t *Size, hipModule_t Module,
                              const char *Name) {
  return api([&] {
    require(Name);
    std::span<u8> Variable = handles<ihipModule_t>()[Module].code().variable(Name);
    require(Variable.data(), hipErrorNotFound);
    if (Address)
      *Address = Variable.data();
    if (Size)
      *Size = Variable.size();
  });
}

} // extern "C"
