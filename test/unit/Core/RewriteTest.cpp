#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/RuleIds.h"
#include <algorithm>
#include <gtest/gtest.h>
#include <random>
#include <rapidcheck.h>

using namespace hipshift;

namespace {

FileSet oneFile(std::string Text) {
  FileSet Files("/project");
  File Only;
  Only.Path = "a.cu";
  Only.Text = std::move(Text);
  Files.add(std::move(Only));
  return Files;
}

Change change(std::initializer_list<Edit> Edits, ChangeKind Kind = ChangeKind::Portable) {
  return {Rule::Guard, Kind, Edits, {}};
}

std::string applied(const FileSet &Files, llvm::ArrayRef<Change> Changes) {
  return applyChanges(Files, Changes).textOf(Files[0]).str();
}

TEST(Rewrite, WrapsNest) {
  Span Inner{0, 0, 1};
  Span Outer{0, 0, 3};
  EXPECT_EQ(applied(oneFile("a+b"), {change({Edit::before(Inner, "f("), Edit::after(Inner, ")")}),
                                     change({Edit::before(Outer, "g["), Edit::after(Outer, "]")}),
                                     change({Edit::replace(Inner, "x")})}),
            "g[f(x)+b]");
}

TEST(Rewrite, QuotationsKeepTheirOwnEdits) {
  FileSet Files = oneFile("f(old, b)");
  Change Swap = change({Edit::replace({0, 0, 9}, {{"g(", {0, 7, 8}}, {", ", {0, 2, 5}}, {")"}})});
  Change Rename = change({Edit::replace({0, 2, 5}, "young")}, ChangeKind::Rename);
  Rewrite Result = applyChanges(Files, {Rename, Swap});
  EXPECT_EQ(Result.textOf(Files[0]), "g(b, young)");
  EXPECT_EQ(Result.original({0, 2, 3}), (Span{0, 7, 8}));
  EXPECT_EQ(Result.original({0, 5, 10}), (Span{0, 2, 5}));
}

TEST(Rewrite, RenameGivesWay) {
  EXPECT_EQ(applied(oneFile("abc"), {change({Edit::replace({0, 0, 3}, "a")}, ChangeKind::Rename),
                                     change({Edit::replace({0, 0, 3}, "z")})}),
            "z");
}

TEST(Rewrite, OverlapDropsOneWholeChangeAndSaysSo) {
  FileSet Files = oneFile("abcdef");
  Rewrite Result =
      applyChanges(Files, {change({Edit::replace({0, 0, 3}, "X")}),
                           change({Edit::replace({0, 2, 4}, "Y"), Edit::insert(0, 6, "!")})});
  EXPECT_EQ(Result.textOf(Files[0]), "Xdef");
  ASSERT_EQ(Result.Conflicts.size(), 1U);
  EXPECT_EQ(Result.Conflicts[0].Id, Rule::EditConflict);
}

TEST(Rewrite, ChangesCommute) {
  EXPECT_TRUE(rc::check([](unsigned Seed) {
    FileSet Files = oneFile("0123456789abcdefghij");
    std::vector<Change> Changes;
    for (int Count = *rc::gen::inRange(0, 10); Count > 0; --Count) {
      auto Begin = *rc::gen::inRange<uint32_t>(0, 17);
      Span Where{0, Begin, Begin + *rc::gen::inRange<uint32_t>(1, 4)};
      std::string Text(1, static_cast<char>('A' + Count));
      Changes.push_back(*rc::gen::arbitrary<bool>()
                            ? change({Edit::replace(Where, Text)})
                            : change({Edit::before(Where, Text), Edit::after(Where, ")" + Text)}));
    }
    std::string First = applied(Files, Changes);
    std::shuffle(Changes.begin(), Changes.end(), std::mt19937(Seed));
    RC_ASSERT(applied(Files, Changes) == First);
  }));
}

TEST(Paths, JoinAndRelate) {
  EXPECT_EQ(joinPaths("a/b", "../c/./d.h"), "a/c/d.h");
  EXPECT_EQ(joinPaths("a", ".."), "");
  EXPECT_EQ(joinPaths("a", "/x/y"), "/x/y");
  EXPECT_EQ(pathFrom("a/b", "a/c/d.h"), "../c/d.h");
  EXPECT_EQ(pathFrom("a", "a"), ".");
  EXPECT_EQ(oneFile("").relativePath("/project/x/../a.cu"), "a.cu");
  EXPECT_EQ(oneFile("").relativePath("/projects/a.cu"), std::nullopt);
}

} // namespace
