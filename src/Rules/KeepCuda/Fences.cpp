#include "KeepCuda.h"

using namespace llvm;

namespace hipshift {
namespace {

/// Whole lines, and the HIP-only changes in them.
struct Fence {
  Span Lines;
  Change Merged;
};

/// Is the start of this line inside a token or a comment that began earlier?
bool continuesEarlier(const ScannedFile &Scan, uint32_t Line) {
  StringRef Text = Scan.Source->Text;
  uint32_t Next = Scan.tokenAt(Line);
  if (Line >= Text.size() || (Next < Scan.size() && Scan.Tokens[Next].Begin < Line))
    return Line < Text.size();
  StringRef Gap = Text.slice(Next == 0 ? 0 : Scan.Tokens[Next - 1].End, Line);
  return Gap.rtrim("\r\n").ends_with("\\") ||
         (Gap.contains("/*") && Gap.rfind("*/") + 1 <= Gap.rfind("/*"));
}

Span linesOf(const ScannedFile &Scan, const Change &Made) {
  StringRef Text = Scan.Source->Text;
  Span Hull = Made.Edits.front().Where;
  for (const Edit &Part : Made.Edits)
    Hull = {Hull.File, std::min(Hull.Begin, Part.Where.Begin), std::max(Hull.End, Part.Where.End)};
  Span Lines{Hull.File, std::max(lineStart(Text, Hull.Begin), Scan.Source->contentStart()),
             Hull.End};
  bool AddsLines =
      Hull.size() == 0 && StringRef(Made.Edits.back().Pieces.back().Text).ends_with("\n");
  if (AddsLines && Lines.Begin == Hull.Begin)
    return Hull;
  Lines.End = nextLineStart(Text, Hull.End - (Hull.size() > 0));
  while (Lines.Begin > Scan.Source->contentStart() && continuesEarlier(Scan, Lines.Begin))
    Lines.Begin = std::max(lineStart(Text, Lines.Begin - 1), Scan.Source->contentStart());
  while (continuesEarlier(Scan, Lines.End))
    Lines.End = nextLineStart(Text, Lines.End);
  return Lines;
}

/// The lines as HIP sees them. What stays is quoted, so that other rules' edits are in both arms.
SmallVector<Piece> hipArm(Fence &Own) {
  llvm::sort(Own.Merged.Edits, [](const Edit &A, const Edit &B) {
    return std::tie(A.Where.Begin, A.Order) < std::tie(B.Where.Begin, B.Order);
  });
  SmallVector<Piece> Pieces;
  Span Rest = Own.Lines;
  const Edit *Previous = nullptr;
  for (const Edit &Part : Own.Merged.Edits) {
    if (Part.Where.Begin < Rest.Begin ||
        (Previous && Previous->Where == Part.Where && Previous->Order == Part.Order &&
         Previous->Pieces.front().Text == Part.Pieces.front().Text))
      continue;
    if (Rest.Begin < Part.Where.Begin)
      Pieces.push_back({"", {Rest.File, Rest.Begin, Part.Where.Begin}});
    append_range(Pieces, Part.Pieces);
    Rest.Begin = Part.Where.End;
    Previous = &Part;
  }
  if (Rest.size() > 0)
    Pieces.push_back({"", Rest});
  return Pieces;
}

void close(const File &In, Fence &Own, Findings &Out) {
  std::string End = In.lineEnd().str();
  std::string Open = Own.Lines.size() > 0 && In.Text[Own.Lines.End - 1] != '\n' ? End : "";
  SmallVector<Piece> Pieces = hipArm(Own);
  bool Removed =
      all_of(Pieces, [](const Piece &Part) { return Part.Text.empty() && !Part.Quote.valid(); });
  Pieces.insert(Pieces.begin(),
                {(Removed ? "#ifndef" : "#ifdef") + (" __HIP_PLATFORM_AMD__" + End)});
  if (Own.Lines.size() > 0)
    Pieces.push_back({Removed ? "" : Open + "#else" + End, Own.Lines});
  Pieces.push_back({Open + "#endif" + End});
  Edit Whole = Edit::replace(Own.Lines, Pieces);
  if (Own.Lines.size() == 0)
    Whole.Order = 0;
  Out.change(Own.Merged.Id, ChangeKind::Portable, {Whole}).Headers = Own.Merged.Headers;
}

} // namespace

void fenceHipChanges(const RuleContext &Context, Findings &Out) {
  std::vector<Fence> Fences;
  erase_if(Out.Changes, [&](const Change &Made) {
    if (Made.Kind == ChangeKind::HipOnly)
      Fences.push_back({linesOf(Context.scan(Made.Edits.front().Where.File), Made), Made});
    return Made.Kind == ChangeKind::HipOnly;
  });
  llvm::sort(Fences, [](const Fence &A, const Fence &B) {
    return std::tie(A.Lines, A.Merged.Id) < std::tie(B.Lines, B.Merged.Id);
  });
  for (size_t Index = 0; Index < Fences.size();) {
    Fence &Own = Fences[Index];
    for (++Index; Index < Fences.size() && !(Own.Lines.finish() < Fences[Index].Lines.start());
         ++Index) {
      Own.Lines.End = std::max(Own.Lines.End, Fences[Index].Lines.End);
      append_range(Own.Merged.Edits, Fences[Index].Merged.Edits);
      append_range(Own.Merged.Headers, Fences[Index].Merged.Headers);
    }
    close(Context.Files[Own.Lines.File], Own, Out);
  }
}

} // namespace hipshift
