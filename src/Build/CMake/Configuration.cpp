// The commands that declare folders, targets and properties.

#include "Configuration.h"
#include "Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

constexpr StringLiteral Machine[][2] = {
    {"CMAKE_BINARY_DIR", BuildRoot},
    {"CMAKE_COMPILER_IS_GNUCC", "1"},
    {"CMAKE_COMPILER_IS_GNUCXX", "1"},
    {"CMAKE_CUDA_COMPILER", "nvcc"},
    {"CMAKE_CXX_COMPILER_ID", "GNU"},
    {"CMAKE_CXX_COMPILER_VERSION", "12.2.0"},
    {"CMAKE_C_COMPILER_ID", "GNU"},
    {"CMAKE_HIP_COMPILER", "hipcc"},
    {"CMAKE_HOST_SYSTEM_NAME", "Linux"},
    {"CMAKE_HOST_UNIX", "1"},
    {"CMAKE_SIZEOF_VOID_P", "8"},
    {"CMAKE_SYSTEM_NAME", "Linux"},
    {"CMAKE_SYSTEM_PROCESSOR", "x86_64"},
    {"CMAKE_VERSION", "3.25.1"},
    {"CUDAToolkit_NVCC_EXECUTABLE", "nvcc"},
    {"CUDA_NVCC_EXECUTABLE", "nvcc"},
    {"HIPSHIFT_COMPILE", "hipcc"},
    {"HIPSHIFT_LANGUAGE", "CUDA"},
    {"HIPSHIFT_NVCC", "nvcc"},
    {"LINUX", "1"},
    {"OpenMP_CXX_FLAGS", "-fopenmp"},
    {"OpenMP_C_FLAGS", "-fopenmp"},
    {"UNIX", "1"},
};

/// The property that a command adds to.
StringRef propertyOf(StringRef Command) {
  Command.consume_front("target_") || Command.consume_front("add_");
  return StringSwitch<StringRef>(Command)
      .Case("sources", "SOURCES")
      .Case("include_directories", "INCLUDE_DIRECTORIES")
      .Case("compile_definitions", "COMPILE_DEFINITIONS")
      .Cases({"compile_options", "definitions"}, "COMPILE_OPTIONS")
      .Case("compile_features", "COMPILE_FEATURES")
      .Case("link_libraries", "LINK_LIBRARIES")
      .Default("");
}

class Configurer {
public:
  Configurer(const FileSet &Files, const Scripts &All, Configuration &Out)
      : Files(Files), Out(Out),
        State(Files, All, [this](const Command &Call, Values Args) { handle(Call, Args); }) {
    State.IsTarget = [this](StringRef Name) { return target(Name) || Name.starts_with("CUDA::"); };
  }

  void run(const File &Top, ArrayRef<Setting> Settings) {
    std::string Source = sys::path::parent_path(Files.absolutePath(Top.Path)).str();
    for (const auto &[Name, Value] : Machine)
      State.set(Name, Value);
    for (const BuildName &Row : buildNames())
      if (Row.Kind == BuildNameKind::Variable && !Row.Value.empty() && !Row.Value.contains('$'))
        State.set(Row.Name, Row.Value);
    State.set("CMAKE_SOURCE_DIR", Source);
    State.set("PROJECT_SOURCE_DIR", Source);
    for (const Setting &Each : Settings)
      State.setCache(Each.Name, Each.Value);
    enter(Source, BuildRoot.str());
    // CMake puts a project() at the start of a file that has none.
    if (!NamesProject)
      Out.EarlySearches.clear();
    for (DeclaredTarget &Each : Out.Targets)
      Each.Complete &= !State.exhausted();
    Out.Reached = std::move(State.Reached);
    Out.Choices = std::move(State.Choices);
  }

private:
  Folder &here() { return Out.Folders[Current]; }

  DeclaredTarget *target(StringRef Name) {
    auto Found = Out.TargetsByName.find(Name);
    return Found == Out.TargetsByName.end() ? nullptr : &Out.Targets[Found->second];
  }

  void enter(const std::string &Source, const std::string &Binary) {
    Properties Inherited = Out.Folders.empty() ? Properties() : here().Props;
    SaveAndRestore Inside(Current, Out.Folders.size());
    Out.Folders.push_back({Source, Binary, std::move(Inherited)});
    State.enterFolder(Source, Binary, [&] {
      for (const char *Name : {"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_CUDA_FLAGS",
                               "CMAKE_HIP_FLAGS", "CMAKE_CXX_COMPILER", "HIPSHIFT_CXX_AS_HIP"})
        here().Props[Name] = {State.get(Name)};
      if (!isOff(State.get("CMAKE_INCLUDE_CURRENT_DIR")))
        append_values(here().Props["INCLUDE_DIRECTORIES"], Source, Binary);
    });
  }

