#include "hipshift/Build/NvccFlags.h"
#include "Build/Make/Syntax/Words.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <gtest/gtest.h>

using namespace hipshift;
using namespace llvm;

namespace {

/// The words after translation, with `?` before those that are left to the build.
std::string translated(StringRef Line) {
  static const Mappings Tables = cantFail(Mappings::load());
  std::vector<std::string> Words(split(Line, ' ').begin(), split(Line, ' ').end()), Result;
  for (const NvccOption &Option : translateNvccFlags(Words, Tables)) {
    if (Option.Deferred)
      Result.emplace_back("?");
    append_range(Result, Option.Replacement ? ArrayRef(*Option.Replacement)
                                            : ArrayRef(Words).slice(Option.First, Option.Count));
  }
  return join(Result, " ");
}

TEST(NvccFlags, EveryDroppedFlagSaysWhy) {
  EXPECT_TRUE(is_sorted(nvccFlags(), [](auto &A, auto &B) { return A.Name < B.Name; }));
  for (const NvccFlag &Flag : nvccFlags())
    EXPECT_FALSE(Flag.Hip.empty() && Flag.Note.empty()) << Flag.Name.str();
}

TEST(NvccFlags, GivesTheAnswersOfTheConformanceTable) {
  auto Table = MemoryBuffer::getFile(HIPSHIFT_FLAG_CONFORMANCE);
  ASSERT_TRUE(Table);
  Mappings Tables = cantFail(Mappings::load());
  auto WordsOf = [](StringRef Line) {
    std::vector<make::Command> Commands = make::splitCommands(Line, make::Reader::Shell);
    return Commands.empty() ? std::vector<std::string>() : Commands[0].texts();
  };
  cantFail(readTable("", (*Table)->getBuffer(), {"nvcc", "clang"}, [&](Cells Row) {
    std::vector<std::string> Words = WordsOf(Row[0]), Result;
    for (const NvccOption &Option : translateNvccFlags(Words, Tables, UnknownFlags::GoToHost))
      if (Option.Replacement)
        append_range(Result, *Option.Replacement);
      else
        append_range(Result, ArrayRef(Words).slice(Option.First, Option.Count));
    EXPECT_EQ(join(Result, "|"), join(WordsOf(Row[1]), "|")) << Row[0].str();
    return Error::success();
  }));
}

TEST(NvccFlags, SplitsListsOutsideReferences) {
  EXPECT_EQ(translated("-DA=1,B=$(f,g) -DS=\"a,b\" -DC=1\\,2"),
            "-DA=1 -DB=$(f,g) -DS=\"a,b\" -DC=1,2");
}

TEST(NvccFlags, KeepsHostFlagsOffTheDevice) {
  EXPECT_EQ(translated("-Xcompiler=-Ofast,-fPIC,-flto,-march=native,-DN=$(N)"),
            "-Xarch_host -Ofast -fPIC -Xarch_host -march=native -DN=$(N)");
}

TEST(NvccFlags, LeavesWhatOnlyTheBuildKnows) {
  EXPECT_EQ(translated("-Xcompiler=-O2${MORE}"), "? -Xcompiler=-O2${MORE}");
  EXPECT_EQ(translated("-Xcompiler $(F) -rdc=${R} -arch=$(A) -Xlinker"),
            "? -Xcompiler $(F) ? -rdc=${R} ? -Xlinker");
}

TEST(ToolkitPaths, FindsThePart) {
  EXPECT_EQ(toolkitPart("/usr/local/cuda-12.4/bin/../lib64/"), "lib64");
  EXPECT_EQ(toolkitPart("/opt/cuda"), "");
  EXPECT_FALSE(toolkitPart("/usr/local/cudatext/include"));
  EXPECT_EQ(rocmPart("targets/x86_64-linux/lib/stubs"), "lib");
  EXPECT_FALSE(rocmPart("extras/CUPTI"));
}

} // namespace
