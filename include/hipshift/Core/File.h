// Snapshots of the user's files, and places in them.
//
// A file's text is the bytes that were on disk, never decoded, and it does not change while a port
// runs: every span, fact, edit and diagnostic is a byte offset into that one text.

#ifndef HIPSHIFT_CORE_FILE_H
#define HIPSHIFT_CORE_FILE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <tuple>

namespace hipshift {

using FileId = uint32_t;
constexpr FileId NoFile = UINT32_MAX;

enum class FileKind : uint8_t {
  CudaSource, ///< Compiled as CUDA or HIP because of its name.
  CxxSource,
  CSource,
  Header,
  CMake,
  CMakePresets,
  Makefile,
  ShellScript,
  OtherBuild, ///< Belongs to a build system that is not ported.
  Link,       ///< A symbolic link.
  EmptyFolder,
  Other, ///< Copied as it is. Its text is not loaded.
};

struct File {
  FileId Id = NoFile;
  std::string Path;        ///< Relative to the set's root, with `/` between folders.
  std::string DisplayPath; ///< As diagnostics name it.
  FileKind Kind = FileKind::Other;
  bool IsTemplate = false; ///< The build fills it in, as with `kernel.cu.in`.
  bool IsIgnored = false;  ///< Git ignores it, but the build needs it.
  bool WasPorted = false;  ///< An earlier run changed it, so any HIP in it is not hand-written.
  unsigned Mode = 0644;
  std::string Text; ///< For a link, what it points to.

  /// Is this C, C++ or CUDA text?
  bool isCode() const { return Kind <= FileKind::Header; }
  /// The line end that new lines in this file should have.
  llvm::StringRef lineEnd() const;
  /// Where the text starts, after any byte order mark.
  uint32_t contentStart() const;
};

/// The bytes [Begin, End) of one file.
struct Span {
  FileId File = NoFile;
  uint32_t Begin = 0;
  uint32_t End = 0;

  bool valid() const { return File != NoFile; }
  uint32_t size() const { return End - Begin; }
  Span start() const { return {File, Begin, Begin}; }
  Span finish() const { return {File, End, End}; }
  bool contains(Span Other) const {
    return File == Other.File && Begin <= Other.Begin && Other.End <= End;
  }
  auto key() const { return std::tie(File, Begin, End); }
  friend bool operator==(Span A, Span B) { return A.key() == B.key(); }
  friend bool operator!=(Span A, Span B) { return !(A == B); }
  friend bool operator<(Span A, Span B) { return A.key() < B.key(); }
};

/// A place as people count it, from 1. Columns count bytes.
struct LineColumn {
  unsigned Line = 0;
  unsigned Column = 0;
};

LineColumn lineColumn(llvm::StringRef Text, uint32_t Offset);
/// The offset at which the line that holds Offset starts.
uint32_t lineStart(llvm::StringRef Text, uint32_t Offset);
/// The offset just past the line end that follows Offset, or the end of the text.
uint32_t nextLineStart(llvm::StringRef Text, uint32_t Offset);

/// The files of one port. References to them stay valid as more are added.
class FileSet {
public:
  FileSet() = default;
  explicit FileSet(std::string Root) : Root(std::move(Root)) {}

  /// Adds a file whose path is not yet in the set, and gives it the next id.
  FileId add(File New);

  const File &operator[](FileId Id) const { return Files[Id]; }
  /// Only for a finished port, whose spans the caller moves to the new text.
  void replaceText(FileId Id, std::string Text) { Files[Id].Text = std::move(Text); }
  const File *find(llvm::StringRef Path) const;
  llvm::StringRef text(Span Where) const;
  /// `path:line`, for a message that names a second place.
  std::string describe(Span Where) const;

  /// An absolute path with no links in it.
  llvm::StringRef root() const { return Root; }
  std::string absolutePath(llvm::StringRef Path) const;
  /// The path inside the root that an absolute path names, if it is inside.
  std::optional<std::string> relativePath(llvm::StringRef Absolute) const;

  size_t size() const { return Files.size(); }
  auto begin() const { return Files.begin(); }
  auto end() const { return Files.end(); }

private:
  std::string Root;
  std::deque<File> Files;
  llvm::StringMap<FileId> ByPath;
};

/// Path as seen from Folder, without `.` and `..` where they can be taken out. An absolute Path
/// stands for itself, and the root folder is the empty string.
std::string joinPaths(llvm::StringRef Folder, llvm::StringRef Path);
/// The way from one folder of a tree to a path in it, such as `../src/a.cu`.
std::string pathFrom(llvm::StringRef Folder, llvm::StringRef Path);

} // namespace hipshift

#endif
