#include "IncludeGraph.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Mappings/Table.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

IncludeGraph::IncludeGraph(const FileSet &Files, const Mappings &Tables, const BuildModel &Model,
                           Project &Code)
    : Files(Files), Tables(Tables), Model(Model), Code(Code) {
  for (const Source &Each : Code.Sources)
    ByFileName[sys::path::filename(Each.file().Path)].push_back(Each.id());
}

FileId IncludeGraph::inFolder(StringRef Folder, StringRef Name) const {
  constexpr unsigned LongestChain = 8;
  std::string Path = joinPaths(Folder, Name);
  if (sys::path::is_absolute(Path))
    Path = Files.relativePath(Path).value_or(Path);
  const File *Found = Files.find(Path);
  for (unsigned Links = 0; Found && Found->Kind == FileKind::Link && Links < LongestChain; ++Links)
    Found = Files.find(joinPaths(sys::path::parent_path(Found->Path), Found->Text));
  if (!Found)
    Found = Files.find(Path + ".in");
  return Found && Found->isCode() ? Found->Id : NoFile;
}

/// Looks through the whole tree, and prefers the file that is nearest to the includer.
FileId IncludeGraph::search(const Source &From, StringRef Name, ProjectUnit &Unit) const {
  for (const ConfiguredFile &Each : Model.Configured)
    if (sys::path::filename(Each.Name) == sys::path::filename(Name) && Code.find(Each.Template))
      return Each.Template;
  auto Candidates = ByFileName.find(sys::path::filename(Name));
  if (Candidates == ByFileName.end())
    return NoFile;
  StringRef Own = sys::path::parent_path(From.file().Path);
  std::optional<std::tuple<size_t, StringRef, FileId>> Best;
  for (FileId Id : Candidates->second) {
    StringRef Folder = Files[Id].Path;
    if (!Folder.consume_back(Name) || !(Folder.empty() || Folder.consume_back("/")))
      continue;
    std::tuple Next(StringRef(pathFrom(Own, Folder)).count(".."), Folder, Id);
    if (!Best || Next < *Best)
      Best = Next;
  }
  if (!Best)
    return NoFile;
  if (!is_contained(Unit.InferredFolders, std::get<StringRef>(*Best)))
    Unit.InferredFolders.push_back(std::get<StringRef>(*Best).str());
  return std::get<FileId>(*Best);
}

FileId IncludeGraph::resolve(const Source &From, const Include &Line, ProjectUnit &Unit) const {
  FileId Found =
      Line.Angled ? NoFile : inFolder(sys::path::parent_path(From.file().Path), Line.Name);
  for (const std::string &Folder : Unit.Flags.IncludeFolders)
    if (Found == NoFile)
      Found = inFolder(Folder, Line.Name);
  if (Found != NoFile && Found != From.id())
    return Found;
  // A name that the toolkit or the system has is theirs, unless it is quoted and the tree has it.
  if (findSystemHeader(Line.Name) || (Line.Angled && Tables.isToolkitHeader(Line.Name)))
    return NoFile;
  Found = search(From, Line.Name, Unit);
  return Found == From.id() ? NoFile : Found;
}

void IncludeGraph::addExternal(StringRef Name, ProjectUnit &Unit) const {
  Unit.ExternalHeaders.insert(Name);
  if (isTorchHeader(Name))
    Unit.Libraries.insert(Tables.findLibrary("torch"));
  if (const HeaderRow *Row = Tables.findHeader(Name)) {
    Unit.Libraries.insert(Row->Owner);
    for (StringRef Implied : wordsOf(Row->Implies))
      if (const Library *Other = Tables.findLibrary(Implied))
        Unit.Libraries.insert(Other);
  }
}

void IncludeGraph::readIncludes(FileId Id, ProjectUnit &Unit, function_ref<void(FileId)> Reach) {
  Source &From = Code.Sources[Code.find(Id) - Code.Sources.data()];
  for (auto [Line, Included] : zip(From.Scan.Includes, From.Included)) {
    FileId Found = resolve(From, Line, Unit);
    if (Included == NoFile)
      Included = Found;
    if (From.regionAt(Line.Where.Begin) == Region::NvidiaOnly)
      continue;
    if (Found == NoFile)
      addExternal(Line.Name, Unit);
    else
      Reach(Found);
  }
}

void IncludeGraph::follow(ProjectUnit &Unit) {
  DenseSet<FileId> Seen;
  auto Reach = [&](FileId Id) {
    if (Id != NoFile && Seen.insert(Id).second)
      Unit.Closure.push_back(Id);
  };
  Reach(Unit.File);
  for (const std::string &Forced : Unit.Flags.ForcedIncludes)
    Reach(inFolder("", Forced));
  for (size_t Next = 0; Next < Unit.Closure.size(); ++Next)
    readIncludes(Unit.Closure[Next], Unit, Reach);
}

std::map<FileId, LibrarySet> IncludeGraph::librariesReachedBy(ArrayRef<FileId> Headers,
                                                              const CompileFlags &Flags) {
  // With the same flags, a line names the same file for all of them, so each is resolved once.
  ProjectUnit All;
  All.Flags = Flags;
  std::map<FileId, LibrarySet> Reached;
  DenseMap<FileId, SmallVector<FileId>> Includers;
  std::vector<FileId> Order;
  auto Reach = [&](FileId Id, FileId From) {
    Includers[Id].push_back(From);
    if (Reached.try_emplace(Id).second)
      Order.push_back(Id);
  };
  for (FileId Id : Headers) {
    Reach(Id, Id);
    for (const std::string &Name : Flags.ForcedIncludes)
      if (FileId Forced = inFolder("", Name); Forced != NoFile)
        Reach(Forced, Id);
  }
  for (size_t Next = 0; Next < Order.size(); ++Next) {
    FileId From = Order[Next];
    readIncludes(From, All, [&](FileId Id) { Reach(Id, From); });
    Reached[From] = std::exchange(All.Libraries, {});
  }
  // A file is looked at again only when it has gained a library, and there are few of those.
  while (!Order.empty()) {
    FileId Id = Order.back();
    Order.pop_back();
    for (FileId Includer : Includers[Id])
      if (set_union(Reached[Includer], Reached[Id]))
        Order.push_back(Includer);
  }
  return Reached;
}

} // namespace hipshift
