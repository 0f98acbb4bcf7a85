#include "hipshift/Store/Merge.h"
#include "hipshift/Core/LineDiff.h"
#include <gtest/gtest.h>
#include <random>
#include <rapidcheck.h>

using namespace hipshift;
using llvm::StringRef;

namespace {

/// Few distinct lines, so that texts have much in common in many ways.
std::string anyText() {
  std::string Text;
  for (char Letter : *rc::gen::container<std::string>(rc::gen::inRange('a', 'e')))
    Text += {Letter, '\n'};
  return Text + *rc::gen::element<std::string>("", "", "last");
}

std::string patched(StringRef Old, StringRef New) {
  std::vector<StringRef> From = splitLines(Old);
  std::vector<StringRef> To = splitLines(New);
  std::string Result;
  size_t Next = 0;
  for (const Hunk &Each : diffLines(From, To)) {
    Result += linesBetween(From, Next, Each.OldBegin);
    Result += linesBetween(To, Each.NewBegin, Each.NewEnd);
    Next = Each.OldEnd;
  }
  return Result + linesBetween(From, Next, From.size()).str();
}

TEST(LineDiff, HunksTurnOldIntoNew) {
  EXPECT_TRUE(rc::check([] {
    std::string New = anyText();
    RC_ASSERT(patched(anyText(), New) == New);
  }));
}

TEST(LineDiff, CopesWithLongUnrelatedTexts) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  std::string Old;
  std::string New;
  for (int Line = 0; Line < 20000; ++Line) {
    Old += std::to_string(Random() % 50) + "\n";
    New += std::to_string(Random() % 50) + "\n";
  }
  EXPECT_EQ(patched(Old, New), New);
}

TEST(Merge, OneSideAloneDecides) {
  EXPECT_TRUE(rc::check([] {
    std::string Base = anyText();
    std::string Changed = anyText();
    RC_ASSERT(mergeTexts(Base, Changed, Base) == Changed);
    RC_ASSERT(mergeTexts(Base, Base, Changed) == Changed);
    RC_ASSERT(mergeTexts(Base, Changed, Changed) == Changed);
  }));
}

TEST(Merge, NoNewLineIsLost) {
  EXPECT_TRUE(rc::check([] {
    std::string Base = anyText();
    std::string Merged =
        mergeTexts(Base, anyText() + "\nmine\n" + anyText(), anyText() + "\ntheirs\n" + anyText());
    RC_ASSERT(StringRef(Merged).count("\nmine\n") == 1U);
    RC_ASSERT(StringRef(Merged).count("\ntheirs\n") == 1U);
  }));
}

TEST(Merge, JoinsChangesToNeighbouringLines) {
  EXPECT_EQ(mergeTexts("a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\nd\n"), "A\nB\nc\nd\n");
  EXPECT_EQ(mergeTexts("a\nb\nc\n", "b\nc\n", "a\nb\nC"), "b\nC");
}

TEST(Merge, KeepsBothSidesOfAConflict) {
  std::string Merged = mergeTexts("a\r\nb\r\n", "a\r\nmine\r\n", "a\r\ntheirs");
  EXPECT_EQ(Merged,
            "a\r\n<<<<<<< edited by hand\r\nmine\r\n=======\r\ntheirs\r\n>>>>>>> hipshift\r\n");
  EXPECT_EQ(findConflict(Merged), 2U);
  EXPECT_EQ(findConflict(mergeTexts("a\n", "", "b\n")), 1U);
  EXPECT_EQ(findConflict("<<<<<<< HEAD\n"), std::nullopt);
}

TEST(Merge, InsertionsAtOnePlaceConflict) {
  EXPECT_EQ(findConflict(mergeTexts("a\nb\n", "a\nx\nb\n", "a\ny\nb\n")), 2U);
}

} // namespace
