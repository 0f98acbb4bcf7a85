// The commands that look for the headers of installed packages.

#include "Build/CMake/Names.h"
#include "Build/SidePrograms.h"
#include "Configuration.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

bool isKeyword(StringRef Word) {
  return Word.starts_with("NO_") ||
         is_contained({"NAMES", "HINTS", "PATHS", "PATH_SUFFIXES", "DOC", "REQUIRED", "QUIET",
                       "ENV", "IMPORTED_TARGET", "GLOBAL", "COMPONENTS", "CONFIG"},
                      Word);
}

/// The arguments between a keyword and the next.
Values after(Values Args, StringRef Keyword) {
  Values Rest = Args.drop_until([&](StringRef Word) { return Word == Keyword; });
  return Rest.drop_front(!Rest.empty()).take_until(isKeyword);
}

class Searcher {
public:
  Searcher(const Workspace &Tree, Interpreter &State, Configuration &Out)
      : Installed(Tree.Installed), State(State), Out(Out) {}

  void findPackage(Values Args) {
    const std::string &Name = Args[0];
    if (findBuildName(Name, BuildNameKind::Package) ||
        StringRef(Name).starts_with_insensitive("hip") ||
        StringRef(Name).starts_with_insensitive("roc"))
      return;
    bool WantsModule = !is_contained(Args, "CONFIG") && !is_contained(Args, "NO_MODULE");
    // The project's own module may call find_package for the same name.
    if (std::string Mark = "HIPSHIFT_FINDING_" + Name; WantsModule && State.get(Mark).empty()) {
      State.set(Mark, "ON");
      bool HasModule = any_of(splitList(State.get("CMAKE_MODULE_PATH")), [&](StringRef Folder) {
        return State.include(joinPaths(State.absolute(Folder), "Find" + Name + ".cmake"));
      });
      State.set(Mark, "");
      if (HasModule && !isOff(State.get(Name + "_FOUND")))
        return;
    }
    if (findCudaProject(Name))
      return;
    List Hints = hintsIn(Args);
    for (const std::string &Variable :
         {Name + "_DIR", Name + "_ROOT", std::string("CMAKE_PREFIX_PATH")})
      for (const std::string &Folder : splitList(State.get(Variable)))
        Hints.push_back(State.absolute(Folder));
    if (std::optional<List> Folders = Installed.findCMakePackage(Name, Hints))
      for (const std::string &Stem : {Name, StringRef(Name).upper(), Name + "_CXX", Name + "_C"})
        noteFound(Stem, *Folders);
  }

  void findPath(Values Args) {
    if (!isOff(State.get(Args[0])))
      return;
    Values Names = is_contained(Args, "NAMES") ? after(Args, "NAMES") : Args.slice(1, 1);
    List Places = hintsIn(Args);
    if (!is_contained(Args, "NAMES"))
      for (const std::string &Folder : Args.drop_front(2).take_until(isKeyword))
        Places.push_back(State.absolute(Folder));
    List Prefixes = splitList(State.get("CMAKE_PREFIX_PATH"));
    append_range(Prefixes, InstalledPackages::prefixes());
    for (const std::string &Prefix : is_contained(Args, "NO_DEFAULT_PATH") ? List() : Prefixes)
      append_values(Places, State.absolute(Prefix + "/include"), State.absolute(Prefix));
    List Suffixes = after(Args, "PATH_SUFFIXES");
    Suffixes.emplace_back(".");
    for (const std::string &Name : Names)
      for (const std::string &Place : isCudaHeader(Name) ? List() : Places)
        for (const std::string &Suffix : Suffixes)
          if (std::string Folder = joinPaths(Place, Suffix);
              !toolkitPart(Folder) && sys::fs::exists(Folder + "/" + Name))
            return State.setCache(Args[0], Folder);
  }

  /// pkg_check_modules needs all of its modules, and pkg_search_module one.
  void askPkgConfig(Values Args, bool NeedsAll) {
    List Folders;
    bool Any = false;
    for (StringRef Module : Args.drop_front()) {
      if (isKeyword(Module))
        continue;
      std::optional<List> Own = Installed.foldersFrom(
          {"pkg-config", "--cflags", Module.take_front(Module.find_first_of("<>= ")).str()});
      if (!Own && NeedsAll)
        return;
      Any |= Own.has_value();
      append_range(Folders, Own.value_or(List()));
    }
    if (Any)
      noteFound(Args[0], Folders);
  }

  /// A module has found its package if a search for headers has.
  void handleStandardArguments(Values Args) {
    if (any_of(Args.drop_front(), [&](const std::string &Variable) {
          return (StringRef(Variable).contains("INC") && !isOff(State.get(Variable))) ||
                 toolkitPart(State.get(Variable));
        }))
      for (const std::string &Stem : {Args[0], StringRef(Args[0]).upper()})
        State.set(Stem + "_FOUND", "TRUE");
  }

private:
  static bool isCudaHeader(StringRef Name) {
    return findCudaProject(Name.take_front(Name.find_first_of("/."))).has_value();
  }

  List hintsIn(Values Args) const {
    List Hints;
    for (StringRef Keyword : {"HINTS", "PATHS"})
      for (const std::string &Folder : after(Args, Keyword))
        Hints.push_back(State.absolute(Folder));
    return Hints;
  }

  void noteFound(const std::string &Stem, Values Folders) {
    State.set(Stem + "_FOUND", "TRUE");
    for (const char *Suffix : {"_INCLUDE_DIRS", "_INCLUDE_DIR"})
      if (!Folders.empty() && !State.lookup(Stem + Suffix))
        State.set(Stem + Suffix, joinList(Folders));
    for (const std::string &Folder : Folders)
      if (Folder != "/usr/include" && !is_contained(Out.PackageFolders, Folder))
        Out.PackageFolders.push_back(Folder);
  }

  const InstalledPackages &Installed;
  Interpreter &State;
  Configuration &Out;
};

} // namespace

void search(const Command &Call, Values Args, const Workspace &Tree, Interpreter &State,
            Configuration &Out) {
  Searcher Looking(Tree, State, Out);
  StringRef Name = Call.Name;
  if (Name == "find_package" || Name == "find_dependency")
    Looking.findPackage(Args);
  else if (Name == "find_path" && Args.size() > 1)
    Looking.findPath(Args);
  else if (Name == "pkg_check_modules" || Name == "pkg_search_module")
    Looking.askPkgConfig(Args, Name == "pkg_check_modules");
  else if (Name == "find_package_handle_standard_args")
    Looking.handleStandardArguments(Args);
}

} // namespace hipshift::cmake
