#include "ShellLoops.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr unsigned MaxDepth = 8;
constexpr size_t MostRounds = 20'000;
constexpr size_t LongestText = size_t{1} << 20;

/// What `${NAME...}` gives, for the forms that take a path apart. Absent for the others.
std::optional<StringRef> trimmed(StringRef Value, StringRef How) {
  if (How == "##*/")
    return Value.substr(Value.rfind('/') + 1);
  if (How == "%/*" || How == "%.*")
    return Value.take_front(Value.rfind(How[1]));
  if (!How.empty() && (!How.starts_with("%") || How.contains('*')))
    return std::nullopt;
  Value.consume_back(How.ltrim('%'));
  return Value;
}

} // namespace

std::string LoopUnroller::filledIn(StringRef Text) const {
  std::string Result;
  for (size_t At;
       !Bound.empty() && Result.size() < LongestText && (At = Text.find('$')) != StringRef::npos;) {
    StringRef Rest = Text.substr(At + 1);
    bool Braced = Rest.consume_front("{");
    StringRef Name = Rest.take_while([](char Next) { return isAlnum(Next) || Next == '_'; });
    StringRef How = Braced ? Rest.slice(Name.size(), Rest.find('}')) : "";
    auto Found = Bound.find(Name);
    std::optional<StringRef> Value =
        Found == Bound.end() ? std::nullopt : trimmed(Found->second, How);
    Result += (Text.take_front(At) + Value.value_or("$")).str();
    Text = Value ? Rest.substr(Name.size() + How.size() + Braced) : Text.substr(At + 1);
  }
  return Result + Text.str();
}

/// The index of the `done` that closes the loop, or Last.
size_t LoopUnroller::endOfLoop(size_t Head, size_t Last) const {
  int Open = 0;
  for (size_t Index = Head + 1; Index < Last; ++Index) {
    StringRef Keyword = Commands[Index].Words.front().Raw;
    Open += Keyword == "do";
    if (Keyword == "done" && --Open <= 0)
      return Index;
  }
  return Last;
}

/// Head is `for NAME in WORD...`, and the commands [First, Last) are the body.
void LoopUnroller::repeat(ArrayRef<Word> Head, size_t First, size_t Last) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  SaveAndRestore Outer(Bound);
  std::vector<std::string> Items = ItemsOf(filledIn(
      join(map_range(Head.drop_front(3), [](const Word &Each) { return Each.Raw; }), " ")));
  // What a body runs matters even where its items are not known.
  if (Items.empty() || Rounds > MostRounds)
    return run(First, Last);
  for (size_t Index = 0; Index < Items.size() && Rounds++ <= MostRounds; ++Index) {
    Bound[Head[1].Text] = Items[Index];
    run(First, Last);
  }
}

void LoopUnroller::run(size_t First, size_t Last) {
  for (size_t Index = First; Index < Last; ++Index) {
    ArrayRef<Word> All = Commands[Index].Words;
    ArrayRef<Word> Words = All.drop_front(programIndex(All));
    if (Words.size() > 2 && Words[0].Raw.ltrim("@+-") == "for" && Words[2].Raw == "in" &&
        Depth < MaxDepth) {
      size_t End = endOfLoop(Index, Last);
      repeat(Words, Index + 1, End);
      Index = End;
      continue;
    }
    // A body often derives a name from its item first.
    if (size_t Size = assignedNameSize(All.back().Text); Size && Words.empty() && Depth > 0)
      Bound[All.back().Text.substr(0, Size - 1)] =
          filledIn(StringRef(All.back().Text).substr(Size));
    Visit(Index, filledIn(Commands[Index].text()));
  }
}

std::vector<std::string> globbedWords(const Tree &Project, StringRef Folder, StringRef Text) {
  std::vector<std::string> Words;
  for (const Command &Line : splitCommands(Text, Reader::Shell))
    for (const Word &Each : Line.Words) {
      std::vector<std::string> Matches = Project.glob(Folder, Each.Text);
      append_range(Words, Matches.empty() ? std::vector{Each.Text} : Matches);
    }
  return Words;
}

std::string changeFolder(const Tree &Project, StringRef Start, StringRef Current,
                         StringRef Target) {
  std::string Near = Tree::resolve(Current, Target);
  std::string Far = Tree::resolve(Start, Target);
  return !Project.exists(Near) && Project.exists(Far) ? Far : Near;
}

} // namespace hipshift::make
