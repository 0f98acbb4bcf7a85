#include "hipshift/Build/BuildSystem.h"
#include "hipshift/Build/MakeSyntax.h"
#include "hipshift/Core/Rewrite.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>
#include <rapidcheck.h>

using namespace hipshift;
using namespace llvm;

namespace {

const Mappings &tables() {
  static const Mappings Tables = cantFail(Mappings::load());
  return Tables;
}

/// A Makefile, as file 0, and empty sources.
FileSet project(StringRef Makefile, ArrayRef<std::pair<StringRef, StringRef>> Others = {}) {
  FileSet Files("/project");
  auto Add = [&](StringRef Path, FileKind Kind, StringRef Text = "") {
    File New;
    New.Path = Path;
    New.Kind = Kind;
    New.Text = Text;
    Files.add(std::move(New));
  };
  Add("Makefile", FileKind::Makefile, Makefile);
  Add("a.cu", FileKind::CudaSource);
  Add("src/b.cu", FileKind::CudaSource);
  Add("src/c.c", FileKind::CSource);
  for (auto [Path, Text] : Others)
    Add(Path, Path.ends_with(".sh") ? FileKind::ShellScript : FileKind::Makefile, Text);
  return Files;
}

void readMake(const FileSet &Files, const Mappings &Tables, BuildModel &Model) {
  createMakeSystem(Files, Tables)->read(Model);
}

/// Each unit as `path:language defines -Ifolders`.
std::string unitsOf(const FileSet &Files) {
  BuildModel Model;
  readMake(Files, tables(), Model);
  std::vector<std::string> Lines;
  for (const Unit &Each : Model.Units) {
    std::string &Line = Lines.emplace_back(Files[Each.File].Path);
    Line += std::array{":c", ":c++", ":hip"}[static_cast<size_t>(Each.Lang)];
    for (const std::string &Define : Each.Flags.Defines)
      Line += " " + Define;
    for (const std::string &Folder : Each.Flags.IncludeFolders)
      Line += " -I" + Folder;
  }
  return join(Lines, "; ");
}

/// Text made of the pieces that mean something to Make, to the shell or to the editor.
rc::Gen<std::string> makeLikeText() {
  static const std::vector<std::string> Pieces = [] {
    StringRef All =
        "\n|\n|\n\t|\r\n|\\\n|\\| | |#|$|$$|$(|${|)|)|}|(|,|:|=|;|\"|'|`|%|&&|<<|>|@|X|Y|"
        "$(X)|$(Y)|\nX = |\nY += |\nX := |\nifeq ($(X),1)\n|\nelse\n|\nendif\n|"
        "\ndefine Y\n|\nendef\n|\ninclude Makefile\n|\nall: a.o\n\t|\n%.o: %.cu\n\t|"
        "$(eval |$(call Y,|$(foreach X,1 2,|$(shell |$(wildcard |$(if |which |nvcc |"
        "g++ |make |-arch=sm_80 |-Xcompiler |-dc |-c |-I|-L|-lcudart |/usr/local/cuda|"
        "$(CUDA_HOME)|/include |a.cu |src/c.c |$< ";
    return std::vector<std::string>(split(All, '|').begin(), split(All, '|').end());
  }();
  return rc::gen::map(rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(Pieces)),
                      [](const std::vector<std::string> &Chosen) { return join(Chosen, ""); });
}

TEST(MakeSyntax, PrintsAnyBytesBack) {
  EXPECT_TRUE(rc::check([] {
    std::string Text = *rc::gen::oneOf(rc::gen::arbitrary<std::string>(), makeLikeText());
    make::Syntax Parsed = make::parse(Text);
    RC_ASSERT(Parsed.print() == Text);
    for (const make::Statement &Each : Parsed.Statements)
      for (StringRef Part : {Each.Targets, Each.Name, Each.Operator, Each.Value, Each.Recipe})
        RC_ASSERT(Part.empty() ||
                  (Part.begin() >= Each.Text.begin() && Part.end() <= Each.Text.end()));
  }));
}

TEST(MakeSyntax, TellsStatementsApart) {
  using Kind = make::StatementKind;
  make::Syntax Parsed = make::parse("\toverride A += $(B:.c=.o) \\\n b # c\n"
                                    "x.o: A = 1\n"
                                    "ifdef = 2\n"
                                    "x: y | z ; run # kept\n"
                                    "ifeq '$(A)' \"\"\n"
                                    "\tA = recipe\n"
                                    "endif\n");
  ASSERT_FALSE(Parsed.Error);
  ASSERT_EQ(Parsed.Statements.size(), 7U);
  EXPECT_TRUE(Parsed.Statements[0].Override);
  EXPECT_EQ(Parsed.Statements[0].Value, "$(B:.c=.o) \\\n b");
  EXPECT_EQ(Parsed.Statements[1].Targets, "x.o");
  EXPECT_EQ(Parsed.Statements[2].Kind, Kind::Assignment);
  EXPECT_EQ(Parsed.Statements[3].Recipe, "run # kept");
  EXPECT_EQ(Parsed.Statements[5].Kind, Kind::Recipe);
}

