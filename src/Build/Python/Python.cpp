// The builds that Python scripts run: setuptools, and PyTorch's extensions.

#include "Build/Probes.h"
#include "Edit/Editor.h"
#include "Evaluate/Describe.h"
#include "hipshift/Build/BuildSystem.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/CudaSigns.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
namespace python {
namespace {

/// A test or an example is no part of what the build makes.
bool onlyShowsUse(StringRef Path) {
  return any_of(split(Path, '/'), [](StringRef Name) {
    return any_of(std::array{"bench", "demo", "example", "sample", "test"},
                  [&](StringRef Start) { return Name.starts_with_insensitive(Start); });
  });
}

bool namesTorchBuilder(const File &Script) {
  return StringRef(Script.Text).contains("cpp_extension") &&
         findInScript(Script.Text, "torch\\.utils.*cpp_extension|^[ \t]*cpp_extension,?");
}

bool namesToolkit(const File &Script) {
  StringRef Text = Script.Text;
  return (Text.contains_insensitive("nvcc") || Text.contains_insensitive("cuda") ||
          Text.contains(".cu")) &&
         findInScript(Text, R"(nvcc|cudart|CUDA_?(HOME|PATH|ROOT)|/cuda|CUDAExtension|\.cu["'])");
}

/// Does it run setuptools? Some backends of pyproject.toml call a script of another name for that.
bool runsSetuptools(const File &Script) {
  StringRef Text = Script.Text;
  return isSetupScript(Script) || (Text.contains("CUDAExtension") && namesTorchBuilder(Script)) ||
         (namesToolkit(Script) &&
          findInScript(Text, "^(import|from) +(setuptools|distutils\\.(core|extension))"));
}

class PythonSystem final : public BuildSystem {
public:
  PythonSystem(const FileSet &Files, const Mappings &Tables) : Project(Files), Tables(Tables) {}

  bool claims(const File &Candidate) const override { return isSetupScript(Candidate); }

  void read(BuildModel &Model) override {
    for (const File &Script : Project.files())
      if (isPython(Script) && (runsSetuptools(Script) || namesTorchBuilder(Script)))
        Builds.push_back(readScript(Project, Script, Tables, Model));
  }

  void port(const BuildContext &Context, Findings &Out) override {
    std::map<FileId, Role> Roles;
    std::set<FileId> Required;
    std::set<Span> Ported;
    Steps.clear();
    for (const ScriptBuild &Build : Builds) {
      const File &Script = Context.Files[Build.Script];
      Role Does = runsSetuptools(Script) ? Role::Setup : Role::Program;
      bool UsesHip = any_of(Build.Sources, [&](FileId Id) { return Context.needsOf(Id).UsesHip; });
      if (Does == Role::Setup && !UsesHip && !Build.CompilesForGpu && !namesToolkit(Script) &&
          !namesTorchBuilder(Script))
        continue;
      Roles[Script.Id] = Does;
      if (Does == Role::Setup)
        Required.insert(Script.Id);
      for (FileId Id : Build.Modules)
        if (Does == Role::Setup && namesToolkit(Context.Files[Id]) && !isProgram(Id))
          Roles.try_emplace(Id, Role::Setup);
      if (isSetupScript(Script) && (Build.CompilesForGpu || namesTorchExtension(Script)) &&
          !isAlternative(Build))
        Steps.push_back(stepFor(Build, Context));
      for (const EmbeddedSource &Source : Build.Embedded)
        for (const ByteOrigin &Byte : Source.Origins)
          if (Byte.Where.valid())
            Ported.insert(Byte.Where);
      report(Build, Context, Out);
    }
    HelperNeeds Needs;
    for (auto [Id, Does] : Roles) {
      const File &Script = Context.Files[Id];
      if (const std::optional<SyntaxError> &Broken = Project.treeOf(Script).Error)
        Out.error(Rule::PythonSyntax, {Id, Broken->Offset, Broken->Offset},
                  Broken->Message + ", so the script is copied unchanged; mend it and port again");
      else
        editScript(Script, Project, Does, Required.count(Id), Needs, Out);
    }
    if (Needs.Any)
      addHelper(Context, Needs, Out);
    const bool BuildsKernels = countGpuUnits(Context.Model.Units) > 0;
    for (const File &Script : Context.Files) {
      const size_t Before = Out.Diagnostics.size();
      if (!Script.isCode())
        reportCudaInStrings(Script, Project, Ported, Tables, Out);
      for (Diagnostic &Said : drop_begin(Out.Diagnostics, Before))
        if (BuildsKernels && (onlyShowsUse(Script.Path) || standsApart(Script)))
          Said.Level = Severity::Warning;
    }
  }

  std::vector<PortedBuild> buildSteps() const override { return Steps; }

  std::vector<EmbeddedSource> embeddedSources() const override {
    std::vector<EmbeddedSource> All;
    for (const ScriptBuild &Build : Builds)
      append_range(All, Build.Embedded);
    return All;
  }

  bool buildsWithoutSteps() const override {
    return any_of(Builds, [&](const ScriptBuild &Build) {
      const File &Script = Project.files()[Build.Script];
      // The reader may not have reached the call.
      return Build.CompilesAtRunTime || Build.CompilesForGpu || namesTorchExtension(Script) ||
             (namesTorchBuilder(Script) && StringRef(Script.Text).contains("load"));
    });
  }

private:
  static bool namesTorchExtension(const File &Script) {
    return StringRef(Script.Text).contains("CUDAExtension");
  }

  bool isProgram(FileId Id) const { return namesTorchBuilder(Project.files()[Id]); }

  /// A script outside any package, in a tree that Python does not build, is a tool beside the
  /// program.
  bool standsApart(const File &Script) const {
    return Builds.empty() && isPython(Script) &&
           !Project.files().find(joinPaths(sys::path::parent_path(Script.Path), "__init__.py"));
  }

  /// Does a `setup.py` build the sources of this script, which has another name?
  bool isAlternative(const ScriptBuild &Build) const {
    auto HasUsualName = [&](const ScriptBuild &Each) {
      return sys::path::filename(Project.files()[Each.Script].Path) == "setup.py";
    };
    return !HasUsualName(Build) && any_of(Builds, [&](const ScriptBuild &Other) {
      return HasUsualName(Other) && Other.CompilesForGpu &&
             any_of(Build.Sources, [&](FileId Id) { return Other.Sources.count(Id); });
    });
  }

  static PortedBuild stepFor(const ScriptBuild &Build, const BuildContext &Context) {
    StringRef Path = Context.Files[Build.Script].Path;
    PortedBuild Made;
    Made.Folder = sys::path::parent_path(Path);
    // A build at the top comes first, whatever its system.
    Made.IsFragment = !Made.Folder.empty();
    Made.Inputs = Build.Sources;
    Made.Inputs.insert(Build.Modules.begin(), Build.Modules.end());
    std::vector<std::string> Words;
    if (!Made.Folder.empty())
      append_values(Words, "-C", Made.Folder);
    if (Context.Options.KeepCuda)
      Words.push_back(Context.Options.Switch + "=1");
    if (!Words.empty())
      Words.insert(Words.begin(), "env");
    append_values(Words, "python3", sys::path::filename(Path).str(), "build_ext", "--inplace");
    Made.Run = {std::move(Words)};
    return Made;
  }

  static void report(const ScriptBuild &Build, const BuildContext &Context, Findings &Out) {
    append_range(Out.Diagnostics, Build.Remarks);
    for (auto [Id, Where] : Build.HostSources)
      if (Context.needsOf(Id).Lang == Language::Hip)
        Out.error(Rule::PythonBuild, Where,
                  "'" + Context.Files[Id].Path +
                      "' needs the HIP compiler, but this extension gives it to the host's; have "
                      "the script compile it as it does .cu files");
    // Without one of its macros a source cannot be parsed, which says nothing about the port.
    for (const UnknownMacro &Macro : Build.UnknownMacros) {
      auto IsOwn = [&](const Diagnostic &Said) {
        return Said.Id == Rule::CompileError && Said.Where.valid() &&
               (Macro.Source == NoFile
                    ? StringRef(Context.Files[Said.Where.File].Path)
                          .starts_with(Context.Files[Build.Script].Path)
                    : is_contained(Context.needsOf(Macro.Source).Closure, Said.Where.File));
      };
      if (none_of(Out.Diagnostics, [&](const Diagnostic &Said) {
            return IsOwn(Said) && StringRef(Said.Message).contains(Macro.Name);
          }))
        continue;
      erase_if(Out.Diagnostics, IsOwn);
      Out.warning(
          Rule::Unchecked, Macro.Where,
          "only the run knows the value of '" + Macro.Name +
              "', so the sources that use it are not fully checked; give a usual one with -D");
    }
  }

  Modules Project;
  const Mappings &Tables;
  std::vector<ScriptBuild> Builds;
  std::vector<PortedBuild> Steps;
};

} // namespace
} // namespace python

std::unique_ptr<BuildSystem> createPythonSystem(const FileSet &Files, const Mappings &Tables) {
  return std::make_unique<python::PythonSystem>(Files, Tables);
}

} // namespace hipshift
