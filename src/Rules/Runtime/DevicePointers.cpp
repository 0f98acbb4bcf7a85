// Device pointers, and texture and surface objects, are integers in CUDA and pointers in HIP. Where
// code relies on the integer, casts keep its arithmetic exactly as it was. The same cures the
// arithmetic that nvcc allows on any `void *`.

#include "Rules/Engine/Rule.h"
#include "Rules/Texture/SoftwareTextures.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

namespace {

/// The casts that go around an operand of arithmetic, and around its result.
struct Casts {
  Rule Id;
  std::string Operand;
  std::string Result;
};

} // namespace

static void cast(const ScannedFile &Scan, Span Operand, Rule Id, StringRef Type, Findings &Out) {
  TokenRange Tokens = Scan.tokensIn(Operand);
  bool Binds = !Tokens.empty() && postfixStart(Scan, Tokens.End - 1) == Tokens.First;
  Out.change(
      Id, ChangeKind::Portable,
      {Edit::before(Operand, Type + (Binds ? "" : "(")), Edit::after(Operand, Binds ? "" : ")")});
}

static void castOperand(const RuleContext &Context, const HandleUse &Use, Rule Id, StringRef Type,
                        Findings &Out) {
  const ScannedFile &Scan = Context.scan(Use.Where.File);
  if (!Use.Argument)
    cast(Scan, Use.Where, Id, Type, Out);
  else if (std::optional<Call> Made = callAfter(Scan, Scan.tokenAt(Use.Where.Begin));
           Made && *Use.Argument < Made->Arguments.size())
    cast(Scan, Scan.span(Made->Arguments[*Use.Argument]), Id, Type, Out);
}

/// `p += n` becomes `p = (pointer)((integer)p + (n))`.
static void spellOutAssignment(const RuleContext &Context, Span Pointer, Span Operator,
                               const Casts &With, Findings &Out) {
  const ScannedFile &Scan = Context.scan(Operator.File);
  StringRef Text = Context.Files.text(Operator);
  SmallVector<Piece> Pieces{{"", Pointer}, {" = " + With.Result + "(" + With.Operand, Pointer}};
  if (!Text.ends_with("=")) {
    // Only a statement of its own, whose value nobody reads.
    TokenRange Whole = Scan.tokensIn({Pointer.File, std::min(Pointer.Begin, Operator.Begin),
                                      std::max(Pointer.End, Operator.End)});
    Pieces.push_back({(" " + Text.take_front() + " 1)").str()});
    if (is_contained({";", "{", "}"}, Scan.text(Whole.First - 1)) &&
        is_contained({";", ")"}, Scan.text(Whole.End)))
      Out.change(With.Id, ChangeKind::Portable, {Edit::replace(Scan.span(Whole), Pieces)});
    return;
  }
  uint32_t First = Scan.tokenAt(Operator.End);
  uint32_t Last = First;
  for (uint32_t Next = First; Next != None && !is_contained({";", ",", ")"}, Scan.text(Next));
       Next = Scan.next(Last))
    Last = Scan.partner(Next) == None ? Next : std::max(Next, Scan.partner(Next));
  Span Right = Scan.span({First, Last + 1});
  Pieces.append({{" " + Text.drop_back().str() + " (", Right}, {"))"}});
  Out.change(With.Id, ChangeKind::Portable,
             {Edit::replace({Pointer.File, Pointer.Begin, Right.End}, Pieces)});
}

void portDevicePointers(const RuleContext &Context, Findings &Out) {
  std::map<StringRef, Casts> InUse;
  for (const HandleRow &Row : integerHandles())
    if (any_of(Context.Names, [&](const NameUse &Use) { return Use.Row->Target == Row.Hip; }))
      InUse[Row.Hip] = {Rule::DevicePointer, "(unsigned long long)",
                        ("(" + (Context.Options.KeepCuda ? Row.Cuda : Row.Hip) + ")").str()};
  const Casts OfVoid{Rule::GnuExtension, "(char *)", ""};
  for (const PointerAsInteger &Use : Context.Facts.of<PointerAsInteger>()) {
    auto Found = InUse.find(Use.Handle);
    // g++ computes with `void *` as nvcc does.
    if (Found == InUse.end() &&
        (Context.Code.variantOf(Use).Lang != Language::Hip || isTextureHandle(Use.Handle)))
      continue;
    const Casts &With = Found == InUse.end() ? OfVoid : Found->second;
    bool HasOperator = Use.Operator && Use.Operator->File == Use.Where.File;
    StringRef Operator = HasOperator ? Context.Files.text(*Use.Operator) : "";
    bool Assigns = Operator.ends_with("=") && !is_contained({"==", "!=", "<=", ">="}, Operator);
    if ((Assigns && Use.Where < *Use.Operator) || Operator == "++" || Operator == "--")
      spellOutAssignment(Context, Use.Where, *Use.Operator, With, Out);
    else
      castOperand(Context, Use, With.Id, With.Operand, Out);
  }
  for (const IntegerAsPointer &Use : Context.Facts.of<IntegerAsPointer>())
    if (auto Found = InUse.find(Use.Handle); Found != InUse.end())
      castOperand(Context, Use, Found->second.Id, Found->second.Result, Out);
}

} // namespace hipshift
