#include "Patch.h"
#include "Build/Make/Evaluate/Evaluation.h"
#include "Build/Prose.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::make {
namespace {

class FileWriter {
public:
  FileWriter(const Tree &Project, FileId Id, StringRef Switch)
      : Project(Project), Own(Project.files()[Id]),
        Statements(Project.makefiles().at(Id).Statements), Switch(Switch), End(Own.lineEnd()) {}

  /// Includes the support Makefile after the file's opening comment.
  void open(const std::set<std::string> &Lines, bool MayBeIncluded) {
    for (const Statement &Next : Statements)
      if (Next.Kind == StatementKind::Include && Next.Value.ends_with(SupportMakefile))
        return replace(Next.Text.take_back(0), forHip(Lines));
    StringRef Text = Own.Text;
    bool RunsInItsFolder = !MayBeIncluded && !Own.IsTemplate && !Text.contains("MAKEFILE_LIST") &&
                           !Text.contains("srcdir") &&
                           sys::path::filename(Own.Path).equals_insensitive("makefile");
    std::string Path = (RunsInItsFolder ? "" : "$(dir $(lastword $(MAKEFILE_LIST)))") +
                       pathFrom(sys::path::parent_path(Own.Path), SupportMakefile);
    Result.push_back(Edit::insert(Own.Id, top(), "include " + Path + End + forHip(Lines) + End));
  }

  void close(const std::set<std::string> &Lines) {
    if (!Lines.empty())
      Result.push_back(
          Edit::after({Own.Id, 0, uint32_t(Own.Text.size())},
                      (StringRef(Own.Text).ends_with("\n") ? "" : End) + End + forHip(Lines)));
  }

  void edit(ArrayRef<TextEdit> Edits) {
    if (Switch.empty()) {
      while (!Edits.empty()) {
        TextEdit Next = Edits.consume_front();
        if (!removesLines(Next)) {
          replace(Next.Old, Next.New);
          continue;
        }
        while (!Edits.empty() && removesLines(Edits.front()) &&
               Edits.front().Old.begin() == Next.Old.end())
          Next.Old = between(Next.Old.begin(), Edits.consume_front().Old.end());
        Result.push_back(Edit::remove(withItsComment(Own, Project.locate(Next.Old), 0)));
      }
      return;
    }
    StringRef Block; // Edited statements that follow each other share one conditional.
    for (const Statement &Next : Statements) {
      bool IsTest = Next.Kind == StatementKind::If || Next.Kind == StatementKind::Else;
      bool IsEdited =
          Next.Kind != StatementKind::Blank && !editsInside(trimBlanks(Next.Text), Edits).empty();
      if (IsEdited && !IsTest) {
        Block = between(Block.empty() ? Next.Text.begin() : Block.begin(), Next.Text.end());
        continue;
      }
      copyForHip(std::exchange(Block, {}), Edits);
      if (IsEdited)
        chooseInline(Next.Value, editsInside(Next.Text, Edits));
    }
    copyForHip(Block, Edits);
  }

  SmallVector<Edit, 1> Result;

private:
  bool removesLines(const TextEdit &Next) const {
    uint32_t Begin = Project.locate(Next.Old).Begin;
    return Next.New.empty() && Next.Old.ends_with("\n") && lineStart(Own.Text, Begin) == Begin &&
           !Next.Old.rtrim().ends_with("\\");
  }

  uint32_t top() const {
    auto IsComment = [](const Statement &Next) { return Next.Text.ltrim().starts_with("#"); };
    const Statement *First = find_if(
        Statements, [](const Statement &Next) { return Next.Kind != StatementKind::Blank; });
    const Statement *Comment = First;
    while (Comment != Statements.begin() && IsComment(Comment[-1]))
      --Comment;
    // A comment belongs to the statement below it, unless it opens the file.
    const Statement *Chosen =
        Comment != Statements.end() && Project.locate(Comment->Text).Begin > Own.contentStart()
            ? Comment
            : First;
    return Chosen == Statements.end() ? Own.Text.size() : Project.locate(Chosen->Text).Begin;
  }

  std::string test() const { return ("ifeq ($(" + Switch + "),ON)" + End).str(); }

  std::string forHip(const std::set<std::string> &Lines) const {
    if (Lines.empty())
      return "";
    std::string Text = join(Lines, End) + End;
    return Switch.empty() ? Text : test() + Text + "endif" + End;
  }

  void replace(StringRef Old, const std::string &New) {
    Span Where = Project.locate(Old);
    if (Old != New)
      Result.push_back(Old.empty() ? Edit::insert(Own.Id, Where.Begin, New)
                                   : Edit::replace(Where, New));
  }

  void copyForHip(StringRef Block, ArrayRef<TextEdit> Edits) {
    if (Block.empty())
      return;
    std::string Indent = Block.take_front(Block.find_first_not_of(' ')).str();
    std::string Missing = Block.ends_with("\n") ? "" : End;
    Span Where = Project.locate(Block);
    Result.push_back(Edit::before(Where, Indent + test() +
                                             applyEdits(Block, editsInside(Block, Edits)) +
                                             Missing + Indent + "else" + End));
    Result.push_back(Edit::after(Where, Missing + Indent + "endif" + End));
  }

  /// A test cannot stand in a conditional of its own, so its references choose their meaning.
  void chooseInline(StringRef Test, std::vector<TextEdit> Edits) {
    auto Choose = [&](StringRef Old, const std::string &New) {
      replace(Old, ("$(if $(filter ON,$(" + Switch + "))," + New + "," + Old + ")").str());
    };
    forEachReference(Test, [&](const Reference &Ref) {
      if (std::vector<TextEdit> Inside = editsInside(Ref.Text, Edits); !Inside.empty())
        Choose(Ref.Text, applyEdits(Ref.Text, Inside));
      erase_if(Edits, [&](const TextEdit &Each) { return isInside(Each.Old, Ref.Text); });
    });
    for (const TextEdit &Each : Edits)
      Choose(Each.Old, Each.New);
  }

  const Tree &Project;
  const File &Own;
  ArrayRef<Statement> Statements;
  StringRef Switch;
  std::string End;
};

} // namespace

std::vector<Change> Patch::changes(const Tree &Project, StringRef Switch) const {
  std::map<FileId, std::vector<TextEdit>> ByFile;
  for (const TextEdit &Each : Edits)
    ByFile[Project.locate(Each.Old).File].push_back(Each);
  for (const auto &[Id, Lines] : concat<const decltype(Opening)::value_type>(Opening, Closing))
    ByFile[Id];
  auto LinesOf = [](const auto &Lines, FileId Id) {
    return Lines.count(Id) ? Lines.at(Id) : std::set<std::string>();
  };
  std::vector<Change> Changes;
  for (auto &[Id, Own] : ByFile) {
    llvm::sort(Own);
    FileWriter Writer(Project, Id, Switch);
    bool NeedsSupport = !Switch.empty() || Opening.count(Id) || Closing.count(Id) ||
                        any_of(Own, [](const TextEdit &Each) {
                          StringRef New = Each.New;
                          return New.contains("$(HIP") || New.contains("$(ROCM");
                        });
    if (NeedsSupport)
      Writer.open(LinesOf(Opening, Id), Included.count(Id));
    Writer.edit(Own);
    Writer.close(LinesOf(Closing, Id));
    Changes.push_back({Rule::Makefile, ChangeKind::Portable, std::move(Writer.Result), {}});
  }
  return Changes;
}

} // namespace hipshift::make
