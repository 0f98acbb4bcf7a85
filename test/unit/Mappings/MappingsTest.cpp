#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Mappings/Recipe.h"
#include "hipshift/Mappings/Table.h"
#include <gtest/gtest.h>

using namespace hipshift;

namespace {

TEST(Mappings, EmbeddedTablesLoad) {
  llvm::Expected<Mappings> Tables = Mappings::load();
  ASSERT_TRUE(static_cast<bool>(Tables)) << llvm::toString(Tables.takeError());
  EXPECT_EQ(Tables->findLinkedLibrary("cudart_static"), Tables->findLibrary("runtime"));
}

// hipshift itself reads an embedded row only when it needs it, and then trusts it. A user's file
// is checked whole, so this loads each table as one, from the top of the checkout.
TEST(Mappings, EveryEmbeddedRowIsSoundAndFound) {
  Mappings Tables = llvm::cantFail(Mappings::load());
  for (const Resource &Table : resourcesUnder("mappings/api/")) {
    llvm::Expected<Mappings> Checked = Mappings::load({std::string(Table.Path)});
    ASSERT_TRUE(static_cast<bool>(Checked)) << llvm::toString(Checked.takeError());
    EXPECT_EQ(Checked->names().size(), Tables.names().size()) << Table.Path;
  }
}

TEST(Table, NamesEveryBadLine) {
  std::string Message =
      llvm::toString(readTable("t.tsv", "# about\r\na\tb\r\n1\t2\r\n1\r\n\r\n1\t2\t3", {"a", "b"},
                               [](Cells) { return llvm::Error::success(); }));
  EXPECT_EQ(Message.find("t.tsv:3"), std::string::npos);
  EXPECT_NE(Message.find("t.tsv:4:1: error: this row has 1 cells"), std::string::npos);
  EXPECT_NE(Message.find("t.tsv:6:1: error: this row has 3 cells"), std::string::npos);
}

TEST(Recipe, Forms) {
  auto Forms = llvm::cantFail(parseRecipe("4 if $2=null and $1~a|b: f($1, $4) ; *: g ; 1: !"));
  ASSERT_EQ(Forms.size(), 3U);
  EXPECT_EQ(Forms[0].Arity, 4U);
  ASSERT_EQ(Forms[0].Conditions.size(), 2U);
  EXPECT_TRUE(Forms[0].Conditions[1].OnType);
  EXPECT_EQ(splitAtArguments(Forms[0].Result)[1].Argument, 4U);
  EXPECT_TRUE(Forms[1].onlyRenames());
  EXPECT_TRUE(Forms[2].refuses());
}

TEST(Recipe, RejectsAnArgumentBeyondTheLast) {
  EXPECT_NE(llvm::toString(parseRecipe("1: f($2)").takeError()).find("does not have"),
            std::string::npos);
}

} // namespace
