// The commands that give a project its folders, languages, packages and custom steps.

#include "Configuration.h"
#include "Build/CMake/Answers.h"
#include "Build/CMake/Names.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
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

class Configurer {
public:
  Configurer(const Workspace &Tree, Configuration &Out)
      : Tree(Tree), Files(Tree.Files), Out(Out),
        State(Tree, [this](const Command &Call, Values Args) { handle(Call, Args); }) {
    State.Steps = &Out.Steps;
    State.IsTarget = [this](StringRef Name) {
      return this->Out.target(Name) || Name.starts_with("CUDA::");
    };
    State.IsInstalled = [this](StringRef Path, Span Where) {
      Probed Known = probePath(Path, this->Tree, this->Out.machineAt(Where)).value_or(Probed());
      if (Known.IsNvidiaOnly)
        this->Out.NvidiaProbes.insert(Where);
      return Known.Found;
    };
  }

  void run(const File &Top, ArrayRef<Setting> Settings) {
    std::string Source = sys::path::parent_path(Files.absolutePath(Top.Path)).str();
    for (const auto &[Name, Value] : Machine)
      State.set(Name, Value);
    for (const BuildName &Row : buildNames())
      if (Row.Kind == BuildNameKind::Variable && !Row.Value.empty() && !Row.Value.contains('$'))
        State.set(Row.Name, Row.Value);
    State.set("HIPSHIFT_ROCM", UsualToolkitRoot);
    for (const BuildName &Row : buildNames())
      if (StringRef Part = Row.Value;
          Row.Kind == BuildNameKind::Folder && Part.consume_front("${HIPSHIFT_ROCM}"))
        State.set(Row.Name, (UsualToolkitRoot + Part).str());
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
    findWrittenSources(Out);
    Out.Reached = std::move(State.Reached);
    Out.Choices = std::move(State.Choices);
    Out.Options = std::move(State.Options);
  }

private:
  Folder &here() { return Out.Folders[Current]; }

  void enter(const std::string &Source, const std::string &Binary, bool Excluded = false) {
    Properties Inherited = Out.Folders.empty() ? Properties() : here().Props;
    if (Excluded)
      Inherited["EXCLUDE_FROM_ALL"] = {"ON"};
    SaveAndRestore Inside(Current, Out.Folders.size());
    Out.Folders.push_back({Source, Binary, std::move(Inherited)});
    State.enterFolder(Source, Binary, [&] {
      for (const char *Name : {"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_CUDA_FLAGS",
                               "CMAKE_HIP_FLAGS", "CMAKE_CXX_COMPILER", "HIPSHIFT_CXX_AS_HIP"})
        here().Props[Name] = {State.get(Name)};
      const std::string Type = StringRef(State.get("CMAKE_BUILD_TYPE")).upper();
      for (auto &[Name, Value] : here().Props)
        if (StringRef(Name).starts_with("CMAKE_") && StringRef(Name).ends_with("_FLAGS"))
          Value.front() += " " + State.get((Name + "_").append(Type));
      if (!isOff(State.get("CMAKE_INCLUDE_CURRENT_DIR")))
        append_values(here().Props["INCLUDE_DIRECTORIES"], Source, Binary);
    });
  }

  void enable(Values Languages) {
    bool Cuda = is_contained(Languages, "CUDA"), Hip = is_contained(Languages, "HIP");
    HasHostLanguage |= is_contained(Languages, "C") || is_contained(Languages, "CXX");
    for (const std::string &Language : Languages)
      if (is_contained<StringRef>({"C", "CXX", "CUDA", "HIP"}, Language))
        Enabled.insert(Language);
    Out.UsesCuda |= Cuda;
    Out.UsesHip |= Hip;
    Out.EnabledAtTop |= (Cuda || Hip) && Current == 0 && !State.inFunction();
  }

  void readToolchain() {
    if (std::string Path = State.get("CMAKE_TOOLCHAIN_FILE"); !Path.empty())
      State.include(State.absolute(Path));
    for (std::string Flags :
         {"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_CUDA_FLAGS", "CMAKE_HIP_FLAGS"})
      if (!State.lookup(Flags))
        State.setCache(Flags, State.get(Flags + "_INIT"));
  }

