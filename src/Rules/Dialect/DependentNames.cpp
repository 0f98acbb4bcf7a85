// Writes the `this->`, `typename` and `template` that the standard asks for in a template, and that
// nvcc does without.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The last name of the `a::B<T>::c` that starts at Index.
static uint32_t lastNameFrom(const ScannedFile &Scan, uint32_t Index) {
  for (Index += Scan.is(Index, "::");;) {
    uint32_t Last = Scan.is(Index + 1, "<") ? templateClose(Scan, Index + 1) : Index;
    if (Last == None || !Scan.is(Last + 1, "::"))
      return Index;
    Index = Last + (Scan.is(Last + 2, "template") ? 3 : 2);
  }
}

/// The token that lacks a `template` before it. Clang names that one, or the start of its
/// qualifier.
static uint32_t findTemplateMember(const ScannedFile &Scan, uint32_t Index) {
  auto IsMember = [&] { return is_contained({".", "->", "::"}, Scan.text(Index - 1)); };
  if (!IsMember())
    Index = lastNameFrom(Scan, Index);
  // Clang reads `a.f<1>(x)` as two comparisons, and has the same complaint about a real one.
  return IsMember() && templateClose(Scan, Index + 1) != None ? Index : None;
}

void disambiguateDependentNames(const RuleContext &Context, Findings &Out) {
  for (const DependentName &Name : Context.Facts.of<DependentName>()) {
    const ScannedFile &Scan = Context.scan(Name.Where.File);
    auto Insert = [&](uint32_t Offset, StringRef Text) {
      Out.change(Rule::DependentName, ChangeKind::Portable,
                 {Edit::insert(Scan.id(), Offset, Text)});
    };
    if (Name.Needs != Disambiguator::Template)
      Insert(Name.Where.Begin, Name.Needs == Disambiguator::This ? "this->" : "typename ");
    else if (uint32_t Member = findTemplateMember(Scan, Scan.tokenAt(Name.Where.Begin));
             Member != None)
      Insert(Scan.Tokens[Member].Begin, "template ");
  }
}

} // namespace hipshift