  /// Items of a property, with paths made absolute where no generator expression hides them.
  List itemsFor(StringRef Property, Values Args) {
    List Items = splitList(joinList(Args));
    if (!Property.ends_with("SOURCES") && !Property.ends_with("INCLUDE_DIRECTORIES"))
      return Items;
    for (std::string &Item : Items)
      if (StringRef(Item).find_first_of("<>") == StringRef::npos)
        Item = State.absolute(Item);
    return Items;
  }

  void enable(Values Languages) {
    bool Cuda = is_contained(Languages, "CUDA"), Hip = is_contained(Languages, "HIP");
    HasHostLanguage |= is_contained(Languages, "C") || is_contained(Languages, "CXX");
    Out.UsesCuda |= Cuda;
    Out.UsesHip |= Hip;
    Out.EnabledAtTop |= (Cuda || Hip) && Current == 0 && !State.inFunction();
  }

  void declareProject(Values Args) {
    NamesProject |= Current == 0;
    State.set("PROJECT_NAME", Args[0]);
    State.set("PROJECT_IS_TOP_LEVEL", Current == 0 ? "ON" : "OFF");
    if (Current == 0)
      State.set("CMAKE_PROJECT_NAME", Args[0]);
    State.set("PROJECT_SOURCE_DIR", here().Source);
    State.set("PROJECT_BINARY_DIR", here().Binary);
    State.setCache(Args[0] + "_SOURCE_DIR", here().Source);
    State.setCache(Args[0] + "_BINARY_DIR", here().Binary);
    enable(Args.drop_front());
    HasHostLanguage |= !is_contained(Args, "LANGUAGES") && !is_contained(Args, "CUDA") &&
                       !is_contained(Args, "NONE");
  }

  bool includeModule(const std::string &Name) {
    return any_of(splitList(State.get("CMAKE_MODULE_PATH")), [&](const std::string &Folder) {
      return State.include(joinPaths(State.absolute(Folder), Name + ".cmake"));
    });
  }

  void include(const std::string &Name) {
    if (!StringRef(Name).ends_with(EntryModule) && !includeModule(Name))
      State.include(State.absolute(Name));
  }

  void findPackage(Span Where, Values Args) {
    const std::string &Name = Args[0];
    bool Cuda = Name == "CUDA" || Name == "CUDAToolkit";
    bool Hip = StringRef(Name).equals_insensitive("hip");
    Out.UsesCuda |= Cuda;
    Out.UsesHip |= Hip;
    if (Cuda && !HasHostLanguage)
      Out.EarlySearches.insert(Where);
    if (!Cuda && !Hip && Name != "OpenMP" && Name != "Threads" && !is_contained(Args, "REQUIRED"))
      return;
    for (const std::string &Stem : {Name, StringRef(Name).upper(), Name + "_CXX"})
      State.set(Stem + "_FOUND", "TRUE");
  }

  std::optional<TargetKind> libraryKind(Values Args) {
    if (is_contained(Args, "INTERFACE"))
      return std::nullopt;
    if (is_contained(Args, "OBJECT"))
      return TargetKind::ObjectLibrary;
    bool Shared = is_contained(Args, "SHARED") || is_contained(Args, "MODULE") ||
                  (!is_contained(Args, "STATIC") && !isOff(State.get("BUILD_SHARED_LIBS")));
    return Shared ? TargetKind::SharedLibrary : TargetKind::StaticLibrary;
  }

  DeclaredTarget *addTarget(const Command &Call, Values Args) {
    if (Args.size() == 3 && Args[1] == "ALIAS" && target(Args[2]))
      Out.TargetsByName[Args[0]] = Out.TargetsByName[Args[2]];
    if (is_contained(Args, "ALIAS") || is_contained(Args, "IMPORTED"))
      return nullptr;
    Out.TargetsByName[Args[0]] = Out.Targets.size();
    bool Program = StringRef(Call.Name).ends_with("executable");
    DeclaredTarget &New = Out.Targets.emplace_back(
        DeclaredTarget{Args[0],
                       Program ? TargetKind::Executable : libraryKind(Args),
                       Call.Where,
                       Current,
                       {},
                       !State.MissedVariable});
    for (const char *Name : {"COMPILE_OPTIONS", "LINK_LIBRARIES"})
      New.Props[Name] = here().Props[Name];
    for (std::string Name : {"CXX_STANDARD", "CUDA_STANDARD", "HIP_STANDARD",
                             "CUDA_SEPARABLE_COMPILATION", "COMPILE_WARNING_AS_ERROR"})
      New.Props[Name] = splitList(State.get("CMAKE_" + Name));
    New.Props["HIPSHIFT_SEPARABLE_COMPILATION"] =
        splitList(State.get("HIPSHIFT_SEPARABLE_COMPILATION"));
    Values Sources = Args.drop_front().drop_while([](StringRef Word) {
      return is_contained({"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE", "WIN32",
                           "MACOSX_BUNDLE", "EXCLUDE_FROM_ALL"},
                          Word);
    });
    New.Props["SOURCES"] = itemsFor("SOURCES", Sources);
    return &New;
  }

