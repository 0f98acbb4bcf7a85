#include "ThreeWay.h"
#include "hipshift/Core/LineDiff.h"

using namespace llvm;

namespace hipshift {
namespace {

/// One side's text, and how far the merge has come through its hunks.
struct Side {
  std::vector<StringRef> Pieces;
  std::vector<Hunk> Hunks;
  size_t Next = 0;

  Side(ArrayRef<StringRef> Base, std::vector<StringRef> Own)
      : Pieces(std::move(Own)), Hunks(diffLines(Base, Pieces)) {}

  bool done() const { return Next == Hunks.size(); }
  size_t nextBegin() const { return done() ? SIZE_MAX : Hunks[Next].OldBegin; }
  /// Where a piece of the base is on this side, if it follows every hunk that was taken.
  size_t position(size_t InBase) const {
    return Next ? InBase - Hunks[Next - 1].OldEnd + Hunks[Next - 1].NewEnd : InBase;
  }
};

} // namespace

static bool isOneForOne(const Hunk &Change) {
  return Change.OldEnd - Change.OldBegin == Change.NewEnd - Change.NewBegin;
}

/// Takes the next hunk and all that conflict with it, and returns where they end in the base.
static size_t takeRegion(Side &Mine, Side &Theirs, Touching Neighbours) {
  auto Order = [](const Side &Of) {
    return std::pair(Of.nextBegin(), Of.done() ? 0 : Of.Hunks[Of.Next].OldEnd);
  };
  Side &First = Order(Mine) <= Order(Theirs) ? Mine : Theirs;
  size_t End = First.Hunks[First.Next].OldEnd;
  bool OneForOne = isOneForOne(First.Hunks[First.Next++]);
  auto Extend = [&](Side &From) {
    if (From.nextBegin() > End)
      return false;
    const Hunk &Change = From.Hunks[From.Next];
    if (Change.OldBegin == End &&
        (Neighbours == Touching::Applies || (OneForOne && isOneForOne(Change))))
      return false;
    End = std::max(End, Change.OldEnd);
    OneForOne &= isOneForOne(Change);
    ++From.Next;
    return true;
  };
  while (Extend(Mine) || Extend(Theirs))
    ;
  return End;
}

std::string mergePieces(const Versions &Texts,
                        function_ref<std::vector<StringRef>(StringRef)> Split, Touching Neighbours,
                        function_ref<std::string(const Versions &)> Decide) {
  std::vector<StringRef> Base = Split(Texts.Base);
  Side Mine(Base, Split(Texts.Mine));
  Side Theirs(Base, Split(Texts.Theirs));
  std::string Result;
  size_t End = 0;
  while (!Mine.done() || !Theirs.done()) {
    size_t Begin = std::min(Mine.nextBegin(), Theirs.nextBegin());
    Result += linesBetween(Base, End, Begin);
    size_t MyBegin = Mine.position(Begin);
    size_t TheirBegin = Theirs.position(Begin);
    End = takeRegion(Mine, Theirs, Neighbours);
    Versions Region{linesBetween(Base, Begin, End),
                    linesBetween(Mine.Pieces, MyBegin, Mine.position(End)),
                    linesBetween(Theirs.Pieces, TheirBegin, Theirs.position(End))};
    if (Region.Mine == Region.Base)
      Result += Region.Theirs;
    else if (Region.Theirs == Region.Base || Region.Theirs == Region.Mine)
      Result += Region.Mine;
    else
      Result += Decide(Region);
  }
  Result += linesBetween(Base, End, Base.size());
  return Result;
}

} // namespace hipshift
