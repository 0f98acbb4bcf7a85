#include "hipshift/Project/CudaSigns.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <zlib.h>

using namespace llvm;

namespace hipshift {
namespace {

struct Sign {
  StringRef Word;
  Regex Pattern;
  bool Builds = false;
};

ArrayRef<Sign> signs() {
  static const std::vector<Sign> Rows = [] {
    std::vector<Sign> All;
    readEmbeddedTable("mappings/cuda-signs.tsv", {"word", "pattern", "builds"},
                      [&](Cells Row) { All.push_back({Row[0], Regex(Row[1]), !Row[2].empty()}); });
    return All;
  }();
  return Rows;
}

/// In C, or in a script, where `#` starts one unless the script is writing a directive.
bool isComment(StringRef Line) {
  Line = Line.ltrim();
  if (Line.consume_front("#"))
    return !Line.starts_with("include") && !Line.starts_with("define");
  return Line.starts_with("//") || Line.starts_with("* ");
}

} // namespace

std::optional<StringRef> findCudaCode(StringRef Text, CudaCode Wanted) {
  for (StringRef Line : split(Text, '\n')) {
    if (isComment(Line))
      continue;
    SmallVector<StringRef> Groups;
    for (const Sign &Row : signs())
      if ((Wanted == CudaCode::Any || !Row.Builds) && Line.contains(Row.Word) &&
          Row.Pattern.match(Line, &Groups))
        return Groups[0].drop_until([](char C) { return isAlpha(C) || C == '_' || C == '<'; });
  }
  return std::nullopt;
}

std::optional<StringRef> findInScript(StringRef Text, StringRef Pattern) {
  Regex Wanted(Pattern);
  for (StringRef Line : split(Text, '\n'))
    if (!isComment(Line) && Wanted.match(Line))
      return Line.trim();
  return std::nullopt;
}

Error streamLines(StringRef Path, function_ref<bool(StringRef)> Visit) {
  constexpr unsigned ChunkBytes = 64 << 10;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> Stream(gzopen(Path.str().c_str(), "rb"), gzclose);
  if (!Stream)
    return errorCodeToError(errnoAsErrorCode());
  std::string Pending;
  for (int Count = 1; Count > 0;) {
    size_t Kept = Pending.size();
    Pending.resize(Kept + ChunkBytes);
    Count = gzread(Stream.get(), &Pending[Kept], ChunkBytes);
    if (Count < 0)
      return errorCodeToError(std::make_error_code(std::errc::io_error));
    Pending.resize(Kept + Count);
    size_t End = Pending.rfind('\n') + 1;
    if (Count == 0 || Pending.size() - End > ChunkBytes)
      End = Pending.size();
    for (StringRef Line : split(StringRef(Pending).take_front(End), '\n'))
      if (!Line.empty() && !Visit(Line))
        return Error::success();
    Pending.erase(0, End);
  }
  return Error::success();
}

} // namespace hipshift
