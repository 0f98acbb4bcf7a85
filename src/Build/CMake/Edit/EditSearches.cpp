// Makes the commands that look for the toolkit, or for a part of it, look for ROCm.

#include "Build/CMake/Evaluate/Projects.h"
#include "Build/CMake/Names.h"
#include "Build/Make/Programs.h"
#include "Editor.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

class SearchEditor : CommandPass {
public:
  using CommandPass::CommandPass;

  void run() {
    if (is_contained({"find_package", "find_dependency", "include"}, Name))
      editPackage();
    else if (is_contained({"find_library", "find_path", "find_file", "find_program"}, Name))
      editSearch();
  }

private:
  /// The packages for the libraries that are linked where this file's imported targets are seen.
  NameSet packages() const {
    const File &Here = *Each.Owner.Source;
    bool ForAll = !isListsFile(Here) || Job.Known.Finders.size() == 1;
    NameSet Names = Job.Known.PackagesAnywhere;
    auto Below = Job.Known.PackagesBelow.find(ForAll ? "" : folderOf(Here.Path));
    if (Below != Job.Known.PackagesBelow.end())
      Names.insert(Below->second.begin(), Below->second.end());
    return Names;
  }

  void findHip(StringRef Package) {
    std::string Found = (Package + "_FOUND").str();
    if (Aliased)
      return Each.replaceBy("set(" + Found + " TRUE)");
    if (Name == "include") {
      Each.replaceBy("find_package(hip)");
    } else {
      Each.Args[0].Text = "hip";
      for (size_t Index = 1; Index < Count; ++Index)
        Each.Args[Index].Removed = Call.text(Index) != "REQUIRED" && Call.text(Index) != "QUIET";
    }
    // ROCm's packages need a host language.
    if (Job.EarlySearches.count(Call.Where)) {
      std::string Search = Each.print();
      Each.replaceBy("enable_language(CXX)");
      Each.After.push_back(std::move(Search));
    }
    for (const std::string &Other : packages())
      Each.After.push_back((Name == "include" ? "find_package" : Each.Name) + "(" + Other +
                           (Call.has("QUIET") ? " QUIET)" : ")"));
    if (Package == "HIP" ? Job.Known.Tested.count(Found) : Job.Known.Pinned.count(Found))
      Each.After.push_back("set(" + Found + " ${hip_FOUND})");
  }

  void editPackage() {
    StringRef Package = Call.text(0);
    if (Name == "include") {
      Package = Package.substr(Package.rfind('/') + 1);
      Package.consume_back(".cmake");
      if (Call.text(0).contains("FindCUDA/"))
        Each.Removed = true;
      if (!Package.consume_front("Find"))
        return;
    }
    const BuildName *Row = findBuildName(Package, BuildNameKind::Package);
    if (Row && Row->Action == BuildAction::Drop)
      Each.replaceBy(("set(" + Package + "_FOUND TRUE)").str());
    else if (Row || (Job.MendsHip && Package == "HIP" && !Call.has("CONFIG")))
      findHip(Package);
  }

  const Library *libraryNamed(StringRef File) const {
    File = File.split('.').first;
    const Library *Linked = Tables.findLinkedLibrary(File);
    return !Linked && File.consume_front("lib") ? Tables.findLinkedLibrary(File) : Linked;
  }

  /// What to look for in ROCm instead, if this is a part of the toolkit.
  std::optional<std::string> counterpartOf(StringRef Wanted) const {
    if (Name == "find_library") {
      const Library *Linked = libraryNamed(Wanted);
      return Linked && !Linked->Libs.empty() ? std::optional(Linked->Libs[0].str()) : std::nullopt;
    }
    // ROCm need have no hipcc, so a search for the toolkit's folders goes by a header.
    if (Wanted == "nvcc" || Wanted == "bin/nvcc")
      return (Wanted == "nvcc" ? "../" : "") + std::string("include/hip/hip_runtime.h");
    StringRef Folder = Wanted.starts_with("include/") ? "include/" : "";
    const HeaderRow *Row = Tables.findHeader(Wanted.drop_front(Folder.size()));
    if (!Row || Row->State == Status::Unsupported)
      return std::nullopt;
    List Headers = Row->targetsFor(Wanted.drop_front(Folder.size()));
    erase_if(Headers, [](StringRef Header) { return Header.starts_with(SupportFolder); });
    return Folder.str() + (Headers.empty() ? "hip/hip_runtime.h" : Headers[0]);
  }

  void editSearch() {
    for (size_t Index = 1; Index < Count; ++Index) {
      StringRef Wanted = Call.text(Index);
      if (is_contained({"HINTS", "PATHS", "PATH_SUFFIXES", "DOC"}, Wanted))
        return;
      std::string Variable = Call.text(0).str();
      if ((Name == "find_program" || Name == "find_file") && Wanted == "nvcc") {
        if (Variable == "CMAKE_CUDA_COMPILER" && !Aliased)
          return Each.replaceBy("set(CMAKE_HIP_COMPILER \"${HIPSHIFT_COMPILER}\")");
        return Each.replaceBy("set(" + Variable + " \"" + Job.Needs.nvcc().Text + "\")");
      }
      // Tests and profiles need these, and the build does not.
      if (Name == "find_program" && Call.has("REQUIRED") &&
          make::programNamed(Wanted) == make::Program::Nvidia) {
        Each.Args[Call.find("REQUIRED")].Removed = true;
        Job.Out.warning(Rule::NvidiaProgram, Call.Args[Index].Where,
                        "'" + Wanted +
                            "' is NVIDIA's, and is no longer required: " + make::adviceFor(Wanted));
        return;
      }
      // Its presence tells a build that it has a GPU. The commands that run it are answered.
      if (Name == "find_program" && Job.Known.GpuQueries.count(Variable))
        return Each.replaceBy("set(" + Variable + " \"${HIPSHIFT_COMPILER}\")");
      // CMake refuses to link a NOTFOUND. Uses of a library that ROCm lacks are errors in sources.
      if (const Library *Linked = Name == "find_library" ? libraryNamed(Wanted) : nullptr;
          Linked && Linked->Libs.empty())
        return Each.replaceBy("set(" + Variable + " \"\")");
      std::optional<std::string> New =
          Name == "find_program" ? std::nullopt : counterpartOf(Wanted);
      if (!New)
        continue;
      const char *Hints = StringRef(*New).starts_with("include/") ? " HINTS \"${HIPSHIFT_ROCM}\""
                          : StringRef(*New).starts_with("../") ? " HINTS \"${HIPSHIFT_ROCM}/bin\""
                                                               : "";
      return Each.replaceBy(Each.Name + "(" + Variable + " " + *New + Hints +
                            (Call.has("REQUIRED") ? " REQUIRED)" : ")"));
    }
  }
};

} // namespace

void editSearches(Draft &Each, Editing &Job) {
  if (!Each.Removed)
    SearchEditor(Each, Job).run();
}

} // namespace hipshift::cmake
