// The passes that edit a command for HIP.
//
// Both kinds of port share them. Where the module can give a CUDA name its HIP meaning at configure
// time, a port that keeps CUDA leaves the name and notes an alias; every other edit is made, and
// ends up under the switch.

#ifndef HIPSHIFT_BUILD_CMAKE_EDITOR_H
#define HIPSHIFT_BUILD_CMAKE_EDITOR_H

#include "Build/CMake/Evaluate/Interpreter.h"
#include "Draft.h"
#include "NameUses.h"
#include "hipshift/Build/Build.h"

namespace hipshift::cmake {

/// What the edited files ask of the module.
struct ModuleNeeds {
  std::set<std::string> Aliases; ///< Variables, targets and commands that keep CUDA's names.
  bool Commands = false;         ///< The stand-ins for FindCUDA's commands.
  bool Translator = false;       ///< Some flag of nvcc's can be translated only by CMake.
  bool Nvcc = false;             ///< The stand-in for nvcc itself.
  std::vector<std::string> Architectures;  ///< Those that a FindHIP build named.
  std::vector<std::string> ExpectsKernels; ///< The tops that compile device code into a target.
  /// The commands as the HIP build reads them. Absent if the project needs the full module.
  std::optional<std::vector<std::string>> Text;

  /// The argument that runs the stand-in for nvcc.
  DraftArgument nvcc() {
    Nvcc = true;
    return {"${HIPSHIFT_NVCC}"};
  }
};

struct Editing {
  const BuildContext &Context;
  const Workspace &Tree;
  const NameUses &Known;
  ModuleNeeds &Needs;
  Findings &Out;
  /// The build is for HIP already, but does not link its device code.
  bool MendsHip = false;
  /// The commands that look for the toolkit before C or C++ is enabled.
  std::set<Span> EarlySearches = {};
  /// The commands that write CUDA code for the build to compile, which are reported as errors.
  std::set<Span> CompiledWrites = {};
  /// By command, the toolkit's names that it looks for without spelling them.
  std::map<Span, std::set<std::string>> ComputedNames = {};
  /// Variables that may have no value now, because their flags are gone.
  NameSet Emptied = {};
  /// The module will be the short one, which translates no flags.
  bool Short = false;

  /// An installed package's configuration, which runs where there is no module.
  static bool isInstalled(const Draft &Each);
  /// May this command keep the CUDA names that have aliases?
  bool aliased(const Draft &Each) const { return Context.Options.KeepCuda && !isInstalled(Each); }
};

/// What each pass has at hand for the command that it edits.
class CommandPass {
public:
  CommandPass(Draft &Each, Editing &Job)
      : Each(Each), Call(Each.Original), Name(Call.Name), Count(Call.Args.size()), Job(Job),
        Tables(Job.Context.Tables), Aliased(Job.aliased(Each)) {}

protected:
  Draft &Each;
  const Command &Call;
  llvm::StringRef Name;
  size_t Count; ///< Of its arguments.
  Editing &Job;
  const Mappings &Tables;
  bool Aliased;
};

/// Translates nvcc's flags. It must be the first pass, and have seen every command before the next.
void editFlags(Draft &Each, Editing &Job);
/// Answers the commands and conditions that test for a part of the toolkit.
void editQuestions(Draft &Each, Editing &Job);
/// Edits the commands that look for the toolkit or a part of it.
void editSearches(Draft &Each, Editing &Job);
/// Edits the commands that run programs: custom steps and probes.
void editPrograms(Draft &Each, Editing &Job);
/// Edits languages, properties, assignments and FindCUDA's commands.
void editCommand(Draft &Each, Editing &Job);
/// Edits what any argument may hold: variables, targets, toolkit paths and libraries.
void editNames(Draft &Each, Editing &Job);
/// Rewords a message that now tells of HIP. It must be the last pass.
void editMessage(Draft &Each, const Editing &Job);

/// Edits CMakePresets.json.
void editPresets(const File &Presets, Editing &Job);

/// The short form of hipshift/Hipshift.cmake, if that does all that the project needs.
std::optional<std::string> shortModule(const BuildContext &Context, const ModuleNeeds &Needs);
/// Adds hipshift/Hipshift.cmake and the parts that it includes.
void addModule(const BuildContext &Context, const ModuleNeeds &Needs, Findings &Out);

} // namespace hipshift::cmake

#endif
