// CUdeviceptr is an integer and hipDeviceptr_t is `void *`. Where code relies on the integer, casts
// keep its arithmetic exactly as it was.

#include "Rule.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral AsInteger = "(unsigned long long)";

static std::string asPointer(const RuleContext &Context) {
  return Context.Options.KeepCuda ? "(CUdeviceptr)" : "(hipDeviceptr_t)";
}

static void cast(const ScannedFile &Scan, Span Operand, StringRef Type, Findings &Out) {
  TokenRange Tokens = Scan.tokensIn(Operand);
  bool Binds = !Tokens.empty() && postfixStart(Scan, Tokens.End - 1) == Tokens.First;
  Out.change(
      "device-pointer", ChangeKind::Portable,
      {Edit::before(Operand, Type + (Binds ? "" : "(")), Edit::after(Operand, Binds ? "" : ")")});
}

static void castOperand(const RuleContext &Context, const Fact &Use, StringRef Type,
                        Findings &Out) {
  const ScannedFile &Scan = Context.scan(Use.Where.File);
  size_t Number = 0;
  if (StringRef(Use.Name).getAsInteger(10, Number))
    cast(Scan, Use.Where, Type, Out);
  else if (std::optional<Call> Made = callAfter(Scan, Scan.tokenAt(Use.Where.Begin));
           Made && Number - 1 < Made->Arguments.size())
    cast(Scan, Scan.span(Made->Arguments[Number - 1]), Type, Out);
}

/// `p += n` becomes `p = (pointer)((integer)p + (n))`.
static void spellOutAssignment(const RuleContext &Context, Span Pointer, Span Operator,
                               Findings &Out) {
  const ScannedFile &Scan = Context.scan(Operator.File);
  StringRef Text = Context.Files.text(Operator);
  SmallVector<Piece> Pieces{{"", Pointer},
                            {" = " + asPointer(Context) + "(" + AsInteger.str(), Pointer}};
  if (!Text.ends_with("=")) {
    // Only a statement of its own, whose value nobody reads.
    TokenRange Whole = Scan.tokensIn({Pointer.File, std::min(Pointer.Begin, Operator.Begin),
                                      std::max(Pointer.End, Operator.End)});
    Pieces.push_back({(" " + Text.take_front() + " 1)").str()});
    if (is_contained({";", "{", "}"}, Scan.text(Whole.First - 1)) &&
        is_contained({";", ")"}, Scan.text(Whole.End)))
      Out.change("device-pointer", ChangeKind::Portable, {Edit::replace(Scan.span(Whole), Pieces)});
    return;
  }
  uint32_t First = Scan.tokenAt(Operator.End);
  uint32_t Last = First;
  for (uint32_t Next = First; Next != None && !is_contained({";", ",", ")"}, Scan.text(Next));
       Next = Scan.next(Last))
    Last = Scan.partner(Next) == None ? Next : std::max(Next, Scan.partner(Next));
  Span Right = Scan.span({First, Last + 1});
  Pieces.append({{" " + Text.drop_back().str() + " (", Right}, {"))"}});
  Out.change("device-pointer", ChangeKind::Portable,
             {Edit::replace({Pointer.File, Pointer.Begin, Right.End}, Pieces)});
}

void portDevicePointers(const RuleContext &Context, Findings &Out) {
  if (none_of(Context.Names,
              [](const NameUse &Use) { return Use.Row->Target == "hipDeviceptr_t"; }))
    return;
  for (const Fact &Each : Context.Facts.of(FactKind::PointerAsInteger)) {
    bool HasOperator = !Each.Related.empty() && Each.Related.front().File == Each.Where.File;
    StringRef Operator = HasOperator ? Context.Files.text(Each.Related.front()) : "";
    bool Assigns = Operator.ends_with("=") && !is_contained({"==", "!=", "<=", ">="}, Operator);
    if ((Assigns && Each.Where < Each.Related.front()) || Operator == "++" || Operator == "--")
      spellOutAssignment(Context, Each.Where, Each.Related.front(), Out);
    else
      castOperand(Context, Each, AsInteger, Out);
  }
  for (const Fact &Each : Context.Facts.of(FactKind::IntegerAsPointer))
    castOperand(Context, Each, asPointer(Context), Out);
}

} // namespace hipshift