  void declareProject(Values Args) {
    if (Current == 0 && !std::exchange(NamesProject, true))
      readToolchain();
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

  void configureFile(Values Args) {
    const File *Template = State.fileAt(State.absolute(Args[0]));
    if (!Template || !Template->isCode())
      return;
    Out.Configured[joinPaths(here().Binary, Args[1])] = Template->Id;
    for (StringRef Name : variablesOfTemplate(Template->Text))
      if (const std::string *Value = State.lookup(Name))
        Out.Templates[Template->Id][Name.str()] = {*Value, !isOff(*Value)};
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

  /// Notes what may bring a target that is excluded into the default build after all.
  void noteDependencies(StringRef Name, Values Args) {
    if (DeclaredTarget *Dependent = Name == "add_dependencies" ? Out.target(Args[0]) : nullptr)
      return append_range(Dependent->Props["MANUALLY_ADDED_DEPENDENCIES"], Args.drop_front());
    if (Name == "add_custom_target" && !is_contained(Args, "ALL"))
      Out.IdleTargets.insert(Args[0]);
    if (Out.IdleTargets.count(Args[0]))
      return;
    SmallVector<StringRef> Words;
    for (const std::string &Arg : Args)
      SplitString(Arg, Words, "$<>:,; ");
    for (StringRef Word : Words)
      Out.CustomWords.insert(Word.str());
  }

  bool handleStructure(const Command &Call, Values Args) {
    StringRef Name = Call.Name;
    if (Name == "add_dependencies" || Name.starts_with("add_custom_"))
      noteDependencies(Name, Args);
    if (Name == "set_property" && Args.size() > 4 && Args[0] == "CACHE" && Args[3] == "STRINGS")
      for (const std::string &Value : splitList(joinList(Args.drop_front(4))))
        State.Options.push_back({Args[1], Value == State.get(Args[1]) ? "" : Value, Call.Where});
    if (Name == "project")
      declareProject(Args);
    else if (Name == "enable_language")
      enable(Args);
    else if (Name == "get_property" && is_contained(Args, "ENABLED_LANGUAGES"))
      State.set(Args[0], join(Enabled, ";"));
    else if (Name == "message")
      Out.Stops += Args[0] == "FATAL_ERROR" || Args[0] == "SEND_ERROR";
    else if (Name == "include")
      include(Args[0]);
    else if (Name == "find_package")
      findPackage(Call.Where, Args);
    else if (Name == "add_subdirectory" && Out.Folders.size() < MaxFolders)
      enter(State.absolute(Args[0]),
            joinPaths(here().Binary, Args.size() > 1 && !StringRef(Args[1]).contains("EXCLUDE_")
                                         ? Args[1]
                                         : pathFrom(here().Source, State.absolute(Args[0]))),
            is_contained(Args, "EXCLUDE_FROM_ALL"));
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
    if (Args.empty())
      return;
    if (Name == "add_subdirectory" && Out.Folders.size() >= MaxFolders)
      Out.Steps.addLimit(
          {Call.NameSpan, "the project has more than " + utostr(MaxFolders) + " folders"});
    ask(Call, Args, Tree, State, Out);
    search(Call, Args, Tree, State, Out);
    readSideCommand(Call, Args, State, Out);
    if (!handleStructure(Call, Args))
      declare(Call, Args, State, Current, Out);
  }

  static constexpr size_t MaxFolders = 20'000;

  const Workspace &Tree;
  const FileSet &Files;
  Configuration &Out;
  Interpreter State;
  size_t Current = 0;
  std::set<std::string> Enabled; ///< Languages.
  bool HasHostLanguage = false;
  bool NamesProject = false;
};

} // namespace

DeclaredTarget *Configuration::target(StringRef Name) {
  auto Found = TargetsByName.find(Name);
  return Found == TargetsByName.end() ? nullptr : &Targets[Found->second];
}

Configuration configure(const Workspace &Tree, const File &Top, ArrayRef<Setting> Settings,
                        std::set<Span> AsOnNvidia) {
  Configuration Result;
  Result.AsOnNvidia = std::move(AsOnNvidia);
  Configurer(Tree, Result).run(Top, Settings);
  return Result;
}

} // namespace hipshift::cmake