  /// Takes the options off the arguments of a FindCUDA or FindHIP command, and gives all its flags.
  List takeLegacyFlags(Values &Args) {
    Values Items = Args.take_until([](StringRef Word) { return Word.ends_with("OPTIONS"); });
    List Flags;
    for (const char *Name : {"CUDA_NVCC_FLAGS", "HIP_HIPCC_FLAGS", "HIP_CLANG_FLAGS"})
      Flags.push_back(State.get(Name));
    append_range(Flags, Args.drop_front(Items.size()).take_until([](StringRef Word) {
      return Word == "DEBUG" || Word == "RELEASE";
    }));
    for (const std::string &Folder : here().Props["DEVICE_INCLUDE_DIRECTORIES"])
      Flags.push_back("\"-I" + Folder + '"');
    if (!State.lookup("CUDA_PROPAGATE_HOST_FLAGS") ||
        !isOff(State.get("CUDA_PROPAGATE_HOST_FLAGS")))
      Flags.insert(Flags.begin(), State.get("CMAKE_CXX_FLAGS"));
    if (!isOff(State.get("CUDA_SEPARABLE_COMPILATION")))
      Flags.emplace_back("-rdc=true");
    Args = Items;
    return splitList(joinList(Flags));
  }

  void handleLegacy(const Command &Call, StringRef Name, Values Args) {
    if (Name == "include_directories")
      return append_range(here().Props["DEVICE_INCLUDE_DIRECTORIES"],
                          itemsFor("INCLUDE_DIRECTORIES", Args));
    if (Name == "wrap_srcs")
      Args = Args.drop_front(std::min<size_t>(2, Args.size()));
    List Flags = takeLegacyFlags(Args);
    if (Args.empty())
      return;
    if (Name == "add_executable" || Name == "add_library") {
      if (DeclaredTarget *New = addTarget(Call, Args))
        New->Props["DEVICE_FLAGS"] = Flags;
    } else if (Name == "compile" || Name == "wrap_srcs") {
      List Sources = itemsFor("SOURCES", Args.drop_front());
      erase_if(Sources, [&](const std::string &Path) { return !State.fileAt(Path); });
      for (const std::string &Source : Sources)
        Out.Sources[Source]["DEVICE_FLAGS"] = Flags;
      State.set(Args[0], joinList(Sources));
    } else if (Name.starts_with("compile_")) {
      append_range(Flags, itemsFor("SOURCES", Args.drop_front()));
      for (const std::string &Folder : here().Props["INCLUDE_DIRECTORIES"])
        Flags.push_back("-I" + Folder);
      Out.NvccCommands.push_back(std::move(Flags));
    }
  }

  void addUsage(DeclaredTarget &To, StringRef Property, Values Args) {
    StringRef Scope = "PUBLIC";
    for (const std::string &Word : Args) {
      StringRef Keyword = Word;
      Keyword.consume_front("LINK_");
      if (is_contained({"PUBLIC", "PRIVATE", "INTERFACE"}, Keyword)) {
        Scope = Keyword;
        continue;
      }
      if (Word == "FILE_SET")
        Scope = "";
      if (Scope.empty() || is_contained<StringRef>({"SYSTEM", "BEFORE", "AFTER"}, Word))
        continue;
      if (Scope != "INTERFACE")
        append_range(To.Props[Property.str()], itemsFor(Property, Word));
      if (Scope != "PRIVATE")
        append_range(To.Props["INTERFACE_" + Property.str()], itemsFor(Property, Word));
    }
    if (Property == "SOURCES")
      To.Complete &= !State.MissedVariable;
  }

  /// The property sets that the names at the start of Args stand for.
  std::vector<Properties *> owners(bool Targets, Values Args) {
    std::vector<Properties *> Found;
    for (const std::string &Name : splitList(joinList(Args))) {
      if (StringRef(Name).starts_with("PROPERT") || StringRef(Name).ends_with("DIRECTORY") ||
          StringRef(Name).starts_with("APPEND"))
        break;
      if (!Targets)
        Found.push_back(&Out.Sources[State.absolute(Name)]);
      else if (DeclaredTarget *Named = target(Name))
        Found.push_back(&Named->Props);
    }
    return Found;
  }

