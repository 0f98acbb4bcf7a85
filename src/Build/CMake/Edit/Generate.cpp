// The CMakeLists.txt of a tree that has no build file.

#include "Build/CMake/CMake.h"
#include "Build/CMake/Evaluate/Configuration.h"
#include "Build/ShortForm.h"
#include "Editor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

using Sources = SmallSetVector<FileId, 8>;

/// A path as an argument that neither a list nor a generator expression takes apart.
std::string pathArgument(StringRef Path) {
  std::string Text = quote(join(split(Path, "$<"), "$<1:$><"));
  return Path.contains(';') ? join(split(Text, "\\;"), "$<SEMICOLON>") : Text;
}

class Generator {
public:
  explicit Generator(const BuildContext &Context)
      : Context(Context), Keeps(Context.Options.KeepCuda) {
    for (const auto &[Id, Wanted] : Context.Sources)
      if (!Context.Files[Id].IsTemplate && Context.Files[Id].Kind != FileKind::Header)
        (Wanted.HasMain ? Mains : Others).insert(Id);
  }

  bool hasGpuCode() const {
    return any_of(concat<const FileId>(Mains, Others),
                  [&](FileId Id) { return needs(Id).UsesHip || needs(Id).Lang == Language::Hip; });
  }

  std::string run(ModuleNeeds &Module) {
    std::vector<Sources> Programs;
    Sources Placed;
    for (FileId Main : Mains)
      Placed.insert_range(Programs.emplace_back(programOf(Main)));
    Sources Rest = Others;
    Rest.remove_if([&](FileId Id) { return Placed.contains(Id); });
    writeHead();
    if (Keeps)
      Module.Aliases.insert("CMAKE_CUDA_ARCHITECTURES");
    std::string Library = Rest.empty() ? "" : uniqueName("common");
    if (!Rest.empty())
      writeTarget("add_library", Library, Rest, "", Module);
    for (const Sources &Program : Programs)
      writeTarget("add_executable", uniqueName(sys::path::stem(Context.Files[Program[0]].Path)),
                  Program, Library, Module);
    if (anyIs(Language::Hip))
      Module.ExpectsKernels = {"CMakeLists.txt"};
    return Text;
  }

private:
  const SourceNeeds &needs(FileId Id) const { return Context.Sources.at(Id); }

  bool anyIs(Language Lang) const {
    return any_of(concat<const FileId>(Mains, Others),
                  [&](FileId Id) { return needs(Id).Lang == Lang; });
  }

  /// The only program gets every source, since one may register itself without being called.
  Sources programOf(FileId Main) const {
    Sources Found;
    Found.insert(Main);
    if (Mains.size() == 1)
      Found.insert_range(Others);
    for (size_t Next = 0; Next < Found.size(); ++Next)
      for (FileId Called : needs(Found[Next]).Calls)
        if (Others.contains(Called))
          Found.insert(Called);
    return Found;
  }

  std::string uniqueName(StringRef Wanted) {
    std::string Stem = Wanted.empty() ? "program" : Wanted.str();
    std::replace_if(Stem.begin(), Stem.end(), [](char C) { return !isAlnum(C) && C != '-'; }, '_');
    std::string Name = Stem;
    while (!Taken.insert(Name).second)
      Name = Stem + "_" + std::to_string(++Repeats[Stem] + 1);
    return Name;
  }

  void writeHead() {
    Text = "cmake_minimum_required(VERSION 3.21)\ninclude(" + EntryModule.str() + ")\n";
    if (Keeps)
      Text += "if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)\n"
              "  set(CMAKE_CUDA_ARCHITECTURES 80)\n"
              "endif()\n";
    Text += std::string("project(programs LANGUAGES ") + (anyIs(Language::C) ? "C " : "") +
            (Keeps ? "CXX ${HIPSHIFT_LANGUAGE})\n" : "CXX HIP)\n");
    if (Keeps)
      Text += "\nif(NOT " + Context.Options.Switch + ")\n" +
              "  find_package(CUDAToolkit REQUIRED)\n"
              "  string(APPEND CMAKE_CUDA_FLAGS \" --extended-lambda --expt-relaxed-constexpr\")\n"
              "endif()\n";
  }

