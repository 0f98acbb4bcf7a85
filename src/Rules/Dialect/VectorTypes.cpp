// Ports code that treats float4 and its relatives as the plain structs that they are in CUDA.
//
// In HIP they are aliases of a class whose constructors take either every element or, explicitly,
// one. So each list is made complete or empty, which means the same everywhere.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr StringLiteral Members = "xyzw";

/// The number of elements of the vector type of this name, or 0.
unsigned rankOf(StringRef Name) {
  if (Name.empty() || Name.back() < '1' || Name.back() > '4')
    return 0;
  StringRef Stem = Name.drop_back();
  bool Real = Stem == "float" || Stem == "double";
  Stem.consume_front("u");
  return Real || is_contained({"char", "short", "int", "long", "longlong"}, Stem)
             ? Name.back() - '0'
             : 0;
}

bool isLiteral(const ScannedFile &Scan, TokenRange Value) {
  bool Signed = Scan.is(Value.First, "-") || Scan.is(Value.First, "+");
  return Value.size() == 1u + Signed && Scan.Tokens[Value.End - 1].Kind == TokenKind::Number;
}

bool isZero(const ScannedFile &Scan, TokenRange Value) {
  return Value.size() == 1 && isLiteral(Scan, Value) &&
         Scan.text(Value.First).rtrim("fFuUlL").find_first_not_of("0.") == StringRef::npos;
}

std::string zeros(unsigned Count, StringRef Text) {
  return join(SmallVector<StringRef>(Count, Text), "");
}

/// The values that go to one vector.
struct List {
  const ScannedFile &Scan;
  StringRef Type;
  SmallVector<TokenRange, 4> Values;

  List(const ScannedFile &Scan, StringRef Type, TokenRange Tokens)
      : Scan(Scan), Type(Type), Values(splitAtCommas(Scan, Tokens)) {
    erase_if(Values, [](TokenRange Value) { return Value.empty(); });
  }

  Span span() const { return Scan.span({Values.front().First, Values.back().End}); }
  bool designated() const { return Scan.is(Values.front().First, "."); }
  bool allZero() const {
    return all_of(Values, [&](TokenRange Value) { return isZero(Scan, Value); });
  }
  std::string padding(unsigned Count) const {
    return zeros(rankOf(Type) - std::min(Count, rankOf(Type)), ", 0");
  }
};

