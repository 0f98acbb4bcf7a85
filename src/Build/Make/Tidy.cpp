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

Tidy::Tidy(const Family &Group, bool KeepCuda, std::set<const Statement *> CudaOnly,
           TextChanges &Changes)
    : Group(Group), KeepCuda(KeepCuda), Changes(Changes), Removed(std::move(CudaOnly)) {
  dropNestedEdits();
  if (Changes.Edits.empty())
    return;
  for (const Site &Each : KeepCuda ? ArrayRef<Site>() : ArrayRef(Group.Sites)) {
    unrollLoops(Each);
    removeEmptyAddition(Each);
  }
  while (Group.IsClosed && removeUnusedVariable()) {
  }
}

std::string Tidy::edited(StringRef Text) const {
  return applyEdits(Text, editsInside(Text, Changes.Edits));
}

void Tidy::replace(StringRef Old, std::string New) {
  erase_if(Changes.Edits, [&](const TextEdit &Each) { return isInside(Each.Old, Old); });
  Changes.Edits.push_back({Old, std::move(New)});
}

/// An edit of a whole word or reference stands for those inside it.
void Tidy::dropNestedEdits() {
  llvm::sort(Changes.Edits, [](const TextEdit &A, const TextEdit &B) {
    return std::tuple(A.Old.begin(), B.Old.end(), A.New) <
           std::tuple(B.Old.begin(), A.Old.end(), B.New);
  });
  for (TextEdit &Next : std::exchange(Changes.Edits, {}))
    if (Changes.Edits.empty() || Changes.Edits.back().Old.end() <= Next.Old.begin())
      Changes.Edits.push_back(std::move(Next));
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
    replace(Loop.Text, Body);
  });
}

void Tidy::removeEmptyAddition(const Site &Each) {
  const Statement &Own = *Each.Owner;
  if (Own.Kind == StatementKind::Assignment && Own.Operator == "+=" && !Own.Export &&
      Own.Value.begin() == Each.Text.begin() && trimBlanks(edited(Own.Value)).empty())
    remove(Own);
}

bool Tidy::isGone(StringRef Mention, StringRef Name) const {
  auto Replaces = [&](const TextEdit &Each) {
    return isInside(Mention, Each.Old) && !refersTo(Each.New, Name);
  };
  return any_of(Changes.Edits, Replaces) ||
         any_of(Removed, [&](const Statement *Each) { return isInside(Mention, Each->Text); });
}

/// Takes out one variable that only the edited words read, such as a list of architectures.
bool Tidy::removeUnusedVariable() {
  for (const auto &Entry : Group.Mentions) {
    StringRef Name = Entry.first;
    auto IsGone = [&](StringRef Mention) { return isGone(Mention, Name); };
    if (isReadImplicitly(Name) || none_of(Entry.second, IsGone))
      continue;
    std::vector<const Statement *> Own;
    for (const Site &Each : Group.Sites)
      if (Each.Owner->Kind == StatementKind::Assignment && Each.Owner->Name == Name &&
          !Removed.count(Each.Owner))
        Own.push_back(Each.Owner);
    auto IsUnneeded = [&](StringRef Mention) {
      return IsGone(Mention) ||
             any_of(Own, [&](const Statement *Each) { return isInside(Mention, Each->Value); });
    };
    if (Own.empty() || !all_of(Entry.second, IsUnneeded))
      continue;
    for (const Statement *Each : Own)
      remove(*Each);
    return true;
  }
  return false;
}

void Tidy::remove(const Statement &Unused) {
  Removed.insert(&Unused);
  erase_if(Changes.Remarks, [&](const Remark &Each) { return isInside(Each.Where, Unused.Text); });
  replace(Unused.Text, "");
  if (KeepCuda)
    Changes.Edits.pop_back();
}

} // namespace hipshift::make
