#include "Spelling.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Mappings/Recipe.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

bool Spelling::needsSupport() const { return StringRef(Text).contains_insensitive("hipshift"); }

bool Spelling::drops(unsigned Argument) const {
  return Arguments && none_of(splitAtArguments(Text),
                              [&](const RecipePart &Part) { return Part.Argument == Argument; });
}

bool isAvailable(const RuleContext &Context, const NameRow &Row) {
  return Row.State != Status::Unsupported &&
         (Row.Since.empty() || Context.Options.Rocm >= Row.Since);
}

/// Such a header has no C names, and needs none: a file that C shares hides its device code.
static bool isForDeviceCode(StringRef Header) {
  StringRef Text = findResource("support/" + Header.split('/').second.str()).value_or("");
  return Text.contains("__device__") && !Text.contains("hipshift_");
}

std::string forLanguage(const Source &In, const NameRow &Row, StringRef Text) {
  if (!In.InCUnit || isForDeviceCode(Row.Header))
    return Text.str();
  return join(split(Text, "hipshift::"), "hipshift_");
}

bool namesHip(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " (),:<>*&");
  return any_of(Words, [](StringRef Word) {
    return Word.ltrim('_').starts_with_insensitive("hip") &&
           !Word.starts_with_insensitive("hipshift");
  });
}

static bool holds(const RuleContext &Context, const NameUse &Use, const Call &Arguments,
                  const RecipeCondition &Condition) {
  if (Condition.Argument == 0)
    return Use.In->InHostUnit || !Use.In->InHipUnit;
  size_t Index = Condition.Argument - 1;
  if (Index >= Arguments.Arguments.size())
    return false;
  StringRef Text = Use.scan().text(Arguments.Arguments[Index]);
  ArrayRef<ArgumentTypes> Typed =
      Context.Facts.at<ArgumentTypes>(Use.scan().span(Use.Tokens.End - 1));
  return any_of(Condition.Choices, [&](StringRef Choice) {
    // C has no overloads, so there the plain name is right.
    if (Condition.OnType && Choice == "untyped")
      return !Use.In->InCUnit && Context.isUntyped(Use.span());
    if (Condition.OnType)
      return any_of(Typed, [&](const ArgumentTypes &Given) {
        return Index < Given.Types.size() && StringRef(Given.Types[Index]).contains(Choice);
      });
    return Choice == "null" ? is_contained({"0", "NULL", "nullptr", "{}"}, Text) : Text == Choice;
  });
}

/// Is the result `NAME($1, $2)` with every argument in its place?
static bool keepsArguments(StringRef Result, size_t Count) {
  std::string Plain;
  for (size_t Argument = 1; Argument <= Count; ++Argument)
    Plain += (Argument > 1 ? ", $" : "$") + utostr(Argument);
  return Result.consume_back("(" + Plain + ")") && Result.find_first_of("($") == StringRef::npos;
}

Spelling spell(const RuleContext &Context, const NameUse &Use) {
  const NameRow &Row = *Use.Row;
  std::optional<Call> Arguments = Row.Recipe.empty() ? std::nullopt : Use.call();
  if (Arguments && Row.Kind != NameKind::Field)
    for (const RecipeForm &Form : cantFail(parseRecipe(Row.Recipe))) {
      size_t Count = Arguments->Arguments.size();
      if (Form.Arity.value_or(Count) != Count ||
          !all_of(Form.Conditions, [&](const auto &Condition) {
            return holds(Context, Use, *Arguments, Condition);
          }))
        continue;
      std::string Text = forLanguage(*Use.In, Row, Form.Result);
      if (keepsArguments(Text, Count))
        return {false, Text.substr(0, Text.find('(')), std::nullopt};
      return {Form.refuses(), Text, Form.onlyRenames() ? std::nullopt : Arguments};
    }
  return {!isAvailable(Context, Row), forLanguage(*Use.In, Row, Row.Target), std::nullopt};
}

/// Gives the commas of a recipe's text the line breaks and comments that the call had there. The
/// text stands between the arguments with these numbers, where 0 is none.
static std::string withLineBreaks(const ScannedFile &Scan, const Call &Old, std::string Text,
                                  unsigned Previous, unsigned Next) {
  auto Restore = [&](size_t Comma, unsigned Argument) {
    if (Comma == std::string::npos || Argument < 2 || Argument > Old.Arguments.size())
      return false;
    StringRef Gap = StringRef(Scan.Source->Text)
                        .slice(Scan.span(Old.Arguments[Argument - 2]).End,
                               Scan.span(Old.Arguments[Argument - 1]).Begin);
    if (!Gap.contains('\n') || Gap.contains('#'))
      return false;
    Text.replace(Comma, strlen(", "), Gap);
    return true;
  };
  size_t First = Text.find(", "), Last = Text.rfind(", ");
  bool Restored = Next > Previous && Restore(Last, Next);
  if (Previous && (!Restored || (First != Last && Next != Previous + 1)))
    Restore(First, Previous + 1);
  return Text;
}

Edit editFor(const NameUse &Use, const Spelling &New) {
  const ScannedFile &Scan = Use.scan();
  if (!New.Arguments)
    return Edit::replace(New.Text.empty() ? withLayout(Use.In->file(), Use.span()) : Use.span(),
                         New.Text);
  SmallVector<Piece> Pieces;
  std::optional<unsigned> Previous;
  for (const RecipePart &Part : splitAtArguments(New.Text)) {
    Span Quote = Part.Argument ? Scan.span(New.Arguments->Arguments[*Part.Argument - 1]) : Span();
    if (Previous && Part.Argument == *Previous + 1 && Part.Text == ", ")
      Pieces.back().Quote.End = Quote.End;
    else
      Pieces.push_back({withLineBreaks(Scan, *New.Arguments, Part.Text.str(), Previous.value_or(0),
                                       Part.Argument.value_or(0)),
                        Quote});
    Previous = Part.Argument;
  }
  return Edit::replace(Scan.span({Use.Tokens.First, New.Arguments->Close + 1}), Pieces);
}

} // namespace hipshift
