#include "hipshift/Store/State.h"
#include <gtest/gtest.h>
#include <rapidcheck.h>

using namespace hipshift;

namespace {

Manifest withPath(const std::string &Path) {
  Manifest Data;
  Data.Build = {{"gfx90a"}, {{"make", Path}}};
  Data.Files[Path] = {EntryKind::Link, digestOf("x"), 0755};
  Data.Pending[Path] = {{}, digestOf("y")};
  Data.Runs = {{{Path, "", digestOf("z"), 0444}}};
  Data.LastRun = Phase::Undoing;
  return Data;
}

std::string faultOf(llvm::StringRef Text) { return toString(parseManifest(Text).takeError()); }

TEST(Manifest, KeepsAnyFileName) {
  EXPECT_TRUE(rc::check([](const std::string &Bytes) {
    RC_PRE(Bytes.find_first_of(std::string("/\0", 2)) == std::string::npos);
    std::string Path = "folder/x" + Bytes;
    std::string Text = printManifest(withPath(Path));
    Manifest Read = cantFail(parseManifest(Text));
    RC_ASSERT(Read.Files.count(Path) == 1U);
    RC_ASSERT(printManifest(Read) == Text);
  }));
}

TEST(Manifest, RefusesPathsThatLeaveThePort) {
  for (const char *Path : {"../a", "a/../../b", "/a", ".git/config", ".hipshift/texts", ""})
    EXPECT_EQ(faultOf(printManifest(withPath(Path))), "has a missing or bad 'path'") << Path;
}

TEST(Manifest, RefusesEveryTruncation) {
  std::string Text = printManifest(withPath("a.cu"));
  for (size_t Size = 0; Size + 1 < Text.size(); ++Size)
    EXPECT_NE(faultOf(Text.substr(0, Size)), "") << Size;
}

TEST(Manifest, TellsNewerFromDamaged) {
  EXPECT_EQ(faultOf(R"({"format": 2})"), "has format 2, but this hipshift reads format 1");
  EXPECT_EQ(faultOf(R"({"format": 1})"), "has a missing or bad 'architectures'");
  EXPECT_EQ(faultOf("[]"), "has a missing or bad 'format'");
}

} // namespace
