#include "hipshift/Build/CompileCommands.h"
#include "Build/Make/Programs.h"
#include "hipshift/Build/NvccFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace hipshift {
namespace {

struct Entry {
  std::string Directory;
  std::string File;
  std::string Command;
  std::vector<std::string> Arguments;
};

bool fromJSON(const json::Value &Value, Entry &Result, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  if (!Fields || !Fields.map("directory", Result.Directory) || !Fields.map("file", Result.File) ||
      !Fields.mapOptional("command", Result.Command) ||
      !Fields.mapOptional("arguments", Result.Arguments))
    return false;
  if (Result.Command.empty() && Result.Arguments.empty())
    Where.report("expected a command or arguments");
  return !Result.Command.empty() || !Result.Arguments.empty();
}

/// Appends Words, with the contents of each `@FILE` and `--options-file FILE` in its place.
Error expandFiles(ArrayRef<std::string> Words, StringRef Folder, unsigned Depth,
                  std::vector<std::string> &Out) {
  constexpr unsigned MaxDepth = 16;
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    auto [Flag, Names] = Word.split('=');
    if (Word.starts_with("@"))
      Names = Word.drop_front();
    else if (Flag != "--options-file" && Flag != "-optf")
      Names = {};
    else if (Names.empty() && !Words.empty())
      Names = Words.consume_front();
    if (Names.empty()) {
      Out.push_back(Word.str());
      continue;
    }
    for (StringRef Name : split(Names, Word.starts_with("@") ? '\0' : ',')) {
      std::string Path = joinPaths(Folder, Name);
      if (Name.ends_with(".modmap")) // CMake writes these only as it builds.
        continue;
      if (Depth == MaxDepth)
        return createFileError(Path, createStringError("response files include each other"));
      auto Buffer = MemoryBuffer::getFile(Path);
      if (!Buffer)
        return createFileError(Path, Buffer.getError());
      if (Error Bad = expandFiles(shellWords((*Buffer)->getBuffer()), Folder, Depth + 1, Out))
        return Bad;
    }
  }
  return Error::success();
}

Error addWords(const Entry &Listed, std::vector<std::string> &Words) {
  return expandFiles(Listed.Arguments.empty() ? shellWords(Listed.Command) : Listed.Arguments,
                     Listed.Directory, 0, Words);
}

/// Their folders are absolute.
Expected<std::vector<Entry>> loadEntries(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  Expected<std::vector<Entry>> Entries = json::parse<std::vector<Entry>>(Text);
  if (!Entries)
    return createFileError(Path, Entries.takeError());
  SmallString<256> Folder(sys::path::parent_path(Path));
  if (std::error_code Failed = sys::fs::make_absolute(Folder))
    return createFileError(Path, Failed);
  for (Entry &Listed : *Entries)
    Listed.Directory = joinPaths(Folder, Listed.Directory);
  return Entries;
}

/// An absolute path as the model has it: relative if it is inside the project.
std::string projectPath(const FileSet &Files, StringRef Absolute) {
  SmallString<256> Real;
  if (sys::fs::real_path(Absolute, Real)) // A folder that is not there yet keeps its spelling.
    Real = Absolute;
  return Files.relativePath(Real).value_or(std::string(Real));
}

Expected<Unit> readEntry(const Entry &Each, const File &Source, const FileSet &Files,
                         const Mappings &Tables) {
  std::vector<std::string> Words;
  if (Error Bad = addWords(Each, Words))
    return Bad;
  ArrayRef<std::string> Rest = ArrayRef(Words).drop_while(
      [](StringRef Word) { return make::programNamed(Word) == make::Program::Launcher; });
  make::Program Tool =
      Rest.empty() ? make::Program::Unknown : make::programNamed(Rest.consume_front());
  CompileCommand Line =
      readCompileCommand(Rest, make::takesNvccFlags(Tool) ? FlagDialect::Nvcc : FlagDialect::Gcc,
                         Each.Directory, Tables);
  Unit Result{Source.Id, Source.Kind == FileKind::CSource ? Language::C : Language::Cxx,
              Line.Flags};
  for (const CompileCommand::Input &Input : Line.Inputs)
    if (Input.Lang && sys::path::filename(Input.Path) == sys::path::filename(Each.File))
      Result.Lang = *Input.Lang;
  if (Result.Lang == Language::Cxx &&
      (Tool == make::Program::Wrapper || Tool == make::Program::Hipcc))
    Result.Lang = Language::Hip;
  raiseStandard(Result);
  for (std::string &Path :
       concat<std::string>(Result.Flags.IncludeFolders, Result.Flags.ForcedIncludes))
    Path = projectPath(Files, Path);
  return Result;
}

} // namespace

Error listCompileCommands(StringRef Path, std::vector<ListedCommand> &Commands) {
  Expected<std::vector<Entry>> Entries = loadEntries(Path);
  if (!Entries)
    return Entries.takeError();
  for (const Entry &Listed : *Entries) {
    ListedCommand New{Listed.Directory, Listed.File, {}};
    if (Error Bad = addWords(Listed, New.Words))
      return createFileError(Path, std::move(Bad));
    if (!New.Words.empty())
      Commands.push_back(std::move(New));
  }
  return Error::success();
}

Error readCompileCommands(StringRef Named, const FileSet &Files, const Mappings &Tables,
                          BuildModel &Model) {
  SmallString<256> Path(Named);
  if (sys::fs::is_directory(Path))
    sys::path::append(Path, "compile_commands.json");
  Expected<std::vector<Entry>> Entries = loadEntries(Path);
  if (!Entries)
    return Entries.takeError();

  std::vector<Unit> Units;
  std::set<FileId> Covered;
  for (const Entry &Each : *Entries) {
    const File *Source = Files.find(projectPath(Files, joinPaths(Each.Directory, Each.File)));
    if (!Source || !Source->isCode())
      continue;
    Expected<Unit> New = readEntry(Each, *Source, Files, Tables);
    if (!New)
      return createFileError(Path, New.takeError());
    Covered.insert(Source->Id);
    Units.push_back(std::move(*New));
  }
  // Files that are given one by one may all be headers.
  if (Units.empty() && Files.root() != "/")
    return createFileError(Path,
                           createStringError("no command compiles a file in " + Files.root()));
  erase_if(Model.Units, [&](const Unit &Each) { return Covered.count(Each.File); });
  append_range(Model.Units, Units);
  return Error::success();
}

} // namespace hipshift
