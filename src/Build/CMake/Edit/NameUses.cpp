#include "NameUses.h"
#include "Build/CMake/Evaluate/Projects.h"
#include "Build/CMake/Names.h"
#include "Build/Make/Programs.h"
#include "FlagRuns.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// The variables that an assignment reads.
std::vector<StringRef> inputsOf(const Command &Call, const Assignment &Made) {
  std::vector<StringRef> Names;
  for (auto [Index, Each] : enumerate(Call.Args)) {
    append_range(Names, referencesIn(Each.Text));
    if (!Made.Literal && Index > 0 && Index != Made.Variable && Each.Kind == TokenKind::Unquoted)
      Names.push_back(Each.Text);
  }
  return Names;
}

class NameUseFinder {
public:
  NameUseFinder(ArrayRef<const Script *> Scripts, const Mappings &Tables)
      : Scripts(Scripts), Tables(Tables) {}

  NameUses run() && {
    for (const Script *Each : Scripts)
      for (const Command &Call : Each->Commands) {
        noteDefinitions(*Each, Call);
        noteUses(*Each, Call);
      }
    do {
      Grew = false;
      for (const Script *Each : Scripts)
        for (const Command &Call : Each->Commands) {
          followValues(Call);
          followLanguages(*Each, Call);
          followFlags(Call);
        }
    } while (Grew);
    return std::move(Result);
  }

private:
  void add(NameSet &To, StringRef Name) { Grew |= To.emplace(Name).second; }

  void addReferences(NameSet &To, StringRef Text) {
    for (StringRef Name : referencesIn(Text))
      add(To, Name);
  }

  void noteDefinitions(const Script &Owner, const Command &Call) {
    StringRef Name = Call.Name;
    if (std::optional<Assignment> Made = assignmentIn(Call))
      add(Result.Assigned, Call.text(Made->Variable));
    if (Name == "function" || Name == "macro")
      add(Result.Routines, Call.text(0).lower());
    if (Name.ends_with("add_library") || Name.ends_with("add_executable"))
      add(Result.Targets, Call.text(0));
    if (Name == "get_property" && Call.has("ENABLED_LANGUAGES"))
      add(Result.Languages, Call.text(0));
    if (Name == "find_program" && any_of(drop_begin(Call.Args), [](const Argument &Arg) {
          return make::programNamed(Arg.Text) == make::Program::GpuQuery;
        }))
      add(Result.GpuQueries, Call.text(0));
    StringRef Package = Call.text(0);
    if (Name == "find_package" || (Name == "include" && Package.consume_front("Find")))
      if (Package == "CUDA" || Package == "CUDAToolkit")
        Result.Finders.insert(&Owner);
  }

  void notePackage(const Script &Owner, const Library *Linked) {
    if (!Linked || Linked->Package.empty() || Linked->Package == "hip")
      return;
    if (!isListsFile(*Owner.Source))
      return add(Result.PackagesAnywhere, Linked->Package);
    for (StringRef Folder : foldersAbove(Owner.Source->Path))
      add(Result.PackagesBelow[Folder], Linked->Package);
  }

  void noteUses(const Script &Owner, const Command &Call) {
    StringRef Name = Call.Name;
    for (auto [Index, Each] : enumerate(Call.Args)) {
      StringRef Previous = Index ? Call.text(Index - 1) : "";
      if (Call.isBlockClause())
        add(Result.Tested, Each.Text.trim("${}"));
      if (Name.ends_with("_language") || (Name == "project" && Index > 0) ||
          Previous == "LANGUAGE" || Previous == "LINKER_LANGUAGE")
        addReferences(Result.Languages, Each.Text);
      addReferences(Result.Languages, Each.Text.split("_LANGUAGE:").second.split('>').first);
      if (StringRef Computed = Each.Text.split("CMAKE_${").second;
          Computed.contains("}_FLAGS") || Computed.contains("}_STANDARD"))
        add(Result.Languages, Computed.split('}').first);
      if (Name.ends_with("link_libraries") && (Index > 0 || Name == "link_libraries"))
        addReferences(Result.LinkItems, Each.Text);
      for (StringRef Variable : referencesIn(Each.Text))
        notePackage(Owner, libraryOfVariable(Variable, Tables));
      for (StringRef Rest : drop_begin(split(Each.Text, "CUDA::")))
        notePackage(Owner, Tables.findLinkedLibrary(
                               Rest.take_while([](char C) { return isAlnum(C) || C == '_'; })));
    }
  }

  bool isToolkitFolder(StringRef Name) const {
    return Result.ToolkitFolders.count(Name) || findBuildName(Name, BuildNameKind::Folder);
  }

  void followValues(const Command &Call) {
    std::optional<Assignment> Made = assignmentIn(Call);
    if (!Made)
      return;
    StringRef Variable = Call.text(Made->Variable);
    auto Flags = Result.Flags.find(Variable);
    bool ForNvcc = flagVariable(Variable, Result).ForNvcc;
    for (StringRef Input : inputsOf(Call, *Made)) {
      for (NameSet *Set : {&Result.Languages, &Result.LinkItems})
        if ((Made->Literal || Call.Name == "foreach") && Set->count(Variable))
          add(*Set, Input);
      if (isToolkitFolder(Input) && (!Made->Literal || Made->Last == Made->First + 1) &&
          Call.text(0) != "APPEND" && !StringRef(Call.Name).starts_with("find_"))
        add(Result.ToolkitFolders, Variable);
      // The value changes its form on the way, so nothing is known of its style.
      if (!Made->Literal && (ForNvcc || Flags != Result.Flags.end()) &&
          Result.Assigned.count(Input))
        addFlags(Input, {FlagStyle::Unknown, ForNvcc});
    }
  }

