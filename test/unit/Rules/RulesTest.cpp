#include "../Sources.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"
#include "hipshift/Rules/Engine.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace hipshift;
using namespace llvm;

namespace {

/// One source, and the facts that a test gives the rules about it.
struct Ruled : Sources {
  explicit Ruled(const std::string &Text) : Sources(Texts{{"a.cu", Text}}) {}

  template <typename T> T factAt(StringRef Text) const {
    T Found;
    static_cast<Fact &>(Found) = {placeOf(Files, 0, Text), 0};
    return Found;
  }
  void parseAll() { Facts.add(factAt<CompiledText>(Files[0].Text)); }

  RuleResult run(Stage Now) const {
    return RuleEngine(Files, builtInTables(), Code, Options).run(Facts, Now);
  }
  std::string port(Stage Now) const {
    return applyChanges(Files, run(Now).Found.Changes).textOf(Files[0]).str();
  }
  bool applies(Rule Id, Stage Now = Stage::Lexical) const {
    return any_of(run(Now).Found.Changes, [&](const Change &Made) { return Made.Id == Id; });
  }
  bool reports(Rule Id, Stage Now = Stage::Lexical) const {
    return any_of(run(Now).Found.Diagnostics,
                  [&](const Diagnostic &Said) { return Said.Id == Id; });
  }

