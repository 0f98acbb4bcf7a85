// Puts answers in the place of the commands and conditions that ask about the toolkit.

#include "Build/CMake/Answers.h"
#include "Editor.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

class QuestionEditor : CommandPass {
public:
  using CommandPass::CommandPass;

  void run() {
    if (Call.isBlockClause())
      return editPathTests();
    List Args;
    for (const Argument &Arg : Call.Args)
      Args.push_back(Arg.Text.str());
    auto Computed = Job.ComputedNames.find(Call.Where);
    if (Computed != Job.ComputedNames.end())
      return answerComputed(Args, Computed->second);
    if (std::optional<Answer> Known = answerOf(Name, Args, Each.Owner, Job.Tree, Vendor::Amd))
      return write(*Known);
    if (Name == "pkg_check_modules")
      for (size_t Index : seq<size_t>(1, Count))
        Each.Args[Index].Removed = toolkitModule(Call.text(Index), Tables).has_value();
  }

private:
  void write(const Answer &Known) {
    Each.Removed = true;
    // The check commands leave their results in the cache, where every folder sees them.
    StringRef Scope = Name == "file" || Name.starts_with("try_") ? "" : " CACHE INTERNAL \"\"";
    for (const auto &[Variable, Value] : Known.Variables)
      Each.After.push_back(("set(" + Variable + " " + quote(Value) + Scope + ")").str());
    if (!Known.Target.empty())
      append_values(Each.After, "if(NOT TARGET " + Known.Target + ")",
                    "  add_library(" + Known.Target + " INTERFACE IMPORTED GLOBAL)", "endif()");
    if (Known.IsGuess)
      Job.Out.warning(
          Rule::CmakeProbe, Call.NameSpan,
          Known.IsNvidiaOnly
              ? "this probe needs CUDA, so it now fails to run, as on a machine with no "
                "GPU; if the build needs what it prints, set that by hand"
              : "this probe needs CUDA, so it is not run; its results are now those of "
                "a machine with one GPU of generation 8.0");
  }

  /// A loop or a function asks for several names, and only CMake knows when it is one of these.
  void answerComputed(Values Args, const std::set<std::string> &Names) {
    List Computed, Patterns;
    size_t Result = Name.starts_with("find_") ? 0 : Name.contains("include") ? 1 : Count - 1;
    for (auto [Index, Arg] : enumerate(
             Args.take_until([](StringRef Word) { return Word == "HINTS" || Word == "PATHS"; })))
      if (Index != Result && StringRef(Arg).contains("${"))
        Computed.push_back(Arg);
    for (const std::string &Wanted : Names)
      Patterns.push_back(join(split(Wanted, '.'), "[.]"));
    editNames(Each, Job);
    std::string Original = Each.print();
    Each.replaceBy("if(\"" + joinList(Computed) + "\" MATCHES \"(^|;)(" + join(Patterns, "|") +
                   ")(;|$)\")");
    // The port links the libraries that the sources call, so the runtime can stand for any.
    StringRef Found = Name == "find_library"      ? " amdhip64)"
                      : Name.starts_with("find_") ? " hip/hip_runtime.h)"
                                                  : " TRUE CACHE INTERNAL \"\")";
    append_values(
        Each.After,
        ("  " + (Name.starts_with("find_") ? Name : "set") + "(" + Args[Result] + Found).str(),
        "else()", "  " + Original, "endif()");
  }

  void editPathTests() {
    for (size_t Index = 1; Index < Count; ++Index) {
      if (!is_contained({"EXISTS", "IS_DIRECTORY", "IS_EXECUTABLE"}, Call.text(Index - 1)))
        continue;
      StringRef Path = Call.text(Index);
      std::optional<Probed> Known = probePath(Path, Job.Tree, Vendor::Amd);
      if (!Known || !Known->Found)
        continue;
      if (!Aliased) {
        Each.Args[Index - 1].Text = "EXISTS";
        Each.Args[Index] = {"${HIPSHIFT_ROCM}", true};
      } else if (Index < 3 || Call.text(Index - 3) != "HIPSHIFT_ROCM") {
        // A condition cannot stand under the switch.
        Each.Args[Index - 1].Text.insert(0, "(HIPSHIFT_ROCM OR ");
        Each.Args[Index] = {Job.Context.Files.text(Call.Args[Index].Where).str() + ")"};
        Each.ForBoth = true;
      }
    }
  }
};

} // namespace

void editQuestions(Draft &Each, Editing &Job) {
  if (!Each.Removed)
    QuestionEditor(Each, Job).run();
}

} // namespace hipshift::cmake
