// Keeps apart overloads whose CUDA types are one type in HIP, so that each call reaches the body
// that it reached before.
//
// All but the first get a name of their own. Where one call serves several of them, in a macro or a
// template, or where they have no name to change, they get a parameter type of their own instead.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr Rule Id = Rule::CollapsedOverload;

/// The CUDA name behind each parameter. Null where there is none.
using Variant = std::vector<const NameRow *>;
using DeclarationList = std::vector<const OverloadDeclaration *>;
using ArgumentList = std::vector<const OverloadArgument *>;

class OverloadSet {
public:
  OverloadSet(const RuleContext &Context, const DeclarationList &Declarations)
      : Context(Context), Declarations(Declarations) {
    for (const OverloadDeclaration *Declaration : Declarations)
      if (Variant Own = variantOf(*Declaration); !is_contained(Variants, Own))
        Variants.push_back(std::move(Own));
  }

  /// One type may have two names, so a prototype and a definition that differ prove nothing.
  bool collides() const {
    return Variants.size() > 1 && any_of(Declarations, [&](const OverloadDeclaration *A) {
             return any_of(Declarations, [&](const OverloadDeclaration *B) {
               return A->Unit == B->Unit && A->HasBody == B->HasBody &&
                      variantOf(*A) != variantOf(*B);
             });
           });
  }

  void separate(const ArgumentList &Arguments, Findings &Out) {
    while (all_of(Variants,
                  [&](const Variant &Rows) { return Rows[Position] == Variants[0][Position]; }))
      ++Position;
    for (const OverloadArgument *Argument : Arguments)
      if (Argument->Position == Position)
        route(*Argument, Out);
    bool Shared = any_of(ByCall, [](const auto &Routes) { return Routes.second.size() > 1; });
    bool Nameless = !Declarations.front()->HasName;
    if ((Shared || Nameless) && canRetype())
      retype(Out);
    else if (!Nameless)
      rename(Out);
  }

private:
  const NameRow *rowAt(Span Where) const {
    const NameUse *Use = Where.valid() ? Context.nameAt(Where) : nullptr;
    return Use ? Use->Row : nullptr;
  }

  Variant variantOf(const OverloadDeclaration &Declaration) const {
    Variant Rows;
    for (Span Where : Declaration.TypeNames)
      Rows.push_back(rowAt(Where));
    return Rows;
  }

  size_t numberOf(const OverloadDeclaration &Declaration) const {
    return find(Variants, variantOf(Declaration)) - Variants.begin();
  }

  /// A type names its overload. A call or an enumerator has the type that its own library declares.
  std::optional<size_t> overloadFor(const NameRow *Given) const {
    SmallVector<size_t, 2> SameLibrary;
    for (auto [Number, Rows] : enumerate(Variants)) {
      if (Given && Given == Rows[Position])
        return Number;
      if (Given && Rows[Position] && Given->Owner == Rows[Position]->Owner)
        SameLibrary.push_back(Number);
    }
    return SameLibrary.size() == 1 ? std::optional(SameLibrary.front()) : std::nullopt;
  }

  void route(const OverloadArgument &Argument, Findings &Out) {
    if (std::optional<size_t> Number = overloadFor(rowAt(Argument.Origin))) {
      ByCall[Argument.Where].insert(*Number);
      ByValue[Argument.Value].insert(*Number);
    } else if (!ByCall.count(Argument.Where)) {
      Out.error(
          Id, Argument.Where,
          "the overloads of '" + Argument.Function.Name +
              "' take one type under HIP, and which of them "
              "this call meant is not known; cast the argument to its CUDA type and port again");
    }
  }

  /// The parameter's type must be written in place and taken by value, and each value have one
  /// route.
  bool canRetype() const {
    auto IsPlain = [&](const OverloadDeclaration *Declaration) {
      Span Type = Declaration->TypeNames[Position];
      if (!Type.valid() || Type.File != Declaration->Where.File ||
          Type.Begin < Declaration->Where.Begin)
        return numberOf(*Declaration) == 0;
      const ScannedFile &Scan = Context.scan(Type.File);
      bool Constant = Scan.is(Scan.tokenAt(Type.Begin) - 1, "const");
      StringRef Next = Scan.text(Scan.tokenAt(Type.End));
      return Next != "*" && (Next != "&" || Constant);
    };
    return all_of(Declarations, IsPlain) && all_of(ByValue, [](const auto &Routes) {
             return Routes.first.valid() && Routes.second.size() == 1;
           });
  }

  void retype(Findings &Out) const {
    auto Wrap = [&](Span Where, const Twine &Opening, StringRef Closing) {
      Out.change(Id, ChangeKind::Portable,
                 {Edit::before(Where, Opening), Edit::after(Where, Closing)})
          .needs("hipshift/distinct.h");
    };
    for (const OverloadDeclaration *Declaration : Declarations)
      if (size_t Number = numberOf(*Declaration))
        Wrap(Declaration->TypeNames[Position], "hipshift::Distinct<" + Twine(Number) + ", ", ">");
    for (const auto &[Value, Numbers] : ByValue)
      if (size_t Number = *Numbers.begin())
        Wrap(Value, "hipshift::distinct<" + Twine(Number) + ">(", ")");
  }

  void rename(Findings &Out) const {
    auto Suffix = [&](Span Name, size_t Number) {
      const NameRow *Row = Variants[Number][Position];
      if (Number > 0)
        Out.change(Id, ChangeKind::Portable,
                   {Edit::after(Name, "_" + (Row ? Row->Name.str() : utostr(Number)))});
    };
    for (const OverloadDeclaration *Declaration : Declarations)
      Suffix(Declaration->Where, numberOf(*Declaration));
    for (const auto &[Name, Numbers] : ByCall)
      if (Numbers.size() == 1)
        Suffix(Name, *Numbers.begin());
      else
        Out.error(Id, Name,
                  "this call reached several overloads of '" + Context.Files.text(Name) +
                      "', which take one type under HIP; write one call for each");
  }

  const RuleContext &Context;
  const DeclarationList &Declarations;
  std::vector<Variant> Variants;
  size_t Position = 0; ///< The first parameter in which they differ.
  /// The overloads that each call reaches, and that each expression's value does.
  std::map<Span, std::set<size_t>> ByCall;
  std::map<Span, std::set<size_t>> ByValue;
};

} // namespace

void separateOverloads(const RuleContext &Context, Findings &Out) {
  std::map<std::pair<std::string, std::vector<std::string>>,
           std::pair<DeclarationList, ArgumentList>>
      BySignature;
  for (const OverloadDeclaration &Declaration : Context.Facts.of<OverloadDeclaration>())
    BySignature[{Declaration.Function.Name, Declaration.Function.Parameters}].first.push_back(
        &Declaration);
  for (const OverloadArgument &Argument : Context.Facts.of<OverloadArgument>())
    BySignature[{Argument.Function.Name, Argument.Function.Parameters}].second.push_back(&Argument);
  for (const auto &[Key, Found] : BySignature)
    if (OverloadSet Set(Context, Found.first); Set.collides())
      Set.separate(Found.second, Out);
}

} // namespace hipshift
