// The readers of Meson and Autotools.

#include "../Sources.h"
#include "Build/Autotools/M4.h"
#include "Build/Autotools/Shell.h"
#include "Build/Meson/Syntax.h"
#include "hipshift/Build/BuildSystem.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>
#include <rapidcheck.h>

using namespace hipshift;
using namespace llvm;

namespace {

/// Text made of pieces, which `|` separates, or of any bytes.
rc::Gen<std::string> textOf(StringRef All) {
  auto Pieces = to_vector_of<std::string>(split(All, '|'));
  return rc::gen::oneOf(
      rc::gen::arbitrary<std::string>(),
      rc::gen::map(rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(Pieces)),
                   [](const std::vector<std::string> &Chosen) { return join(Chosen, ""); }));
}

constexpr StringLiteral MesonPieces =
    "a|f(|)|[|]|{|}|,|:|'a.cu'|'''\n'''|f'@a@'|'| = | += | + |.get(|?|\n|\r\n|# c\n|\\\n|if a\n|"
    "else\n|endif\n|foreach a : |endforeach\n| not | in |1|executable('x', |files(|subdir('.')\n";
/// Whole statements, so that most texts parse.
constexpr StringLiteral MesonStatements =
    "a = ['a.cu', # c\n 'b.cpp',]\n|a += files('a.cu')\r\n|a = [a, a]\n|a = a[0]\n|a = a.get(1, "
    "{})\n|"
    "executable('x', a, cuda_args: a)\n|if a\n a = 'nvcc'\nelse\n a = -1 % 0\nendif\n|\n|"
    "foreach k, v : a\n a = k ? v : "
    "f'@k@'\nendforeach\n|run_command(a)\n|find_program(a).version()\n|"
    "custom_target(input: a, output: a, command: [a, '@INPUT0@'])\n|dependency(a, modules: a)\n|"
    "add_project_arguments(a, language: 'cuda')\n|meson.get_compiler('cuda').find_library(a)\n";
constexpr StringLiteral AutoconfPieces =
    "AC_INIT|AC_OUTPUT|AS_IF(|AS_CASE(|AC_DEFUN([A],|A|(|)|[|]|,|$1|$@|dnl |#|\n|\r\n|if |then "
    "|fi\n|"
    "case |in |;;|esac\n|for a in |do |done\n|break\n|a=|$a|${a|}|$(|`|\"|'|<<E\n|\\| "
    "|nvcc|/opt/cuda";

/// Each unit as `path:language defines -Ifolders`.
std::string unitsOf(const Texts &ByPath) {
  FileSet Files = makeFiles(ByPath);
  BuildModel Model;
  TreeBuilds(Files, builtInTables()).read(Model);
  std::vector<std::string> Lines;
  for (const Unit &Source : Model.Units) {
    std::string &Line = Lines.emplace_back(Files[Source.File].Path);
    Line += std::array{":c", ":c++", ":hip"}[static_cast<size_t>(Source.Lang)];
    for (StringRef Define : Source.Flags.Defines)
      Line +=
          Define.starts_with("PACKAGE") || Define.starts_with("VERSION") ? "" : " " + Define.str();
    for (const std::string &Folder : Source.Flags.IncludeFolders)
      Line += Folder.empty() ? "" : " -I" + Folder;
  }
  return join(Lines, "; ");
}

/// Does the port end, with edits that lie inside their files?
bool portsWithinFiles(const Texts &ByPath) {
  FileSet Files = makeFiles(ByPath);
  BuildModel Model;
  BuildOptions Options;
  TreeBuilds Builds(Files, builtInTables());
  Builds.read(Model);
  Findings Out;
  Builds.port({Files, builtInTables(), Model, Options, {}, {}, {}}, Out);
  return all_of(Out.Changes, [&](const Change &Made) {
    return all_of(Made.Edits, [&](const Edit &Part) {
      return Part.Where.Begin <= Part.Where.End &&
             Part.Where.End <= Files[Part.Where.File].Text.size();
    });
  });
}

TEST(MesonSyntax, PrintsWhatItParsed) {
  EXPECT_TRUE(rc::check([] {
    FileSet Files =
        makeFiles({{"meson.build", *rc::gen::oneOf(textOf(MesonPieces), textOf(MesonStatements))}});
    meson::Syntax Parsed(Files[0]);
    RC_ASSERT(Parsed.print() == Files[0].Text);
    RC_ASSERT(!Parsed.Error || Parsed.Error->Where.End <= Files[0].Text.size());
  }));
}

