#include "Tidy.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift::make {

static bool refersTo(StringRef Text, StringRef Name) {
  bool Found = false;
  forAllReferences(Text, [&](const Reference &Ref) { Found |= Ref.name() == Name; });
  return Found;
}

/// Make's own rules and the programs that it starts read these, with no mention in the Makefile.
static bool isReadImplicitly(StringRef Name) {
  return is_contained({"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "LDLIBS", "AR",
                       "PATH", "LD_LIBRARY_PATH", "VPATH"},
                      Name);
}

Tidy::Tidy(const Family &Group, bool KeepCuda, const std::set<const Statement *> &CudaOnly,
           TextChanges &Changes)
    : Group(Group), KeepCuda(KeepCuda) {
  for (const Statement *Each : CudaOnly)
    Removed.emplace(Each->Text.begin(), Each->Text);
  takeOutermost(std::exchange(Changes.Edits, {}));
  if (Edits.empty())
    return;
  for (const Site &Each : KeepCuda ? ArrayRef<Site>() : ArrayRef(Group.Sites)) {
    unrollLoops(Each);
    removeEmptyAddition(Each);
  }
  while (Group.IsClosed && removeUnusedVariables()) {
  }
  append_range(Changes.Edits, make_second_range(Edits));
  erase_if(Changes.Remarks, [&](const Remark &Each) { return isRemoved(Each.Where); });
}

/// An edit of a whole word or reference stands for those inside it.
void Tidy::takeOutermost(std::vector<TextEdit> All) {
  llvm::sort(All, [](const TextEdit &A, const TextEdit &B) {
    return std::tuple(A.Old.begin(), B.Old.end(), A.New) <
           std::tuple(B.Old.begin(), A.Old.end(), B.New);
  });
  for (const TextEdit &Next : All)
    if (Edits.empty() || Edits.rbegin()->second.Old.end() <= Next.Old.begin())
      Edits.emplace(Next.Old.begin(), Next);
}

std::string Tidy::edited(StringRef Text) const {
  std::vector<TextEdit> Near;
  append_range(Near, make_second_range(make_range(Edits.lower_bound(Text.begin()),
                                                  Edits.upper_bound(Text.end()))));
  return applyEdits(Text, editsInside(Text, Near));
}

void Tidy::dropEditsInside(StringRef Text) {
  for (auto Next = Edits.lower_bound(Text.begin()), End = Edits.upper_bound(Text.end());
       Next != End;)
    Next = isInside(Next->second.Old, Text) ? Edits.erase(Next) : std::next(Next);
}

/// A loop over NVIDIA's architectures now gives the same flag each time round.
void Tidy::unrollLoops(const Site &Each) {
  forEachReference(Each.Text, [&](const Reference &Loop) {
    if (Loop.Function != "foreach" || Loop.Arguments.size() != 3)
      return;
    StringRef Name = trimBlanks(Loop.Arguments[0]);
    std::string Body = trimBlanks(edited(Loop.Arguments[2])).str();
    if (!refersTo(Loop.Arguments[2], Name) || refersTo(Body, Name) ||
        !StringRef(Body).contains("--offload-arch"))
      return;
    std::optional<Reference> Inner = soleReference(Body);
    bool IsStatement =
        Each.Owner->Kind == StatementKind::Expression && Each.Owner->Value == Loop.Text;
    if (IsStatement && Inner && Inner->Function == "eval" && !StringRef(Body).contains("$$"))
      Body = Inner->Arguments.front().str();
    dropEditsInside(Loop.Text);
    Edits.emplace(Loop.Text.begin(), TextEdit{Loop.Text, Body});
  });
}

void Tidy::removeEmptyAddition(const Site &Each) {
  const Statement &Own = *Each.Owner;
  if (Own.Kind == StatementKind::Assignment && Own.Operator == "+=" && !Own.Export &&
      Own.Value.begin() == Each.Text.begin() && trimBlanks(edited(Own.Value)).empty())
    remove(Own);
}

bool Tidy::isRemoved(StringRef Part) const {
  auto After = Removed.upper_bound(Part.begin());
  return After != Removed.begin() && isInside(Part, std::prev(After)->second);
}

bool Tidy::isGone(StringRef Mention, StringRef Name) const {
  auto After = Edits.upper_bound(Mention.begin());
  const TextEdit *Around = After == Edits.begin() ? nullptr : &std::prev(After)->second;
  return (Around && isInside(Mention, Around->Old) && !refersTo(Around->New, Name)) ||
         isRemoved(Mention);
}

/// Takes out the variables that only edited words read, such as a list of architectures. Returns
/// whether there were any, as they may have been the last to read others.
bool Tidy::removeUnusedVariables() {
  std::map<StringRef, std::vector<const Statement *>> Assignments;
  for (const Site &Each : Group.Sites)
    if (Each.Owner->Kind == StatementKind::Assignment && !isRemoved(Each.Owner->Text))
      Assignments[Each.Owner->Name].push_back(Each.Owner);
  size_t Before = Removed.size();
  for (const auto &Entry : Group.Mentions) {
    StringRef Name = Entry.first;
    ArrayRef<const Statement *> Own = Assignments[Name];
    auto IsGone = [&](StringRef Mention) { return isGone(Mention, Name); };
    auto IsUnneeded = [&](StringRef Mention) {
      return IsGone(Mention) ||
             any_of(Own, [&](const Statement *Each) { return isInside(Mention, Each->Value); });
    };
    if (!isReadImplicitly(Name) && any_of(Entry.second, IsGone) && all_of(Entry.second, IsUnneeded))
      for (const Statement *Each : Own)
        remove(*Each);
  }
  return Removed.size() > Before;
}

void Tidy::remove(const Statement &Unused) {
  Removed.emplace(Unused.Text.begin(), Unused.Text);
  dropEditsInside(Unused.Text);
  if (!KeepCuda)
    Edits.emplace(Unused.Text.begin(), TextEdit{Unused.Text, ""});
}

} // namespace hipshift::make
