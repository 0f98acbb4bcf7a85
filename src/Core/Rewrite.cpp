#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace hipshift {
namespace {

struct Entry {
  const Edit *What;
  const Change *Owner;
};

bool piecesLess(const Edit &A, const Edit &B) {
  return std::lexicographical_compare(A.Pieces.begin(), A.Pieces.end(), B.Pieces.begin(),
                                      B.Pieces.end(), [](const Piece &X, const Piece &Y) {
                                        return std::tie(X.Text, X.Quote) <
                                               std::tie(Y.Text, Y.Quote);
                                      });
}

bool sameEffect(const Edit &A, const Edit &B) {
  return A.Where == B.Where && A.Order == B.Order && !piecesLess(A, B) && !piecesLess(B, A);
}

/// Text order, with an edit before those that it contains and before a rename of the same bytes.
bool comesFirst(const Entry &A, const Entry &B) {
  auto Key = [](const Entry &E) {
    const Span &Where = E.What->Where;
    return std::tuple(Where.File, Where.Begin, E.What->Order, ~Where.End,
                      E.Owner->Kind == ChangeKind::Rename);
  };
  if (Key(A) != Key(B))
    return Key(A) < Key(B);
  if (!sameEffect(*A.What, *B.What))
    return piecesLess(*A.What, *B.What);
  return A.Owner->Id < B.Owner->Id;
}

bool quotes(const Edit &Outer, Span Inner) {
  return any_of(Outer.Pieces, [&](const Piece &P) { return P.Quote.contains(Inner); });
}

/// Can Inner, which starts inside Outer's bytes, live with it?
bool nests(const Entry &Outer, const Entry &Inner) {
  const Span &Around = Outer.What->Where;
  if (sameEffect(*Outer.What, *Inner.What) || quotes(*Outer.What, Inner.What->Where))
    return true;
  if (Around == Inner.What->Where)
    return Inner.Owner->Kind == ChangeKind::Rename && Outer.Owner->Kind != ChangeKind::Rename;
  return all_of(Inner.Owner->Edits, [&](const Edit &E) { return Around.contains(E.Where); });
}

/// Takes out of Entries every change that overlaps an earlier one.
std::vector<Diagnostic> dropConflicts(std::vector<Entry> &Entries) {
  std::vector<Diagnostic> Conflicts;
  std::vector<const Change *> Dropped;
  SmallVector<Entry> Open;
  for (const Entry &Next : Entries) {
    const Span &Where = Next.What->Where;
    while (!Open.empty() && (Open.back().What->Where.File != Where.File ||
                             Open.back().What->Where.End <= Where.Begin))
      Open.pop_back();
    if (Open.empty() || nests(Open.back(), Next)) {
      if (Where.size() > 0)
        Open.push_back(Next);
    } else if (!is_contained(Dropped, Next.Owner)) {
      Dropped.push_back(Next.Owner);
      Conflicts.push_back(Diagnostic::error(
          Rule::EditConflict, Where,
          "the rules '" + nameOf(Open.back().Owner->Id) + "' and '" + nameOf(Next.Owner->Id) +
              "' both rewrite this code, and only the first was applied; finish it by hand"));
    }
  }
  erase_if(Entries, [&](const Entry &E) { return is_contained(Dropped, E.Owner); });
  return Conflicts;
}

class Renderer {
public:
  Renderer(const File &Original, EditedText &Result) : Original(Original), Result(Result) {}

  /// Writes Range with those of the sorted Entries that lie in it.
  void render(Span Range, ArrayRef<Entry> Entries) {
    uint32_t Done = Range.Begin;
    while (!Entries.empty()) {
      const Edit &Next = *Entries.front().What;
      Entries = Entries.drop_front();
      if (!Range.contains(Next.Where) || Next.Where.Begin < Done)
        continue;
      ArrayRef<Entry> Inside =
          Entries.take_while([&](const Entry &E) { return E.What->Where.Begin < Next.Where.End; });
      Entries = Entries.drop_front(Inside.size());
      copy(Done, Next.Where.Begin);
      for (const Piece &Part : Next.Pieces) {
        append(Part.Text, Next.Where, /*Copied=*/false);
        if (Part.Quote.valid())
          render(Part.Quote, Inside);
      }
      Done = Next.Where.End;
    }
    copy(Done, Range.End);
  }

private:
  void copy(uint32_t Begin, uint32_t End) {
    append(StringRef(Original.Text).slice(Begin, End), {Original.Id, Begin, End}, /*Copied=*/true);
  }

  void append(StringRef Text, Span Source, bool Copied) {
    if (Text.empty())
      return;
    Result.Segments.push_back({static_cast<uint32_t>(Result.Text.size()), Source, Copied});
    Result.Text += Text;
  }

  const File &Original;
  EditedText &Result;
};

} // namespace

Span EditedText::original(uint32_t Begin, uint32_t End) const {
  if (Segments.empty())
    return {};
  auto Holding = [&](uint32_t Offset) -> const Segment & {
    return *std::prev(
        partition_point(Segments, [&](const Segment &S) { return S.Begin <= Offset; }));
  };
  const Segment &First = Holding(Begin);
  Span Result = First.Source;
  if (First.Copied)
    Result.Begin += Begin - First.Begin;
  if (End <= Begin)
    return Result.start();
  const Segment &Last = Holding(End - 1);
  Result.End = Last.Copied ? Last.Source.Begin + (End - Last.Begin) : Last.Source.End;
  Result.End = std::max(Result.Begin, Result.End);
  return Result;
}

StringRef Rewrite::textOf(const File &Original) const {
  auto Found = Texts.find(Original.Id);
  return Found == Texts.end() ? Original.Text : Found->second.Text;
}

Span Rewrite::original(Span Edited) const {
  auto Found = Texts.find(Edited.File);
  return Found == Texts.end() ? Edited : Found->second.original(Edited.Begin, Edited.End);
}

Rewrite applyChanges(const FileSet &Files, ArrayRef<Change> Changes) {
  std::vector<Entry> Entries;
  for (const Change &Group : Changes)
    for (const Edit &Part : Group.Edits)
      Entries.push_back({&Part, &Group});
  llvm::sort(Entries, comesFirst);

  Rewrite Result;
  Result.Conflicts = dropConflicts(Entries);
  auto Equal = [](const Entry &A, const Entry &B) { return sameEffect(*A.What, *B.What); };
  Entries.erase(llvm::unique(Entries, Equal), Entries.end());

  for (ArrayRef<Entry> Rest = Entries; !Rest.empty();) {
    const File &Original = Files[Rest.front().What->Where.File];
    ArrayRef<Entry> Own =
        Rest.take_while([&](const Entry &E) { return E.What->Where.File == Original.Id; });
    Rest = Rest.drop_front(Own.size());
    Renderer(Original, Result.Texts[Original.Id])
        .render({Original.Id, 0, static_cast<uint32_t>(Original.Text.size())}, Own);
  }
  return Result;
}

} // namespace hipshift