  void followLanguages(const Script &Owner, const Command &Call) {
    for (auto [Index, Arg] : enumerate(Call.Args))
      if (Result.takesLanguage(Call, Index))
        addReferences(Result.Languages, Arg.Text);
    if (Call.Name != "function" && Call.Name != "macro")
      return;
    auto Takes = [&](const std::string &Key) {
      Grew |= Result.LanguageArguments.emplace(Call.text(0).lower(), Key).second;
    };
    for (size_t Index = 1; Index < Call.Args.size(); ++Index)
      if (Result.Languages.count(Call.text(Index)))
        Takes(utostr(Index - 1));
    for (const Command &Inner : ArrayRef(&Call, &Owner.Commands[Call.End]))
      if (Inner.Name == "cmake_parse_arguments")
        for (StringRef Variable : Result.Languages)
          if (Variable.consume_front(Inner.text(Inner.text(0) == "PARSE_ARGV" ? 2 : 0)) &&
              Variable.consume_front("_"))
            Takes(Variable.str());
  }

  void addFlags(StringRef Name, FlagVariable New) {
    if (Name.starts_with("CMAKE_") || findVariable(Name))
      return;
    auto [Entry, Added] = Result.Flags.emplace(Name, New);
    FlagVariable &Known = Entry->second;
    FlagVariable Merged{Known.Style == New.Style ? New.Style : FlagStyle::Unknown,
                        Known.ForNvcc && New.ForNvcc};
    Grew |= Added || Merged.Style != Known.Style || Merged.ForNvcc != Known.ForNvcc;
    Known = Merged;
  }

  void followFlags(const Command &Call) {
    for (const FlagRun &Run : flagRunsIn(Call, Result)) {
      if (!Run.ReachesCompiler)
        continue;
      for (const NvccOption &Option : translateNvccFlags(Run.texts(), Tables)) {
        for (const FlagWord &Word : ArrayRef(Run.Words).slice(Option.First, Option.Count)) {
          bool Alone = Option.Count == 1 && StringRef(Word.Text).starts_with("${");
          FlagStyle Style = Word.Spaced ? FlagStyle::String : Run.Style;
          for (StringRef Name : referencesIn(Word.Text))
            addFlags(Name, {Alone ? Style : FlagStyle::Unknown, Alone && Run.For == Reach::Nvcc});
        }
      }
    }
  }

  ArrayRef<const Script *> Scripts;
  const Mappings &Tables;
  NameUses Result;
  bool Grew = false;
};

std::optional<Assignment> listAssignment(const Command &Call) {
  StringRef Operation = Call.text(0);
  size_t Count = Call.Args.size();
  if (Operation == "APPEND" || Operation == "PREPEND" || Operation == "CONCAT")
    return Assignment{1, 2, Count, true};
  if (Operation == "INSERT")
    return Assignment{1, std::min<size_t>(3, Count), Count, true};
  if (Call.Name == "list")
    return Assignment{is_contained({"GET", "JOIN", "LENGTH", "FIND"}, Operation) ? Count - 1 : 1};
  size_t Output = Operation == "REGEX"     ? (Call.text(1) == "REPLACE" ? 4 : 3)
                  : Operation == "REPLACE" ? 3
                  : Operation == "JOIN"    ? 2
                                           : Count - 1;
  return Output < Count ? std::optional(Assignment{Output}) : std::nullopt;
}

} // namespace

bool NameUses::takesLanguage(const Command &Call, size_t Index) const {
  return !LanguageArguments.empty() &&
         (LanguageArguments.count({Call.Name, utostr(Index)}) ||
          (Index > 0 && LanguageArguments.count({Call.Name, Call.text(Index - 1).str()})));
}

std::optional<Assignment> assignmentIn(const Command &Call) {
  if (Call.Args.empty())
    return std::nullopt;
  if (Call.Name == "set")
    return Assignment{
        0, 1, std::max<size_t>(1, std::min(Call.find("CACHE"), Call.find("PARENT_SCOPE"))), true};
  if ((Call.Name == "list" || Call.Name == "string") && Call.Args.size() > 1)
    return listAssignment(Call);
  if (is_contained<StringRef>({"option", "unset", "foreach", "find_library", "find_path",
                               "find_file", "find_program", "get_filename_component",
                               "separate_arguments"},
                              Call.Name))
    return Assignment{0};
  return std::nullopt;
}

bool isVendoredModule(const File &Each) {
  return any_of(split(Each.Path, '/'), [](StringRef Part) {
    return is_contained({"FindCUDA", "FindCUDAToolkit", "FindHIP"}, Part.split('.').first);
  });
}

NameUses findNameUses(ArrayRef<const Script *> Scripts, const FileSet &Files,
                      const Mappings &Tables) {
  NameUses Result = NameUseFinder(Scripts, Tables).run();
  for (const File &Each : Files)
    if (Each.IsTemplate && Each.Kind != FileKind::CMake)
      for (const BuildName &Row : buildNames())
        if (findVariable(Row.Name) && StringRef(Each.Text).contains(Row.Name))
          Result.Pinned.emplace(Row.Name);
  return Result;
}

} // namespace hipshift::cmake
