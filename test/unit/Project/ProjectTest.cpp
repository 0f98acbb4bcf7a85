#include "../Sources.h"
#include <gtest/gtest.h>

using namespace hipshift;

namespace {

TEST(Project, ASourceThatAnotherIncludesIsNoUnit) {
  Sources Tree({{"a.cu", "#include \"b.cu\"\n"}, {"b.cu", "#include \"c.h\"\n"}, {"c.h", ""}});
  ASSERT_EQ(Tree.Code.Units.size(), 1U);
  EXPECT_EQ(Tree.Code.Units[0].Closure, (std::vector<FileId>{0, 1, 2}));
}

TEST(Project, HeadersThatIncludeEachOtherAreReadOnce) {
  Sources Tree({{"a.cu", "#include \"b.h\"\n"},
                {"b.h", "#include \"c.h\"\n"},
                {"c.h", "#include \"b.h\"\n"}});
  EXPECT_EQ(Tree.Code.findUnit(0)->Closure.size(), 3U);
}

TEST(Project, AHeaderKnowsWhichCompilersReadIt) {
  Sources Tree({{"a.cu", "#include \"both.h\"\n"},
                {"b.c", "#include \"both.h\"\n"},
                {"both.h", ""},
                {"stray.h", ""}});
  EXPECT_TRUE(Tree.Code[2].InHipUnit && Tree.Code[2].InHostUnit && Tree.Code[2].InCUnit);
  EXPECT_FALSE(Tree.Code[3].InHipUnit || Tree.Code[3].InHostUnit);
}

TEST(Project, OnlyAnUnconditionalKernelMakesAHostSourceHip) {
  Sources Tree({{"a.cpp", "__global__ void k() {}\n"},
                {"b.cpp", "#ifdef __CUDACC__\n__global__ void k() {}\n#endif\n"}});
  EXPECT_EQ(Tree.Code.findUnit(0)->Lang, Language::Hip);
  EXPECT_EQ(Tree.Code.findUnit(1)->Lang, Language::Cxx);
}

TEST(Project, AChainThatTestsForHipBelongsToTheVendors) {
  Sources Tree(Texts{{"a.cu", "#ifdef __HIP_PLATFORM_AMD__\nint amd;\n#else\nint nvidia;\n#endif\n"
                              "int shared = cudaSuccess;\n"}});
  auto RegionOf = [&](llvm::StringRef Word) {
    return Tree.Code[0].regionAt(placeOf(Tree.Files, 0, Word).Begin);
  };
  EXPECT_EQ(RegionOf("amd"), Region::HipOnly);
  EXPECT_EQ(RegionOf("nvidia"), Region::NvidiaOnly);
  EXPECT_EQ(RegionOf("shared"), Region::Shared);
}

} // namespace
