// `verify`: runs the user's build, and says what is wrong with it.

#include "Binaries.h"
#include "BuildLog.h"
#include "BuildPlan.h"
#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "Driver/Commands/Run/Run.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Store/Disk.h"
#include "hipshift/Store/State.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace hipshift {
static Commands detectBuild(const std::string &Root) {
  if (sys::fs::exists(Root + "/CMakeLists.txt"))
    return {{"cmake", "-S", ".", "-B", "build"}, {"cmake", "--build", "build"}};
  if (sys::fs::exists(Root + "/meson.build"))
    return {{"meson", "setup", "build"}, {"ninja", "-C", "build"}};
  if (sys::fs::exists(Root + "/configure"))
    return {{"./configure"}, {"make"}};
  for (StringRef Name : {"GNUmakefile", "makefile", "Makefile"})
    if (sys::fs::exists(Root + "/" + Name))
      return {{"make"}};
  return {};
}

static std::string jobsFlag(const Settings &Given) {
  return "-j" + utostr(Given.Jobs.value_or(hardware_concurrency().compute_thread_count()));
}

/// For `meson setup FOLDER` and `ninja -C FOLDER`.
static void adjustMesonStep(std::vector<std::string> &Step, const Settings &Given,
                            const std::string &BuildFolder, BuildPlan &Plan) {
  if (!BuildFolder.empty())
    Step[2] = Plan.Steps.size() > 2 ? joinPaths(BuildFolder, Step[2]) : BuildFolder;
  if (Step.front() == "ninja")
    return append_values(Step, "-k0", jobsFlag(Given));
  Plan.BuildFolders.push_back(joinPaths(Plan.Root, Step[2]));
  if (!Plan.Architectures.empty())
    Step.push_back("-Dhip_architectures=" + join(Plan.Architectures, ","));
  for (const std::string &Setting : Given.Defines)
    Step.push_back("-D" + Setting);
}

/// A setup script takes its settings from the environment.
static void adjustPythonStep(std::vector<std::string> &Step, const Settings &Given,
                             const BuildPlan &Plan) {
  std::vector<std::string> Variables = Given.Defines;
  if (!Plan.Architectures.empty())
    Variables.push_back("HIP_ARCHITECTURES=" + join(Plan.Architectures, ","));
  if (Given.Jobs)
    Variables.push_back("MAX_JOBS=" + utostr(*Given.Jobs));
  Step.insert(find(Step, "python3"), Variables.begin(), Variables.end());
  if (Step.front() != "env" && !Variables.empty())
    Step.insert(Step.begin(), "env");
}

/// Adds what the user asked for to one of the port's commands.
static void adjustStep(std::vector<std::string> &Step, const Settings &Given,
                       const std::string &BuildFolder, bool NamesArchitectures, BuildPlan &Plan) {
  bool IsCMake = Step.front() == "cmake";
  bool Configures = IsCMake && !is_contained(Step, "--build");
  if (Step.size() > 2 && (Step.front() == "meson" || Step.front() == "ninja"))
    return adjustMesonStep(Step, Given, BuildFolder, Plan);
  if (is_contained(Step, "build_ext"))
    return adjustPythonStep(Step, Given, Plan);
  Configures |= is_contained(Step, "./configure");
  if (!IsCMake && !Configures && Step.front() != "make")
    return;
  auto Option = find(Step, Configures ? "-B" : "--build");
  if (IsCMake && Option != Step.end() && Option + 1 != Step.end()) {
    // A tree may hold several CMake projects, each with a build folder of its own.
    if (!BuildFolder.empty())
      Option[1] = Plan.Steps.size() > 2 ? joinPaths(BuildFolder, Option[1]) : BuildFolder;
    Plan.BuildFolders.push_back(joinPaths(Plan.Root, Option[1]));
  }
  if (!Configures) {
    erase_if(Step, [](StringRef Word) { return Word == "-j" || Word == "--parallel"; });
    Step.push_back(jobsFlag(Given));
  }
  if (IsCMake && !Configures)
    return;
  if (NamesArchitectures)
    Step.push_back(IsCMake ? "-DCMAKE_HIP_ARCHITECTURES=" + join(Plan.Architectures, ";")
                           : "HIP_ARCHITECTURES=" + join(Plan.Architectures, ","));
  // As `-D enable-mpi=yes`, a setting may be one of configure's options.
  for (StringRef Setting : Given.Defines)
    if (bool IsOption = Setting.split('=').first.contains('-'); IsCMake || Configures || !IsOption)
      Step.push_back((IsCMake ? "-D" : IsOption ? "--" : "") + Setting.str());
}

