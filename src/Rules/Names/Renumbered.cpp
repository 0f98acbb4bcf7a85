// Finds code that relies on CUDA's numbering where HIP's differs: a number cast to an enumeration,
// and a struct that is filled by position.

#include "Spelling.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

/// What `(T)x`, `static_cast<T>(x)` or `T(x)` converts, where Type spells T. Of `(T)x`, one token.
static std::optional<TokenRange> castOperand(const ScannedFile &Scan, TokenRange Type) {
  uint32_t Before = Type.First - (Scan.is(Type.First - 1, "enum") ? 2 : 1), After = Type.End;
  auto Inside = [&](uint32_t Open) -> std::optional<TokenRange> {
    if (Scan.partner(Open) == None || Scan.partner(Open) == Open + 1)
      return std::nullopt;
    return TokenRange{Open + 1, Scan.partner(Open)};
  };
  if (Scan.is(Before - 1, "static_cast") && Scan.is(After, ">"))
    return Inside(After + 1);
  if (Scan.is(After, "(") && is_contained({"=", "(", ",", "return"}, Scan.text(Before)) &&
      !Scan.is(After + 1, "*") && !Scan.is(After + 1, "&"))
    return Inside(After);

  bool IsParameterList = Scan.isWord(Before - 1) && !Scan.is(Before - 1, "return") &&
                         Scan.Tokens[Before - 1].End == Scan.Tokens[Before].Begin;
  if (!Scan.is(Before, "(") || !Scan.is(After, ")") || IsParameterList || After + 1 >= Scan.size())
    return std::nullopt;
  if (Scan.is(After + 1, "("))
    return Inside(After + 1);
  bool IsOperand = Scan.Tokens[After + 1].Kind == TokenKind::Number ||
                   (Scan.isWord(After + 1) &&
                    !is_contained({"const", "noexcept", "override"}, Scan.text(After + 1)));
  return IsOperand ? std::optional(TokenRange{After + 1, After + 2}) : std::nullopt;
}

static bool isStatus(const NameRow &Type) {
  return Type.Name.contains_insensitive("status") || Type.Name.contains_insensitive("error") ||
         Type.Name.contains_insensitive("result");
}

/// For each enumeration, the name of each number.
static const StringMap<StringMap<StringRef>> &cudasNumbers() {
  static const auto Table = [] {
    StringMap<StringMap<StringRef>> All;
    readEmbeddedTable("mappings/numbers.tsv", {"types", "number", "name"}, [&](Cells Row) {
      for (StringRef Type : wordsOf(Row[0]))
        All[Type][Row[1]] = Row[2];
    });
    return All;
  }();
  return Table;
}

/// Names the enumerator that a literal means in CUDA, if HIP's has another number. Returns false if
/// the tables do not know the enumeration's numbers, or if HIP has no such value.
static bool portLiteral(const RuleContext &Context, const NameUse &Type, uint32_t Literal,
                        Findings &Out) {
  int64_t Number = 0;
  if (Type.scan().text(Literal).rtrim("uUlL").getAsInteger(0, Number))
    return false;
  auto Numbers = cudasNumbers().find(Type.Row->Name);
  if (Numbers == cudasNumbers().end())
    return false;
  const NameRow *Meant = Context.Tables.findName(Numbers->second.lookup(itostr(Number)));
  if (!Meant)
    return true;
  if (!isAvailable(Context, *Meant) || !Meant->Header.empty())
    return false;
  Out.change(Rule::RenumberedCast, ChangeKind::HipOnly,
             {Edit::replace(Type.scan().span(Literal), Meant->Target)});
  return true;
}

static void checkCast(const RuleContext &Context, const NameUse &Use, Findings &Out) {
  const ScannedFile &Scan = Use.scan();
  std::optional<TokenRange> Operand = castOperand(Scan, Use.Tokens);
  if (!Operand || Context.nameAt(Scan.span(Operand->First)))
    return;
  // A status in a variable came from the library, and success is 0 everywhere.
  bool IsLiteral = Scan.Tokens[Operand->First].Kind == TokenKind::Number;
  if (isStatus(*Use.Row) && (!IsLiteral || Scan.is(Operand->First, "0")))
    return;
  if (IsLiteral && Operand->size() == 1 && portLiteral(Context, Use, Operand->First, Out))
    return;
  // A variable may hold a value that came from the same enumeration.
  Out.error(Rule::RenumberedCast, Use.span(),
            "a number becomes a '" + Use.Row->Name + "' here, and '" + Use.Row->Target +
                "' numbers its values differently; choose the value by name")
      .Level = IsLiteral && Operand->size() == 1 ? Severity::Error : Severity::Warning;
}

/// The `{` of `T x = {`, `T x[2]{`, `T{` or `(T){`, and how many array bounds come before it.
static std::pair<uint32_t, unsigned> findInitializer(const ScannedFile &Scan, TokenRange Type) {
  uint32_t Next = Type.End;
  unsigned Bounds = 0;
  bool IsCompoundLiteral = Scan.is(Next, ")") && !Scan.isWord(Scan.partner(Next) - 1);
  if (IsCompoundLiteral || Scan.isWord(Next))
    ++Next;
  for (; Scan.is(Next, "[") && Scan.partner(Next) != None; ++Bounds)
    Next = Scan.partner(Next) + 1;
  Next += Scan.is(Next, "=");
  return {Scan.is(Next, "{") && Scan.partner(Next) != None ? Next : None, Bounds};
}

static bool fillsByPosition(const ScannedFile &Scan, uint32_t Open, unsigned Bounds) {
  TokenRange Inside{Open + 1, Scan.partner(Open)};
  SmallVector<TokenRange, 4> Elements = splitAtCommas(Scan, Inside);
  if (Bounds > 0)
    return any_of(Elements, [&](TokenRange Value) {
      return Scan.is(Value.First, "{") && Scan.partner(Value.First) != None &&
             fillsByPosition(Scan, Value.First, Bounds - 1);
    });
  // One element may be a whole struct, and zeros are right in any order.
  return Elements.size() > 1 && !Scan.is(Inside.First, ".") && !containsAny(Scan, Inside, {";"}) &&
         any_of(Elements, [&](TokenRange Value) {
           return !Value.empty() && !is_contained({"0", "NULL", "nullptr", "{}"}, Scan.text(Value));
         });
}

static void checkInitializer(const NameUse &Use, Findings &Out) {
  auto [Open, Bounds] = findInitializer(Use.scan(), Use.Tokens);
  if (Open != None && fillsByPosition(Use.scan(), Open, Bounds))
    Out.error(Rule::ReorderedMembers, Use.scan().span(Open),
              "this fills a '" + Use.Row->Name + "' by position, and '" + Use.Row->Target +
                  "' has its members in another order; assign each member by name");
}

static bool isRenumberedType(const NameUse &Use) {
  return Use.Row->Kind == NameKind::Type && Use.Row->State == Status::Renumbered;
}

void reportRenumberedCasts(const RuleContext &Context, Findings &Out) {
  for (const NameUse &Use : make_filter_range(Context.Names, isRenumberedType))
    checkCast(Context, Use, Out);
}

void reportReorderedMembers(const RuleContext &Context, Findings &Out) {
  for (const NameUse &Use : make_filter_range(Context.Names, isRenumberedType))
    checkInitializer(Use, Out);
}

} // namespace hipshift
