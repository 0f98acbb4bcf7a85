// The commands that ask about the toolkit, which get the answers that the port gives them.

#include "Build/CMake/Answers.h"
#include "Build/Make/Programs.h"
#include "Configuration.h"
#include "hipshift/Build/ToolkitPaths.h"

using namespace llvm;

namespace hipshift::cmake {

/// The arguments that say what is looked for.
static Values namesIn(StringRef Command, Values Args) {
  if (is_contained({"find_library", "find_path", "find_file", "find_program"}, Command))
    return Args.drop_front().take_until([](StringRef Word) {
      return is_contained({"HINTS", "PATHS", "PATH_SUFFIXES", "DOC"}, Word);
    });
  bool Checks = Command.starts_with("check_include_") ||
                (Command.starts_with("check_") && Command.ends_with("_exists"));
  return Args.take_front(Checks);
}

void ask(const Command &Call, Values Args, const Workspace &Tree, Interpreter &State,
         Configuration &Out) {
  const Vendor Machine = Out.machineAt(Call.NameSpan);
  auto Note = [&](bool IsNvidiaOnly) {
    if (IsNvidiaOnly)
      Out.NvidiaProbes.insert(Call.NameSpan);
  };
  for (const std::string &Name : namesIn(Call.Name, Args)) {
    std::optional<Probed> Known = probeName(Name, Tree.Tables, Machine);
    if (Call.Name == "find_program")
      Known = make::programNamed(Name) == make::Program::GpuQuery ? std::optional(Probed{true})
                                                                  : std::nullopt;
    if (!Known)
      continue;
    Note(Known->IsNvidiaOnly);
    if (!Known->IsNvidiaOnly && !Call.has(Name) && Call.Name != "find_program")
      Out.ComputedNames[Call.Where].insert(Name);
    if (Known->Found && StringRef(Call.Name).starts_with("find_"))
      State.setCache(
          Args[0],
          (UsualToolkitRoot + (Call.Name == "find_path" ? "/include" : "/lib64/" + Name)).str());
  }
  for (const std::string &Word : Args)
    if (StringRef(Word).starts_with("CUDA::") && !Call.has(Word) &&
        any_of(Call.Args, [](const Argument &Arg) { return Arg.Text.contains("CUDA::${"); }))
      Out.ComputedTargets.insert(Word);
  if (std::optional<Answer> Known =
          answerOf(Call.Name, Args, Tree.All.at(Call.Where.File), Tree, Machine)) {
    Note(Known->IsNvidiaOnly);
    for (const auto &[Variable, Value] : Known->Variables)
      State.set(Variable, Value);
  }
}

} // namespace hipshift::cmake