TEST(MakeSyntax, NamesWhatDoesNotParse) {
  for (StringRef Text : {"ifdef A\n", "else\n", "define A\nx\n", "A = $(B\n", "all:\n    run it\n",
                         "ifeq (a)\nendif\n"})
    EXPECT_TRUE(make::parse(Text).Error) << Text.str();
  EXPECT_TRUE(make::parse("A = " + std::string(100000, '(')).Error);
}

TEST(MakeReader, ExpandsVariablesAndFindsRules) {
  EXPECT_EQ(unitsOf(project(
                "VPATH = src\n"
                "N = $(words $(wildcard src/*))\n"
                "OBJECTS := $(patsubst %.cu,out/%.o,$(notdir $(shell find . -name '*.cu')))\n"
                "all: $(OBJECTS) c.o\n"
                "out/b.o: N = 7\n"
                "out/%.o: %.cu\n\tnvcc -DN=$(N) -I$(CURDIR)/inc -I$(CUDA_HOME)/include -c $<\n"
                "CPPFLAGS = -DHOST\n")),
            "a.cu:hip N=2 -Iinc; src/b.cu:hip N=7 -Iinc; src/c.c:c HOST");
}

TEST(MakeReader, FollowsSubMakesAndTemplates) {
  EXPECT_EQ(
      unitsOf(project(
          "export UP = 1\nall:\n\tcd src && $(MAKE) DOWN=2\n",
          {{"src/Makefile", "DOWN = 0\ninclude ../rules.mk\n$(eval $(call cuda,b))\n"},
           {"rules.mk", "define cuda\n$1.o: $1.cu\n\tnvcc -DA=$(UP),B=$$(DOWN) -c $$<\nendef\n"}})),
      "src/b.cu:hip A=1 B=2");
}

TEST(MakeReader, SwitchesOnCudaAndNothingElse) {
  EXPECT_EQ(unitsOf(project("CUDNN = 0\nGPU = 0\nall: src/c.o\n"
                            "ifeq ($(CUDNN),1)\nCFLAGS += -DCUDNN\nendif\n"
                            "ifeq ($(GPU),1)\nCFLAGS += -DGPU\nall: a.o\nendif\n"
                            "%.o: %.cu\n\tnvcc $(CFLAGS) -c $<\n")),
            "src/c.c:c GPU; a.cu:hip GPU");
}

TEST(MakeReader, ReadsScripts) {
  EXPECT_EQ(unitsOf(project("", {{"src/go.sh", "N=3\nCC=nvcc\n$CC -DN=$N -x cu c.c\n"}})),
            "src/c.c:hip N=3");
}

TEST(MakeReader, FindsTargets) {
  BuildModel Model;
  readMake(project("app: a.o libb.a\n\tg++ a.o -L. -lb -o $@\n"
                   "libb.a: src/b.o\n\tar rcs $@ $^\n"
                   "%.o: %.cu\n\tnvcc -dc $< -o $@\n"),
           tables(), Model);
  ASSERT_EQ(Model.Targets.size(), 2U);
  EXPECT_EQ(Model.Targets[0].Kind, TargetKind::StaticLibrary);
  EXPECT_EQ(Model.Targets[0].Sources, std::vector<FileId>{2});
  EXPECT_EQ(Model.Targets[1].Name, "app");
  EXPECT_EQ(Model.Targets[1].Links, std::vector<size_t>{0});
  EXPECT_TRUE(Model.Targets[1].AsksForRdc && Model.Targets[1].Complete);
}

TEST(MakeReader, KnowsWhenSourcesAreHidden) {
  BuildModel Model;
  readMake(project("SOURCES = a.cu $(shell ./list)\napp:\n\tnvcc $(SOURCES) -o $@\n"), tables(),
           Model);
  ASSERT_EQ(Model.Targets.size(), 1U);
  EXPECT_FALSE(Model.Targets[0].Complete);
}

TEST(MakeReader, EndsOnRunawayExpansion) {
  EXPECT_EQ(unitsOf(project("include Makefile Makefile\nA = $(A)$(A)\nF = $(call F)x\nall:\n\tmake "
                            "B=$(B)x $(A) $(F)\n")),
            "");
}

TEST(MakeEditor, TakesAnyText) {
  EXPECT_TRUE(rc::check([] {
    std::string Text = *makeLikeText();
    FileSet Files = project(Text, {{"build.sh", Text}});
    BuildModel Model;
    auto System = createMakeSystem(Files, tables());
    System->read(Model);
    BuildOptions Options;
    Options.KeepCuda = *rc::gen::arbitrary<bool>();
    Findings Out;
    System->port({Files, tables(), Model, Options, {}, {}, {}, false}, Out);
    Rewrite Edited = applyChanges(Files, Out.Changes);
    RC_ASSERT(Edited.Conflicts.empty());
    if (make::parse(Text).Error)
      RC_ASSERT(Edited.textOf(Files[0]).str() == Text);
    for (const Diagnostic &Each : Out.Diagnostics)
      RC_ASSERT(Each.Where.valid() && Each.Where.End <= Text.size());
  }));
}

} // namespace
