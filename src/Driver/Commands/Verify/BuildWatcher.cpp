#include "BuildWatcher.h"
#include "hipshift/Build/CompileCommands.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;

namespace hipshift {

static bool usesCMake(const BuildPlan &Plan) { return Plan.Steps.front().front() == "cmake"; }

/// Make compiles only what is out of date, and a compile that does not happen teaches nothing.
Error touchSources(const std::string &Root) {
  DiscoverOptions Everything;
  Everything.KeptIgnored = {"*"};
  Expected<Discovery> Found = discoverTree(Root, Everything);
  if (!Found)
    return Found.takeError();
  for (const File &Source : Found->Files)
    if (std::string Path = Found->Files.absolutePath(Source.Path);
        Source.Kind < FileKind::Header && !Source.IsTemplate &&
        utimensat(AT_FDCWD, Path.c_str(), nullptr, AT_SYMLINK_NOFOLLOW) != 0)
      return createFileError(Path, errnoAsErrorCode());
  return Error::success();
}

Error watchBuild(BuildPlan &Plan, const std::string &Scratch) {
  if (usesCMake(Plan)) {
    for (std::vector<std::string> &Step : Plan.Steps)
      if (Step.front() == "cmake" && !is_contained(Step, "--build"))
        Step.emplace_back("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    return Error::success();
  }
  if (std::error_code Failed = sys::fs::create_directory(Scratch + "/commands"))
    return createFileError(Scratch, Failed);
  // Meson lists the host compiler's commands itself, and would keep the path of a stand-in.
  bool UsesMeson = Plan.Steps.front().front() == "meson";
  for (StringRef Name : {"cc", "c++", "gcc", "g++", "clang", "clang++"})
    if (!UsesMeson && sys::findProgramByName(Name))
      if (Error Bad = writeFile(Scratch + "/bin/" + Name.str(),
                                resource("mappings/build/recording-compiler"), {0755}))
        return Bad;
  Plan.Environment += "export HIPSHIFT_RECORD=" + shellCommand(Scratch + "/commands") +
                      " PATH=" + shellCommand(Scratch + "/bin") + ":\"$PATH\"; ";
  return touchSources(Plan.Root);
}

/// A record is the folder and the words of one command, each with a zero byte after it.
static Error readRecords(const std::string &Folder, std::vector<ListedCommand> &Commands) {
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Folder, Failed), End; !Failed && Entry != End;
       Entry.increment(Failed)) {
    auto Record = readFile(Entry->path());
    if (!Record)
      return Record.takeError();
    SmallVector<StringRef> Words(split((*Record)->getBuffer(), '\0'));
    if (Words.size() > 2)
      Commands.push_back({Words.front().str(), {}, {Words.begin() + 1, Words.end() - 1}});
  }
  return Failed ? createFileError(Folder, Failed) : Error::success();
}

/// Every check finds the support headers by itself. A compiler also searches the folders that its
/// environment names, and a check does so only when told.
static void makeExplicit(const BuildPlan &Plan, Language Lang, std::vector<std::string> &Words) {
  for (size_t Index = Words.size(); Index-- > 0;)
    if (StringRef Folder = Words[Index]; Folder.consume_front("-idirafter") && !Folder.empty() &&
                                         sys::fs::equivalent(Folder, Plan.Root))
      Words.erase(Words.begin() + static_cast<ptrdiff_t>(Index));
    else if (Words[Index] == "-idirafter" && Index + 1 < Words.size() &&
             sys::fs::equivalent(Words[Index + 1], Plan.Root))
      Words.erase(Words.begin() + static_cast<ptrdiff_t>(Index),
                  Words.begin() + static_cast<ptrdiff_t>(Index) + 2);
  for (const char *Variable :
       {"CPATH", Lang == Language::C ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH"}) {
    std::string Folders = sys::Process::GetEnv(Variable).value_or("");
    for (StringRef Folder : split(Folders, ':'))
      if (!Folders.empty())
        append_values(Words, "-I", Folder.empty() ? "." : Folder.str());
  }
}

Expected<std::vector<Compile>> readCompiles(const BuildPlan &Plan, const std::string &Scratch) {
  Expected<Mappings> Tables = Mappings::load();
  if (!Tables)
    return Tables.takeError();
  std::vector<ListedCommand> Commands;
  if (!usesCMake(Plan))
    if (Error Bad = readRecords(Scratch + "/commands", Commands))
      return Bad;
  // A configuration that failed leaves no list.
  for (const std::string &Folder : Plan.BuildFolders)
    if (std::string List = Folder + "/compile_commands.json"; sys::fs::exists(List))
      if (Error Bad = listCompileCommands(List, Commands))
        return Bad;

  std::vector<Compile> Compiles;
  for (const ListedCommand &Command : Commands) {
    // With these, a compiler only lists dependencies or preprocesses.
    if (any_of(Command.Words,
               [](StringRef Word) { return Word == "-M" || Word == "-MM" || Word == "-E"; }))
      continue;
    CompileCommand Line = readCompileCommand(ArrayRef(Command.Words).drop_front(), FlagDialect::Gcc,
                                             Command.Folder, *Tables);
    for (const CompileCommand::Input &Input : Line.Inputs) {
      if (!Input.Lang || (!Command.File.empty() && joinPaths(Command.Folder, Input.Path) !=
                                                       joinPaths(Command.Folder, Command.File)))
        continue;
      Compile &New = Compiles.emplace_back(
          Compile{Command.Folder, {}, joinPaths(Command.Folder, Line.Output), Command.Words});
      if (Error Bad = resolvePath(joinPaths(Command.Folder, Input.Path)).moveInto(New.Source))
        return Bad;
      makeExplicit(Plan, *Input.Lang, New.Words);
    }
  }
  llvm::sort(Compiles, [](const Compile &A, const Compile &B) {
    return std::tie(A.Source, A.Folder, A.Words) < std::tie(B.Source, B.Folder, B.Words);
  });
  return Compiles;
}

Error writeCompiles(ArrayRef<Compile> Compiles, const std::string &Path) {
  json::Array Entries;
  for (const Compile &Command : Compiles) {
    json::Array Words;
    for (const std::string &Word : Command.Words)
      Words.push_back(json::fixUTF8(Word));
    Entries.push_back(json::Object{{"directory", json::fixUTF8(Command.Folder)},
                                   {"file", json::fixUTF8(Command.Source)},
                                   {"arguments", std::move(Words)}});
  }
  std::string Text;
  raw_string_ostream(Text) << json::Value(std::move(Entries));
  return writeFile(Path, Text);
}

} // namespace hipshift
