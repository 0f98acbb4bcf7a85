#include "hipshift/Store/Origins.h"
#include <gtest/gtest.h>

using namespace hipshift;

namespace {

TEST(CarryEditsBack, KeepsAnEditBesideARename) {
  EXPECT_EQ(carryEditsBack("cudaFree(p);\n", "hipFree(p);\n", "hipFree(p + 1);\nint more;\n"),
            "cudaFree(p + 1);\nint more;\n");
}

TEST(CarryEditsBack, KeepsANameThatTheUserChose) {
  EXPECT_EQ(carryEditsBack("cudaFree(p);\n", "hipFree(p);\n", "hipHostFree(p);\n"),
            "hipHostFree(p);\n");
}

TEST(CarryEditsBack, DropsAnIncludeThatThePortAdded) {
  EXPECT_EQ(carryEditsBack("f(warpSize);\n",
                           "#include \"hipshift/warp.h\"\nf(hipshift::warpSize);\n",
                           "#include \"hipshift/warp.h\"\n#include <a>\nf(hipshift::warpSize);\n"),
            "#include <a>\nf(warpSize);\n");
}

TEST(CarryEditsBack, NeverTakesBracketsFromANewOperator) {
  const char *Ported = "#include \"hipshift/shift.h\"\n\nx = hipshift::shl(a, n);\n";
  const char *Edited = "#include \"hipshift/shift.h\"\n\nx = hipshift::shl(a | b, n);\n";
  EXPECT_EQ(carryEditsBack("\nx = a << n;\n", Ported, Edited), Edited);
}

TEST(CarryEditsBack, LeavesAFileWhoseNewCodeUsesSupportHeaders) {
  const char *Ported = "#include \"hipshift/warp.h\"\nf(hipshift::warpSize);\n";
  std::string Edited = Ported + std::string("g(hipshift::warpSize);\n");
  EXPECT_EQ(carryEditsBack("f(warpSize);\n", Ported, Edited), Edited);
}

TEST(CarryEditsBack, TakesAFileThatGitPutBack) {
  EXPECT_EQ(carryEditsBack("cudaFree(p);\n", "#include <hip>\nhipFree(p);\n", "cudaFree(q);\n"),
            "cudaFree(q);\n");
}

} // namespace
