#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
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

TEST(NvccFlags, TakesEverySpelling) {
  EXPECT_EQ(translated("-rdc=true --relocatable-device-code true -rdc false"),
            "-fgpu-rdc -fgpu-rdc -fno-gpu-rdc");
  EXPECT_EQ(translated("--std c++17 -O 3 -I dir -D=A -t8 -link -lcublas -lm"),
            "-std=c++17 -O3 -I dir -DA -lhipblas -lm");
  EXPECT_EQ(translated("-Werror reorder -Werror a.cu -O -x cu"), "-Werror a.cu -O -x hip");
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
