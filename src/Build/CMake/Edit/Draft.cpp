#include "Draft.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

StringRef textOf(const Script &Owner, uint32_t Begin, uint32_t End) {
  return StringRef(Owner.Source->Text).slice(Begin, End);
}

StringRef lastLine(StringRef Text) { return Text.substr(Text.rfind('\n') + 1); }

/// Appends the text that followed a removed argument, without leaving its blanks or its line.
void appendAfterRemoval(std::string &Text, StringRef Gap) {
  bool StartedLine = lastLine(Text).trim().empty();
  StringRef Rest = Gap.ltrim(" \t");
  if (StartedLine && (Rest.starts_with("\n") || Rest.starts_with("\r") || Rest.starts_with(")"))) {
    Text.resize(Text.size() - lastLine(Text).size());
    StringRef Before = StringRef(Text).rtrim("\r\n");
    if (!Rest.starts_with(")"))
      Rest = Rest.split('\n').second;
    else if (!lastLine(Before).contains('#'))
      Text.resize(Before.size());
    Text += Rest;
  } else if (StartedLine || StringRef(Text).ends_with("(")) {
    Text += Rest;
  } else {
    Text.resize(StringRef(Text).rtrim(" \t").size());
    Text += Gap;
  }
}

/// The span with the rest of its lines, if they hold nothing else but a comment at the end.
Span wholeLines(const Script &Owner, Span Where) {
  StringRef Text = Owner.Source->Text;
  uint32_t Begin = std::max(lineStart(Text, Where.Begin), Owner.Source->contentStart());
  uint32_t End = nextLineStart(Text, Where.End);
  StringRef Tail = Text.slice(Where.End, End).trim();
  bool Alone = Text.slice(Begin, Where.Begin).trim().empty() &&
               (Tail.empty() || (Tail.starts_with("#") && !Tail.starts_with("#[")));
  return Alone ? Span{Where.File, Begin, End} : Where;
}

void removeLines(const Script &Owner, Span Where, Findings &Out) {
  StringRef Text = Owner.Source->Text;
  Span Lines = wholeLines(Owner, Where);
  // Two blank lines would be left where there was one.
  uint32_t Next = nextLineStart(Text, Lines.End);
  if (Lines != Where && Lines.Begin > 0 && Text.slice(Lines.End, Next).trim().empty() &&
      Text.slice(lineStart(Text, Lines.Begin - 1), Lines.Begin).trim().empty())
    Lines.End = Next;
  Out.change(EditRule, ChangeKind::Portable, Edit::remove(Lines));
}

/// The new commands, one to a line; the first has no indentation.
std::string newText(const Draft &Each, StringRef Indent) {
  std::vector<std::string> Commands = Each.After;
  if (!Each.Removed)
    Commands.insert(Commands.begin(), Each.print());
  return join(Commands, (Each.Owner.Source->lineEnd() + Indent).str());
}

void replaceCommand(const Draft &Each, Findings &Out) {
  Span Where = Each.Original.Where;
  std::string Full = newText(Each, indentOf(Each.Owner, Each.Original));
  StringRef New = Full;
  StringRef Old = textOf(Each.Owner, Where.Begin, Where.End);
  for (; !Old.empty() && New.starts_with(Old.front()); ++Where.Begin)
    Old = Old.drop_front(), New = New.drop_front();
  for (; !Old.empty() && New.ends_with(Old.back()); --Where.End)
    Old = Old.drop_back(), New = New.drop_back();
  Out.change(EditRule, ChangeKind::Portable, Edit::replace(Where, New));
}

bool vanishes(const Draft &Each) { return Each.Removed && Each.After.empty(); }

void pruneBlocks(std::vector<Draft> &Drafts) {
  for (size_t Index : reverse(seq(Drafts.size()))) {
    const Command &Opener = Drafts[Index].Original;
    if (Opener.Name != "if" && Opener.Name != "foreach")
      continue;
    std::set<size_t> Clauses{Opener.End};
    for (size_t Clause = Index; Clause != Opener.End; Clause = Drafts[Clause].Original.Next)
      Clauses.insert(Clause);
    if (Clauses.size() <= Opener.End - Index && all_of(seq(Index, Opener.End), [&](size_t Inner) {
          return Clauses.count(Inner) || vanishes(Drafts[Inner]);
        }))
      for (size_t Clause : Clauses)
        Drafts[Clause].Removed = true;
  }
}