TEST(MesonSyntax, RefusesDeepNesting) {
  for (StringRef Piece : {"[", "a + ", "if a\n", "a = ", "a.b().c[0] * "}) {
    FileSet Files = makeFiles({{"meson.build", join(std::vector(50'000, Piece), "")}});
    EXPECT_TRUE(meson::Syntax(Files[0]).Error) << Piece.str();
  }
}

TEST(M4Syntax, PrintsWhatItParsed) {
  EXPECT_TRUE(rc::check([] {
    std::string Text = *textOf(AutoconfPieces);
    RC_ASSERT(autotools::parseM4(Text).print() == Text);
  }));
}

TEST(ConfiguredBuilds, PortAnyText) {
  EXPECT_TRUE(rc::check([] {
    std::string Meson = *rc::gen::oneOf(textOf(MesonPieces), textOf(MesonStatements));
    RC_ASSERT(portsWithinFiles({{"meson.build", "project('a', 'cuda')\n" + Meson}, {"a.cu", ""}}));
    RC_ASSERT(portsWithinFiles({{"configure.ac", "nvcc\n" + *textOf(AutoconfPieces)}}));
  }));
}

TEST(Shell, FollowsControlFlow) {
  autotools::ShellVariables Variables;
  EXPECT_TRUE(autotools::followShell(R"sh(
f() { a=function; }
cat >x <<\E
a=document
E
IFS=,; list=1,2,3
for n in $list; do case $n in (1|x) continue;; 3) break;; *) a="$a${n}";; esac; a=$a-; done
if false; then b=1; elif ! false && true; then b=`echo "two  words"`; else b=3; fi 2>/dev/null
c=${unset:-${b%% *}}$(echo ')')'$a'
)sh",
                                     Variables,
                                     [](ArrayRef<std::string> Words, std::string &Stream) {
                                       Stream = Words[0] == "echo" ? Words[1] : "";
                                       return Words[0] != "false";
                                     }));
  EXPECT_EQ(Variables["a"], "2-");
  EXPECT_EQ(Variables["b"], "two  words");
  EXPECT_EQ(Variables["c"], "two)$a");
}

TEST(MesonReader, GivesEachLanguageItsFlags) {
  EXPECT_EQ(
      unitsOf({{"meson.build", R"(project('a', 'cpp', 'cuda')
add_project_arguments('-DHOST', language: 'cpp')
d = declare_dependency(compile_args: '-DBOTH', include_directories: 'api')
if get_option('backend') == 'cuda'
  subdir('src')
endif)"},
               {"meson_options.txt", "option('backend', type: 'combo', choices: ['cpu', 'cuda'])"},
               {"src/meson.build", R"(foreach size : [4, 8]
  executable(f'a@size@', 'a.cu', files('b.cpp'), dependencies: d, cuda_args: '-DN=' + size.to_string())
endforeach)"},
               {"src/a.cu", ""},
               {"src/b.cpp", ""}}),
      "src/a.cu:hip BOTH N=4 -Isrc -Iapi; src/b.cpp:c++ BOTH HOST -Isrc -Iapi; "
      "src/a.cu:hip BOTH N=8 -Isrc -Iapi");
}

TEST(AutotoolsReader, FollowsConfigureAndAutomake) {
  EXPECT_EQ(unitsOf({{"configure.ac", R"(AC_INIT([a], [1])
AC_ARG_ENABLE([gpu], [AS_HELP_STRING([--enable-gpu], [yes, or no])])
AS_IF([test "x$enable_gpu" = xyes], [AC_PATH_PROG(NVCC, nvcc)
  AC_CHECK_LIB(cudart, cudaFree)], [AC_DEFINE(CPU)])
AM_CONDITIONAL([GPU], [test -n "$NVCC"])
AC_CONFIG_FILES([Makefile src/Makefile])
AC_OUTPUT)"},
                     {"Makefile.am", "SUBDIRS = . src\n"},
                     {"src/Makefile.am", R"(include $(top_srcdir)/cuda.am
AM_CPPFLAGS = -DALL
noinst_LTLIBRARIES = lib-a.la
lib_a_la_SOURCES = b.cpp
if GPU
lib_a_la_SOURCES += a.cu
else !GPU
lib_a_la_CPPFLAGS = -DOWN
endif
)"},
                     {"cuda.am", ".cu.lo:\n\t$(top_srcdir)/lt.py $@ $(NVCC) -DN=2 -c $<\n"},
                     {"src/a.cu", ""},
                     {"src/b.cpp", ""}}),
            "src/b.cpp:c++ HAVE_LIBCUDART=1 ALL -Isrc; src/a.cu:hip N=2");
}

} // namespace
