// Edits languages, properties, assignments and FindCUDA's commands.

#include "Build/CMake/Evaluate/Configuration.h"
#include "Build/CMake/Names.h"
#include "Build/Prose.h"
#include "Editor.h"
#include "FlagRuns.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

class CommandEditor : CommandPass {
public:
  using CommandPass::CommandPass;

  void run() {
    editLanguages();
    if (Name.contains("propert"))
      editProperties();
    else if (!Job.Known.Routines.count(Name))
      editModuleCommand();
    editAssignment();
    editCompilerTests();
    keepEmptyValues();
  }

private:
  void report(const BuildName &Row, Span Where) {
    if (Row.Action == BuildAction::Unsupported)
      Job.Out.error(Rule::CmakeUnsupported, Where,
                    "'" + Row.Name + "' has no counterpart: " + Row.Note);
    else if (Row.Action == BuildAction::Differs)
      Job.Out.warning(Rule::CmakeDiffers, Where, "'" + Row.Name + "': " + Row.Note);
  }

  /// Is the word CUDA at Index a language that CMake acts on at once?
  bool enablesLanguage(size_t Index) const {
    if (Name == "project")
      return Index > 0 && Call.text(Index - 1) != "DESCRIPTION";
    if (Name == "enable_language" || Name == "check_language" ||
        Job.Known.takesLanguage(Call, Index))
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
      if (Name.starts_with("get_") && !Row->Value.empty())
        return Each.replaceBy(("set(" + Call.text(0) + " " + Row->Value + ")").str());
      if (Aliased)
        continue;
      if (!Row->Target.empty())
        Each.Args[Index].Text = Row->Target.str();
      if (Row->Action == BuildAction::Drop && Sets) {
        // A list of architectures without quotes runs on, as no property starts with a digit.
        size_t End = Index + 2;
        while (End < Count && !Call.text(End).empty() && isDigit(Call.text(End).front()))
          ++End;
        Each.removeArguments(Index, Name == "set_property" ? Count : End);
        Each.Removed = Each.noneLeft(Keyword + 1, Count);
      }
    }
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
      Each.Args[Made->First] = Job.Needs.nvcc();
  }

  /// A variable that held `nvcc` may now hold the path of its stand-in, and must still pass for it.
  void editCompilerTests() {
    if ((Name != "if" && Name != "elseif") || Aliased)
      return;
    for (size_t Index = 1; Index + 1 < Count; ++Index)
      if (Call.text(Index) == "STREQUAL" && Call.text(Index + 1) == "nvcc") {
        Each.Args[Index].Text = "MATCHES";
        Each.Args[Index + 1] = {"\"(^|/)nvcc$\""};
      }
  }

  bool mayHoldNvccFlags(StringRef Variable) const {
    return any_of(drop_begin(Each.Args), [&](const DraftArgument &Arg) {
      StringRef Text = Arg.Text;
      return !Arg.Removed &&
             (Text.contains("-Xcompiler") || Text.contains("-options") ||
              any_of(referencesIn(Text), [&](StringRef Other) { return Other != Variable; }));
    });
  }

  /// A variable with no value gives no argument, which these commands need.
  void keepEmptyValues() {
    auto MayVanish = [&](size_t Index) {
      StringRef Text = Call.text(Index);
      return Text.consume_front("${") && Text.consume_back("}") && Job.Emptied.count(Text) &&
             Call.Args[Index].Kind == TokenKind::Unquoted;
    };
    for (size_t Index = Call.find("PROPERTIES") + 2; Index < Count; Index += 2)
      Each.Args[Index].Quoted |= MayVanish(Index);
    std::optional<Assignment> Made = assignmentIn(Call);
    if (Name != "string" || !Made || Made->Literal)
      return;
    // Where the input comes last it may be several arguments, which quotes would join.
    if (Made->Variable + 2 == Count && MayVanish(Count - 1))
      Each.Args.back().Text += " \"\"";
    else if (Count == 3)
      Each.Args[1].Quoted |= MayVanish(1);
  }
};

} // namespace

bool Editing::isInstalled(const Draft &Each) {
  StringRef Path = Each.Owner.Source->Path;
  return Path.contains_insensitive("config") &&
         (Each.Owner.Source->IsTemplate ||
          StringRef(Each.Owner.Source->Text).contains("find_dependency"));
}

void editMessage(Draft &Each, const Editing &Job) {
  if (Each.Original.Name != "message" || Each.Removed || Job.Context.Options.KeepCuda ||
      Job.MendsHip || (!Each.changed() && !tellsOfLack(Each.print())))
    return;
  // One that still shows a value of CUDA's, such as its version, is about CUDA.
  if (!tellsOfLack(Each.print()) && StringRef(Each.print()).contains("${CUDA"))
    return;
  for (DraftArgument &Arg : Each.Args)
    if (Arg.Quoted)
      Arg.Text = inHipsWords(Arg.Text);
}

void editCommand(Draft &Each, Editing &Job) {
  if (!Each.Removed)
    CommandEditor(Each, Job).run();
}

} // namespace hipshift::cmake