/// The last of the vanishing commands that can go as one piece with the one at Index.
size_t endOfRemoval(const std::vector<Draft> &Drafts, size_t Index) {
  while (true) {
    if (Drafts[Index].Original.opensBlock())
      Index = Drafts[Index].Original.End;
    if (Index + 1 == Drafts.size() || !vanishes(Drafts[Index + 1]))
      return Index;
    const Draft &Last = Drafts[Index];
    uint32_t End = wholeLines(Last.Owner, Last.Original.Where).End;
    if (!textOf(Last.Owner, End, Drafts[Index + 1].Original.Where.Begin).trim().empty())
      return Index;
    ++Index;
  }
}

/// Two more blanks on each later line, unless one is inside a string.
std::string indented(const Draft &Each, StringRef Text) {
  bool Unsafe =
      any_of(Each.Original.Args, [](const Argument &Arg) { return Arg.Text.contains('\n'); });
  return Unsafe ? Text.str() : join(split(Text, '\n'), "\n  ");
}

} // namespace

Draft::Draft(const Script &Owner, const Command &Original)
    : Owner(Owner), Original(Original),
      Name(textOf(Owner, Original.NameSpan.Begin, Original.NameSpan.End)) {
  for (const Argument &Each : Original.Args)
    Args.push_back({Each.Text.str(), Each.Kind == TokenKind::Quoted});
}

void Draft::replaceBy(std::string Command) {
  Removed = true;
  After = {std::move(Command)};
}

void Draft::removeArguments(size_t First, size_t Last) {
  for (size_t Index = First; Index < std::min(Last, Args.size()); ++Index)
    Args[Index].Removed = true;
}

bool Draft::noneLeft(size_t First, size_t Last) const {
  return all_of(ArrayRef(Args).take_front(Last).drop_front(std::min({First, Last, Args.size()})),
                [](const DraftArgument &Each) { return Each.Removed; });
}

std::string Draft::print() const {
  auto GapFrom = [&](uint32_t Begin, size_t Next) {
    return textOf(Owner, Begin,
                  Next < Args.size() ? Original.Args[Next].Where.Begin : Original.Where.End);
  };
  std::string Text = Name + GapFrom(Original.NameSpan.End, 0).str();
  for (auto [Index, Each] : enumerate(Args)) {
    const Argument &Old = Original.Args[Index];
    StringRef Gap = GapFrom(Old.Where.End, Index + 1);
    if (Each.Removed) {
      appendAfterRemoval(Text, Gap);
      continue;
    }
    if (Old.Kind == TokenKind::Bracket && Each.Text == Old.Text)
      Text += textOf(Owner, Old.Where.Begin, Old.Where.End);
    else
      Text += Each.Quoted ? '"' + Each.Text + '"' : Each.Text;
    Text += Gap;
  }
  return Text;
}

bool Draft::changed() const {
  return Removed || !After.empty() ||
         print() != textOf(Owner, Original.Where.Begin, Original.Where.End);
}

StringRef indentOf(const Script &Owner, const Command &Call) {
  StringRef Before = lastLine(textOf(Owner, Owner.Source->contentStart(), Call.Where.Begin));
  return Before.trim().empty() ? Before : "";
}

void applyDrafts(std::vector<Draft> &Drafts, Findings &Out) {
  pruneBlocks(Drafts);
  for (size_t Index = 0; Index < Drafts.size(); ++Index) {
    const Draft &Each = Drafts[Index];
    if (vanishes(Each)) {
      Span Where = Each.Original.Where;
      Index = endOfRemoval(Drafts, Index);
      Where.End = Drafts[Index].Original.Where.End;
      removeLines(Each.Owner, Where, Out);
    } else if (Each.changed()) {
      replaceCommand(Each, Out);
    }
  }
}

void applyDraftsUnder(StringRef Switch, const std::vector<Draft> &Drafts, Findings &Out) {
  for (const Draft &Each : Drafts) {
    if (!Each.changed() || (Each.Original.isBlockClause() && !Each.ForBoth))
      continue;
    if (Each.ForBoth) {
      replaceCommand(Each, Out);
      continue;
    }
    Span Where = Each.Original.Where;
    StringRef Indent = indentOf(Each.Owner, Each.Original);
    std::string Break = (Each.Owner.Source->lineEnd() + Indent).str();
    std::string Text = ("if(" + Twine(vanishes(Each) ? "NOT " : "") + Switch + ")").str();
    if (!vanishes(Each))
      Text += Break + "  " + indented(Each, newText(Each, Indent)) + Break + "else()";
    // A comment at the end of the line stays with its command.
    if (Span Lines = wholeLines(Each.Owner, Where); Lines != Where)
      Where.End = Where.Begin + textOf(Each.Owner, Where.Begin, Lines.End).rtrim().size();
    Text += Break + "  " + indented(Each, textOf(Each.Owner, Where.Begin, Where.End));
    Out.change(EditRule, ChangeKind::Portable, Edit::replace(Where, Text + Break + "endif()"));
  }
}

} // namespace hipshift::cmake
