// The way of a fact from a worker to the rules: into bytes, back to the original text, and merged.

#include "Semantic/Run/Wire.h"
#include "hipshift/Core/FactSet.h"
#include <gtest/gtest.h>

using namespace hipshift;

namespace {

HIPSHIFT_ENUM(Colour, Red, Green)

struct Part {
  Span Place;
  uint64_t Size = 0;
  HIPSHIFT_MEMBERS(Place, Size)
};

struct Sample : Fact {
  Colour Shade = Colour::Red;
  std::optional<std::string> Name = {};
  std::vector<Part> Parts = {};
  bool Last = false;
  HIPSHIFT_MEMBERS(Shade, Name, Parts, Last)
};

struct Fleeting : LatestParseFact {};

FactSet twoSamples() {
  FactSet Facts;
  Facts.add(Sample{{{0, 4, 5}}, Colour::Green, "a\"b", {{{0, 1, 2}, 7}, {}}, true});
  Facts.add(Sample{{{0, 0, 2}}});
  return Facts;
}

TEST(Facts, SurviveTheWireAndPrintTheirMembers) {
  FileSet Files;
  Files.add({NoFile, "a.cu", "a.cu", FileKind::CudaSource, false, false, false, 0644, "ab\ncd\n"});
  FactSet Read = Wire::read<FactSet>(Wire::write(twoSamples())).value();
  EXPECT_EQ(Read.print(Files),
            "a.cu:1:1-1:3 Sample Shade=Red Name=none Parts=[] Last=false\n"
            "a.cu:2:2-2:3 Sample Shade=Green Name=\"a\\\"b\" "
            "Parts=[{Place=1:2-1:3 Size=7}, {Place=nowhere Size=0}] Last=true\n");
  const Sample &Second = Read.of<Sample>()[1];
  EXPECT_EQ(Second.Name, "a\"b");
  EXPECT_EQ(Second.Parts[0].Size, 7U);
  EXPECT_TRUE(Second.Last);
}

TEST(Facts, BytesThatAreCutShortAreRefused) {
  const std::string Bytes = Wire::write(twoSamples());
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(Wire::read<FactSet>(Bytes.substr(0, Size))) << Size;
}

TEST(Facts, EveryPlaceIsMappedAndAFactWithoutOneIsDropped) {
  FactSet Facts = twoSamples();
  Facts.mapPlaces([](Span Place) {
    return Place.Begin == 0 ? Span() : Span{1, Place.Begin + 10, Place.End + 10};
  });
  ASSERT_EQ(Facts.of<Sample>().size(), 1U);
  EXPECT_EQ(Facts.at<Sample>({1, 14, 14})[0].Parts[0].Place, (Span{1, 11, 12}));
  EXPECT_TRUE(Facts.within<Sample>({1, 0, 14}).empty());
}

TEST(Facts, ANewParseReplacesOnlyWhatDescribedTheLastOne) {
  FactSet All;
  for (FileId Unit : {1, 0, 1}) {
    FactSet Found = twoSamples();
    Fleeting Taken;
    Taken.Where = {0, 0, 9};
    Found.add(Taken);
    Found.setOrigin({{}, Unit});
    All.merge(std::move(Found));
  }
  ASSERT_EQ(All.of<Fleeting>().size(), 2U);
  All.forgetParses([](const Fact &Old) { return Old.Unit == 0; });
  ASSERT_EQ(All.of<Fleeting>().size(), 1U);
  EXPECT_EQ(All.of<Fleeting>()[0].Unit, 1U);
  ASSERT_EQ(All.byPlace<Sample>().size(), 2U);
  EXPECT_EQ(All.byPlace<Sample>()[0].size(), 2U);
}

} // namespace
