#include "CallSites.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace hipshift {

static bool isEvaluatedByIf(const ScannedFile &Scan, uint32_t Use) {
  const uint32_t Line = Scan.Tokens[Use].Directive;
  return Line != None &&
         is_contained({"if", "elif"}, Scan.text(Scan.Directives[Line].Tokens.First + 1)) &&
         !Scan.is(Use - 1, "defined") && !Scan.is(Use - 2, "defined");
}

bool mayHoldCall(const RuleContext &Context, Span Where) {
  const Source &In = Context.Code[Where.File];
  const Macro *Around = In.Scan.macroAt(In.Scan.tokenAt(Where.Begin));
  SetVector<StringRef> Macros;
  if (Around)
    Macros.insert(In.Scan.text(Around->Name));
  for (size_t Next = 0; Next < Macros.size(); ++Next)
    for (const Source &Other : Context.Code.Sources)
      for (const uint32_t Use : Other.Scan.find(Macros[Next])) {
        if (isEvaluatedByIf(Other.Scan, Use))
          return false;
        if (const Macro *User = Other.Scan.macroAt(Use))
          Macros.insert(Other.Scan.text(User->Name));
      }
  return !In.InCUnit;
}

void passThrough(const RuleContext &Context, Rule Id, Span Where, StringRef Function,
                 StringRef Header, Findings &Out) {
  // The text may be that of an earlier port.
  const ScannedFile &Scan = Context.scan(Where.File);
  const uint32_t First = Scan.tokenAt(Where.Begin);
  const bool HasCall =
      Scan.is(First - 1, "(") && Scan.is(First - 2, Function) && Scan.is(First - 4, "hipshift");
  if (!HasCall && mayHoldCall(Context, Where))
    Out.change(Id, ChangeKind::Portable,
               {Edit::before(Where, "hipshift::" + Function + "("), Edit::after(Where, ")")})
        .needs(Header);
}

Span withSpaceBefore(const ScannedFile &Scan, Span Operator) {
  const uint32_t LeftEnd = Scan.Tokens[Scan.tokenAt(Operator.Begin) - 1].End;
  if (StringRef(Scan.Source->Text).slice(LeftEnd, Operator.Begin).trim(' ').empty())
    Operator.Begin = LeftEnd;
  return Operator;
}

} // namespace hipshift
