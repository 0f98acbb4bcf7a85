#include "Run.h"
#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Paths.h"
#include "Process.h"
#include "SimulatorLog.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Report/Reports.h"
#include "hipshift/Simulator/Channel.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace hipshift {

/// HIP reaches every AMD GPU through this device.
static bool hasGpu() { return sys::fs::can_write("/dev/kfd"); }

static std::string redirectLibrary() {
  std::string Executable = sys::fs::getMainExecutable("hipshift", nullptr);
  return joinPaths(sys::path::parent_path(Executable), "../lib/hipshift/simulator/redirect.so");
}

/// Nothing, if the simulator can run here.
static std::string whyNoSimulator(const std::string &Redirect) {
  if (!sys::fs::exists(Redirect))
    return "this hipshift has no simulator: " + Redirect + " is missing";
  if (StringRef(Redirect).contains(':'))
    return "the simulator cannot be loaded from a path with a colon: " + Redirect;
  if (!sys::getHostCPUFeatures().lookup("avx2"))
    return "the simulator needs a processor with AVX2";
  return {};
}

static Expected<std::set<Rule>> allowedRules(const Settings &Given) {
  std::set<Rule> Allowed;
  for (const std::string &Name : Given.Allowed) {
    std::optional<Rule> Id = findRule(Name);
    if (!Id || Id == Rule::NotSimulated)
      return usageError("--allow: '" + Name + (Id ? "' cannot be silenced" : "' is no rule"));
    Allowed.insert(*Id);
  }
  return Allowed;
}

static Error setUpSimulator(const Request &Asked, const std::string &Redirect, StringRef Log,
                            Invocation &Call) {
  std::string Auditors = sys::Process::GetEnv("LD_AUDIT").value_or("");
  Call.Variables["LD_AUDIT"] = Auditors.empty() ? Redirect : Redirect + ":" + Auditors;
  Call.Variables[sim::LogVariable] = Log;
  if (Asked.Given.Jobs)
    Call.Variables[sim::JobsVariable] = utostr(*Asked.Given.Jobs);
  if (Asked.Unchecked)
    Call.Variables[sim::UncheckedVariable] = "1";
  const std::vector<std::string> &Gpus = Asked.Given.Architectures;
  if (Gpus.empty())
    return Error::success();
  auto Simulated = find_if(
      Gpus, [](StringRef Gpu) { return is_contained(sim::SimulatedGpus, Gpu.split(':').first); });
  if (Simulated == Gpus.end())
    return usageError("the simulator has no " + join(Gpus, " and no ") + "; it has " +
                      join(ArrayRef(sim::SimulatedGpus), ", "));
  Call.Variables[sim::GpuVariable] = StringRef(*Simulated).split(':').first;
  return Error::success();
}

static Error writeSarif(const Request &Asked, const Port &Found) {
  if (Asked.SarifFile.empty())
    return Error::success();
  std::string Text;
  raw_string_ostream Out(Text);
  printSarifReport(Out, Found);
  return writeNamedFile(Asked.SarifFile, Text);
}

static Exit concludeRun(ArrayRef<Diagnostic> Found, int Status, const Console &Screen) {
  size_t Faults =
      count_if(Found, [](const Diagnostic &Made) { return Made.Id != Rule::NotSimulated; });
  if (Faults)
    Screen.tell("\nThe simulator found " + counted(Faults, "fault") + ".\n");
  return Faults ? Exit::ManualWork : Found.empty() ? static_cast<Exit>(Status) : Exit::CannotTell;
}

static Expected<Exit> simulate(const Request &Asked, Invocation Call) {
  Console Screen(Asked);
  Expected<std::set<Rule>> Allowed = allowedRules(Asked.Given);
  if (!Allowed)
    return Allowed.takeError();
  Expected<std::string> Root = resolvePath(".");
  if (!Root)
    return Root.takeError();
  SmallString<128> LogPath;
  if (std::error_code Failed = sys::fs::createTemporaryFile("hipshift-run", "log", LogPath))
    return createStringError("cannot make a temporary file: " + Failed.message());
  FileRemover Remover(LogPath);
  std::string Redirect = redirectLibrary();
  if (Error Bad = setUpSimulator(Asked, Redirect, joinPaths(*Root, LogPath), Call))
    return Bad;
  if (std::string Reason = whyNoSimulator(Redirect); !Reason.empty()) {
    Screen.report({}, Diagnostic::about(Severity::Error, Rule::NotSimulated, "", Reason));
    return Exit::CannotTell;
  }

  SimulatorLog Log(LogPath.str().str(), *Root, *Allowed, Screen);
  std::string Trouble;
  auto Follow = [&] {
    if (Trouble.empty())
      Trouble = toString(Log.showNews());
  };
  Expected<int> Status = runAndWatch(Call, Follow);
  if (!Status)
    return Status.takeError();
  Follow();
  Log.clearProgress();
  if (!Trouble.empty())
    return createStringError("cannot read the simulator's findings: " + Trouble);
  if (Error Bad = writeSarif(Asked, Log.found()))
    return Bad;
  return concludeRun(Log.found().Diagnostics, *Status, Screen);
}

Expected<Exit> runPorted(const Request &Asked, std::vector<std::string> Command,
                         const std::string &Folder) {
  if (classifyName(Asked.SarifFile).Kind != FileKind::Other && sys::fs::exists(Asked.SarifFile))
    return usageError("the report would overwrite '" + Asked.SarifFile + "'; name another file");
  Invocation Call{std::move(Command), Folder, {}};
  // Only the simulator writes a report, so asking for one chooses it.
  bool WantsSimulator = Asked.Simulate || !Asked.SarifFile.empty();
  if (WantsSimulator && !Asked.Emulator.empty())
    return usageError("--emulator goes with neither --simulate nor --sarif");
  if (WantsSimulator || (Asked.Emulator.empty() && !hasGpu()))
    return simulate(Asked, std::move(Call));

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Emulator;
  cl::TokenizeGNUCommandLine(Asked.Emulator, Saver, Emulator);
  Call.Words.insert(Call.Words.begin(), Emulator.begin(), Emulator.end());
  Expected<int> Status = runAndWatch(Call, [] {});
  if (!Status)
    return Status.takeError();
  return static_cast<Exit>(*Status);
}

Expected<Exit> runRun(const Request &Asked) {
  if (Asked.Inputs.empty())
    return usageError("no command was given; write it as in 'hipshift run -- ./app'");
  return runPorted(Asked, Asked.Inputs, "");
}

} // namespace hipshift
