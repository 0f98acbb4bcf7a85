// The edits that depend on which command an argument belongs to.

#include "../Make/Words.h"
#include "Configuration.h"
#include "Editor.h"
#include "FlagRuns.h"
#include "Names.h"
#include "Projects.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

class CommandEditor {
public:
  CommandEditor(Draft &Each, Editing &Job)
      : Each(Each), Call(Each.Original), Name(Call.Name), Count(Call.Args.size()), Job(Job),
        Aliased(Job.aliased(Each)) {}

  void run() {
    editLanguages();
    if (Name == "find_package" || Name == "find_dependency" || Name == "include")
      editPackage();
    else if (Name == "find_library" || Name == "find_path" || Name == "find_file" ||
             Name == "find_program")
      editSearch();
    else if (Name.contains("propert"))
      editProperties();
    else if (Name.starts_with("add_custom_") || Name == "execute_process")
      editCustomCommands();
    else if (Name == "try_run" || Name == "try_compile")
      editProbe();
    else if (Name == "file")
      reportWrittenCode();
    else if (!Job.Known.Routines.count(Name))
      editModuleCommand();
    editAssignment();
  }

private:
  void report(const BuildName &Row, Span Where) {
    if (Row.Action == BuildAction::Unsupported)
      Job.Out.error("cmake-unsupported", Where,
                    "'" + Row.Name + "' has no counterpart: " + Row.Note);
    else if (Row.Action == BuildAction::Differs)
      Job.Out.warning("cmake-differs", Where, "'" + Row.Name + "': " + Row.Note);
  }

  /// Is the word CUDA at Index a language that CMake acts on at once?
  bool enablesLanguage(size_t Index) const {
    if (Name == "project")
      return Index > 0 && Call.text(Index - 1) != "DESCRIPTION";
    if (Name == "enable_language" || Name == "check_language")
      return true;
    if (Name.starts_with("check_"))
      return Index == 0;
    auto HoldsLanguages = [&](const Argument &Arg) {
      return Job.Known.Languages.count(Arg.Text.trim("${}")) > 0;
    };
    if (std::optional<Assignment> Made = assignmentIn(Call); Made && Made->Literal)
      return HoldsLanguages(Call.Args[Made->Variable]);
    return (Call.isBlockClause() || Name == "list") && any_of(Call.Args, HoldsLanguages);
  }

  void editLanguages() {
    for (size_t Index = 0; Index < Count; ++Index) {
      List Items = splitList(Call.text(Index));
      if (!is_contained(Items, "CUDA"))
        continue;
      StringRef Previous = Index ? Call.text(Index - 1) : "";
      if (!enablesLanguage(Index) && (Aliased || !Previous.ends_with("LANGUAGE")))
        continue;
      std::replace(Items.begin(), Items.end(), std::string("CUDA"),
                   std::string(Aliased ? "${HIPSHIFT_LANGUAGE}" : "HIP"));
      Each.Args[Index].Text = joinList(Items);
      Each.ForBoth = Aliased;
    }
  }

  /// The packages for the libraries that are linked where this file's imported targets are seen.
  NameSet packages() const {
    const File &Here = *Each.Owner.Source;
    bool ForAll = !isListsFile(Here) || Job.Known.Finders.size() == 1;
    NameSet Names;
    for (const auto &[User, Used] : Job.Known.Packages)
      if (ForAll || !isListsFile(*User->Source) ||
          StringRef(User->Source->Path).starts_with(folderOf(Here.Path)))
        Names.insert(Used.begin(), Used.end());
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

  /// What to look for in ROCm instead, if this is a part of the toolkit.
  std::optional<std::string> counterpartOf(StringRef Wanted) const {
    const Mappings &Tables = Job.Context.Tables;
    if (Name == "find_library") {
      Wanted = Wanted.split('.').first;
      const Library *Linked = Tables.findLinkedLibrary(Wanted);
      if (!Linked && Wanted.consume_front("lib"))
        Linked = Tables.findLinkedLibrary(Wanted);
      return Linked && !Linked->Libs.empty() ? std::optional(Linked->Libs[0].str()) : std::nullopt;
    }
    if (Wanted == "nvcc" || Wanted == "bin/nvcc")
      return Wanted.drop_back(strlen("nvcc")).str() + "hipcc";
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
      if (Name == "find_program" && Wanted == "nvcc") {
        if (Variable == "CMAKE_CUDA_COMPILER" && !Aliased)
          return Each.replaceBy("set(CMAKE_HIP_COMPILER \"${HIPSHIFT_COMPILER}\")");
        Job.Needs.Nvcc = true;
        return Each.replaceBy("set(" + Variable + " \"${HIPSHIFT_NVCC}\")");
      }
      std::optional<std::string> New =
          Name == "find_program" ? std::nullopt : counterpartOf(Wanted);
      if (!New)
        continue;
      bool FromRoot =
          StringRef(*New).starts_with("include/") || StringRef(*New).starts_with("bin/");
      return Each.replaceBy(Each.Name + "(" + Variable + " " + *New +
                            (FromRoot ? " HINTS \"${HIPSHIFT_ROCM}\"" : "") +
                            (Call.has("REQUIRED") ? " REQUIRED)" : ")"));
    }
  }

