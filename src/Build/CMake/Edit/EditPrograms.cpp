// Edits the commands that run programs: custom steps, and probes of the machine.

#include "Build/CMake/Names.h"
#include "Build/Make/Scripts.h"
#include "Editor.h"
#include "FlagRuns.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

class ProgramEditor : CommandPass {
public:
  using CommandPass::CommandPass;

  void run() {
    if (Name.starts_with("add_custom_") || Name == "execute_process")
      editCustomCommands();
    else if (Name == "check_compiler_flag" && Call.text(0) == "CUDA")
      editFlagCheck();
    else if (Name == "file")
      reportWrittenCode();
  }

private:
  void runNvcc(size_t First, size_t Last) {
    bool CompilesOnly = any_of(seq(First, Last), [&](size_t Index) {
      return is_contained({"fatbin", "cubin", "ptx", "c", "dc"}, Call.text(Index).ltrim('-'));
    });
    if (CompilesOnly && !Job.Needs.Translator && !Aliased && Name != "execute_process") {
      Each.Args[First] = {"${HIPSHIFT_COMPILE} -x hip"};
      return;
    }
    if (DraftArgument Nvcc = Job.Needs.nvcc(); !Aliased || !Call.text(First).ends_with("}"))
      Each.Args[First] = Nvcc;
  }

  void askGpu(size_t First, size_t Last) {
    if (none_of(seq(First, Last), [&](size_t I) { return Call.text(I).contains("compute_cap"); })) {
      bool IsNumber = !Call.text(First).contains_insensitive("smi");
      Job.Out.warning(Rule::CmakeProbe, Call.Args[First].Where,
                      "an AMD machine has no '" + Call.text(First) +
                          "', so this command now succeeds without asking for the GPUs");
      Each.Args[First] = {IsNumber ? "${CMAKE_COMMAND} -E echo 80"
                                   : "${CMAKE_COMMAND} -E echo \"GPU 0\""};
      return Each.removeArguments(First + 1, Last);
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
      Job.Out.warning(Rule::CmakeToolkitFile, Call.Args[Index].Where,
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
        Job.Out.error(Rule::NvidiaProgram, Program.Where,
                      "'" + Program.Text + "' is NVIDIA's: " + make::adviceFor(Program.Text));
    if (Name != "add_custom_command" && !Call.has("ALL"))
      New.Level = Severity::Warning;
  }

  /// A script that is handed nvcc's name runs it.
  void handCompilerToScript(size_t First, size_t Last) {
    bool AfterScript = false;
    for (size_t Index : seq(First, Last)) {
      StringRef Word = Call.text(Index);
      size_t Value = Word.rfind('=') + 1;
      if (AfterScript && Word.substr(Value) == "nvcc")
        Each.Args[Index].Text = Word.take_front(Value).str() + Job.Needs.nvcc().Text;
      AfterScript |= make::takesCompilerName(Job.Context.Files, Word);
    }
  }

  void editCustomCommands() {
    for (size_t First = 1; First < Count; ++First) {
      if (Call.text(First - 1) != "COMMAND" && Call.text(First - 1) != "&&")
        continue;
      size_t Last = endOfCommand(Call, First);
      if (namesNvcc(Call.text(First)))
        runNvcc(First, Last);
      else if (Call.text(First).ends_with("nvidia-smi") ||
               Call.text(First).ends_with("__nvcc_device_query") ||
               Job.Known.GpuQueries.count(Call.text(First).trim("${}")))
        askGpu(First, Last);
      else if (make::programNamed(Call.text(First)) == make::Program::Nvidia)
        reportProgram(Call.Args[First]);
      else
        dropToolkitCopies(First, Last);
      handCompilerToScript(First, Last);
    }
  }

  /// nvcc has the flags of its table, and Clang gets their translations.
  void editFlagCheck() {
    std::vector<NvccOption> Options = translateNvccFlags(shellWords(Call.text(1)), Tables);
    if (!Options.empty() && Options[0].Replacement && Count == 3)
      Each.replaceBy(("set(" + Call.text(2) +
                      (Options[0].Flag->State == Status::Unsupported ? " FALSE)" : " TRUE)"))
                         .str());
  }

  void reportWrittenCode() {
    if (!is_contained({"WRITE", "APPEND", "GENERATE", "CONFIGURE"}, Call.text(0)) || Aliased ||
        Job.CompiledWrites.count(Call.NameSpan))
      return;
    const auto *Code = find_if(ArrayRef(Call.Args), [](const Argument &Arg) {
      return Arg.Text.contains("<cuda") || Arg.Text.contains("__global__");
    });
    // Builds carry on when a probe for the GPU's generation fails, as it does where there is none.
    bool AsksForGeneration =
        any_of(Call.Args, [](const Argument &Arg) { return Arg.Text.contains(".major"); });
    bool IsTried = any_of(Each.Owner.Commands, [&](const Command &Other) {
      return StringRef(Other.Name).starts_with("try_") && Other.has(Call.text(1));
    });
    if (Code != Call.Args.data() + Count && !AsksForGeneration && !IsTried)
      Job.Out.warning(Rule::CmakeProbe, Code->Where.start(),
                      "the CUDA code that this command writes is not ported; if a target compiles "
                      "it, move it to a template for configure_file");
  }
};

} // namespace

void editPrograms(Draft &Each, Editing &Job) {
  if (!Each.Removed)
    ProgramEditor(Each, Job).run();
}

} // namespace hipshift::cmake
