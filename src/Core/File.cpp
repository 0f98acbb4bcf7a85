#include "hipshift/Core/File.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

StringRef File::lineEnd() const {
  size_t First = Text.find('\n');
  return First != std::string::npos && First > 0 && Text[First - 1] == '\r' ? "\r\n" : "\n";
}

uint32_t File::contentStart() const { return StringRef(Text).starts_with("\xEF\xBB\xBF") ? 3 : 0; }

uint32_t lineStart(StringRef Text, uint32_t Offset) {
  size_t Break = Text.take_front(Offset).rfind('\n');
  return Break == StringRef::npos ? 0 : Break + 1;
}

uint32_t nextLineStart(StringRef Text, uint32_t Offset) {
  size_t Break = Text.find('\n', Offset);
  return Break == StringRef::npos ? Text.size() : Break + 1;
}

LineColumn lineColumn(StringRef Text, uint32_t Offset) {
  return {static_cast<unsigned>(Text.take_front(Offset).count('\n')) + 1,
          Offset - lineStart(Text, Offset) + 1};
}

FileId FileSet::add(File New) {
  New.Id = Files.size();
  if (New.DisplayPath.empty())
    New.DisplayPath = New.Path;
  ByPath[New.Path] = New.Id;
  Files.push_back(std::move(New));
  return Files.back().Id;
}

const File *FileSet::find(StringRef Path) const {
  auto Found = ByPath.find(Path);
  return Found == ByPath.end() ? nullptr : &Files[Found->second];
}

StringRef FileSet::text(Span Where) const {
  return StringRef(Files[Where.File].Text).slice(Where.Begin, Where.End);
}

std::string FileSet::describe(Span Where) const {
  const File &In = Files[Where.File];
  return In.DisplayPath + ":" + utostr(lineColumn(In.Text, Where.Begin).Line);
}

std::string FileSet::absolutePath(StringRef Path) const { return joinPaths(Root, Path); }

std::optional<std::string> FileSet::relativePath(StringRef Absolute) const {
  std::string Normal = joinPaths("", Absolute);
  StringRef Rest = Normal;
  if (!Rest.consume_front(Root))
    return std::nullopt;
  if (Rest.empty() || Root == "/" || Rest.consume_front("/"))
    return Rest.str();
  return std::nullopt;
}

std::string joinPaths(StringRef Folder, StringRef Path) {
  SmallString<256> Joined(sys::path::is_absolute(Path) ? "" : Folder);
  sys::path::append(Joined, Path);
  sys::path::remove_dots(Joined, /*remove_dot_dot=*/true);
  return std::string(Joined);
}

std::string pathFrom(StringRef Folder, StringRef Path) {
  SmallVector<StringRef> From;
  SmallVector<StringRef> To;
  Folder.split(From, '/', -1, /*KeepEmpty=*/false);
  Path.split(To, '/', -1, /*KeepEmpty=*/false);
  auto [Up, Down] = std::mismatch(From.begin(), From.end(), To.begin(), To.end());
  SmallVector<StringRef> Steps(From.end() - Up, "..");
  Steps.append(Down, To.end());
  return Steps.empty() ? "." : join(Steps, "/");
}

} // namespace hipshift
