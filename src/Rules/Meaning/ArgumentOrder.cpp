// Makes Clang evaluate the arguments of host code in g++'s order, where the order shows.

#include "CallSites.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The limit of HIPSHIFT_RIGHT_TO_LEFT.
constexpr size_t MostArguments = 16;

/// Empty if the text does not show each argument by itself, as with a pack or `__VA_ARGS__`.
static SmallVector<TokenRange, 4> argumentsIn(const ScannedFile &Scan, const ArgumentOrder &Call) {
  const TokenRange Whole = Scan.tokensIn(Call.Where);
  SmallVector<TokenRange, 4> Arguments;
  if (!Call.Operator) {
    Arguments = splitAtCommas(Scan, Whole);
  } else if (Call.Operator->valid() && Call.Where.contains(*Call.Operator)) {
    const uint32_t Operator = Scan.tokenAt(Call.Operator->Begin);
    Arguments = {{Whole.First, Operator}, {Operator + 1, Whole.End}};
  }
  if (Arguments.size() != Call.Arguments.size() || Arguments.size() > MostArguments ||
      any_of(Call.Arguments, [](auto &Own) { return Own.Form == ArgumentForm::Inseparable; }))
    Arguments.clear();
  return Arguments;
}

static void prepareArgument(const ScannedFile &Scan, TokenRange Tokens,
                            const OrderedArgument &Argument, SmallVectorImpl<Edit> &Edits) {
  const Span Where = Scan.span(Tokens);
  // The preprocessor splits at commas between curly and angle brackets.
  const bool Splits = containsAny(Scan, Tokens, {"{"}) ||
                      splitAtCommas(Scan, Tokens, /*KnowsTemplates=*/false).size() > 1;
  std::string Opening = Splits ? "(" : "";
  if (Argument.Form == ArgumentForm::NullPointer && Tokens.size() == 1 &&
      !Scan.macroAt(Tokens.First))
    return Edits.push_back(Edit::replace(Where, "nullptr"));
  if (Argument.Form == ArgumentForm::Changing)
    Opening = "hipshift::valueOf(";
  else if (Argument.Form == ArgumentForm::BracedList && Scan.is(Tokens.First, "{"))
    Opening += Argument.Type;
  if (!Opening.empty())
    Edits.append({Edit::before(Where, Opening), Edit::after(Where, ")")});
}

void portArgumentOrder(const RuleContext &Context, Findings &Out) {
  std::set<Span> Ported;
  for (const ArgumentOrder &Call : Context.Facts.of<ArgumentOrder>()) {
    // The uses of a macro or a template may each need another run of one call's arguments.
    if (any_of(Context.Facts.at<ArgumentOrder>(Call.Where),
               [&](const ArgumentOrder &Other) {
                 return !Call.Operator && !Other.Operator && Other.Where.End > Call.Where.End;
               }) ||
        !Ported.insert(Call.Where).second)
      continue;
    const ScannedFile &Scan = Context.scan(Call.Where.File);
    const SmallVector<TokenRange, 4> Arguments = argumentsIn(Scan, Call);
    if (Arguments.empty()) {
      Out.error(Rule::ArgumentOrder, Call.Where,
                "g++ evaluates these arguments from right to left and Clang from left to right, "
                "and one changes what another uses; compute them into variables, the last first");
      continue;
    }
    SmallVector<Edit> Edits = {Edit::before(Call.Where, Call.Operator ? "HIPSHIFT_RIGHT_FIRST("
                                                                      : "HIPSHIFT_RIGHT_TO_LEFT("),
                               Edit::after(Call.Where, ")")};
    if (Call.Operator)
      Edits.push_back(Edit::replace(withSpaceBefore(Scan, *Call.Operator),
                                    ", " + Context.Files.text(*Call.Operator) + ","));
    for (const auto [Tokens, Argument] : zip(Arguments, Call.Arguments))
      prepareArgument(Scan, Tokens, Argument, Edits);
    Out.change(Rule::ArgumentOrder, ChangeKind::Portable, Edits).needs("hipshift/argument_order.h");
  }
}

} // namespace hipshift
