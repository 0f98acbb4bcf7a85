#include "hipshift/Link/Link.h"
#include "../Sources.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Link.h"
#include "hipshift/Core/RuleIds.h"
#include <gtest/gtest.h>

using namespace hipshift;

namespace {

/// One program of three units, each of which was parsed without an error.
class Linking : public testing::Test {
protected:
  Linking() {
    for (FileId Unit : {0, 1, 2})
      Facts.add(foundIn<CompiledText>(Unit));
  }

  template <typename T> static T foundIn(FileId Unit) {
    T Found;
    static_cast<Fact &>(Found) = {{Unit, 0, 1}, Unit, /*OnDevice=*/true};
    return Found;
  }

  void define(FileId Unit, const char *Name) {
    auto Symbol = foundIn<SymbolDefined>(Unit);
    Symbol.Name = Name;
    Symbol.Kind = SymbolKind::DeviceFunction;
    Symbol.Strong = true;
    Facts.add(Symbol);
  }

  void need(FileId Unit, const char *Name, const std::string &Caller = "") {
    auto Symbol = foundIn<SymbolNeeded>(Unit);
    Symbol.Name = Name;
    Symbol.Kind = SymbolKind::DeviceFunction;
    Symbol.When = Caller.empty() ? NeedCondition::Always : NeedCondition::IfCalled;
    Symbol.Caller = Caller;
    Facts.add(Symbol);
  }

  LinkResult link() {
    return analyseLinks({Files, Facts, {}, {0, 1, 2}, {0, 1, 2}, {0}, true}, Out);
  }

  FileSet Files = makeFiles({{"main.cu", "a"}, {"near.cu", "b"}, {"far.cu", "c"}});
  FactSet Facts;
  Findings Out;
};

TEST_F(Linking, ACallAcrossUnitsMakesBothRelocatable) {
  need(0, "f()");
  define(1, "f()");
  EXPECT_EQ(link().NeedsRdc, (std::set<FileId>{0, 1}));
  EXPECT_TRUE(Out.Diagnostics.empty());
}

TEST_F(Linking, ANeedCountsOnlyIfItsFunctionIsCalled) {
  define(1, "f()");
  need(1, "g()", "f()");
  define(2, "g()");
  EXPECT_TRUE(link().NeedsRdc.empty());
  need(0, "f()");
  EXPECT_EQ(link().NeedsRdc, (std::set<FileId>{0, 1, 2}));
}

TEST_F(Linking, AnUndefinedSymbolIsAnError) {
  need(0, "f()");
  need(0, "__ocml_sin_f32");
  link();
  ASSERT_EQ(Out.Diagnostics.size(), 1U);
  EXPECT_EQ(Out.Diagnostics[0].Id, Rule::UndefinedDeviceSymbol);
}

TEST_F(Linking, AUnitThatMissedAHeaderMayDefineAnything) {
  need(0, "f()");
  Facts.add(foundIn<MissingInclude>(2));
  link();
  EXPECT_TRUE(Out.Diagnostics.empty());
}

TEST_F(Linking, TwoDefinitionsClashOnlyOnceTheyAreLinked) {
  define(1, "f()");
  define(2, "f()");
  link();
  EXPECT_TRUE(Out.Diagnostics.empty());
  need(0, "f()");
  link();
  ASSERT_EQ(Out.Diagnostics.size(), 1U);
  EXPECT_EQ(Out.Diagnostics[0].Id, Rule::DuplicateDeviceSymbol);
}

TEST_F(Linking, AStaticVariableGetsAHostUseOnlyInARelocatableUnit) {
  auto Variable = foundIn<LateHostUse>(1);
  Variable.Name = "Table";
  Facts.add(Variable);
  define(1, "f()");
  link();
  EXPECT_TRUE(Out.Changes.empty());
  need(0, "f()");
  link();
  ASSERT_EQ(Out.Changes.size(), 1U);
  EXPECT_EQ(Out.Changes[0].Id, Rule::StaticDeviceVariable);
}

} // namespace
