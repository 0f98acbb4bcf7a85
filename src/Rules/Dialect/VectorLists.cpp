// Ports lists that initialise float4 and its relatives as the plain structs that they are in CUDA.
//
// In HIP they are aliases of a class whose constructors take either every element or, explicitly,
// one. So each list is made complete or empty, which means the same everywhere.

#include "Rules/Engine/Rule.h"
#include "VectorNames.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr StringLiteral Members = "xyzw";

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

} // namespace hipshift
