// Keeps apart overloads whose CUDA types are one type in HIP. All but the first get a name of their
// own, and each call follows the type that its argument had in CUDA.

#include "Rule.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

/// The CUDA name behind each parameter or argument. Null where there is none.
using Origins = std::vector<const NameRow *>;

Origins originsOf(const RuleContext &Context, const Fact &Each) {
  Origins Rows;
  for (Span Where : Each.Related) {
    const NameUse *Use = Where.valid() ? Context.nameAt(Where) : nullptr;
    Rows.push_back(Use ? Use->Row : nullptr);
  }
  return Rows;
}

class OverloadSet {
public:
  OverloadSet(const RuleContext &Context, ArrayRef<const Fact *> Declarations)
      : Context(Context), Declarations(Declarations) {
    for (const Fact *Each : Declarations)
      if (Origins Own = originsOf(Context, *Each); !is_contained(Variants, Own))
        Variants.push_back(std::move(Own));
  }

  /// One type may have two names, so a prototype and a definition that differ prove nothing.
  bool collides() const {
    return Variants.size() > 1 && any_of(Declarations, [&](const Fact *A) {
             return any_of(Declarations, [&](const Fact *B) {
               return A->Unit == B->Unit && A->Values == B->Values &&
                      originsOf(Context, *A) != originsOf(Context, *B);
             });
           });
  }

  void renameDeclarations(Findings &Out) const {
    for (const Fact *Each : Declarations)
      rename(Each->Where, find(Variants, originsOf(Context, *Each)) - Variants.begin(), Out);
  }

  void routeCall(const Fact &Made, Findings &Out) {
    Origins Arguments = originsOf(Context, Made);
    SmallVector<size_t, 2> Fitting;
    for (bool ByLibrary : {false, true})
      for (size_t Index = 0; Index < Variants.size(); ++Index)
        if (fits(Arguments, Variants[Index], ByLibrary) && !is_contained(Fitting, Index))
          Fitting.push_back(Index);
    if (Fitting.empty() ||
        (Fitting.size() > 1 && !fits(Arguments, Variants[Fitting.front()], false)))
      Out.warning("collapsed-overload", Made.Where,
                  "the overloads of '" + Made.Name +
                      "' take one type under HIP, and this call now "
                      "always reaches the first; call '" +
                      Context.Files.text(Made.Where) + suffixOf(1) + "' where the other is meant");
    else
      Calls[Made.Where].insert(Fitting.front());
  }

  /// A call in a macro may be routed two ways by the macro's uses.
  void renameCalls(Findings &Out) const {
    for (const auto &[Where, Routes] : Calls)
      if (Routes.size() == 1)
        rename(Where, *Routes.begin(), Out);
      else
        Out.warning("collapsed-overload", Where,
                    "the uses of this macro reached different overloads of '" +
                        Context.Files.text(Where) +
                        "', which take one type under HIP; all now reach the first");
  }

private:
  bool differsAt(size_t Position) const {
    return any_of(Variants, [&](const Origins &Each) {
      return Each[Position] != Variants.front()[Position];
    });
  }

  /// A call or an enumerator has the type that its own library declares.
  bool fits(const Origins &Arguments, const Origins &Parameters, bool ByLibrary) const {
    for (size_t Position = 0; Position < Parameters.size(); ++Position) {
      const NameRow *Given = Position < Arguments.size() ? Arguments[Position] : nullptr;
      const NameRow *Wanted = Parameters[Position];
      if (differsAt(Position) &&
          !(Given && Wanted && (Given == Wanted || (ByLibrary && Given->Owner == Wanted->Owner))))
        return false;
    }
    return true;
  }

  std::string suffixOf(size_t Variant) const {
    std::string Suffix;
    for (auto [Position, Row] : enumerate(Variants[Variant]))
      if (differsAt(Position))
        Suffix += "_" + (Row ? Row->Name.str() : utostr(Variant));
    return Suffix;
  }

  void rename(Span Name, size_t Variant, Findings &Out) const {
    if (Variant > 0)
      Out.change("collapsed-overload", ChangeKind::Portable,
                 {Edit::after(Name, suffixOf(Variant))});
  }

  const RuleContext &Context;
  ArrayRef<const Fact *> Declarations;
  std::vector<Origins> Variants;
  std::map<Span, std::set<size_t>> Calls;
};

} // namespace

void separateOverloads(const RuleContext &Context, Findings &Out) {
  using Facts = std::vector<const Fact *>;
  std::map<std::pair<StringRef, StringRef>, std::pair<Facts, Facts>> BySignature;
  for (const Fact &Each : Context.Facts.of(FactKind::Overload))
    BySignature[{Each.Name, Each.Detail}].first.push_back(&Each);
  for (const Fact &Each : Context.Facts.of(FactKind::OverloadCall))
    BySignature[{Each.Name, Each.Detail}].second.push_back(&Each);
  for (const auto &[Signature, Found] : BySignature) {
    OverloadSet Set(Context, Found.first);
    if (!Set.collides())
      continue;
    Set.renameDeclarations(Out);
    for (const Fact *Each : Found.second)
      Set.routeCall(*Each, Out);
    Set.renameCalls(Out);
  }
}

} // namespace hipshift
