#include "OffloadImages.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral Magic = "\x10\xFF\x10\xAD";

/// Reads one binary from the start of Bytes, and returns its size. It has a header, and an entry
/// for each image, which points to pairs of strings. Version 1 has one image and shorter pairs.
static Expected<uint64_t> readBinary(StringRef Bytes, std::vector<StringRef> &Gpus) {
  constexpr uint64_t EntrySize = 40;
  const DataExtractor Data(Bytes, /*IsLittleEndian=*/true, sizeof(uint64_t));
  DataExtractor::Cursor At(Magic.size());
  const bool IsFirstVersion = Data.getU32(At) == 1;
  const uint64_t Size = Data.getU64(At);
  const uint64_t Entries = Data.getU64(At);
  const uint64_t Count = IsFirstVersion ? 1 : Data.getU64(At);
  for (uint64_t Entry = 0; At && Entry < Count; ++Entry) {
    At.seek(Entries + (Entry * EntrySize) + sizeof(uint64_t));
    const uint64_t Pairs = Data.getU64(At);
    const uint64_t PairCount = Data.getU64(At);
    for (uint64_t Pair = 0; At && Pair < PairCount; ++Pair) {
      At.seek(Pairs + (Pair * sizeof(uint64_t) * (IsFirstVersion ? 2 : 3)));
      uint64_t Key = Data.getU64(At);
      uint64_t Value = Data.getU64(At);
      if (Data.getCStrRef(&Key) == "arch")
        Gpus.push_back(Data.getCStrRef(&Value));
    }
  }
  if (Error Bad = At.takeError())
    return Bad;
  return std::max<uint64_t>(Size, Magic.size());
}

Expected<std::vector<StringRef>> gpusOfOffloadImages(StringRef Section) {
  std::vector<StringRef> Gpus;
  while (Section.starts_with(Magic)) {
    Expected<uint64_t> Size = readBinary(Section, Gpus);
    if (!Size)
      return Size.takeError();
    Section = Section.substr(*Size).ltrim('\0');
  }
  return Gpus;
}

} // namespace hipshift
