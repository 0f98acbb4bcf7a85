#include "Draft.h"
#include "Build/Prose.h"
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
  if (StartedLine && Rest.starts_with("#") && !Rest.starts_with("#[")) // It was about the argument.
    Rest = Rest.substr(Rest.find_first_of("\r\n"));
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

void removeLines(const Draft &First, Span Where, Findings &Out) {
  const Script &Owner = First.Owner;
  Span Lines = wholeLines(Owner, Where);
  // The module's include may come before the file's first command.
  const Command *Call = &First.Original;
  uint32_t Earliest = Call == Owner.Commands.data() ? Lines.Begin : Call[-1].Where.End;
  Out.change(EditRule, ChangeKind::Portable,
             Edit::remove(Lines == Where ? Lines : withItsComment(*Owner.Source, Lines, Earliest)));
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

void Draft::printAll(std::vector<std::string> &Commands) const {
  if (!Removed)
    Commands.push_back(StringRef(Name).lower() + print().substr(Name.size()));
  append_range(Commands, After);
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
      removeLines(Each, Where, Out);
    } else if (Each.changed()) {
      replaceCommand(Each, Out);
    }
  }
}

/// A comment at the end of the line stays with its command.
static Span withTrailingComment(const Draft &Each) {
  Span Where = Each.Original.Where;
  if (Span Lines = wholeLines(Each.Owner, Where); Lines != Where)
    Where.End = Where.Begin + textOf(Each.Owner, Where.Begin, Lines.End).rtrim().size();
  return Where;
}

static bool goesUnderSwitch(const Draft &Each) {
  return Each.changed() && !Each.ForBoth && !Each.Original.isBlockClause();
}

/// Commands on lines that follow each other share one `if`.
static void putUnder(StringRef Switch, ArrayRef<Draft> Run, Findings &Out) {
  StringRef Indent = indentOf(Run.front().Owner, Run.front().Original);
  std::string Break = (Run.front().Owner.Source->lineEnd() + Indent).str();
  std::string ForHip;
  std::string ForCuda;
  for (const Draft &Each : Run) {
    if (!vanishes(Each))
      ForHip += Break + "  " + indented(Each, newText(Each, Indent));
    Span Own = withTrailingComment(Each);
    ForCuda += Break + "  " + indented(Each, textOf(Each.Owner, Own.Begin, Own.End));
  }
  std::string Text = ForHip.empty() ? ("if(NOT " + Switch + ")").str()
                                    : ("if(" + Switch + ")" + ForHip + Break + "else()").str();
  Span Where = Run.front().Original.Where;
  Where.End = withTrailingComment(Run.back()).End;
  Out.change(EditRule, ChangeKind::Portable,
             Edit::replace(Where, Text + ForCuda + Break + "endif()"));
}

void applyDraftsUnder(StringRef Switch, const std::vector<Draft> &Drafts, Findings &Out) {
  auto Adjoins = [](const Draft &Before, const Draft &Next) {
    StringRef Gap = textOf(Next.Owner, withTrailingComment(Before).End, Next.Original.Where.Begin);
    return goesUnderSwitch(Next) && Gap.trim().empty() && Gap.count('\n') == 1;
  };
  for (ArrayRef<Draft> Left = Drafts; !Left.empty();) {
    size_t Count = 1;
    if (goesUnderSwitch(Left.front())) {
      while (Count < Left.size() && Adjoins(Left[Count - 1], Left[Count]))
        ++Count;
      putUnder(Switch, Left.take_front(Count), Out);
    } else if (Left.front().changed() && Left.front().ForBoth) {
      replaceCommand(Left.front(), Out);
    }
    Left = Left.drop_front(Count);
  }
}

} // namespace hipshift::cmake