class ListPorter {
public:
  ListPorter(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void portParsed(const VectorList &Found) {
    const ScannedFile &Scan = Context.scan(Found.Where.File);
    TokenRange Tokens = Scan.tokensIn(Found.Where);
    if (Found.Form == ListForm::Declarator)
      return portAfterName(Scan, Tokens.First, Found.Type);
    bool Elided = Found.Form == ListForm::Elided;
    if (!Elided && (!Scan.is(Tokens.First, "{") || Scan.partner(Tokens.First) != Tokens.End - 1))
      return;
    List Written(Scan, Found.Type, Elided ? Tokens : TokenRange{Tokens.First + 1, Tokens.End - 1});
    if (Written.Values.empty())
      return;
    if (!Written.allZero() && !hasOneRank(Found))
      Out.error(Rule::VectorList, Found.Where,
                "this list initialises vectors of different lengths, and HIP's need every element; "
                "initialise with {} and then assign the elements");
    else if (Elided)
      enclose(Written, Found.Count);
    else
      complete(Written, Found.Count, Tokens.First, Found.Form == ListForm::Direct);
  }

  /// For text that no parse reaches, and for what Clang drops from a rejected expression.
  void portSpelled(const NameUse &Use) {
    const ScannedFile &Scan = Use.scan();
    uint32_t Name = Use.Tokens.End - 1, Before = Use.Tokens.First - 1;
    bool InLiteral = Scan.is(Before, "(") && Scan.is(Name + 1, ")") &&
                     (!Scan.isWord(Before - 1) || Scan.is(Before - 1, "return"));
    if (InLiteral)
      portAtBrace(Scan, Name + 2, Use.Row->Name, /*Direct=*/true);
    else if (Scan.isWord(Name + 1))
      portAfterName(Scan, Name + 1, Use.Row->Name);
    else if (!is_contained({":", "->", "public", "protected", "private"}, Scan.text(Before)))
      portAtBrace(Scan, Name + 1, Use.Row->Name, /*Direct=*/true);
  }

private:
  bool hasOneRank(const VectorList &Found) const {
    return all_of(Context.Facts.at<VectorList>(Found.Where), [&](const VectorList &Same) {
      return Same.Where != Found.Where || rankOf(Same.Type) == rankOf(Found.Type);
    });
  }

  void portAfterName(const ScannedFile &Scan, uint32_t Name, StringRef Type) {
    uint32_t Next = Name + 1;
    while (Scan.is(Next, "[") && Scan.partner(Next) != None && Scan.partner(Next) != Next + 1)
      Next = Scan.partner(Next) + 1;
    bool IsArray = Next != Name + 1, Direct = !Scan.is(Next, "=");
    uint32_t Open = Next + !Direct;
    if (!IsArray || (Scan.partner(Open) == Open + 2 && isZero(Scan, {Open + 1, Open + 2})))
      portAtBrace(Scan, Open, Type, Direct && !IsArray);
  }

  /// Tokens cannot tell a vector that is copied from a scalar, nor count what a macro stands for.
  void portAtBrace(const ScannedFile &Scan, uint32_t Open, StringRef Type, bool Direct) {
    if (!Scan.is(Open, "{") || Scan.partner(Open) == None ||
        !Context.Facts.at<VectorList>(Scan.span(Open)).empty())
      return;
    TokenRange Inside{Open + 1, Scan.partner(Open)};
    List Written(Scan, Type, Inside);
    auto MayBeSeveral = [&](TokenRange Value) {
      return Scan.isWord(Value.First) && none_of(Scan.text(Value.First), isLower);
    };
    if (Written.Values.empty() || containsAny(Scan, Inside, {"...", "#", ";", "<"}) ||
        any_of(Written.Values, MayBeSeveral) ||
        (Written.Values.size() == 1 && !Written.designated() &&
         !isLiteral(Scan, Written.Values[0])))
      return;
    if (Written.designated() || Written.Values.size() < rankOf(Type) ||
        (rankOf(Type) == 1 && !Direct))
      complete(Written, Written.Values.size(), Open, Direct);
  }

  void complete(const List &Written, unsigned Count, uint32_t Open, bool Direct) {
    const ScannedFile &Scan = Written.Scan;
    SmallVector<Edit> Edits;
    if (Written.allZero())
      return add({Edit::remove(
          {Scan.id(), Scan.Tokens[Open].End, Scan.Tokens[Scan.partner(Open)].Begin})});
    if (Written.designated() && !dropDesignators(Written, Count, Edits))
      return;
    if (Count < rankOf(Written.Type))
      Edits.push_back(Edit::after(Written.span(), Written.padding(Count)));
    if (rankOf(Written.Type) == 1 && !Direct)
      Edits.push_back(Edit::before(Scan.span({Open, Scan.partner(Open) + 1}), Written.Type));
    add(Edits);
  }

  /// Count becomes the number of elements up to the last that is named.
  static bool dropDesignators(const List &Written, unsigned &Count, SmallVectorImpl<Edit> &Edits) {
    const ScannedFile &Scan = Written.Scan;
    Count = 0;
    for (TokenRange Value : Written.Values) {
      size_t Index = Members.find(Scan.text(Value.First + 1));
      if (Value.size() < 4 || !Scan.is(Value.First, ".") || !Scan.is(Value.First + 2, "=") ||
          Index == StringRef::npos || Index < Count)
        return false;
      Span Designator{Scan.id(), Scan.Tokens[Value.First].Begin,
                      Scan.Tokens[Value.First + 3].Begin};
      Edits.push_back(Edit::replace(Designator, zeros(Index - Count, "0, ")));
      Count = Index + 1;
    }
    return true;
  }

  /// Writes the braces that an aggregate may do without.
  void enclose(const List &Written, unsigned Count) {
    if (Written.allZero())
      return add({Edit::replace(Written.span(), "{}")});
    add({Edit::before(Written.span(), (rankOf(Written.Type) == 1 ? Written.Type : "") + "{"),
         Edit::after(Written.span(), Written.padding(Count) + "}")});
  }

  void add(ArrayRef<Edit> Edits) { Out.change(Rule::VectorList, ChangeKind::Portable, Edits); }

  const RuleContext &Context;
  Findings &Out;
};

/// The `struct` or `class` before the vector's name at Index, past any attribute; or None.
uint32_t classKeyBefore(const ScannedFile &Scan, uint32_t Index) {
  uint32_t Key = Index - 1;
  while (Scan.is(Key, ")") && Scan.partner(Key) != None)
    Key = Scan.partner(Key) - 2;
  return Scan.is(Key, "struct") || Scan.is(Key, "class") ? Key : None;
}

bool isAtFileScope(const ScannedFile &Scan, uint32_t Index) {
  uint32_t Around = Scan.scopeAt(Index);
  while (Around != None && Scan.Scopes[Around].Kind == ScopeKind::Linkage)
    Around = Scan.Scopes[Around].Parent;
  return Around == None;
}

} // namespace