  void write(StringRef Command, const std::string &Head, const List &Items) {
    std::string Line = join(Items, " ");
    if (!Items.empty())
      Text += (Command + "(" + Head +
               (Line.size() < 60 ? " " + Line : "\n  " + join(Items, "\n  ")) + ")\n")
                  .str();
  }

  /// The module links ROCm's libraries, but a CUDA build must name its own.
  List cudaLibraries(const Sources &Of, ModuleNeeds &Module) const {
    std::set<std::string> Names{"CUDA::cudart"};
    for (FileId Id : Of)
      for (const std::string &Name : needs(Id).Libraries)
        if (const Library *Used = Context.Tables.findLibrary(Name); Used && !Used->CudaLibs.empty())
          Names.insert(Name == "driver"                    ? "CUDA::cuda_driver"
                       : Name == "nvtx"                    ? "${CMAKE_DL_LIBS}"
                       : Name == "cudnn" || Name == "nccl" ? Name
                                                           : "CUDA::" + Used->CudaLibs[0].str());
    for (const std::string &Name : Names)
      if (Name[0] != '$')
        Module.Aliases.insert(Name);
    return {Names.begin(), Names.end()};
  }

  void writeTarget(StringRef Command, const std::string &Name, const Sources &Of,
                   const std::string &Library, ModuleNeeds &Module) {
    List Paths, Marked, Folders;
    bool Rdc = false;
    for (FileId Id : Of) {
      Paths.push_back(pathArgument(Context.Files[Id].Path));
      if (needs(Id).Lang == Language::Hip && Context.Files[Id].Kind != FileKind::CudaSource)
        Marked.push_back(Paths.back());
      for (const std::string &Folder : needs(Id).IncludeFolders)
        if (std::string Word = pathArgument(Folder.empty() ? "." : Folder);
            !is_contained(Folders, Word))
          Folders.push_back(Word);
      Rdc |= needs(Id).NeedsRdc;
    }
    Text += '\n';
    write(Command, Name, Paths);
    if (!Marked.empty())
      Text += "set_source_files_properties(" + join(Marked, " ") + " PROPERTIES LANGUAGE " +
              (Keeps ? "CUDA)\n" : "HIP)\n");
    write("target_include_directories", Name + " PRIVATE", Folders);
    if (Rdc)
      write("set_target_properties", Name + " PROPERTIES",
            {Keeps ? "CUDA_SEPARABLE_COMPILATION ON" : "HIPSHIFT_SEPARABLE_COMPILATION ON"});
    List Links = Keeps ? cudaLibraries(Of, Module) : List();
    if (!Library.empty())
      Links.insert(Links.begin(), Library);
    write("target_link_libraries", Name + " PRIVATE", Links);
  }

  const BuildContext &Context;
  bool Keeps;
  Sources Mains;
  Sources Others;
  /// It starts with the names that CMake keeps for itself.
  std::set<std::string> Taken{"all", "clean", "help", "install", "hipshift", "CMakeFiles"};
  std::map<std::string, unsigned> Repeats;
  std::string Text;
};

} // namespace

Commands generateCMake(const BuildContext &Context, Findings &Out) {
  Generator Lists(Context);
  if (!Lists.hasGpuCode())
    return {};
  ModuleNeeds Needs;
  Out.NewFiles["CMakeLists.txt"].Text = Lists.run(Needs);
  Needs.Text.emplace();
  // The one search of a generated list is for CUDA, and is in the arm that HIP's build skips.
  for (StringRef Command : split(Out.NewFiles["CMakeLists.txt"].Text, ")\n"))
    if (!Command.contains("find_package(CUDAToolkit"))
      Needs.Text->push_back(Command.trim().str());
  addModule(Context, Needs, Out);
  addRocmFinder(Context, Out);
  return cmakeCommands("", {}, Context.Options);
}

} // namespace hipshift::cmake
