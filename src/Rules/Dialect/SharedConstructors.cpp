// nvcc never runs the constructor of a `__shared__` variable, and Clang refuses to skip it. The
// variable becomes a reference to storage that is not constructed. So does a `__device__` variable
// of a type that has a constructor only in HIP.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The name in `NAME[2][3]` at the end of Declarator.
static uint32_t nameIn(const ScannedFile &Scan, TokenRange Declarator) {
  uint32_t Last = Declarator.End - 1;
  while (Scan.is(Last, "]") && Scan.partner(Last) != None)
    Last = Scan.partner(Last) - 1;
  return Scan.isWord(Last) ? Last : None;
}

static bool portDeclaration(const ScannedFile &Scan, uint32_t Variable, Findings &Out) {
  TokenRange Whole = declarationAround(Scan, Variable);
  static constexpr std::array<StringRef, 3> Spaces = {"__shared__", "__constant__", "__device__"};
  const auto *Space =
      find_if(Spaces, [&](StringRef Word) { return containsAny(Scan, Whole, {Word}); });
  if (Space == Spaces.end() || containsAny(Scan, Whole, {"=", "extern", "__managed__"}))
    return false;
  uint32_t Type = Whole.First;
  while (is_contained(Spaces, Scan.text(Type)) ||
         is_contained({"static", "__align__", "alignas"}, Scan.text(Type)))
    Type = Scan.is(Type + 1, "(") && Scan.partner(Type + 1) != None ? Scan.partner(Type + 1) + 1
                                                                    : Type + 1;
  // Commas inside the type's template arguments come before the first name.
  uint32_t Close = Type;
  for (uint32_t Index = Type; Index < Variable; ++Index)
    if (uint32_t End = templateClose(Scan, Index); End < Variable)
      Close = Index = End;
  SmallVector<TokenRange, 4> Declarators = splitAtCommas(Scan, {Close, Whole.End});
  uint32_t FirstName = nameIn(Scan, Declarators.front());
  if (FirstName == None || FirstName <= Type || Scan.is(FirstName - 1, "*"))
    return false;
  // The qualifier may also follow the type.
  bool Trails = Scan.is(FirstName - 1, *Space);
  TokenRange Spelled{Type, FirstName - Trails};
  if (Spelled.empty() || containsAny(Scan, Spelled, {*Space}))
    return false;

  SmallVector<Piece> Pieces;
  const Macro *Around = Scan.macroAt(Variable);
  // Outside a function the reference must be a constant, and only Clang allows that.
  bool Local = (Around && *Space == "__shared__") || Scan.functionAt(Variable);
  for (TokenRange Value : Declarators) {
    uint32_t Name = nameIn(Scan, Value);
    if (Name == None || (Name != FirstName && Name != Value.First))
      return false;
    std::string Own = Scan.text(Name).str();
    std::string Storage =
        Own + (Around && is_contained(Around->Parameters, Own) ? "##_storage" : "_storage");
    std::string Qualifiers =
        (Scan.text({Whole.First, Type}) + (Trails ? " " + Space->str() : "")).str();
    Pieces.push_back({((Pieces.empty() ? "" : "; ") + StringRef(Qualifiers).ltrim() +
                       (Local ? " hipshift::Unconstructed<" : " hipshift::UnconstructedGlobal<"))
                          .str(),
                      Scan.span(Spelled)});
    if (Name + 1 < Value.End)
      Pieces.push_back({"", Scan.span({Name + 1, Value.End})});
    Pieces.push_back({"> " + Storage + (Local ? "; auto &" : "; static constexpr auto &") + Own +
                      " = " + Storage + (Local ? ".value()" : ".Held")});
  }
  Out.change(Rule::SharedConstructor, Local ? ChangeKind::Portable : ChangeKind::HipOnly,
             {Edit::replace(Scan.span(Whole), Pieces)})
      .needs("hipshift/unconstructed.h");
  return true;
}

void portSharedConstructors(const RuleContext &Context, Findings &Out) {
  auto Port = [&](Span Name) {
    const Source *In = Context.Code.find(Name.File);
    return In && portDeclaration(In->Scan, In->Scan.tokenAt(Name.Begin), Out);
  };
  for (const SharedConstructor &Variable : Context.Facts.of<SharedConstructor>())
    if (!Variable.MacroParameter || !Port(*Variable.MacroParameter))
      Port(Variable.Where);
}

} // namespace hipshift
