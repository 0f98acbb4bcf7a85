// `port --verify`: ports, builds, and ports again with what the build showed, until nothing
// changes.

#include "BuildWatcher.h"
#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Convert/Conversion.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Store/Disk.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr unsigned MostBuilds = 4;

class VerifiedPort {
public:
  VerifiedPort(const Request &Asked, Settings Chosen, std::string Scratch)
      : Next(Asked), Chosen(std::move(Chosen)), Scratch(std::move(Scratch)), Screen(Asked),
        Folder(Asked.InPlace ? Asked.Inputs.front() : Asked.Output) {
    Next.Verify = false;
  }

  Expected<Exit> run() {
    for (unsigned Builds = 1; Builds <= MostBuilds && !Settled; ++Builds) {
      Expected<Exit> Ported = portSilently(/*OnlyAsk=*/false);
      if (!Ported)
        return Ported;
      // A file that cannot be read, merged or written comes before any build.
      if (*Ported == Exit::Failed)
        return joinExits(runPort(Next), Exit::Failed);
      if (Error Bad = buildAndLearn(Scratch + "/" + std::to_string(Builds)))
        return Bad;
      Expected<Exit> Compared = portSilently(/*OnlyAsk=*/true);
      if (!Compared)
        return Compared;
      Settled = *Compared != Exit::OutOfDate;
    }
    return conclude();
  }

private:
  static Expected<Exit> joinExits(Expected<Exit> First, Exit Second) {
    if (!First || *First == Exit::Failed || Second == Exit::Done)
      return First;
    return Second;
  }

  /// Only the last port speaks, since the earlier ones know less.
  Expected<Exit> portSilently(bool OnlyAsk) const {
    Request Silent = Next;
    Silent.Silent = true;
    Silent.Check = OnlyAsk;
    return runPort(Silent);
  }

  Error buildAndLearn(const std::string &Own) {
    if (std::error_code Failed = sys::fs::create_directory(Own))
      return createFileError(Own, Failed);
    Expected<FolderLock> Lock = lockFolder(Folder, Screen);
    if (!Lock)
      return Lock.takeError();
    Expected<State> Stored = State::open(Folder);
    if (!Stored)
      return Stored.takeError();
    Request Build;
    Build.Inputs = {Folder};
    Build.Given.Jobs = Chosen.Jobs;
    Build.Given.RocmPath = Chosen.RocmPath;
    if (Error Bad = planBuild(Build, Stored->Data.Build).moveInto(Plan))
      return Bad;
    if (Error Bad = watchBuild(Plan, Own))
      return Bad;
    if (Error Bad = runBuild(Plan, Screen).moveInto(Succeeded))
      return Bad;
    Expected<std::vector<Compile>> Compiles = readCompiles(Plan, Own);
    if (!Compiles)
      return Compiles.takeError();
    return learn(std::move(*Compiles), Own + "/compile_commands.json");
  }

  bool isOfProject(StringRef Source) const {
    return isWithin(Source, Plan.Root) &&
           sys::fs::exists(joinPaths(Next.Inputs.front(), pathFrom(Plan.Root, Source))) &&
           none_of(Plan.BuildFolders, [&](StringRef Built) { return isWithin(Source, Built); });
  }

  Error learn(std::vector<Compile> Compiles, const std::string &List) {
    Foreign.clear();
    for (const Compile &Command : Compiles)
      // CMake also lists what its default build leaves out. A build's probes are gone by now.
      if (!isOfProject(Command.Source) && sys::fs::is_regular_file(Command.Source) &&
          (!Succeeded || Plan.BuildFolders.empty() || sys::fs::exists(Command.Output)))
        Foreign.insert(Command.Source);
    erase_if(Compiles, [&](const Compile &Command) { return !isOfProject(Command.Source); });
    if (Compiles.empty())
      return Error::success();
    Next.Given.BuiltIn = Plan.Root;
    Next.Given.BuiltCommands = List;
    return writeCompiles(Compiles, List);
  }

