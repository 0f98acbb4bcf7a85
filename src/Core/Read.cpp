#include "hipshift/Core/Read.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace hipshift {

Error readInPieces(StringRef Path, function_ref<bool(StringRef)> Take) {
  sys::fs::file_t Source = sys::fs::getStdinHandle();
  if (Path != "-")
    if (Error Bad = sys::fs::openNativeFileForRead(Path).moveInto(Source))
      return Bad;
  scope_exit Close([&] {
    if (Path != "-")
      close(Source);
  });
  std::array<char, size_t(64) << 10> Piece;
  for (size_t Count = 0;;) {
    if (Error Bad = sys::fs::readNativeFile(Source, Piece).moveInto(Count))
      return Bad;
    if (Count == 0 || !Take({Piece.data(), Count}))
      return Error::success();
  }
}

Expected<std::string> readStart(StringRef Path, size_t Size) {
  std::string Text;
  if (Error Bad = readInPieces(Path, [&](StringRef Piece) {
        Text += Piece.take_front(Size - Text.size());
        return Text.size() < Size;
      }))
    return Bad;
  return Text;
}

Expected<std::string> readWhole(StringRef Path) {
  Expected<std::string> Text = readStart(Path, MaxFileBytes + 1);
  if (!Text)
    return createFileError(Path, Text.takeError());
  if (Text->size() > MaxFileBytes)
    return createFileError(
        Path, createStringError("the file is larger than " + Twine(MaxFileBytes >> 20) + " MiB"));
  return Text;
}

} // namespace hipshift
