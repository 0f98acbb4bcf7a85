#include "hipshift/Core/RuleIds.h"
#include "hipshift/Report/Reports.h"
#include "hipshift/Report/Terminal.h"
#include <gtest/gtest.h>

using namespace hipshift;
using llvm::StringRef;

namespace {

Port portOf(const std::string &Path, const std::string &Before, const std::string &After = "") {
  Port Made;
  Made.Files = FileSet("/project");
  File Only;
  Only.Path = Path;
  Only.Text = Before;
  Made.Outputs.push_back({Path, Made.Files.add(std::move(Only)), After, 0644});
  return Made;
}

template <typename Print, typename... Arguments>
std::string printed(Print Function, const Arguments &...Values) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Function(Out, Values...);
  return Text;
}

std::string shown(const Port &Made, TerminalStyle Style = {}) {
  return printed(printDiagnostics, Made.Files, Made.Diagnostics, Style);
}

TEST(Terminal, PutsTheCaretUnderThePlace) {
  Port Made = portOf("a.cu", "\xEF\xBB\xBFx;\r\n\t/*\xE4\xB8\x96*/ name(1);\r\n");
  Made.Diagnostics.push_back(Diagnostic::error(Rule::Guard, {0, 16, 20}, "bad"));
  Made.Diagnostics.back().note({0, 3, 4}, "see");
  EXPECT_EQ(shown(Made), "a.cu:2:10: error: bad [guard]\n"
                         "    2 | \t/*\xE4\xB8\x96*/ name(1);\n"
                         "      | \t       ^~~~\n"
                         "a.cu:1:1: note: see\n"
                         "    1 | x;\n"
                         "      | ^\n");
}

TEST(Terminal, ShowsEveryErrorsPlaceWithItsMessage) {
  Port Made = portOf("a.cu", std::string(30, '\n'));
  for (uint32_t Line = 0; Line < 30; ++Line) {
    Made.Diagnostics.push_back(Diagnostic::error(Rule::Guard, {0, Line, Line}, "do it"));
    Made.Diagnostics.push_back(Diagnostic::warning(Rule::Include, {0, Line, Line}, "look"));
  }
  std::string Text = shown(Made);
  EXPECT_EQ(StringRef(Text).count("do it"), 30U);
  EXPECT_EQ(StringRef(Text).count("29 more places have this cause"), 2U);
  EXPECT_EQ(StringRef(Text).count(":1: error: "), 30U);
  EXPECT_EQ(StringRef(Text).count(":1: warning: "), 11U);
  EXPECT_EQ(StringRef(shown(Made, {false, true})).count("look"), 30U);
}

TEST(Terminal, CutsLongLinesAndHidesEscapes) {
  Port Made = portOf("a.cu", std::string(5000, 'x') + "\033[2J" + std::string(5000, 'y'));
  Made.Diagnostics.push_back(Diagnostic::error(Rule::Guard, {0, 5000, 9000}, "bad"));
  EXPECT_LT(shown(Made).size(), 600U);
  EXPECT_FALSE(StringRef(shown(Made)).contains('\033'));
  EXPECT_TRUE(StringRef(shown(Made, {true, false})).contains("\033[1;31merror: "));
}

TEST(Terminal, QuotesForTheShell) {
  EXPECT_EQ(shellCommand({"cd", "it's $here", "", "-DA=b/c"}), R"(cd 'it'\''s $here' '' -DA=b/c)");
}

TEST(Reports, AnyErrorKeepsTheShareBelowAll) {
  Totals Sum;
  EXPECT_EQ(Sum.automaticPercent(), 100);
  Sum.Changes = 1000000;
  Sum.Errors = 1;
  EXPECT_EQ(Sum.automaticPercent(), 99.9);
}

TEST(Reports, HtmlKeepsMarkupAsText) {
  Port Made = portOf("<i>.cu", "</pre><script>\n", "</pre><script>\xFF\n");
  Made.Diagnostics.push_back(Diagnostic::error(Rule::Guard, {0, 0, 6}, "<script>"));
  Made.DeviceLinks.push_back({"<script>", false, "<script>", {0, 0, 1}, {0, 0, 1}});
  Made.BuildCommands = {{"<script>"}};
  std::string Page = printed(printHtmlReport, Made, "<script>");
  EXPECT_FALSE(StringRef(Page).contains("<script"));
  EXPECT_FALSE(StringRef(Page).contains("<i>.cu"));
  EXPECT_FALSE(StringRef(Page).contains('\xFF'));
  EXPECT_TRUE(StringRef(Page).contains("&lt;i&gt;.cu"));
}

TEST(Reports, CsvKeepsFormulasAsText) {
  Port Made = portOf("=SUM(1,\"2\").cu", "cudaFree", "hipFree");
  Made.Changes.push_back(
      {Rule::Guard, ChangeKind::Rename, {Edit::replace({0, 0, 8}, "hipFree")}, {}});
  EXPECT_EQ(printed(printStatisticsCsv, Made, FileId(0)),
            "file,cuda,hip,count\n\"'=SUM(1,\"\"2\"\").cu\",cudaFree,hipFree,1\n"
            "GLOBAL,cudaFree,hipFree,1\n");
}

TEST(Reports, SarifCountsCharactersAndEscapesItsOwnSyntax) {
  Port Made = portOf("a b.cu", "\xC3\xA9\xC3\xA9 x");
  Made.Diagnostics.push_back(Diagnostic::error(Rule::Guard, {0, 5, 6}, "{0} a[1](b)"));
  std::string Log = printed(printSarifReport, Made);
  for (const char *Part : {R"("startColumn": 4)", R"("a%20b.cu")", R"x("{{0}} a\\[1\\](b)")x"})
    EXPECT_TRUE(StringRef(Log).contains(Part)) << Part;
}

TEST(Patch, MarksAMissingFinalNewline) {
  EXPECT_EQ(printed(printPatch, portOf("a.cu", "1\n2\n3\n4\nold", "1\n2\n3\n4\nnew\n")),
            "diff --git a/a.cu b/a.cu\n--- a/a.cu\n+++ b/a.cu\n@@ -2,4 +2,4 @@\n 2\n 3\n 4\n-old\n"
            "\\ No newline at end of file\n+new\n");
}

} // namespace
