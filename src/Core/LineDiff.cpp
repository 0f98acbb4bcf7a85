#include "hipshift/Core/LineDiff.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <dtl/dtl.hpp>

using namespace llvm;

namespace hipshift {

std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    size_t Size = std::min(Text.find('\n'), Text.size() - 1) + 1;
    Lines.push_back(Text.take_front(Size));
    Text = Text.drop_front(Size);
  }
  return Lines;
}

std::vector<StringRef> splitWords(StringRef Text) {
  auto NameLength = [](StringRef Rest) {
    size_t Size = 0;
    while (Size < Rest.size() && (isAlnum(Rest[Size]) || Rest[Size] == '_' ||
                                  !isASCII(Rest[Size]) || Rest.substr(Size).starts_with("::")))
      Size += Rest[Size] == ':' ? 2 : 1;
    return Size;
  };
  std::vector<StringRef> Words;
  while (!Text.empty()) {
    size_t Size = std::max({size_t(1), NameLength(Text), Text.size() - Text.ltrim(" \t").size()});
    Words.push_back(Text.take_front(Size));
    Text = Text.drop_front(Size);
  }
  return Words;
}

StringRef linesBetween(ArrayRef<StringRef> Lines, size_t Begin, size_t End) {
  if (Begin == End)
    return {};
  return {Lines[Begin].begin(), static_cast<size_t>(Lines[End - 1].end() - Lines[Begin].begin())};
}

namespace {

/// The lines of one side that the other side has too. Only they can match, and leaving out the
/// rest makes the usual comparison, in which every changed line is new, take linear time.
struct Candidates {
  std::vector<unsigned> Ids;
  std::vector<size_t> Positions;

  Candidates(ArrayRef<StringRef> Lines, const DenseMap<StringRef, unsigned> &Shared) {
    for (auto [Position, Line] : enumerate(Lines)) {
      if (auto Found = Shared.find(Line); Found != Shared.end()) {
        Ids.push_back(Found->second);
        Positions.push_back(Position);
      }
    }
  }
};

} // namespace

static std::vector<std::pair<size_t, size_t>> matchLines(ArrayRef<StringRef> Old,
                                                         ArrayRef<StringRef> New) {
  DenseSet<StringRef> InOld(Old.begin(), Old.end());
  DenseMap<StringRef, unsigned> Shared;
  for (StringRef Line : New)
    if (InOld.contains(Line))
      Shared.try_emplace(Line, Shared.size());
  std::vector<std::pair<size_t, size_t>> Matches;
  if (Shared.empty())
    return Matches;
  Candidates From(Old, Shared);
  Candidates To(New, Shared);
  dtl::Diff<unsigned> Comparison(From.Ids, To.Ids);
  Comparison.onUnserious();
  Comparison.compose();
  for (const auto &[Id, Step] : Comparison.getSes().getSequence())
    if (Step.type == dtl::SES_COMMON)
      Matches.emplace_back(From.Positions[Step.beforeIdx - 1], To.Positions[Step.afterIdx - 1]);
  return Matches;
}

std::vector<Hunk> diffLines(ArrayRef<StringRef> Old, ArrayRef<StringRef> New) {
  size_t Same = std::mismatch(Old.begin(), Old.end(), New.begin(), New.end()).first - Old.begin();
  Old = Old.drop_front(Same);
  New = New.drop_front(Same);
  while (!Old.empty() && !New.empty() && Old.back() == New.back()) {
    Old = Old.drop_back();
    New = New.drop_back();
  }
  std::vector<std::pair<size_t, size_t>> Matches = matchLines(Old, New);
  Matches.emplace_back(Old.size(), New.size());
  std::vector<Hunk> Hunks;
  size_t OldNext = 0;
  size_t NewNext = 0;
  for (auto [OldLine, NewLine] : Matches) {
    if (OldLine != OldNext || NewLine != NewNext)
      Hunks.push_back({Same + OldNext, Same + OldLine, Same + NewNext, Same + NewLine});
    OldNext = OldLine + 1;
    NewNext = NewLine + 1;
  }
  return Hunks;
}

} // namespace hipshift
