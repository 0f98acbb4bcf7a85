#include "Simulator/Base/SourceLines.h"
#include "Simulator/Base/Options.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <mutex>

namespace hipshift::sim {
namespace {

SourceFrames framesOf(const llvm::DIInliningInfo &Info) {
  SourceFrames Frames;
  for (u32 Index = 0; Index < Info.getNumberOfFrames(); ++Index) {
    const llvm::DILineInfo &Frame = Info.getFrame(Index);
    if (Frame.FileName == llvm::DILineInfo::BadString)
      continue;
    llvm::SmallString<256> Path(Frame.FileName);
    llvm::sys::path::remove_dots(Path);
    Frames.push_back({{Path.str().str(), Frame.Line, Frame.Column}, Frame.FunctionName});
  }
  return Frames;
}

struct HostSymbolizer : llvm::symbolize::LLVMSymbolizer {
  std::mutex Lock;
};

SourceFrames hostFrames(const u8 *Address) {
  Dl_info Found, Self;
  link_map *Module = nullptr;
  if (!dladdr1(Address, &Found, reinterpret_cast<void **>(&Module), RTLD_DL_LINKMAP) ||
      !dladdr(reinterpret_cast<void *>(&hostFrames), &Self) || Found.dli_fbase == Self.dli_fbase)
    return {};
  llvm::StringRef Path = *Module->l_name ? Module->l_name : "/proc/self/exe";
  // The C library may have line tables too, whose paths look like a user's.
  if (llvm::sys::path::filename(Path).starts_with("libc.so"))
    return {};
  HostSymbolizer &Symbolizer = the<HostSymbolizer>();
  std::lock_guard Lock(Symbolizer.Lock);
  // A module that cannot be read is like one with no line tables.
  auto Info = llvm::expectedToOptional(
      Symbolizer.symbolizeInlinedCode(Path, {u64(Address) - Module->l_addr}));
  return Info ? framesOf(*Info) : SourceFrames();
}

} // namespace

bool SourceFrame::isLibrary() const {
  llvm::StringRef Path = Where.Path;
  for (const char *Folder : {"/usr/include/", "/include/c++/", "/lib/clang/", "/include/hip/",
                             "/include/hipcub/", "/include/hiprand/", "/include/rocprim/",
                             "/include/rocrand/", "/include/rocwmma/", "/include/thrust/"})
    if (Path.contains(Folder))
      return true;
  return llvm::sys::path::parent_path(Path).ends_with("/hipshift") && Path.ends_with(".h");
}

SourcePlace userPlace(const SourceFrames &Frames) {
  for (const SourceFrame &Frame : Frames)
    if (Frame.Where.Line && !Frame.isLibrary())
      return Frame.Where;
  return {};
}

struct DeviceLines::Tables {
  std::string Bytes;
  std::unique_ptr<llvm::object::ObjectFile> File;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
  std::mutex Lock;
};

DeviceLines::DeviceLines(std::span<const u8> Elf) {
  llvm::StringRef Bytes(reinterpret_cast<const char *>(Elf.data()), Elf.size());
  if (!Bytes.contains(".debug_line"))
    return;
  Read = std::make_unique<Tables>();
  Read->Bytes = Bytes;
  auto File = llvm::object::ObjectFile::createELFObjectFile({Read->Bytes, "code object"});
  if (!File)
    fault("a code object is damaged: " + toString(File.takeError()));
  Read->File = std::move(*File);
  Read->Dwarf = llvm::DWARFContext::create(*Read->File);
}

DeviceLines::~DeviceLines() = default;

SourceFrames DeviceLines::at(u64 Offset) const {
  if (!Read)
    return {};
  using Specifier = llvm::DILineInfoSpecifier;
  std::lock_guard Lock(Read->Lock);
  return framesOf(Read->Dwarf->getInliningInfoForAddress(
      {Offset}, {Specifier::FileLineInfoKind::AbsoluteFilePath, llvm::DINameKind::ShortName}));
}

HostTrace HostTrace::take() {
  HostTrace Trace;
  if (the<Options>().Checks)
    backtrace(Trace.Returns.data(), Trace.Returns.size());
  return Trace;
}

HostTrace HostTrace::takeFrom(u64 Address) {
  HostTrace Trace = take();
  // The others are return addresses, which follow their instructions.
  std::ranges::replace(Trace.Returns, static_cast<void *>(bytesAt(Address)), bytesAt(Address + 1));
  return Trace;
}

SourcePlace HostTrace::place() const {
  for (void *Return : Returns)
    if (Return)
      if (SourcePlace Place = userPlace(hostFrames(static_cast<u8 *>(Return) - 1)); Place.Line)
        return Place;
  return {};
}

} // namespace hipshift::sim
