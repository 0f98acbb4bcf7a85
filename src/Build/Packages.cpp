#include "Packages.h"
#include "Build/CMake/Syntax/Syntax.h"
#include "SidePrograms.h"
#include "Tables.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift {
namespace {

using Folders = InstalledPackages::Folders;

bool onlyAsks(SideProgram Kind, ArrayRef<std::string> Arguments) {
  static const Regex Question("^--(c(xx|pp)?flags(-only-I)?|includes|in(cdir|cludedir)|prefix|(ld|"
                              "lib)(s|flags)(-only-[lL])?|"
                              "exists|static|silence-errors|(mod)?version|(variable|(atleast|exact|"
                              "max)-version)=[-_.A-Za-z0-9]+)$");
  static const Regex Package("^[A-Za-z0-9<>=][-+_.A-Za-z0-9<>= ]*$");
  static const Regex Show("^--?(show(me)?(:[a-z]+)?|compile[-_]info|link[-_]info)$");
  return !Arguments.empty() && all_of(Arguments, [&](StringRef Word) {
    if (Kind == SideProgram::Wrapper)
      return Show.match(Word);
    return Question.match(Word) || (Kind == SideProgram::PackageQuery && Package.match(Word) &&
                                    !findCudaProject(Word.split('-').first));
  });
}

/// The names in a folder, sorted. A folder that cannot be listed has none, as for CMake.
std::vector<std::string> namesIn(const Twine &Folder) {
  std::vector<std::string> Names;
  std::error_code Failed;
  for (sys::fs::directory_iterator It(Folder, Failed), End; !Failed && It != End;
       It.increment(Failed))
    Names.push_back(sys::path::filename(It->path()).str());
  llvm::sort(Names);
  return Names;
}

bool holdsConfiguration(const std::string &Folder, StringRef Name) {
  return sys::fs::exists(Folder + "/" + Name + "Config.cmake") ||
         sys::fs::exists(Folder + "/" + Name.lower() + "-config.cmake");
}

/// The folder under a prefix that holds a package's configuration, by CMake's order of search.
std::optional<std::string> configurationUnder(const std::string &Prefix, StringRef Name) {
  Folders Candidates{Prefix, Prefix + "/cmake"};
  Folders Bases{""};
  for (const std::string &Entry : namesIn(Prefix + "/lib"))
    if (StringRef(Entry).ends_with("-linux-gnu"))
      Bases.push_back("/lib/" + Entry);
  append_values(Bases, "/lib64", "/lib", "/share");
  for (const std::string &Base : Bases)
    for (const std::string &Parent : {Prefix + Base + "/cmake/", Prefix + Base + "/"})
      for (const std::string &Entry : namesIn(Parent))
        if (StringRef(Entry).starts_with_insensitive(Name))
          append_values(Candidates, Parent + Entry, Parent + Entry + "/cmake");
  auto Found = find_if(Candidates,
                       [&](const std::string &Folder) { return holdsConfiguration(Folder, Name); });
  return Found == Candidates.end() ? std::nullopt : std::optional(*Found);
}

void addFolder(const std::string &Folder, Folders &Out) {
  if (sys::path::is_absolute(Folder) && sys::fs::is_directory(Folder) && !toolkitPart(Folder) &&
      !is_contained(Out, Folder))
    Out.push_back(Folder);
}

/// Adds the folders in a command that sets a property or a variable with INCLUDE in its name.
/// Packages spell their prefix in many ways, so a variable at the start stands for the nearest
/// folder above the configuration that has the rest.
void addIncludeFolders(const cmake::Command &Call, StringRef Home, Folders &Out) {
  bool IsWanted = false;
  for (const cmake::Argument &Arg : Call.Args) {
    if (!Arg.Text.contains('/')) {
      IsWanted = Arg.Text.contains("INCLUDE") || (IsWanted && !Arg.Text.starts_with("INTERFACE_"));
      continue;
    }
    for (StringRef Item : split(IsWanted ? Arg.Text : "", ';')) {
      if (!Item.starts_with("${")) {
        addFolder(joinPaths("", Item), Out);
        continue;
      }
      StringRef Rest = Item.split("}/").second;
      StringRef Above = Home;
      while (!Above.empty() && !sys::fs::is_directory(Above + "/" + Rest))
        Above = sys::path::parent_path(Above);
      if (!Rest.empty())
        addFolder(joinPaths(Above, Rest), Out);
    }
  }
}

std::vector<std::string> queryFor(StringRef Package) {
  static const auto Rows = readRows("packages.tsv", {"package", "command"},
                                    [](Cells Row) { return std::pair(Row[0], Row[1]); });
  for (auto [Name, Command] : Rows)
    if (Package.equals_insensitive(Name))
      return shellWords(Command);
  return {"pkg-config", "--cflags", Package.lower()};
}

} // namespace

