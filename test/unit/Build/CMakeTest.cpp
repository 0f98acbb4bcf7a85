#include "Build/CMake/Evaluate/Interpreter.h"
#include "hipshift/Build/BuildSystem.h"
#include "hipshift/Core/Rewrite.h"
#include <gtest/gtest.h>
#include <rapidcheck.h>

using namespace hipshift;
using namespace hipshift::cmake;

namespace {

const Mappings &tables() {
  static const Mappings Tables = llvm::cantFail(Mappings::load());
  return Tables;
}

FileSet treeOf(const std::map<std::string, std::string> &Texts) {
  FileSet Files("/tree");
  for (const auto &[Path, Text] : Texts) {
    llvm::StringRef Name = Path;
    File New;
    New.Path = New.DisplayPath = Path;
    New.Text = Text;
    New.Kind = Name.ends_with(".cu")    ? FileKind::CudaSource
               : Name.ends_with(".cpp") ? FileKind::CxxSource
                                        : FileKind::CMake;
    Files.add(std::move(New));
  }
  return Files;
}

BuildModel modelOf(const FileSet &Files) {
  BuildModel Model;
  createCMakeSystem(Files, tables())->read(Model);
  return Model;
}

std::string ported(const std::string &Text, bool KeepCuda) {
  FileSet Files = treeOf({{"CMakeLists.txt", Text}});
  BuildModel Model;
  auto System = createCMakeSystem(Files, tables());
  System->read(Model);
  BuildOptions Options;
  Options.KeepCuda = KeepCuda;
  Findings Out;
  System->port({Files, tables(), Model, Options, {}, {}, {}, false}, Out);
  Rewrite Edited = applyChanges(Files, Out.Changes);
  EXPECT_TRUE(Edited.Conflicts.empty()) << Text;
  return Edited.textOf(Files[0]).str();
}

bool parses(const std::string &Text) { return !parse(treeOf({{"a.cmake", Text}})[0]).Error; }

std::string concatenated(const List &Pieces) {
  return *rc::gen::map(rc::gen::container<List>(rc::gen::elementOf(Pieces)), [](const List &Drawn) {
    std::string Text;
    for (const std::string &Each : Drawn)
      Text += Each;
    return Text;
  });
}

/// Commands that CMake's grammar accepts, with arguments drawn at random from those that matter.
std::string someScript() {
  const List Names{"set",
                   "list",
                   "string",
                   "project",
                   "find_package",
                   "find_library",
                   "include",
                   "target_compile_options",
                   "target_link_libraries",
                   "set_target_properties",
                   "set_property",
                   "add_custom_command",
                   "add_library",
                   "cuda_add_library",
                   "cuda_compile",
                   "try_run",
                   "file",
                   "cmake_parse_arguments",
                   "add_subdirectory"};
  const List Words{"CUDA",
                   "CUDAToolkit",
                   "CMAKE_CUDA_FLAGS",
                   "CMAKE_CUDA_COMPILER",
                   "x",
                   "${x}",
                   "${CMAKE_CUDA_COMPILER}",
                   "APPEND",
                   "INSERT",
                   "REGEX",
                   "REPLACE",
                   "GLOB",
                   "CACHE",
                   "PROPERTIES",
                   "PROPERTY",
                   "TARGET",
                   "COMMAND",
                   "OPTIONS",
                   "COMPILE_OPTIONS",
                   "CUDA_ARCHITECTURES",
                   "CUDA::cublas",
                   "cudart",
                   "-G",
                   "-Xcompiler",
                   "-gencode",
                   "\"-lineinfo -arch sm_80\"",
                   "\"SHELL:-Xptxas -v\"",
                   "-DA=\"b c\"",
                   "\"\"",
                   ">",
                   "$<$<COMPILE_LANGUAGE:CUDA>:",
                   "$<",
                   "${",
                   "[[-G]]",
                   "a.cu",
                   ".",
                   "-E",
                   "copy",
                   "/usr/local/cuda/lib64",
                   "# note\n",
                   "\n"};
  std::string Text;
  for (int Commands = *rc::gen::inRange(1, 8); Commands > 0; --Commands) {
    std::string Call = *rc::gen::elementOf(Names) + "(";
    for (int Count = *rc::gen::inRange(0, 7); Count > 0; --Count)
      Call += *rc::gen::elementOf(Words) + " ";
    Text += *rc::gen::inRange(0, 4) ? Call + ")\n" : "if(x)\n  " + Call + ")\nendif()\n";
  }
  return Text;
}

TEST(CMakeSyntax, PrintsAnyBytesBack) {
  EXPECT_TRUE(rc::check([](const std::string &Bytes) {
    FileSet Files = treeOf({{"a.cmake", Bytes}});
    RC_ASSERT(print(parse(Files[0])) == Bytes);
  }));
}

TEST(CMakeSyntax, PrintsAnyMixOfItsTokensBack) {
  EXPECT_TRUE(rc::check([] {
    std::string Text = concatenated({"if", "endif", "a", "(", ")", "\"", "\\", "#", "[", "]", "=",
                                     "$(", " ", "\r", "\n", "\xEF\xBB\xBF", std::string(1, '\0')});
    FileSet Files = treeOf({{"a.cmake", Text}});
    RC_ASSERT(print(parse(Files[0])) == Text);
  }));
}

TEST(CMakeSyntax, SplitsArgumentsAsCMakeDoes) {
  FileSet Files = treeOf({{"a.cmake", "F (a\\ b -DX=\"c d\" #[[no]] [=[e]]]=] \"f\\\"\" (g))"}});
  Script Parsed = parse(Files[0]);
  ASSERT_EQ(Parsed.Commands.size(), 1U);
  List Texts;
  for (const Argument &Each : Parsed.Commands[0].Args)
    Texts.push_back(Each.Text.str());
  EXPECT_EQ(Parsed.Commands[0].Name, "f");
  EXPECT_EQ(Texts, (List{"a\\ b", "-DX=\"c d\"", "e]]", "f\\\"", "(", "g", ")"}));
}

TEST(CMakeEditor, LeavesAnyScriptValid) {
  EXPECT_TRUE(rc::check([](bool KeepCuda) {
    std::string Text = someScript();
    RC_PRE(parses(Text));
    RC_LOG() << Text;
    RC_ASSERT(parses(ported(Text, KeepCuda)));
  }));
}

TEST(CMakeEditor, KeepsLineEndsAndTheByteOrderMark) {
  EXPECT_EQ(ported("\xEF\xBB\xBFset(CMAKE_CUDA_ARCHITECTURES 80)\r\nPROJECT(a CUDA)", false),
            "\xEF\xBB\xBFinclude(hipshift/Hipshift.cmake)\r\nPROJECT(a HIP)");
}

TEST(CMakeReader, FollowsFunctionsGlobsAndUsageRequirements) {
  FileSet Files =
      treeOf({{"CMakeLists.txt", R"(
      project(a CXX CUDA)
      add_library(base INTERFACE)
      target_include_directories(base INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/inc>)
      function(make name)
        cmake_parse_arguments(arg "" "WIDTH" "" ${ARGN})
        file(GLOB_RECURSE sources *.cu *.cpp)
        list(FILTER sources EXCLUDE REGEX "_test")
        add_executable(${name} ${sources})
        target_compile_definitions(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:W=${arg_WIDTH},2>)
        target_link_libraries(${name} base)
      endfunction()
      add_subdirectory(src))"},
              {"src/CMakeLists.txt", "if(UNIX AND NOT (WIN32))\nmake(b WIDTH 4)\nendif()"},
              {"src/a_test.cu", ""},
              {"src/deep/k.cu", ""},
              {"src/main.cpp", ""}});
  BuildModel Model = modelOf(Files);
  ASSERT_EQ(Model.Units.size(), 2U);
  EXPECT_EQ(Files[Model.Units[0].File].Path, "src/deep/k.cu");
  EXPECT_EQ(Model.Units[0].Flags.Defines, List{"W=4,2"});
  EXPECT_EQ(Model.Units[1].Lang, Language::Cxx);
  EXPECT_EQ(Model.Units[1].Flags.Defines, List{});
  EXPECT_EQ(Model.Units[1].Flags.IncludeFolders, List{"inc"});
  ASSERT_EQ(Model.Targets.size(), 1U);
  EXPECT_TRUE(Model.Targets[0].Complete);
}

TEST(CMakeReader, EndsOnScriptsThatDoNot) {
  for (const char *Endless : {"macro(f)\nf()\nendmacro()\nf()", "add_subdirectory(.)",
                              "include(${CMAKE_CURRENT_LIST_FILE})"}) {
    FileSet Files =
        treeOf({{"CMakeLists.txt", std::string("add_library(a a.cu)\n") + Endless}, {"a.cu", ""}});
    EXPECT_FALSE(modelOf(Files).Targets.at(0).Complete) << Endless;
  }
}

} // namespace