  /// The sources that the build wrote or fetched, and that a port would change.
  Expected<std::vector<Diagnostic>> findForeignCuda() const {
    std::vector<Diagnostic> Found;
    if (Foreign.empty() || is_contained(Chosen.Allowed, nameOf(Rule::ForeignSource)))
      return Found;
    Request Trial;
    Trial.Inputs = {Foreign.begin(), Foreign.end()};
    Trial.NoConfig = true;
    Trial.Given.Mappings = Chosen.Mappings;
    Trial.Given.Architectures = Chosen.Architectures;
    Expected<Conversion> Converted = convertFiles(Trial, Screen, /*LexicalByDefault=*/true);
    if (!Converted)
      return Converted.takeError();
    // The build shows whether a missing include matters, and under --keep-cuda aliases do the
    // renaming.
    std::set<FileId> Changed;
    for (const Change &Made : Converted->Made.Changes)
      if (any_of(Made.Edits, [](const Edit &Part) { return Part.Where.size() > 0; }) &&
          !(Succeeded && Chosen.KeepCuda.value_or(false) && Made.Kind == ChangeKind::Rename))
        Changed.insert(Made.Edits.front().Where.File);
    for (FileId Id : Changed) {
      StringRef Path = Converted->Made.Files[Id].DisplayPath;
      Found.push_back(Diagnostic::about(
          Severity::Error, Rule::ForeignSource,
          isWithin(Path, Plan.Root) ? joinPaths(Plan.Shown, pathFrom(Plan.Root, Path)) : Path.str(),
          "the build generates or fetches this source, and it is CUDA that is not ported; port "
          "what it is made from, or port a copy and make the build use that"));
    }
    return Found;
  }

  Expected<Exit> conclude() {
    Expected<std::vector<Diagnostic>> Left = findForeignCuda();
    if (!Left)
      return Left.takeError();
    if (!Settled)
      Left->push_back(
          Diagnostic::about(Severity::Error, Rule::Unchecked, Folder,
                            "the port still changed after " + std::to_string(MostBuilds) +
                                " builds, so its last edits are not built; run 'hipshift verify'"));
    Expected<Exit> Ported = runPort(Next);
    if (!Ported)
      return Ported;
    Screen.report({}, *Left);
    Expected<State> Stored = State::open(Folder);
    if (!Stored)
      return Stored.takeError();
    Expected<Exit> Built = Settled ? judgeBuild(Plan, Succeeded, Stored->Data, Screen) : Exit::Done;
    if (!Built || *Built != Exit::Done)
      return Built;
    return joinExits(std::move(Ported), Left->empty() ? Exit::Done : Exit::ManualWork);
  }

  Request Next; ///< For a plain port, with all that is known so far.
  Settings Chosen;
  std::string Scratch;
  Console Screen;
  std::string Folder;
  /// Of the latest build.
  BuildPlan Plan;
  bool Succeeded = false;
  std::set<std::string> Foreign;
  bool Settled = false;
};

} // namespace

Expected<Exit> runVerifiedPort(const Request &Asked) {
  if (Asked.Diff || Asked.Check)
    return usageError(Twine("--verify builds the port, so it does not go with ") +
                      (Asked.Diff ? "--diff" : "--check"));
  Expected<Settings> Chosen = loadSettings(Asked, Asked.Inputs.front(), /*Upwards=*/false);
  if (!Chosen)
    return Chosen.takeError();
  SmallString<128> Scratch;
  if (std::error_code Failed = sys::fs::createUniqueDirectory("hipshift-verify", Scratch))
    return createFileError("a temporary folder", Failed);
  Expected<Exit> Done = VerifiedPort(Asked, std::move(*Chosen), std::string(Scratch)).run();
  if (std::error_code Failed = sys::fs::remove_directories(Scratch); Failed && Done)
    return createFileError(Scratch, Failed);
  return Done;
}

} // namespace hipshift