std::optional<std::string> InstalledPackages::run(ArrayRef<std::string> Command) const {
  constexpr unsigned MostSeconds = 10;
  // A query that cannot be run is one for a package that is missing, as it is to the build.
  ErrorOr<std::string> Program = sys::findProgramByName(Command[0]);
  SmallString<256> Real, Printed;
  if (!Program || !sys::path::is_absolute(*Program) || sys::fs::real_path(*Program, Real) ||
      Files.relativePath(Real) || sys::fs::createTemporaryFile("hipshift-query", "", Printed))
    return std::nullopt;
  FileRemover Remover(Printed);
  if (sys::ExecuteAndWait(*Program, to_vector_of<StringRef>(Command), std::nullopt,
                          {StringRef(), Printed.str(), StringRef()}, MostSeconds) != 0)
    return std::nullopt;
  auto Text = MemoryBuffer::getFile(Printed);
  return Text ? std::optional((*Text)->getBuffer().trim().str()) : std::nullopt;
}

std::optional<std::string> InstalledPackages::ask(ArrayRef<std::string> Command) const {
  SideProgram Kind = Command.empty() ? SideProgram::Unknown : sideProgramNamed(Command[0]);
  if (Kind < SideProgram::PackageQuery || !onlyAsks(Kind, Command.drop_front()))
    return std::nullopt;
  auto [Known, IsNew] = Answers.try_emplace(Command.vec());
  if (IsNew)
    Known->second = run(Command);
  return Known->second;
}

std::optional<Folders> InstalledPackages::foldersFrom(ArrayRef<std::string> Command) const {
  std::optional<std::string> Flags = ask(Command);
  if (!Flags)
    return std::nullopt;
  Folders Result;
  bool Follows = false;
  for (const std::string &Flag : shellWords(*Flags)) {
    StringRef Folder = Flag;
    bool Names = Folder.consume_front("-I") || Folder.consume_front("-isystem");
    if (std::exchange(Follows, Names && Folder.empty()) || Names)
      addFolder(Folder.str(), Result);
  }
  return Result;
}

Folders InstalledPackages::prefixes() {
  Folders Result;
  for (const char *Variable : {"CMAKE_PREFIX_PATH", "PATH"}) {
    std::string Value = sys::Process::GetEnv(Variable).value_or("");
    for (StringRef Entry : split(Value, ':'))
      if (StringRef(Variable) != "PATH" || Entry.consume_back("/bin"))
        addFolder(Entry.str(), Result);
  }
  for (const char *Usual : {"/usr/local", "/usr", "/opt"})
    addFolder(Usual, Result);
  return Result;
}

bool InstalledPackages::readConfiguration(StringRef Name, ArrayRef<std::string> Hints,
                                          std::set<std::string> &Seen, Folders &Out) const {
  if (Name.empty() || Name.contains('$') || findCudaProject(Name) ||
      !Seen.insert(Name.str()).second)
    return false;
  Folders Prefixes = Hints;
  for (const char *Suffix : {"_ROOT", "_DIR"})
    addFolder(sys::Process::GetEnv((Name + Suffix).str()).value_or(""), Prefixes);
  append_range(Prefixes, prefixes());
  std::optional<std::string> Home;
  for (const std::string &Prefix : Prefixes)
    if (!Home && !toolkitPart(Prefix))
      Home = configurationUnder(Prefix, Name);
  if (!Home) {
    std::optional<Folders> Printed = foldersFrom(queryFor(Name));
    for (const std::string &Folder : Printed.value_or(Folders()))
      addFolder(Folder, Out);
    return Printed.has_value();
  }
  for (const std::string &Entry : namesIn(*Home)) {
    if (!StringRef(Entry).ends_with(".cmake"))
      continue;
    auto Buffer = MemoryBuffer::getFile(*Home + "/" + Entry);
    File Part;
    Part.Text =
        Buffer ? (*Buffer)->getBuffer() : ""; // The check names the headers that this loses.
    for (const cmake::Command &Call : cmake::parse(Part).Commands)
      if (Call.Name == "find_dependency" || Call.Name == "find_package")
        readConfiguration(Call.text(0), Hints, Seen, Out);
      else
        addIncludeFolders(Call, *Home, Out);
  }
  return true;
}

std::optional<Folders> InstalledPackages::findCMakePackage(StringRef Name,
                                                           ArrayRef<std::string> Hints) const {
  std::vector<std::string> Key = Hints;
  Key.push_back(Name.str());
  auto [Known, IsNew] = Found.try_emplace(std::move(Key));
  std::set<std::string> Seen;
  if (Folders Result; IsNew && readConfiguration(Name, Hints, Seen, Result))
    Known->second = std::move(Result);
  return Known->second;
}

} // namespace hipshift
