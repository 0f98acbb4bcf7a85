// Brings state of format 1 up to date in memory. The next save writes it as the current format.

#include "Layout.h"
#include "hipshift/Store/Origins.h"
#include "hipshift/Store/State.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

using namespace llvm;

namespace hipshift {

/// Takes the line that holds a number from the front of a text.
static bool consumeSize(StringRef &Text, size_t &Size) {
  return !Text.consumeInteger(10, Size) && Text.consume_front("\n");
}

static Error unpackTexts(StringRef Packed, State &Into) {
  size_t Size = 0;
  if (!consumeSize(Packed, Size) || Size > UINT32_MAX)
    return createStringError("does not start with its size");
  SmallVector<uint8_t, 0> Bytes;
  if (Error Bad = compression::zstd::decompress(arrayRefFromStringRef(Packed), Bytes, Size))
    return createStringError("does not unpack: " + toString(std::move(Bad)));
  for (StringRef Rest = toStringRef(Bytes); !Rest.empty(); Rest = Rest.drop_front(Size)) {
    if (!consumeSize(Rest, Size) || Size > Rest.size())
      return createStringError("is cut off");
    Into.keep(Rest.take_front(Size));
  }
  return Error::success();
}

/// Format 1 ported a file as it stood. What that came from follows from the run before.
static Error deriveOrigin(State &Stored, const Replacement *Previous, Replacement &Next) {
  StringRef Before;
  if (!Next.Before.empty())
    if (Error Bad = Stored.neededText(Next.Before).moveInto(Before))
      return Bad;
  Next.IsAdded = Previous ? Previous->IsAdded : Next.Before.empty() || saysItIsGenerated(Before);
  Next.Origin = Next.IsAdded ? Next.After : Next.Before;
  if (Next.IsAdded || !Previous)
    return Error::success();
  Expected<std::string> Origin = recoverOrigin(Stored, *Previous, Before);
  if (!Origin)
    return Origin.takeError();
  Next.Origin = Stored.keep(*Origin);
  return Error::success();
}

Error State::migrate() {
  if (Error Bad =
          load(layout::PackedTexts, [&](StringRef Packed) { return unpackTexts(Packed, *this); }))
    return Bad;
  // The run that saves this knows which of the files are only copied, and drops their texts.
  for (auto &[Path, Generated] : Data.Files)
    Generated.HasBase = Generated.Kind == EntryKind::File && Texts.count(Generated.Digest);
  for (auto &[Path, Write] : Data.Pending)
    Write.Generated.HasBase = Texts.count(Write.Generated.Digest);
  StringMap<const Replacement *> Latest;
  for (std::vector<Replacement> &Run : Data.Runs)
    for (Replacement &Next : Run)
      if (Error Bad = deriveOrigin(*this, std::exchange(Latest[Next.Path], &Next), Next))
        return Bad;
  return Error::success();
}

} // namespace hipshift
