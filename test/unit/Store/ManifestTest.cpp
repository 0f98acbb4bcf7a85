#include "hipshift/Store/Manifest.h"
#include <gtest/gtest.h>
#include <rapidcheck.h>

using namespace hipshift;

namespace {

Manifest withPath(const std::string &Path) {
  Manifest Data;
  Data.Build = {{"gfx90a"}, {{"make", Path}}};
  Data.Files[Path] = {EntryKind::Link, digestOf("x"), 0755};
  Data.Files[Path].Earlier = {{digestOf("a"), digestOf("a")}, {digestOf("b"), digestOf("c")}};
  Data.Pending[Path] = {{}, digestOf("y")};
  Data.Runs = {{{Path, "", digestOf("z"), 0444, digestOf("z"), true}}};
  Data.LastRun = Phase::Undoing;
  return Data;
}

std::string faultOf(llvm::StringRef Heading) {
  Manifest Read;
  return toString(parseHeading(Heading, Read));
}

TEST(Manifest, KeepsAnyFileName) {
  EXPECT_TRUE(rc::check([](const std::string &Bytes) {
    RC_PRE(Bytes.find_first_of(std::string("/\0", 2)) == std::string::npos);
    std::string Path = "folder/x" + Bytes;
    Manifest Data = withPath(Path);
    Manifest Read;
    cantFail(parseHeading(printHeading(Data), Read));
    cantFail(parseFiles(printFiles(Data, false), false, Read));
    cantFail(parseJournal(printJournal(Data), Read));
    RC_ASSERT(Read.Files.count(Path) == 1U);
    RC_ASSERT(printHeading(Read) == printHeading(Data));
    RC_ASSERT(printFiles(Read, false) == printFiles(Data, false));
    RC_ASSERT(printJournal(Read) == printJournal(Data));
  }));
}

TEST(Manifest, RefusesPathsThatLeaveThePort) {
  for (const char *Path : {"../a", "a/../../b", "/a", ".git/config", ".hipshift/texts", ""}) {
    Manifest Read;
    EXPECT_EQ(toString(parseFiles(printFiles(withPath(Path), false), false, Read)),
              "has a missing or bad 'path'");
    EXPECT_EQ(toString(parseJournal(printJournal(withPath(Path)), Read)),
              "has a missing or bad 'path'");
  }
}

TEST(Manifest, RefusesADigestThatIsAPath) {
  Manifest Data = withPath("a.cu");
  Data.Runs[0][0].Origin = "../../secret";
  Manifest Read;
  EXPECT_EQ(toString(parseJournal(printJournal(Data), Read)), "has a missing or bad 'digest'");
}

TEST(Manifest, RefusesEveryTruncation) {
  std::string Text = printHeading(withPath("a.cu"));
  for (size_t Size = 0; Size + 1 < Text.size(); ++Size)
    EXPECT_NE(faultOf(Text.substr(0, Size)), "") << Size;
}

TEST(Manifest, TellsNewerFromDamaged) {
  EXPECT_EQ(faultOf(R"({"format": 3})"), "has format 3, but this hipshift reads format 2");
  EXPECT_EQ(faultOf(R"({"format": 1})"), "has a missing or bad 'architectures'");
  EXPECT_EQ(faultOf("[]"), "has a missing or bad 'format'");
}

} // namespace
