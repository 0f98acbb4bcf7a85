#include "../Sources.h"
#include "Build/Python/Syntax/Syntax.h"
#include "hipshift/Build/BuildSystem.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>
#include <rapidcheck.h>

using namespace hipshift;
using namespace llvm;
using python::Node;

namespace {

using Strings = std::vector<std::string>;

Strings statements() {
  return {
      "x = y = [a, *b, (c), {d: e, **f}, {g}, (), (h,)]  # note\n",
      "if a < b <= c or not d in e:\n\tpass\nelif (n := 1):\n\tpass\nelse: x; y\n",
      "async def f[T](a, /, b: int = 1, *c, d, **e) -> T:\n  return await g(i for i in a if i)\n",
      "@wrap(1)\nclass A(B, meta=C):\n    '''Text.'''\n\n    x: int = 0x_F + 1e-3j\n",
      "try:\n from . import (a as b, c,)\nexcept* (A, B) as e:\n raise C from e\n",
      "try: pass\nfinally:\n del a[1:, ::2]\n",
      "with (open(a) as b, c):\n  s = f'{b[\"k\"]!r:>{w}} {{x}} {f'{y=}'}' rb'\\''\n",
      "match a:\n  case [1, {'k': b}] if b: pass\n  case _:\n    match = -1 ** 2\n",
      "for i, (j, *k) in z, w:\n  while 1: break\nelse:\n  continue\n",
      "x += lambda a=1, *b: a if b else \\\n ...\n",
      "type A[T] = list[T]\n",
      "s = \"\"\"a\r\n\xE9\\\r\n\"\"\"\r\n",
      "\f\n  # only a comment\n"};
}

/// Each part lies inside its node, after the one before.
bool isNested(const Node &Top) {
  const char *Next = Top.Text.begin();
  for (const Node &Part : Top.Parts) {
    if (Part.Text.begin() < Next || Part.Text.end() > Top.Text.end() || !isNested(Part))
      return false;
    Next = Part.Text.end();
  }
  return true;
}

std::string someStatements() {
  return join(*rc::gen::container<Strings>(rc::gen::elementOf(statements())), "");
}

/// Each unit that a script compiles, with its macros and folders.
Strings unitsOf(const std::string &Script, const std::string &Module = "") {
  FileSet Files = makeFiles({{"setup.py", "from torch.utils.cpp_extension import *\n" + Script},
                             {"src/a.cu", ""},
                             {"src/deep/b.cpp", ""},
                             {"tools.py", Module}});
  BuildModel Model;
  createPythonSystem(Files, builtInTables())->read(Model);
  Strings Found;
  for (const Unit &Source : Model.Units) {
    std::string &Line = Found.emplace_back(Files[Source.File].Path);
    for (StringRef Define : Source.Flags.Defines)
      if (!Define.contains("TORCH") && !Define.contains("HIP_"))
        Line += " " + Define.str();
    for (const std::string &Folder : Source.Flags.IncludeFolders)
      Line += " -I" + Folder;
  }
  return Found;
}

TEST(PythonSyntax, PrintsValidCodeAsItWas) {
  EXPECT_TRUE(rc::check([] {
    std::string Text = (*rc::gen::arbitrary<bool>() ? "\xEF\xBB\xBF" : "") + someStatements();
    python::Tree Parsed = python::parse(Text);
    RC_ASSERT(!Parsed.Error);
    RC_ASSERT(isNested(Parsed.Top));
    RC_ASSERT(python::print(Parsed.Top) == Text);
  }));
}

TEST(PythonSyntax, PrintsDamagedCodeAsItWasAndReadsIt) {
  EXPECT_TRUE(rc::check([] {
    for (int Tries = 0; Tries < 20; ++Tries) {
      std::string Text = *rc::gen::elementOf(statements()) + *rc::gen::elementOf(statements());
      Text.replace(
          *rc::gen::inRange<size_t>(0, Text.size()), *rc::gen::inRange<size_t>(0, 4),
          *rc::gen::elementOf(Strings{"", "(", "}", "'", "\\", "\n", ":", "*", "f'{", ","}));
      python::Tree Parsed = python::parse(Text);
      RC_ASSERT(isNested(Parsed.Top));
      RC_ASSERT(python::print(Parsed.Top) == Text);
      RC_ASSERT(!Parsed.Error || Parsed.Error->Offset <= Text.size());
      RC_ASSERT(unitsOf(Text).empty());
    }
  }));
}

TEST(PythonSyntax, NamesThePlaceOfAnError) {
  for (const auto &[Text, Offset] :
       std::vector<std::pair<std::string, uint32_t>>{{"print 'a'", 6},
                                                     {"if a:\nb", 6},
                                                     {"a\n b", 3},
                                                     {"f(a", 1},
                                                     {"x = 'a\n'", 4},
                                                     {"f'{a b}'", 5}}) {
    python::Tree Parsed = python::parse(Text);
    ASSERT_TRUE(Parsed.Error) << Text;
    EXPECT_EQ(Parsed.Error->Offset, Offset) << Text;
  }
  for (const char *Opening : {"(", "-", "f'{", "not ", "lambda:"})
    EXPECT_TRUE(python::parse(join(Strings(5000, Opening), "") + "x").Error) << Opening;
}

TEST(PythonSyntax, QuotesWhatItDecodes) {
  EXPECT_TRUE(rc::check([] {
    std::string Text = join(*rc::gen::container<Strings>(rc::gen::elementOf(
                                Strings{"a", "\"", "\\", "\n", "\r", "{", "\xC3\xA9", "'"})),
                            "");
    std::string Quoted = python::quote(Text), Decoded;
    python::decode(
        python::parse(Quoted).Top[0][0], [&](char Byte, StringRef) { Decoded += Byte; },
        [](const Node &) {});
    RC_ASSERT(Decoded == Text);
  }));
}

TEST(PythonReader, FindsSourcesHoweverTheyAreListed) {
  for (const char *Sources :
       {"['src/a.cu', './src/deep/b.cpp']", "glob.glob('src/**/*.c*', recursive=True)",
        "[os.path.join(r, f) for r, _, s in os.walk('src') for f in s if f.endswith(('u', 'p'))]",
        "list(map(str, (Path(__file__).parent / 'src').rglob('*.*')))", "unknown()"})
    EXPECT_EQ(unitsOf("import glob, os\nfrom pathlib import Path\nCUDAExtension('x', " +
                      std::string(Sources) + ")"),
              (Strings{"src/a.cu", "src/deep/b.cpp"}))
        << Sources;
}

TEST(PythonReader, FollowsFlagsWhereverTheyAreBuilt) {
  EXPECT_EQ(
      unitsOf("import os, sys, tools\n"
              "flags = {'cxx': ['-DHOST']}\n"
              "e = CUDAExtension('x', ['src/a.cu', 'src/deep/b.cpp'], extra_compile_args=flags)\n"
              "flags['nvcc'] = tools.flags(n=2) + (['-DWIN'] if sys.platform == 'win32' else [])\n"
              "if os.getenv('DEBUG', '0') == '1': e.define_macros.append(('DEBUG', None))\n"
              "e.include_dirs += [os.path.abspath('src')]\n",
              "def flags(n): return ['-DN=%d,M=%s' % (n << 3, 0.5), f'-DK={n * n}']\n"),
      (Strings{"src/a.cu N=16 M=0.5 K=4 -Isrc", "src/deep/b.cpp HOST -Isrc"}));
}

TEST(PythonReader, ReadsCommandsThatRunNvcc) {
  EXPECT_EQ(unitsOf("import subprocess\nsubprocess.run('nvcc -c -DA src/a.cu'.split())"),
            Strings{"src/a.cu A"});
}

TEST(PythonReader, EndsOnScriptsThatWouldNot) {
  EXPECT_EQ(unitsOf("CUDAExtension('x', ['src/a.cu'])\n"
                    "def f(s, l): l += l; return f(s + s, l) + f(s, l)\nf('ab', [1])"),
            Strings{"src/a.cu"});
}

} // namespace