  void setProperties(bool Targets, Values Args) {
    Values Pairs = Args.drop_until([](StringRef Word) { return Word == "PROPERTIES"; });
    for (Properties *Owner : owners(Targets, Args))
      for (size_t I = 1; I + 1 < Pairs.size(); I += 2)
        (*Owner)[Pairs[I]] = itemsFor(Pairs[I], Pairs[I + 1]);
  }

  void setProperty(Values Args) {
    Values Rest = Args.drop_until([](StringRef Word) { return Word == "PROPERTY"; });
    if (Rest.size() < 2 || (Args[0] != "TARGET" && Args[0] != "SOURCE"))
      return;
    for (Properties *Owner : owners(Args[0] == "TARGET", Args.drop_front())) {
      if (!is_contained(Args, "APPEND") && !is_contained(Args, "APPEND_STRING"))
        Owner->erase(Rest[1]);
      append_range((*Owner)[Rest[1]], itemsFor(Rest[1], Rest.drop_front(2)));
    }
  }

  void configureFile(Values Args) {
    if (const File *Template = State.fileAt(State.absolute(Args[0]));
        Template && Template->isCode())
      Out.Configured[joinPaths(here().Binary, Args[1])] = Template->Id;
  }

  void addCustomCommand(Values Args) {
    for (size_t I = 0; I + 1 < Args.size(); ++I) {
      if (Args[I] != "COMMAND" ||
          !is_contained({"nvcc", "hipcc"}, sys::path::filename(Args[I + 1])))
        continue;
      Out.NvccCommands.push_back(Args.drop_front(I + 2).take_until(isCustomCommandKeyword));
      Out.UsesCuda |= StringRef(Args[I + 1]).ends_with("nvcc");
    }
  }

  bool handleStructure(const Command &Call, Values Args) {
    StringRef Name = Call.Name;
    if (Name == "project")
      declareProject(Args);
    else if (Name == "enable_language")
      enable(Args);
    else if (Name == "include")
      include(Args[0]);
    else if (Name == "find_package")
      findPackage(Call.Where, Args);
    else if (Name == "add_subdirectory" && Out.Folders.size() < MaxFolders)
      enter(State.absolute(Args[0]),
            joinPaths(here().Binary, Args.size() > 1 && !StringRef(Args[1]).contains("EXCLUDE_")
                                         ? Args[1]
                                         : pathFrom(here().Source, State.absolute(Args[0]))));
    else if (Name == "configure_file" && Args.size() > 1)
      configureFile(Args);
    else if (Name == "add_custom_command" || Name == "add_custom_target")
      addCustomCommand(Args);
    else if (Name == "find_program" && is_contained(Args.drop_front(), "nvcc"))
      State.setCache(Args[0], "nvcc");
    else
      return false;
    return true;
  }

  void handle(const Command &Call, Values Args) {
    StringRef Name = Call.Name;
    if (Name == "hipshift_enable_hip")
      return enable({"HIP"});
    if (Name == "hipshift_compile_cxx_as_hip")
      return State.set("HIPSHIFT_CXX_AS_HIP", "-x hip " + join(Args, " "));
    if (Args.empty() || handleStructure(Call, Args))
      return;
    StringRef Property = propertyOf(Name);
    DeclaredTarget *Named = target(Args[0]);
    if (Name == "add_executable" || Name == "add_library")
      addTarget(Call, Args);
    else if (Name.consume_front("cuda_") || Name.consume_front("hip_") ||
             Name.consume_front("hipshift_"))
      handleLegacy(Call, Name, Args);
    else if (Name == "set_target_properties" || Name == "set_source_files_properties")
      setProperties(Name == "set_target_properties", Args);
    else if (Name == "set_property")
      setProperty(Args);
    else if (!Property.empty() && !Name.starts_with("target_"))
      append_range(here().Props[Property.str()],
                   itemsFor(Property, Args.drop_while([](StringRef Word) {
                     return Word == "SYSTEM" || Word == "BEFORE" || Word == "AFTER";
                   })));
    else if (!Property.empty() && Named)
      addUsage(*Named, Property, Args.drop_front());
  }

  static constexpr size_t MaxFolders = 20'000;

  const FileSet &Files;
  Configuration &Out;
  Interpreter State;
  size_t Current = 0;
  bool HasHostLanguage = false;
  bool NamesProject = false;
};

} // namespace

Configuration configure(const FileSet &Files, const Scripts &All, const File &Top,
                        ArrayRef<Setting> Settings) {
  Configuration Result;
  Configurer(Files, All, Result).run(Top, Settings);
  return Result;
}

} // namespace hipshift::cmake