Expected<BuildPlan> planBuild(const Request &Asked, const BuildRecord &Recorded) {
  BuildPlan Plan;
  Plan.Shown = Asked.Inputs.front();
  std::string BuildFolder;
  std::string Rocm;
  for (auto [Named, Resolved] : {std::pair(&std::as_const(Plan.Shown), &Plan.Root),
                                 {&Asked.BuildFolder, &BuildFolder},
                                 {&Asked.Given.RocmPath, &Rocm}})
    if (!Named->empty())
      if (Error Bad = resolvePath(*Named).moveInto(*Resolved))
        return Bad;
  if (!Rocm.empty() && !sys::fs::is_directory(Rocm))
    return usageError("--rocm-path: '" + Asked.Given.RocmPath + "' does not exist");
  if (Error Bad = checkedArchitectures(Asked.Given).moveInto(Plan.Architectures))
    return Bad;
  Plan.Steps = Recorded.Commands.empty() ? detectBuild(Plan.Root) : Recorded.Commands;
  bool IsPython = sys::fs::exists(joinPaths(Plan.Root, SupportFolder) + "/python_build.py");
  if (Plan.Steps.empty() && IsPython && Asked.RunCommand.empty())
    return usageError("'" + Plan.Shown +
                      "' compiles its sources as it runs; name the command with verify --run");
  if (Plan.Steps.empty() && !IsPython)
    return usageError("'" + Plan.Shown + "' has neither a CMakeLists.txt nor a Makefile");
  // A build folder keeps the architectures of the last run, so the port's own are named too.
  if (Plan.Architectures.empty())
    Plan.Architectures = Recorded.Architectures;
  for (std::vector<std::string> &Step : Plan.Steps)
    adjustStep(Step, Asked.Given, BuildFolder, !Plan.Architectures.empty(), Plan);
  // Make goes on after an error, so that one run shows them all, and says where it is.
  Plan.Environment = "export LC_ALL=C MAKEFLAGS=kw; ";
  if (!Rocm.empty())
    Plan.Environment += "export ROCM_PATH=" + shellCommand(Rocm) +
                        "; export HIP_PATH=\"$ROCM_PATH\" PATH=\"$ROCM_PATH/bin:$PATH\" "
                        "CMAKE_PREFIX_PATH=\"$ROCM_PATH:$CMAKE_PREFIX_PATH\"; ";
  return Plan;
}

Expected<bool> runBuild(const BuildPlan &Plan, const Console &Screen) {
  std::string Log = Plan.log();
  if (Error Bad = writeFile(Log, ""))
    return Bad;
  for (std::vector<std::string> Step : Plan.Steps) {
    if (Step.size() > 2 && Step[1] == "--build" &&
        sys::fs::exists(joinPaths(Plan.Root, Step[2]) + "/build.ninja"))
      Step.insert(Step.end(), {"--", "-k0"});
    if (Step.size() > 2 && Step.front() == "meson" &&
        sys::fs::exists(joinPaths(Plan.Root, Step[2]) + "/build.ninja"))
      Step.emplace_back("--reconfigure");
    Screen.tell("Running " + printable(shellCommand(Step)) + "\n");
    std::string Script = "exec </dev/null >>" + shellCommand(Log) + " 2>&1; " + Plan.Environment +
                         shellCommand({"cd", Plan.Root}) + " && " + shellCommand(Step);
    std::string Trouble;
    int Code = sys::ExecuteAndWait("/bin/sh", {"sh", "-c", Script}, {}, {}, 0, 0, &Trouble);
    if (Code < 0)
      return createStringError("cannot run '" + Step.front() + "': " + Trouble);
    if (Code != 0)
      return false;
  }
  return true;
}

static Expected<Exit> explainFailure(const BuildPlan &Plan, const std::string &LogPath,
                                     const Console &Screen) {
  auto Log = readFile(LogPath);
  if (!Log)
    return Log.takeError();
  Expected<Mappings> Tables = Mappings::load();
  if (!Tables)
    return Tables.takeError();
  FileSet Files(Plan.Root);
  std::vector<std::string> Folders = Plan.BuildFolders;
  Folders.push_back(Plan.Root);
  std::vector<Diagnostic> Found =
      explainBuildLog((*Log)->getBuffer(), Folders, *Tables, Plan.Shown, Files);
  if (Found.empty()) {
    constexpr size_t LinesShown = 12;
    Diagnostic &Unknown = Found.emplace_back(
        Diagnostic::about(Severity::Error, Rule::ConfigureError, Plan.Shown,
                          "the build failed in a way that hipshift does not know; its log ends:"));
    SmallVector<StringRef> Lines(split((*Log)->getBuffer().rtrim(), '\n'));
    for (StringRef Line : ArrayRef(Lines).take_back(LinesShown))
      Unknown.note({}, Line);
  }
  Screen.report(Files, Found);
  Screen.tell("\nThe build failed with " + counted(Found.size(), "error") + ". Its log is " +
              printable(LogPath) + "\n");
  return Exit::Failed;
}

