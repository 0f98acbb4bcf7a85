#include "hipshift/Scan/Condition.h"
#include "hipshift/Scan/Syntax.h"
#include <gtest/gtest.h>
#include <rapidcheck.h>

using namespace hipshift;

namespace {

struct Scanned {
  explicit Scanned(std::string Text) {
    Source.Id = 0;
    Source.Text = std::move(Text);
    Scan = scanFile(Source);
  }
  uint32_t find(llvm::StringRef Word) const { return Scan.tokenAt(Source.Text.rfind(Word.str())); }

  File Source;
  ScannedFile Scan;
};

TEST(Scan, LiteralsAndCommentsHideWords) {
  Scanned Text("R\"x(a\" b)x\" /* c */ 1'000 '\"' // d \\\n e\nf");
  ASSERT_EQ(Text.Scan.size(), 4U);
  EXPECT_TRUE(Text.Scan.is(3, "f"));
}

TEST(Scan, MacroBodyGoesOnAfterASplice) {
  Scanned Text("/* c */ #define M(a, ...) x \\\r\ny\r\nz");
  ASSERT_EQ(Text.Scan.Macros.size(), 1U);
  EXPECT_EQ(Text.Scan.Macros[0].Parameters.back(), "__VA_ARGS__");
  EXPECT_TRUE(Text.Scan.is(Text.Scan.Macros[0].Body.End - 1, "y"));
  EXPECT_EQ(Text.Scan.macroAt(Text.find("z")), nullptr);
}

TEST(Scan, EachArmMayOpenTheSameBracket) {
  Scanned Text("#if A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n x; }\nint y;");
  EXPECT_NE(Text.Scan.functionAt(Text.find("x")), nullptr);
  EXPECT_EQ(Text.Scan.functionAt(Text.find("y")), nullptr);
}

TEST(Scan, TemplateCommasDoNotSplitArguments) {
  Scanned Text("f(a<b, c>, i < n, j > 2, {1, 2})");
  EXPECT_EQ(callAfter(Text.Scan, 0)->Arguments.size(), 4U);
}

TEST(Scan, TellsDeclarationsFromUses) {
  for (const char *Code :
       {"int q;", "T *q = 0;", "int a = f(1, 2), q;", "struct q {};", "enum { a, q };"})
    EXPECT_TRUE(isDeclared(Scanned(Code).Scan, Scanned(Code).find("q"))) << Code;
  for (const char *Code :
       {"return q;", "a = b * q;", "f(a, q, b);", "const q &r = s;", "struct q *p;"})
    EXPECT_FALSE(isDeclared(Scanned(Code).Scan, Scanned(Code).find("q"))) << Code;
}

TEST(Condition, KnowsWhatItCan) {
  Scanned Text("#if defined(U) && ON < 2\n#elif U || ON * 2 == 4\n#else\n#endif");
  auto Lookup = [](llvm::StringRef Name) {
    return Name == "ON" ? MacroState{true, 2} : MacroState();
  };
  EXPECT_EQ(armIsTaken(Text.Scan, 0, Lookup), false);
  EXPECT_EQ(armIsTaken(Text.Scan, 1, Lookup), true);
  EXPECT_EQ(armIsTaken(Text.Scan, 2, Lookup), false);
  EXPECT_EQ(armIsTaken(Text.Scan, 0, [](llvm::StringRef) { return MacroState(); }), std::nullopt);
}

TEST(Scan, AnyTextScans) {
  auto Pieces = rc::gen::element<std::string>("#if ", "#else", "#endif", "#define ", "#include ",
                                              "\n", "\\\n", "(", ")", "{", "}", "<<<", ">", "a",
                                              ",", "\"", "/*", "\xff", ";", "!");
  EXPECT_TRUE(rc::check([&] {
    std::string Code;
    for (const std::string &Each : *rc::gen::container<std::vector<std::string>>(Pieces))
      Code += Each;
    Scanned Text(Code);
    for (uint32_t Index = 0; Index < Text.Scan.size(); ++Index) {
      RC_ASSERT(Text.Scan.tokenAt(Text.Scan.Tokens[Index].Begin) == Index);
      isDeclared(Text.Scan, Index);
      callAfter(Text.Scan, Index);
    }
    for (uint32_t Arm = 0; Arm < Text.Scan.Arms.size(); ++Arm)
      armIsTaken(Text.Scan, Arm, [](llvm::StringRef) { return MacroState(); });
    for (const Launch &Each : findLaunches(Text.Scan))
      RC_ASSERT(Each.Opening.End <= Each.Closing.First);
  }));
}

} // namespace
