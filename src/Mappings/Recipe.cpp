#include "hipshift/Mappings/Recipe.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

static Expected<RecipeCondition> parseCondition(StringRef Text) {
  RecipeCondition Condition;
  StringRef Rest = Text.trim();
  if (Rest == "host")
    return Condition;
  bool Numbered = Rest.consume_front("$") && !Rest.consumeInteger(10, Condition.Argument);
  Condition.OnType = Rest.consume_front("~");
  if (!Numbered || Condition.Argument == 0 || !(Condition.OnType || Rest.consume_front("=")) ||
      Rest.empty())
    return createStringError("'" + Text + "' is no condition; write $1=WORD, $1~TYPE or host");
  Rest.split(Condition.Choices, '|');
  return Condition;
}

static Expected<RecipeForm> parseForm(StringRef Text) {
  auto [Head, Result] = Text.split(": ");
  RecipeForm Form;
  Form.Result = Result.trim();
  auto [Count, Conditions] = Head.split(" if ");
  unsigned Arity = 0;
  if (Form.Result.empty() || (Count != "*" && Count.getAsInteger(10, Arity)))
    return createStringError("'" + Text + "' is no recipe; write 'COUNT: CALL'");
  if (Count != "*")
    Form.Arity = Arity;
  if (!Conditions.empty())
    for (StringRef Each : split(Conditions, " and ")) {
      Expected<RecipeCondition> Condition = parseCondition(Each);
      if (!Condition)
        return Condition.takeError();
      Form.Conditions.push_back(*Condition);
    }
  for (const RecipePart &Part : splitAtArguments(Form.Result))
    if (Part.Argument && (*Part.Argument == 0 || *Part.Argument > Arity))
      return createStringError("'" + Text + "' uses an argument that the call does not have");
  return Form;
}

Expected<std::vector<RecipeForm>> parseRecipe(StringRef Recipe) {
  std::vector<RecipeForm> Forms;
  if (Recipe.empty())
    return Forms;
  for (StringRef Text : split(Recipe, " ; ")) {
    Expected<RecipeForm> Form = parseForm(Text.trim());
    if (!Form)
      return Form.takeError();
    Forms.push_back(std::move(*Form));
  }
  return Forms;
}

SmallVector<RecipePart> splitAtArguments(StringRef Result) {
  SmallVector<RecipePart> Parts;
  while (true) {
    size_t Dollar = Result.find('$');
    StringRef Rest = Result.substr(Dollar).substr(1);
    unsigned Argument = 0;
    if (Rest.consumeInteger(10, Argument))
      break;
    Parts.push_back({Result.take_front(Dollar), Argument});
    Result = Rest;
  }
  Parts.push_back({Result, std::nullopt});
  return Parts;
}

} // namespace hipshift
