#include "hipshift/Project/Toolkit.h"
#include "hipshift/Scan/Syntax.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// Functions, types, enumerators and macros, but no members, parameters or local variables.
static bool declaresGlobal(const ScannedFile &Scan, uint32_t Index) {
  if (const Macro *Defined = Scan.macroAt(Index))
    return Defined->Name == Index;
  uint32_t Around = Scan.scopeAt(Index);
  ScopeKind Kind = Around == None ? ScopeKind::Linkage : Scan.Scopes[Around].Kind;
  if (Kind == ScopeKind::Enum)
    return is_contained({"{", ","}, Scan.text(Scan.previous(Index)));
  return Kind == ScopeKind::Linkage && Scan.inCode(Index) &&
         is_contained({"(", ";", "{"}, Scan.text(Index + 1));
}

namespace {

class ToolkitReader {
public:
  explicit ToolkitReader(std::string Folder) : Folder(std::move(Folder)) {}

  /// Returns whether the toolkit has that header.
  Expected<bool> include(StringRef Name, StringRef From = {}) {
    for (const std::string &Base : {From.str(), Folder, Folder + "/cccl"})
      if (std::string Path = joinPaths(Base, Name); !Base.empty() && sys::fs::is_regular_file(Path))
        return read(Path);
    return false;
  }

  Toolkit Result;

private:
  Expected<bool> read(const std::string &Path) {
    if (auto Known = IsToolkits.find(Path); Known != IsToolkits.end())
      return Known->second;
    auto Buffer = MemoryBuffer::getFile(Path);
    if (!Buffer)
      return createFileError(Path, Buffer.getError());
    // A distribution installs the toolkit among the system's other headers.
    IsToolkits[Path] = (*Buffer)->getBuffer().contains("NVIDIA");
    if (!IsToolkits[Path])
      return false;
    File Header;
    Header.Text = (*Buffer)->getBuffer().str();
    ScannedFile Scan = scanFile(Header);
    for (const auto &[Word, Places] : Scan.Words)
      if (any_of(Places, [&](uint32_t Index) { return declaresGlobal(Scan, Index); }))
        Result.Names.try_emplace(Word, pathFrom(Folder, Path));
    for (const Include &Line : Scan.Includes)
      if (Error Bad =
              include(Line.Name, Line.Angled ? "" : sys::path::parent_path(Path)).takeError())
        return Bad;
    return true;
  }

  std::string Folder;
  StringMap<bool> IsToolkits;
};

} // namespace

Expected<Toolkit> readToolkit(StringRef Root, const Project &Code) {
  constexpr StringLiteral Runtime = "cuda_runtime.h";
  std::string Folder = joinPaths(Root, "include");
  if (!sys::fs::exists(Folder + "/" + Runtime))
    return createStringError("--cuda-path: '" + Root + "' has no include/" + Runtime);
  SetVector<StringRef> Wanted;
  Wanted.insert(Runtime);
  for (const Source &In : Code.Sources)
    for (auto [Line, Own] : zip(In.Scan.Includes, In.Included))
      if (Own == NoFile)
        Wanted.insert(Line.Name);
  ToolkitReader Reader(Folder);
  for (StringRef Name : Wanted) {
    Expected<bool> Found = Reader.include(Name);
    if (!Found)
      return Found.takeError();
    if (*Found)
      Reader.Result.Headers.insert(Name);
  }
  return std::move(Reader.Result);
}

} // namespace hipshift
