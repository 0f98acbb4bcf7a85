// dtl compares the lines, but its own three-way merge cannot keep both sides of a conflict.

#include "hipshift/Store/Merge.h"
#include "hipshift/Core/LineDiff.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral OpeningMarker = "<<<<<<< edited by hand";
constexpr StringLiteral ClosingMarker = ">>>>>>> hipshift";

namespace {

/// One side's text, and how far the merge has come through its hunks.
struct Side {
  std::vector<StringRef> Lines;
  std::vector<Hunk> Hunks;
  size_t Next = 0;

  Side(ArrayRef<StringRef> Base, StringRef Text)
      : Lines(splitLines(Text)), Hunks(diffLines(Base, Lines)) {}

  bool done() const { return Next == Hunks.size(); }
  size_t nextBegin() const { return done() ? SIZE_MAX : Hunks[Next].OldBegin; }
  /// Where a line of the base is on this side, if it follows every hunk that was taken.
  size_t position(size_t BaseLine) const {
    return Next ? BaseLine - Hunks[Next - 1].OldEnd + Hunks[Next - 1].NewEnd : BaseLine;
  }
};

} // namespace

static bool keepsLineCount(const Hunk &Change) {
  return Change.OldEnd - Change.OldBegin == Change.NewEnd - Change.NewBegin;
}

/// Takes the next hunk and all that overlap it, and returns the base line at which they end. Hunks
/// that merely touch count too, as their order is in doubt, unless each rewrites lines one for one.
static size_t takeRegion(Side &Mine, Side &Theirs) {
  Side &First = Mine.nextBegin() <= Theirs.nextBegin() ? Mine : Theirs;
  size_t End = First.Hunks[First.Next].OldEnd;
  bool LineForLine = keepsLineCount(First.Hunks[First.Next++]);
  auto Extend = [&](Side &From) {
    if (From.nextBegin() > End)
      return false;
    const Hunk &Change = From.Hunks[From.Next];
    if (Change.OldBegin == End && LineForLine && keepsLineCount(Change))
      return false;
    End = std::max(End, Change.OldEnd);
    LineForLine &= keepsLineCount(Change);
    ++From.Next;
    return true;
  };
  while (Extend(Mine) || Extend(Theirs))
    ;
  return End;
}

static void appendConflict(std::string &Result, StringRef Mine, StringRef Theirs) {
  StringRef LineEnd = (Mine.empty() ? Theirs : Mine).contains("\r\n") ? "\r\n" : "\n";
  for (StringRef Part :
       {StringRef(OpeningMarker), Mine, StringRef("======="), Theirs, StringRef(ClosingMarker)}) {
    Result += Part;
    if (!Part.empty() && !Part.ends_with("\n"))
      Result += LineEnd;
  }
}

std::string mergeTexts(StringRef Base, StringRef HandEdited, StringRef Generated) {
  std::vector<StringRef> BaseLines = splitLines(Base);
  Side Mine(BaseLines, HandEdited);
  Side Theirs(BaseLines, Generated);
  std::string Result;
  size_t End = 0;
  while (!Mine.done() || !Theirs.done()) {
    size_t Begin = std::min(Mine.nextBegin(), Theirs.nextBegin());
    Result += linesBetween(BaseLines, End, Begin);
    size_t MyBegin = Mine.position(Begin);
    size_t TheirBegin = Theirs.position(Begin);
    End = takeRegion(Mine, Theirs);
    StringRef Old = linesBetween(BaseLines, Begin, End);
    StringRef MyText = linesBetween(Mine.Lines, MyBegin, Mine.position(End));
    StringRef TheirText = linesBetween(Theirs.Lines, TheirBegin, Theirs.position(End));
    if (MyText == Old)
      Result += TheirText;
    else if (TheirText == Old || TheirText == MyText)
      Result += MyText;
    else
      appendConflict(Result, MyText, TheirText);
  }
  Result += linesBetween(BaseLines, End, BaseLines.size());
  return Result;
}

std::optional<unsigned> findConflict(StringRef Text) {
  size_t At = Text.starts_with(OpeningMarker) ? 0 : Text.find(("\n" + OpeningMarker).str());
  if (At == StringRef::npos)
    return std::nullopt;
  return Text.take_front(At + 1).count('\n') + 1;
}

} // namespace hipshift
