#include "Products.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
namespace {

struct FolderRow {
  StringRef Name;
  StringRef Holds;
  StringRef Unless;
  Omission Kind;
};

} // namespace

std::optional<Omission> classifyFolder(const std::string &Absolute) {
  static const std::vector<FolderRow> Rows = [] {
    std::vector<FolderRow> Read;
    readEmbeddedTable(
        "mappings/not-project.tsv", {"name", "holds", "unless", "kind"}, [&](Cells Row) {
          Read.push_back({Row[0], Row[1], Row[2],
                          Row[3] == "build" ? Omission::BuildFolder : Omission::Environment});
        });
    return Read;
  }();
  auto Holds = [&](StringRef Name) {
    return !Name.empty() && sys::fs::exists(Absolute + "/" + Name);
  };
  for (const FolderRow &Row : Rows)
    if ((Row.Name == sys::path::filename(Absolute) || Holds(Row.Holds)) && !Holds(Row.Unless))
      return Row.Kind;
  return std::nullopt;
}

/// A file that cannot be read is reported when it is copied.
static std::string startOf(const std::string &Absolute, size_t Size) {
  return expectedToOptional(readStart(Absolute, Size)).value_or("");
}

bool isCMakeLeftover(const std::string &Absolute) {
  StringRef Name = sys::path::filename(Absolute);
  if (Name == "CMakeFiles" || Name == "CMakeCache.txt")
    return true;
  if (!is_contained({"Makefile", "build.ninja", "cmake_install.cmake", "CTestTestfile.cmake"},
                    Name) ||
      !sys::fs::exists(sys::path::parent_path(Absolute) + "/CMakeFiles"))
    return false;
  // A build with Ninja leaves the project's own Makefile alone.
  constexpr StringLiteral Heading = "# CMAKE generated";
  return Name != "Makefile" || startOf(Absolute, Heading.size()) == Heading;
}

/// Does it have one of nvcc's sections, or link one of CUDA's two base libraries?
static bool needsNvidia(const std::string &Absolute) {
  constexpr StringLiteral Marks[] = {".nv_fatbin", "__nv_relfatbin", "libcudart.so.",
                                     "libcuda.so."};
  constexpr size_t LongestMark = 16;
  bool Found = false;
  std::string Window;
  Error Unreadable = readInPieces(Absolute, [&](StringRef Piece) {
    Window = (StringRef(Window).take_back(LongestMark) + Piece).str();
    Found = any_of(Marks, [&](StringRef Mark) { return StringRef(Window).contains(Mark); });
    return !Found;
  });
  return !errorToBool(std::move(Unreadable)) && Found;
}

Product classifyProduct(const File &Found, const std::string &Absolute, const ProductClues &Clues) {
  StringRef Name = sys::path::filename(Found.Path);
  StringRef Extension = sys::path::extension(Name);
  StringRef Stem = sys::path::stem(Name);
  if (Extension == ".d")
    return Clues.Stems.contains(Stem) && StringRef(startOf(Absolute, 512)).contains(".o:")
               ? Product::Built
               : Product::None;
  bool IsObject = Extension == ".o" || Extension == ".obj";
  bool IsLibrary = Extension == ".a" || Extension == ".so" || Name.contains(".so.");
  bool MayBeProgram = Extension.empty() || (Found.Mode & 0100);
  if (!IsObject && !IsLibrary && !MayBeProgram)
    return Product::None;
  std::string Start = startOf(Absolute, 512);
  if (!StringRef(Start).contains('\0'))
    return Product::None;
  if (Clues.Targets.contains(Name))
    return Product::Built;
  if (!StringRef(Start).starts_with("\177ELF") && !StringRef(Start).starts_with("!<arch>"))
    return Product::None;
  if (IsObject && Clues.Stems.contains(Stem))
    return Product::Built;
  if (!needsNvidia(Absolute))
    return Product::None;
  return IsLibrary ? Product::NvidiaLibrary : Product::Built;
}

} // namespace hipshift