/// The binaries that the build made, as opposed to those that the project came with.
static Expected<std::vector<Binary>> findBuilt(const BuildPlan &Plan, const Manifest &Stored) {
  std::set<std::string> Folders{Plan.Root};
  for (const std::string &Folder : Plan.BuildFolders)
    if (!isWithin(Folder, Plan.Root))
      Folders.insert(Folder);
  std::vector<Binary> Built;
  for (const std::string &Folder : Folders) {
    Expected<std::vector<Binary>> Found = findBinaries(Folder);
    if (!Found)
      return Found.takeError();
    append_range(Built, *Found);
  }
  erase_if(Built, [&](const Binary &Each) {
    auto Copied = Stored.Files.find(pathFrom(Plan.Root, Each.Path));
    auto Bytes = MemoryBuffer::getFile(Each.Path);
    if (Copied != Stored.Files.end() && Bytes)
      return digestOf((*Bytes)->getBuffer()) == Copied->second.Digest;
    if (StringRef(Each.Path).contains("/meson-private/"))
      return true;
    // Another build folder in the port holds what some other build made.
    for (StringRef Folder = sys::path::parent_path(Each.Path); isWithin(Folder, Plan.Root);
         Folder = sys::path::parent_path(Folder))
      if (sys::fs::exists(Folder + "/CMakeCache.txt") || sys::fs::exists(Folder + "/build.ninja"))
        return none_of(Plan.BuildFolders, [&](StringRef Ours) { return isWithin(Folder, Ours); });
    return false;
  });
  // Objects count only where they are all that the build makes.
  if (!all_of(Built, [](const Binary &Made) { return Made.IsObject; }))
    erase_if(Built, [](const Binary &Made) { return Made.IsObject; });
  for (Binary &Each : Built)
    if (isWithin(Each.Path, Plan.Root))
      Each.Path = joinPaths(Plan.Shown, pathFrom(Plan.Root, Each.Path));
  return Built;
}

static std::string findFault(const Binary &Built, ArrayRef<std::string> Architectures) {
  if (Built.HasNvidiaCode)
    return "this holds code for NVIDIA GPUs, so nvcc built a part of it; delete old objects, and "
           "make the build call the HIP compiler";
  if (Built.LacksDeviceLink)
    return "this lacks the kernels of its relocatable device code; link it with the HIP compiler "
           "and -fgpu-rdc --hip-link";
  if (Built.RegistersKernels && !Built.HasKernels)
    return "this launches kernels but holds none; link it with the same --offload-arch as its "
           "objects were compiled with";
  for (StringRef Wanted : Architectures)
    if (!Built.Architectures.empty() && !Built.Architectures.count(Wanted.split(':').first.str()))
      return "this holds code for " + join(Built.Architectures, ", ") + " but not for " +
             Wanted.str() + "; delete the old objects, or find where the build names its own GPU";
  return {};
}

static Expected<bool> definesKernels(const std::string &Root) {
  Expected<Discovery> Found = discoverTree(Root, {{}, "", {}, /*KeptIgnored=*/{"*"}});
  if (!Found)
    return Found.takeError();
  return any_of(Found->Files, [](const File &Each) {
    return Each.isCode() && StringRef(Each.Text).contains("__global__ ");
  });
}