  void editProperties() {
    size_t Keyword = std::min(Call.find("PROPERTIES"), Call.find("PROPERTY"));
    bool Sets = Name.starts_with("set_");
    if (const BuildName *Row = findVariable(Call.text(1));
        Row && Sets && !Aliased && Call.text(0) == "CACHE" && Row->Action == BuildAction::Drop)
      Each.Removed = true;
    for (size_t Index = Keyword < Count ? Keyword + 1 : 2; Index < Count; ++Index) {
      const BuildName *Row = findBuildName(Call.text(Index), BuildNameKind::Property);
      if (!Row)
        continue;
      report(*Row, Call.Args[Index].Where);
      if (Aliased)
        continue;
      if (!Row->Target.empty())
        Each.Args[Index].Text = Row->Target.str();
      if (Row->Action == BuildAction::Drop && Sets) {
        Each.removeArguments(Index, Name == "set_property" ? Count : Index + 2);
        Each.Removed = Each.noneLeft(Keyword + 1, Count);
      }
    }
  }

  void runNvcc(size_t First, size_t Last) {
    bool CompilesOnly = any_of(seq(First, Last), [&](size_t Index) {
      return is_contained({"fatbin", "cubin", "ptx", "c", "dc"}, Call.text(Index).ltrim('-'));
    });
    if (CompilesOnly && !Job.Needs.Translator && !Aliased && Name != "execute_process") {
      Each.Args[First] = {"${HIPSHIFT_COMPILE} -x hip"};
      return;
    }
    Job.Needs.Nvcc = true;
    if (!Aliased || !Call.text(First).ends_with("}"))
      Each.Args[First] = {"${HIPSHIFT_NVCC}"};
  }

  void askGpu(size_t First, size_t Last) {
    if (none_of(seq(First, Last), [&](size_t I) { return Call.text(I).contains("compute_cap"); })) {
      Job.Out.warning("cmake-probe", Call.Args[First].Where,
                      "an AMD machine has no 'nvidia-smi', so this command fails there");
      return;
    }
    bool Heading =
        none_of(seq(First, Last), [&](size_t I) { return Call.text(I).contains("noheader"); });
    Each.Args[First] = {Heading ? "printf \"compute_cap\\\\n8.0\\\\n\""
                                : "${CMAKE_COMMAND} -E echo 8.0"};
    Each.removeArguments(First + 1, Last);
  }

  bool isToolkitFile(StringRef Path) const {
    if (!Path.consume_front("${"))
      return toolkitPart(Path).has_value();
    auto [Variable, Rest] = Path.split('}');
    return !Rest.empty() && (Job.Known.ToolkitFolders.count(Variable) ||
                             findBuildName(Variable, BuildNameKind::Folder));
  }

  /// Programs that use NVRTC ship some of the toolkit's headers, which hipRTC has built in.
  void dropToolkitCopies(size_t First, size_t Last) {
    if (Call.text(First + 1) != "-E" || !Call.text(First + 2).starts_with("copy"))
      return;
    for (size_t Index = First + 3; Index + 1 < Last; ++Index) {
      if (!isToolkitFile(Call.text(Index)))
        continue;
      Each.Args[Index].Removed = true;
      Job.Out.warning("cmake-toolkit-file", Call.Args[Index].Where,
                      "ROCm has no such file, so the build no longer copies it");
      if (Each.noneLeft(First + 3, Last - 1)) {
        Each.Args[First + 2].Text = "true";
        Each.removeArguments(First + 3, Last);
        Each.Removed =
            Call.text(0) == "TARGET" && Call.find("COMMAND") + 1 == First &&
            none_of(seq(Last, Count), [&](size_t I) { return Call.text(I) == "COMMAND"; });
      }
    }
  }

  void reportProgram(const Argument &Program) {
    Diagnostic &New =
        Job.Out.error("nvidia-program", Program.Where,
                      "'" + Program.Text + "' is NVIDIA's: " + make::adviceFor(Program.Text));
    if (Name != "add_custom_command" && !Call.has("ALL"))
      New.Level = Severity::Warning;
  }

  void editCustomCommands() {
    for (size_t First = 1; First < Count; ++First) {
      if (Call.text(First - 1) != "COMMAND" && Call.text(First - 1) != "&&")
        continue;
      size_t Last = endOfCommand(Call, First);
      if (namesNvcc(Call.text(First)))
        runNvcc(First, Last);
      else if (Call.text(First).ends_with("nvidia-smi"))
        askGpu(First, Last);
      else if (make::programNamed(Call.text(First)) == make::Program::Nvidia)
        reportProgram(Call.Args[First]);
      else
        dropToolkitCopies(First, Last);
    }
  }