  FactSet Facts;
  RuleOptions Options{{"gfx90a"}, {}};
};

/// An `@` marks each call of min that must become hipshift's when no parse shows the types.
void expectMinCalls(StringRef Marked) {
  std::string Ported = Ruled(join(split(Marked, '@'), "")).port(Stage::Lexical);
  std::string Expected = join(split(Marked, '@'), "hipshift::");
  EXPECT_TRUE(StringRef(Ported).ends_with(Expected)) << Ported << "\nis not\n" << Expected;
}

TEST(UntypedMinMax, EditsEveryCallOfCudas) {
  for (const char *Text : {
           "double f(double a) { return a * @min(a, @max(a, 0.5)); }",
           "bool f(int a) { return a < 1 && a > @min(a, 2u); }",
           "void f(int a) { g(a, @min(a, 2u)); int b[] = {1, @max(a, 2u)}; }",
           "void f(int a) { k<<<1, @min(a, 2u)>>>(a ? 1 : @max(a, 2u)); }",
           "const double c = @min(0.25, 0.5);",
           "struct S { float v; S(float a) : v(@min(a, 1.f)) {} };",
           "struct Range { float min, max; }; float f(Range r) { return @min(r.min, r.max); }",
           "#define LOW(a) @min(a, 0.5)\n",
       })
    expectMinCalls(Text);
  EXPECT_NE(
      Ruled("int f() { return ::min(1, 2u); }").port(Stage::Lexical).find("return hipshift::min(1"),
      std::string::npos);
}

TEST(UntypedMinMax, LeavesWhatMayBeAnothers) {
  for (const char *Text : {
           "int f(S s, S *p) { return std::min(1, 2u) + s.min(1, 2u) + p->min(1, 2u); }",
           "int f(int a) { int b = 2; return min(a - 1, b); }",
           "int f() { return T<int>::min(1, 2u); }",
           "int f() { return min({1, 2}, less, 3) + min<long>(1, 2) + min(3); }",
           "#define min(a, b) ((a) < (b) ? (a) : (b))\nint f() { return min(1, 2u); }",
           "template <class T> T min(T a, T b); int f() { return min(1, 2u); }",
           "V<int> min(V<int> a, V<int> b) { return a; } void f() { min(x, y); }",
           "using std::min; int f() { return min(1, 2u); }",
           "int f() { using std::min; return min(1, 2u); }",
           "template <class F> int f(F min) { return min(1, 2u); }",
           "void f() { V<int> min(2, 0); V a(1, 1), max(2, 0); }",
           "struct Box { V min, max; Box() : min(0, 0), max(1, 1) {} };",
           "#define APPLY(min) min(1, 2u)\n",
           "namespace n { int min(int, int); } using namespace n; int f() { return min(1, 2u); }",
       })
    expectMinCalls(Text);
}

TEST(UntypedMinMax, TellsScopesApart) {
  expectMinCalls("struct A { int min(int, int); int f() { return min(1, 2u) + @max(1, 2u); } };\n"
                 "struct B : A { int g(); }; int B::g() { return min(1, 2u); }\n"
                 "namespace own { int min(int, int); int h() { return min(1, 2u); } }\n"
                 "int outside(A a) { return @min(1, 2u); }");
  expectMinCalls("using namespace std; int host() { return min(1, 2u); }\n"
                 "__device__ int device() { return @min(1, 2u); }");
}

TEST(UntypedText, IsWhatNoCompleteParseInstantiated) {
  Ruled Source("template <class T> T f(T a) { return min(a, a); }");
  EXPECT_FALSE(Source.applies(Rule::MinMax, Stage::Draft));
  Source.parseAll();
  auto Template = Source.factAt<TemplateText>(Source.Files[0].Text);
  Source.Facts.add(Template);
  EXPECT_TRUE(Source.applies(Rule::MinMax, Stage::Parsed));
  Template.Instantiated = true;
  Source.Facts.add(Template);
  EXPECT_FALSE(Source.applies(Rule::MinMax, Stage::Parsed));
  Source.Facts.add(Source.factAt<MissingInclude>("template"));
  EXPECT_TRUE(Source.applies(Rule::MinMax, Stage::Parsed));
}

TEST(UntypedText, ACallThatStaysIsCounted) {
  Ruled Source("using namespace std;\n#define LOW(a) min(a, 0.5f)\n#define TWICE(a) (2 * (a))\n");
  Source.parseAll();
  EXPECT_EQ(Source.run(Stage::Parsed).UntypedPlaces, 1U);
}

TEST(UntypedShifts, AreKnownByTheirCount) {
  auto Port = [](const std::string &Statements) {
    return Ruled("__device__ void f() { " + Statements + " }").port(Stage::Lexical);
  };
  for (auto [Before, After] : {
           std::pair("x = a + b[i] << (32 - n);", "x = hipshift::shiftLeft(a + b[i], (32 - n));"),
           {"x = m & static_cast<T>(v) >> (64 - n);",
            "& hipshift::shiftRight(static_cast<T>(v), (64 - n));"},
           {"int l = t % 32, c = l + 1; g(1u << c);", "g(hipshift::shiftLeft(1u, c));"},
       })
    EXPECT_NE(Port(Before).find(After), std::string::npos) << Port(Before);
  for (const char *Kept : {"x = v << n | v >> (32 - n);", "x = v << (32 - 5);", "x = v << (n + 1);",
                           "A<B<int>> (32 - n);", "int c = c; x = v << c;"})
    EXPECT_EQ(Port(Kept).find("hipshift::"), std::string::npos) << Kept;
  EXPECT_FALSE(Ruled("int f() { return v << (32 - n); }").applies(Rule::WideShift));
}

TEST(UntypedMembers, WarpSizeIsTheToolkitsUnlessTheProjectHasOne) {
  const std::string Use = "template <class P> int f(P *all) { return all[0].warpSize; }";
  EXPECT_NE(Ruled(Use).port(Stage::Lexical).find("hipshift::lanes(all[0].warpSize)"),
            std::string::npos);
  EXPECT_EQ(Ruled("struct Own { int warpSize; };" + Use).port(Stage::Lexical).find("lanes"),
            std::string::npos);
}

TEST(Launches, BecomeMacrosOnlyOnRequest) {
  Ruled Source("void f() { k<<<1, 2>>>(3); }");
  EXPECT_FALSE(Source.applies(Rule::LaunchMacro));
  Source.Options.LaunchByMacro = true;
  EXPECT_TRUE(Source.applies(Rule::LaunchMacro));
}

TEST(Names, OneTextThatIsTwoNamesIsAnError) {
  Ruled Source("#define FREE(p) cudaFree(p)\nnamespace own { void cudaFree(void *); }\n");
  Source.parseAll();
  Source.Facts.add(Source.factAt<MacroUsed>("FREE"));
  Source.Facts.add(Source.factAt<OwnName>("cudaFree"));
  EXPECT_FALSE(Source.reports(Rule::AmbiguousName, Stage::Parsed));
  Source.Facts.add(Source.factAt<ToolkitName>("cudaFree"));
  EXPECT_TRUE(Source.reports(Rule::AmbiguousName, Stage::Parsed));
}

TEST(NameGroups, AreInTheOrderOfTheirTable) {
  EXPECT_TRUE(isIn(NameGroup::BarrierWait, "wait"));
  EXPECT_TRUE(isIn(NameGroup::MinMax, "max"));
  EXPECT_TRUE(isIn(NameGroup::MayFail, "hipMallocManaged"));
  EXPECT_TRUE(isIn(NameGroup::VectorStem, "uchar"));
  EXPECT_FALSE(isIn(NameGroup::ErrorCode, "cudaSuccess"));
}

} // namespace
