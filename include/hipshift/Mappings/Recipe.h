// Argument recipes: how a call changes when HIP's function takes other arguments.
// docs/mappings.md has the syntax.

#ifndef HIPSHIFT_MAPPINGS_RECIPE_H
#define HIPSHIFT_MAPPINGS_RECIPE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace hipshift {

struct RecipeCondition {
  unsigned Argument = 0; ///< From 1. With 0 it holds in files that a host compiler reads.
  bool OnType = false;   ///< Tests the argument's type, not its spelling.
  llvm::SmallVector<llvm::StringRef, 2> Choices;
};

/// Text, followed by an argument if there is one. Argument 0 is a field's member access.
struct RecipePart {
  llvm::StringRef Text;
  std::optional<unsigned> Argument;
};

struct RecipeForm {
  std::optional<unsigned> Arity; ///< Absent for any number of arguments.
  llvm::SmallVector<RecipeCondition, 1> Conditions;
  llvm::StringRef Result;

  bool refuses() const { return Result == "!"; }
  /// Does the call keep its arguments as they are?
  bool onlyRenames() const { return !refuses() && !Result.contains('(') && !Result.contains('$'); }
};

llvm::Expected<std::vector<RecipeForm>> parseRecipe(llvm::StringRef Recipe);
llvm::SmallVector<RecipePart> splitAtArguments(llvm::StringRef Result);

} // namespace hipshift

#endif