  void editProbe() {
    if (none_of(Call.Args, [](const Argument &Arg) { return Arg.Text.ends_with(".cu"); }))
      return;
    bool Runs = Name == "try_run";
    Each.replaceBy(("set(" + Call.text(Runs) + " FALSE)").str());
    if (Runs)
      Each.After.push_back(("set(" + Call.text(0) + " FAILED_TO_RUN)").str());
    Job.Out.warning("cmake-probe", Call.NameSpan,
                    "CMake cannot try a .cu file without CUDA, so this probe now fails; if the "
                    "build needs what it tests for, set its result by hand");
  }

  void reportWrittenCode() {
    if (!is_contained({"WRITE", "APPEND", "GENERATE", "CONFIGURE"}, Call.text(0)) || Aliased)
      return;
    const auto *Code = find_if(ArrayRef(Call.Args), [](const Argument &Arg) {
      return Arg.Text.contains("<cuda") || Arg.Text.contains("__global__");
    });
    if (Code != Call.Args.data() + Count)
      Job.Out.warning("cmake-probe", Code->Where.start(),
                      "the CUDA code that this command writes is not ported; if a target compiles "
                      "it, move it to a template for configure_file");
  }

  void editModuleCommand() {
    if (Name == "thrust_create_target")
      return Each.replaceBy(("add_library(" + Call.text(0) + " INTERFACE IMPORTED)").str());
    const BuildName *Row = findBuildName(Name, BuildNameKind::Command);
    if (!Row && Job.MendsHip)
      Row = findBuildName(Name, BuildNameKind::HipCommand);
    if (!Row)
      return;
    report(*Row, Call.NameSpan);
    Job.Needs.Commands |= !Row->Target.empty();
    if (Aliased && Row->Kind == BuildNameKind::Command)
      Each.Aliases.insert(Call.Name);
    else if (Row->Action == BuildAction::Drop)
      Each.Removed = true;
    else
      Each.Name = Each.Name == Name.upper() ? Row->Target.upper() : Row->Target.str();
  }

  void editCxxCompiler() {
    StringRef Compiler = Call.text(1);
    bool IsHipcc = Compiler.ends_with("hipcc");
    std::optional<List> Flags =
        namesNvcc(Compiler) ? List() : wrapperFlags(Compiler, Job.Context.Files);
    if (!Flags || (IsHipcc && !Job.MendsHip))
      return;
    for (std::string &Flag : *Flags)
      Flag = quote(Flag);
    Each.replaceBy("hipshift_compile_cxx_as_hip(" + join(*Flags, " ") + ")");
    Job.Needs.Translator = true;
  }

  /// The module gives the compiles and the device link one list of GPUs.
  void takeHipArchitectures(const Assignment &Made) {
    for (size_t Index = Made.First; Index < Made.Last; ++Index) {
      auto [Flag, Gpu] = Call.text(Index).split('=');
      if ((Flag != "--offload-arch" && Flag != "--amdgpu-target") ||
          Gpu.find_first_of("$ ;") != StringRef::npos)
        continue;
      Job.Needs.Architectures.push_back(Gpu.str());
      Each.Args[Index].Removed = true;
      Each.Removed = Each.noneLeft(Made.First, Count);
    }
  }

  void editAssignment() {
    std::optional<Assignment> Made = assignmentIn(Call);
    if (!Made || Each.Removed || Name == "foreach")
      return;
    StringRef Variable = Call.text(Made->Variable);
    if (Name == "set" && Variable == "CMAKE_CXX_COMPILER")
      return editCxxCompiler();
    if (Job.MendsHip && Variable.starts_with("HIP_") && Variable.contains("_FLAGS"))
      return takeHipArchitectures(*Made);
    const BuildName *Row = findVariable(Variable);
    if (Row && Row->Action == BuildAction::Drop)
      Each.Removed = !Aliased || Row->Kind != BuildNameKind::Variable;
    else if (Row && Row->Kind == BuildNameKind::FlagString && Job.Needs.Translator && !Aliased &&
             mayHoldNvccFlags(Variable))
      Each.After.push_back("hipshift_translate_flags(" + Row->targetFor(Variable) + ")");
    else if (Made->Literal && !Aliased && namesNvcc(Call.text(Made->First)) &&
             Made->First < Made->Last)
      runNvcc(Made->First, Made->First);
  }

  bool mayHoldNvccFlags(StringRef Variable) const {
    return any_of(drop_begin(Each.Args), [&](const DraftArgument &Arg) {
      StringRef Text = Arg.Text;
      return !Arg.Removed &&
             (Text.contains("-Xcompiler") || Text.contains("-options") ||
              any_of(referencesIn(Text), [&](StringRef Other) { return Other != Variable; }));
    });
  }

  Draft &Each;
  const Command &Call;
  StringRef Name;
  size_t Count;
  Editing &Job;
  bool Aliased;
};

} // namespace

bool Editing::isInstalled(const Draft &Each) {
  StringRef Path = Each.Owner.Source->Path;
  return Path.contains_insensitive("config") &&
         (Each.Owner.Source->IsTemplate ||
          StringRef(Each.Owner.Source->Text).contains("find_dependency"));
}

void editCommand(Draft &Each, Editing &Job) {
  if (!Each.Removed)
    CommandEditor(Each, Job).run();
}

} // namespace hipshift::cmake
