#include "Draft.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::meson {

constexpr StringLiteral Switch = "hipshift_on";

std::string Draft::text(const Node &Whole) const {
  auto Found = Replaced.find(&Whole);
  return Found == Replaced.end() ? withParts(Whole) : Found->second;
}

std::string Draft::text(ArrayRef<const Node *> Nodes) const {
  std::vector<std::string> Texts;
  for (const Node *Item : Nodes)
    Texts.push_back(text(*Item));
  return join(Texts, ", ");
}

std::string Draft::withParts(const Node &Whole) const {
  StringRef Original = Context.Files[Whole.Where.File].Text;
  std::string Result;
  uint32_t Done = Whole.Where.Begin;
  bool DropsComma = false;
  auto GapBefore = [&](uint32_t End) {
    StringRef Gap = Original.slice(Done, End);
    if (std::exchange(DropsComma, false) && Gap.ltrim().starts_with(","))
      Gap = Gap.ltrim().drop_front().ltrim(" \t");
    return Gap;
  };
  for (const Node *Part : Whole.Parts) {
    StringRef Gap = GapBefore(Part->Where.Begin);
    Done = Part->Where.End;
    // An item goes with the comma before it, unless a bracket or a comment is there.
    DropsComma = Removed.count(Part) && Gap.trim() != ",";
    if (!Removed.count(Part))
      Result += Gap.str() + text(*Part);
    else if (DropsComma)
      Result += Gap;
  }
  return Result + GapBefore(Whole.Where.End).str();
}

void Draft::replaceWithOperation(const Node &Old, const Twine &New) {
  Form Outer = Old.Parent->Is;
  bool IsOperand =
      Outer == Form::Binary || Outer == Form::Unary ||
      ((Outer == Form::Method || Outer == Form::Index) && Old.Parent->Parts[0] == &Old);
  replace(Old, IsOperand ? "(" + New.str() + ")" : New.str());
}

void Draft::removeKeywords(const Node &Call, ArrayRef<StringRef> Names) {
  for (StringRef Name : Names)
    if (const Node *Given = Call.keyword(Name))
      remove(*Given->Parent);
}

std::string Draft::newLine(const Node &Near) const {
  const File &Own = Context.Files[Near.Where.File];
  StringRef Line = StringRef(Own.Text).substr(lineStart(Own.Text, Near.Where.Begin));
  return (Own.lineEnd() + Line.take_front(Line.find_first_not_of(" \t"))).str();
}

bool Draft::isSwitched(const Node &Statement) const {
  if (Statement.Is == Form::If)
    return Statement.Parts[0]->Text == Switch;
  return Statement.Is == Form::Binary && Context.Files.text(Statement.Where).contains(Switch);
}

void Draft::addEdits(const Node &Statement, std::vector<Edit> &All) const {
  if (Statement.Is == Form::Block || Statement.Is == Form::If || Statement.Is == Form::Foreach) {
    for (const Node *Part : Statement.Parts)
      addEdits(*Part, All);
    return;
  }
  StringRef Old = Context.Files.text(Statement.Where);
  std::string New = text(Statement);
  if (New == Old)
    return;
  if (Context.Options.KeepCuda && !Statement.calls("project")) {
    std::string Break = newLine(Statement);
    std::string Inner = Break + "  ";
    if (Statement.Parent->Is == Form::Block)
      New = ("if " + Switch + Inner + New + Break + "else" + Inner + Old + Break + "endif").str();
    else if (Statement.Parent->Is == Form::If)
      New = ("(" + Switch + " and (" + New + ")) or (not " + Switch + " and (" + Old + "))").str();
    else
      New = (Switch + " ? (" + New + ") : (" + Old + ")").str();
  }
  All.push_back(Edit::replace(Statement.Where, New));
}

std::vector<Edit> Draft::edits(const Node &Block) const {
  std::vector<Edit> All;
  addEdits(Block, All);
  return All;
}

} // namespace hipshift::meson