void completeVectorLists(const RuleContext &Context, Findings &Out) {
  ListPorter Porter(Context, Out);
  for (const VectorList &Found : Context.Facts.of<VectorList>())
    Porter.portParsed(Found);
  // The first draft waits, so that the two ways never both edit a list. C has the plain structs.
  if (Context.Now != Stage::Draft)
    for (const NameUse &Use : Context.Names)
      if (rankOf(Use.Row->Name) && Use.In->file().Kind != FileKind::CSource)
        Porter.portSpelled(Use);
}

void convertIndices(const RuleContext &Context, Findings &Out) {
  for (const IndexConversion &Conversion : Context.Facts.of<IndexConversion>())
    Out.change(Rule::IndexConversion, ChangeKind::Portable,
               {Edit::before(Conversion.Where, Conversion.To == IndexType::Uint3
                                                   ? "hipshift::to_uint3("
                                                   : "hipshift::to_dim3("),
                Edit::after(Conversion.Where, ")")})
        .needs("hipshift/vectors.h");
}

/// An alias cannot follow `struct`. Names that the project defines as structs are its own.
void dropVectorClassKeys(const RuleContext &Context, Findings &Out) {
  StringSet<> Defined;
  std::vector<std::pair<const Source *, uint32_t>> Mentions;
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index : In.Scan.findWords([](StringRef Word) { return rankOf(Word) != 0; })) {
      if (classKeyBefore(In.Scan, Index) == None)
        continue;
      if (!In.Scan.is(Index + 1, "{") && !In.Scan.is(Index + 1, ":"))
        Mentions.emplace_back(&In, Index);
      else if (Context.isCompiled(In.Scan.span(Index)))
        Defined.insert(In.Scan.text(Index));
    }
  for (auto [In, Index] : Mentions) {
    const ScannedFile &Scan = In->Scan;
    uint32_t Key = classKeyBefore(Scan, Index);
    if (Defined.contains(Scan.text(Index)))
      continue;
    if (!Scan.is(Index + 1, ";") || Scan.is(Key - 1, "friend"))
      Out.change(Rule::VectorDeclaration, ChangeKind::Portable,
                 {Edit::remove({Scan.id(), Scan.Tokens[Key].Begin, Scan.Tokens[Index].Begin})})
          .Headers.assign(Scan.is(Key - 1, "typedef"), "hipshift/vectors.h");
    else if (isAtFileScope(Scan, Index))
      Out.change(Rule::VectorDeclaration, ChangeKind::Portable,
                 {Edit::remove(withLayout(In->file(), Scan.span({Key, Index + 2})))})
          .needs("hipshift/vectors.h");
  }
}

void allowVectorBindings(const RuleContext &Context, Findings &Out) {
  for (const VectorBinding &Binding : Context.Facts.of<VectorBinding>())
    requireHeader(Out, Rule::VectorBinding, Binding.Where, "hipshift/vector_bindings.h");
}

void reportConstantElements(const RuleContext &Context, Findings &Out) {
  if (Context.Options.Rocm < VersionTuple(7))
    for (const ConstantElement &Element : Context.Facts.of<ConstantElement>())
      Out.error(Rule::NeedsNewerRocm, Element.Where,
                "a constant expression can read a vector's element only from ROCm 7 on; give the "
                "value a constant of its own, or pass --rocm-version 7.0 if the port need not "
                "build on older releases");
}

} // namespace hipshift
