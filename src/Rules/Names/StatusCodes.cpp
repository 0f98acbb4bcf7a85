// Code that only tests for a value which HIP lacks needs no stand-in for it: the value never comes.

#include "Spelling.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"

using namespace llvm;

namespace hipshift {

/// The tokens of `case X:` around a name, or of `CASE(X)` if that macro makes such a label.
static std::optional<TokenRange> labelAround(const RuleContext &Context, const ScannedFile &Scan,
                                             TokenRange Name) {
  uint32_t First = Name.First - (Scan.is(Name.First - 1, "::") ? 3 : 1);
  if (Scan.is(First, "case") && Scan.is(Name.End, ":"))
    return TokenRange{First, Name.End + 1};
  if (!Scan.is(First, "(") || Scan.partner(First) == None)
    return std::nullopt;
  for (const Source &In : Context.Code.Sources)
    for (const Macro &Defined : In.Scan.Macros)
      if (In.Scan.is(Defined.Name, Scan.text(First - 1)) && !Defined.Parameters.empty() &&
          In.Scan.is(Defined.Body.First, "case") &&
          In.Scan.is(Defined.Body.First + (In.Scan.is(Defined.Body.First + 2, "##") ? 3 : 1),
                     Defined.Parameters.front())) {
        uint32_t End = Scan.partner(First) + 1;
        return TokenRange{First - 1, End + Scan.is(End, ";")};
      }
  return std::nullopt;
}

/// Does the statement that ends at Last leave the switch?
static bool leaves(const ScannedFile &Scan, uint32_t Last) {
  if (Scan.is(Last, "{"))
    return true;
  if (Scan.is(Last, "}"))
    return Scan.is(Scan.previous(Scan.partner(Last)), ":") && leaves(Scan, Scan.previous(Last));
  uint32_t First = Last;
  for (uint32_t Before = Scan.previous(First);
       Before != None && !is_contained({";", ":", "{", "}"}, Scan.text(Before));
       Before = Scan.previous(First))
    First = Before;
  return Scan.is(Last, ";") &&
         is_contained({"break", "return", "continue", "throw"}, Scan.text(First));
}

/// Removes a label, and the statements that only it could reach.
static void removeCase(const ScannedFile &Scan, TokenRange Label, Findings &Out) {
  TokenRange Whole = Label;
  uint32_t Next = Label.End;
  uint32_t Own = Scan.Tokens[Label.First].Directive;
  while (Next < Scan.size() && Scan.Tokens[Next].Directive == Own &&
         !is_contained({"case", "default", "}"}, Scan.text(Next)))
    Next = (Scan.partner(Next) == None ? Next : std::max(Next, Scan.partner(Next))) + 1;
  if (Scan.is(Label.First, "case") && leaves(Scan, Scan.previous(Label.First)) &&
      (Next >= Scan.size() || Scan.Tokens[Next].Directive == Own || leaves(Scan, Next - 1)))
    Whole.End = Next;
  // The label before must still have a statement.
  if (Scan.is(Scan.next(Whole.End - 1), "}") && Scan.is(Scan.previous(Label.First), ":"))
    Whole = Label;
  Span Where = withLayout(*Scan.Source, Scan.span(Whole));
  StringRef Text = Scan.Source->Text;
  auto IsBlank = [&](uint32_t Begin, uint32_t End) {
    return Text.slice(Begin, End).trim().empty();
  };
  if (Where.Begin > 0 && Text[Where.Begin - 1] == '\n' && Own == None &&
      IsBlank(lineStart(Text, Where.Begin - 1), Where.Begin) &&
      IsBlank(Where.End, nextLineStart(Text, Where.End)))
    Where.End = nextLineStart(Text, Where.End);
  Out.change(Rule::MissingCode, ChangeKind::HipOnly, {Edit::remove(Where)});
}

bool portMissingCode(const RuleContext &Context, const NameUse &Use, Findings &Out) {
  const ScannedFile &Scan = Use.scan();
  if (Use.Row->Kind != NameKind::Enumerator)
    return false;
  if (std::optional<TokenRange> Label = labelAround(Context, Scan, Use.Tokens)) {
    removeCase(Scan, *Label, Out);
    return true;
  }

  StringRef Name = Use.Row->Name;
  bool Whole = Scan.text(Use.Tokens) == Name;
  if (!Whole || !isIn(NameGroup::ErrorCode, Name))
    return false;
  // HIP keeps one code as a marker, and never returns it. The libraries have none, but a comparison
  // can do with a number.
  bool OfRuntime = Name.starts_with_insensitive("cuda");
  auto Compares = [&](uint32_t Index) { return Scan.is(Index, "==") || Scan.is(Index, "!="); };
  if (!OfRuntime && (Use.Row->State != Status::Unsupported ||
                     (!Compares(Use.Tokens.First - 1) && !Compares(Use.Tokens.End))))
    return false;
  Out.change(Rule::MissingCode, ChangeKind::HipOnly,
             {Edit::replace(Use.span(), OfRuntime ? "hipErrorTbd" : "9999")});
  Out.warning(Rule::MissingCode, Use.span(),
              "HIP has no '" + Name + "', so a code that HIP never returns stands in for it");
  return true;
}

void dropDuplicateCases(const RuleContext &Context, Findings &Out) {
  for (const DuplicateCase &Repeat : Context.Facts.of<DuplicateCase>()) {
    const NameUse *Use = Context.nameAt(Repeat.Where);
    std::optional<TokenRange> Label =
        Use ? labelAround(Context, Use->scan(), Use->Tokens) : std::nullopt;
    if (!Label || !Repeat.Earlier.valid())
      continue;
    removeCase(Use->scan(), *Label, Out);
    Out.warning(Rule::MissingCode, Repeat.Where,
                "'" + Use->Row->Name + "' and '" + Context.Files.text(Repeat.Earlier) +
                    "' are one value in HIP, which now takes the earlier case");
  }
}

} // namespace hipshift