static Expected<Exit> checkPrograms(const BuildPlan &Plan, const Manifest &Stored,
                                    const Console &Screen) {
  Expected<std::vector<Binary>> Built = findBuilt(Plan, Stored);
  if (!Built)
    return Built.takeError();
  std::vector<Diagnostic> Faults;
  std::string Listing;
  for (const Binary &Each : *Built) {
    if (std::string Fault = findFault(Each, Plan.Architectures); !Fault.empty())
      Faults.push_back(Diagnostic::about(Severity::Error, Rule::NoDeviceCode, Each.Path, Fault));
    Listing += "  " + printable(Each.Path) + ": " +
               (Each.Architectures.empty() ? "host code only" : join(Each.Architectures, ", ")) +
               "\n";
  }
  bool AnyKernels =
      any_of(*Built, [](const Binary &Each) { return Each.HasKernels || Each.CompilesAtRunTime; });
  Expected<bool> NeedsKernels = Faults.empty() && !AnyKernels ? definesKernels(Plan.Root) : false;
  if (!NeedsKernels)
    return NeedsKernels.takeError();
  if (*NeedsKernels)
    Faults.push_back(Diagnostic::about(
        Severity::Error, Rule::NoDeviceCode, Plan.Shown,
        "the sources have kernels, but nothing that the build made holds one; switch the "
        "project's GPU path on, with -D NAME=VALUE"));
  Screen.report({}, Faults);
  Screen.tell((Faults.empty() ? "The port builds.\n" : "\nThe port builds, but is not right.\n") +
              Listing);
  return Faults.empty() ? Exit::Done : Exit::Failed;
}

Expected<Exit> judgeBuild(const BuildPlan &Plan, bool Succeeded, const Manifest &Stored,
                          const Console &Screen) {
  return Succeeded ? checkPrograms(Plan, Stored, Screen) : explainFailure(Plan, Plan.log(), Screen);
}

void cleanBeforeNinja(BuildPlan &Plan) {
  for (auto Step = Plan.Steps.begin(); Step != Plan.Steps.end(); ++Step)
    if (Step->size() > 2 && Step->front() == "ninja")
      Step = Plan.Steps.insert(Step, {"ninja", "-C", (*Step)[2], "-t", "clean"}) + 1;
}

/// Makes Clang add line tables, whatever the build system.
static Error addLineTables(BuildPlan &Plan, bool Rebuild) {
  Plan.Environment +=
      "export CCC_OVERRIDE_OPTIONS=\"# ^-gline-tables-only $CCC_OVERRIDE_OPTIONS\"; ";
  bool IsConfigured =
      any_of(Plan.Steps, [](const auto &Step) { return is_contained(Step, "./configure"); });
  for (std::vector<std::string> &Step : Plan.Steps)
    // With -B, make would also run Automake and configure again and again.
    if (Rebuild && Step.front() == "make" && !IsConfigured)
      Step.emplace_back("-B");
    else if (Rebuild && is_contained(Step, "build_ext"))
      Step.insert(find(Step, "build_ext"), {"clean", "--all"});
    else if (Rebuild && Step.front() == "cmake" && is_contained(Step, "--build"))
      Step.emplace_back("--clean-first");
  if (Rebuild)
    cleanBeforeNinja(Plan);
  return Rebuild && IsConfigured ? touchSources(Plan.Root) : Error::success();
}

Expected<Exit> runVerify(const Request &Asked) {
  Console Screen(Asked);
  const std::string &Folder = Asked.Inputs.front();
  Expected<FolderLock> Lock = lockFolder(Folder, Screen);
  if (!Lock)
    return Lock.takeError();
  Expected<State> Stored = State::open(Folder);
  if (!Stored)
    return Stored.takeError();
  Expected<BuildPlan> Plan = planBuild(Asked, Stored->Data.Build);
  if (!Plan)
    return Plan.takeError();
  if (Plan->Steps.empty())
    return runPorted(Asked, {"/bin/sh", "-c", Asked.RunCommand}, Plan->Root);
  // This file says that everything built so far has line tables.
  std::string Marker = Folder + "/" + StateFolder.str() + "/line-tables";
  if (!Asked.RunCommand.empty()) {
    if (Error Bad = addLineTables(*Plan, !sys::fs::exists(Marker)))
      return Bad;
  } else if (std::error_code Failed = sys::fs::remove(Marker)) {
    return createFileError(Marker, Failed);
  }
  Expected<bool> Succeeded = runBuild(*Plan, Screen);
  if (!Succeeded)
    return Succeeded.takeError();
  Expected<Exit> Verdict = judgeBuild(*Plan, *Succeeded, Stored->Data, Screen);
  if (!Verdict || *Verdict != Exit::Done || Asked.RunCommand.empty())
    return Verdict;
  if (Error Bad = writeFile(Marker, ""))
    return Bad;
  return runPorted(Asked, {"/bin/sh", "-c", Asked.RunCommand},
                   Plan->BuildFolders.size() == 1 ? Plan->BuildFolders.front() : Plan->Root);
}

} // namespace hipshift
