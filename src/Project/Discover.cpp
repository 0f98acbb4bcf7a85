#include "hipshift/Project/Discover.h"
#include "Globs.h"
#include "HiddenSources.h"
#include "Ignored.h"
#include "Products.h"
#include "hipshift/Core/Findings.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/Load.h"
#include "hipshift/Project/SideTexts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <unistd.h>

using namespace llvm;

namespace hipshift {
namespace {

/// A file that was found. Its text is read once its kind is settled.
struct Entry {
  File Found;
  bool Excluded = false;
  bool Loaded = false;
  bool IsSideText = false; ///< It is read in case it has to do with CUDA.
  bool Dropped = false;    ///< It could not be read, or is no part of the project after all.
};

/// What a file has from the folders above it.
struct Inherited {
  bool Excluded = false;
  bool Ignored = false;
  bool Wanted = false; ///< It is part of the project even if git ignores it.
};

class Walker {
public:
  Walker(StringRef Named, const std::string &Root, const DiscoverOptions &Options)
      : Named(Named), Options(Options), Ignored(Root) {
    Result.Files = FileSet(Root);
  }

  Expected<Discovery> run();

private:
  Error walk(const std::string &Folder, Inherited From);
  Error visit(const std::string &Path, Inherited From);
  Error visitFolder(const std::string &Path, Inherited Own);
  void visitLink(Entry Link);
  Error load(Entry &Found);
  Error loadByName(Entry &Found);
  Error loadIncluded();
  Error examine(Entry &Unknown, NamedFiles &Named);
  Error loadHidden();
  Error loadSideTexts();
  Error admitNeeded(size_t First);
  Error admit(const std::string &Path);
  Error dropProducts();
  void addEmptyFolders();
  void reportUnreadable(StringRef Path, std::error_code Cause);
  std::string absolute(StringRef Path) const { return Result.Files.absolutePath(Path); }
  std::string display(StringRef Path) const {
    SmallString<256> Shown(Named);
    sys::path::append(Shown, Path);
    sys::path::remove_dots(Shown);
    return std::string(Shown);
  }

  StringRef Named;
  const DiscoverOptions &Options;
  Globs Excludes;
  Globs KeptIgnored;
  IgnoredFiles Ignored;
  std::deque<Entry> Entries;
  StringSet<> Visited;
  std::vector<std::string> Folders;
  StringMap<std::vector<StringRef>> KeptByName;
  Discovery Result;
};

} // namespace

static bool isNeverCopied(StringRef Name) {
  return Name == ".git" || Name == ".hg" || Name == ".svn" || Name == ".hipshift";
}

static bool isPythonFile(StringRef Path) {
  return is_contained({".py", ".pyx", ".pxd"}, sys::path::extension(Path));
}

void Walker::reportUnreadable(StringRef Path, std::error_code Cause) {
  Result.Unreadable.push_back(Path.str());
  Result.Diagnostics.push_back(Diagnostic::about(Severity::Failure, Rule::UnreadableFile,
                                                 display(Path), "cannot read: " + Cause.message()));
}

Error Walker::walk(const std::string &Folder, Inherited From) {
  std::vector<std::string> Names;
  std::error_code Failed;
  for (sys::fs::directory_iterator It(absolute(Folder), Failed, /*follow_symlinks=*/false), End;
       !Failed && It != End; It.increment(Failed))
    Names.push_back(sys::path::filename(It->path()).str());
  if (Failed && Folder.empty())
    return createFileError(Named, Failed);
  if (Failed) {
    reportUnreadable(Folder, Failed);
    return Error::success();
  }
  if ((Folder.empty() || is_contained(Names, ".git")) && !is_contained(Options.KeptIgnored, "*"))
    if (Error Bad = Ignored.addRepository(Folder))
      return Bad;
  if (!Folder.empty() && (!From.Ignored || From.Wanted))
    Folders.push_back(Folder);
  llvm::sort(Names);
  for (const std::string &Name : Names)
    if (Error Bad = isNeverCopied(Name) ? Error::success() : visit(joinPaths(Folder, Name), From))
      return Bad;
  return Error::success();
}

Error Walker::visitFolder(const std::string &Path, Inherited Own) {
  if (std::optional<Omission> Kind = classifyFolder(absolute(Path))) {
    Result.LeftOut[Path] = *Kind;
    return Error::success();
  }
  if (Own.Ignored && !Own.Wanted && KeptIgnored.empty())
    return Error::success();
  Own.Excluded |= Path == SupportFolder || (Options.IsPort && Options.IsPort(absolute(Path)));
  return walk(Path, Own);
}

Error Walker::visit(const std::string &Path, Inherited From) {
  std::string Absolute = absolute(Path);
  if (Absolute == Options.Output || Visited.contains(Path) || isCMakeLeftover(Absolute))
    return Error::success();
  sys::fs::file_status Status;
  if (std::error_code Failed = sys::fs::status(Absolute, Status, /*follow=*/false)) {
    reportUnreadable(Path, Failed);
    return Error::success();
  }
  Entry New;
  New.Found.DisplayPath = display(Path);
  Inherited Own{From.Excluded || Excludes.match(Path, New.Found.DisplayPath) ||
                    isSupportHeader(Path),
                From.Ignored || Ignored.contains(Path),
                From.Wanted || KeptIgnored.match(Path, New.Found.DisplayPath)};
  bool IsAdded = false;
  if (Options.IsAdded && sys::fs::is_regular_file(Status))
    if (Error Bad = Options.IsAdded(Path).moveInto(IsAdded))
      return Bad;
  bool IsLeftOut = Own.Ignored && !Own.Wanted;
  if (IsLeftOut && !From.Ignored && !IsAdded)
    Result.LeftOut[Path] = Omission::Ignored;
  if (!IsLeftOut || IsAdded)
    Visited.insert(Path);
  if (sys::fs::is_directory(Status))
    return visitFolder(Path, Own);
  if (IsAdded)
    Result.Added.push_back(Path);
  if (IsAdded || IsLeftOut)
    return Error::success();
  New.Found.Path = Path;
  New.Found.Mode = Status.permissions() & sys::fs::all_all;
  New.Found.IsIgnored = Own.Ignored;
  New.Excluded = Own.Excluded;
  if (sys::fs::is_symlink_file(Status))
    visitLink(std::move(New));
  else if (!sys::fs::is_regular_file(Status))
    Result.Diagnostics.push_back(Diagnostic::about(Severity::Warning, Rule::SpecialFile,
                                                   display(Path),
                                                   "a pipe, socket or device is not copied"));
  else if (access(Absolute.c_str(), R_OK))
    reportUnreadable(Path, errnoAsErrorCode());
  else
    Entries.push_back(std::move(New));
  return Error::success();
}

void Walker::visitLink(Entry Link) {
  File &Found = Link.Found;
  std::string Absolute = absolute(Found.Path);
  std::error_code Failed;
  Found.Text = std::filesystem::read_symlink(Absolute, Failed).string();
  if (Failed)
    return reportUnreadable(Found.Path, Failed);
  Found.Kind = FileKind::Link;
  std::string Target = joinPaths(sys::path::parent_path(Found.Path), Found.Text);
  bool Leaves = sys::path::is_absolute(Target) || Target == ".." || Target.rfind("../", 0) == 0;
  bool LeadsToCode =
      sys::fs::is_directory(Absolute) || classifyName(Found.Path).Kind != FileKind::Other;
  if (Leaves && LeadsToCode && !Link.Excluded)
    Result.Diagnostics.push_back(Diagnostic::about(
        Severity::Warning, Rule::LinkOutside, display(Found.Path),
        "this link to '" + Found.Text + "' is kept, but leads out of the port, to unported files"));
  Entries.push_back(std::move(Link));
}

Error Walker::load(Entry &Wanted) {
  File &Found = Wanted.Found;
  Wanted.Loaded = true;
  std::optional<Diagnostic> Refusal;
  if (Error Bad = loadText(Found, absolute(Found.Path)).moveInto(Refusal)) {
    Wanted.Dropped = true;
    reportUnreadable(Found.Path, errorToErrorCode(std::move(Bad)));
    return Error::success();
  }
  if (!Refusal && !isGeneratedHeader(Found))
    return Options.Restore ? Options.Restore(Found) : Error::success();
  // Installers carry archives behind a script, and Visual Studio writes UTF-16.
  if (Refusal && Found.Kind != FileKind::ShellScript && Found.Kind != FileKind::OtherBuild &&
      !Wanted.IsSideText)
    Result.Diagnostics.push_back(std::move(*Refusal));
  Found.Kind = FileKind::Other;
  Found.Text.clear();
  return Error::success();
}

Error Walker::loadByName(Entry &Wanted) {
  File &Found = Wanted.Found;
  KeptByName[sys::path::filename(Found.Path)].push_back(Found.Path);
  if (Wanted.Excluded || Found.Kind != FileKind::Other)
    return Error::success();
  Classification Class = classifyName(Found.Path);
  Found.Kind = Class.Kind;
  Found.IsTemplate = Class.IsTemplate && Class.Kind != FileKind::Other;
  // A file that cannot be read is reported when it is copied.
  if (Found.Kind == FileKind::Other && !sys::path::has_extension(Found.Path))
    if (auto Start = expectedToOptional(readStart(absolute(Found.Path), 128)))
      Found.Kind = classifyScript(StringRef(*Start).split('\n').first);
  return Found.Kind == FileKind::Other ? Error::success() : load(Wanted);
}

/// Notes the kind that a file gives to each name that it includes.
static void noteIncluded(const File &From, StringMap<FileKind> &Kinds) {
  if (!From.isCode() && From.Kind != FileKind::Makefile)
    return;
  for (const Reference &Named : findReferences(From))
    if (Named.Kind == ReferenceKind::Include && From.isCode())
      Kinds.try_emplace(sys::path::filename(Named.Path), FileKind::Header);
    else if (Named.Kind == ReferenceKind::Include)
      Kinds[sys::path::filename(Named.Path)] = FileKind::Makefile;
}

/// Gives files such as `kernels.def` and `flags.inc` the kind of what includes them.
Error Walker::loadIncluded() {
  StringMap<FileKind> Kinds;
  for (const Entry &Known : Entries)
    noteIncluded(Known.Found, Kinds);
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (Entry &Known : Entries) {
      File &Found = Known.Found;
      auto Kind = Kinds.find(sys::path::filename(Found.Path));
      if (Kind == Kinds.end() || Known.Excluded || Kind->second == Found.Kind)
        continue;
      // A program may have the name of a standard header, such as `vector`.
      bool IsProgram = (Found.Mode & 0111) && !sys::path::has_extension(Found.Path);
      bool IsUnknown = Found.Kind == FileKind::Other && !Known.Loaded && !IsProgram;
      bool IsAmbiguous = Found.Kind == FileKind::Header && StringRef(Found.Path).ends_with(".inc");
      if (!IsUnknown && !IsAmbiguous)
        continue;
      Found.Kind = Kind->second;
      if (Error Bad = Known.Loaded ? Error::success() : load(Known))
        return Bad;
      noteIncluded(Found, Kinds);
      Changed = true;
    }
  }
  return Error::success();
}

Error Walker::examine(Entry &Unknown, NamedFiles &Named) {
  File &Found = Unknown.Found;
  HiddenContent Content;
  if (Error Bad = examineFile(absolute(Found.Path), Named).moveInto(Content)) {
    Unknown.Dropped = true;
    reportUnreadable(Found.Path, errorToErrorCode(std::move(Bad)));
    return Error::success();
  }
  Found.Kind = Content.Class.Kind;
  Found.IsTemplate = Content.Class.IsTemplate;
  return Found.isCode() || Content.IsCudaScript ? load(Unknown) : Error::success();
}

/// Loads the sources and scripts with CUDA in them that a build names, whatever their suffixes.
Error Walker::loadHidden() {
  NamedFiles Named;
  std::vector<Entry *> Waiting;
  for (Entry &Next : Entries)
    if (Next.Found.Kind > FileKind::Header && Next.Found.Kind <= FileKind::OtherBuild)
      Named.addText(Next.Found.Text);
    else if (Next.Found.Kind == FileKind::Other && !Next.Excluded && !Next.Loaded &&
             !classifyName(Next.Found.Path).IsInert && !isFortran(Next.Found.Path))
      Waiting.push_back(&Next);
  bool FoundCode = false;
  // A script may name more files.
  for (size_t Before = 0; std::exchange(Before, Waiting.size()) != Waiting.size();) {
    for (Entry *Next : std::exchange(Waiting, {})) {
      if (!Named.contains(Next->Found.Path))
        Waiting.push_back(Next);
      else if (Error Bad = examine(*Next, Named))
        return Bad;
      FoundCode |= Next->Found.isCode();
    }
  }
  return FoundCode ? loadIncluded() : Error::success();
}

/// Loads Fortran and Python, and Autoconf's macros and the other templates that it fills in.
Error Walker::loadSideTexts() {
  std::string Configure;
  for (const Entry &Known : Entries)
    if (Known.Found.Kind == FileKind::OtherBuild &&
        sys::path::stem(Known.Found.Path) == "configure")
      Configure += Known.Found.Text;
  for (Entry &Next : Entries) {
    StringRef Name = sys::path::filename(Next.Found.Path);
    if (Next.Found.Kind != FileKind::Other || Next.Excluded || Next.Loaded || Next.Dropped)
      continue;
    Next.IsSideText = isFortran(Name) || isPythonFile(Name) ||
                      (!Configure.empty() && Name.ends_with(".m4")) ||
                      (Name.consume_back(".in") && StringRef(Configure).contains(Name));
    if (Error Bad = Next.IsSideText ? load(Next) : Error::success())
      return Bad;
  }
  return Error::success();
}

/// Takes in an ignored file or folder. A folder with no code in it only has to exist.
Error Walker::admit(const std::string &Path) {
  if (Visited.contains(Path))
    return Error::success();
  Inherited From{false, /*Ignored=*/true, /*Wanted=*/true};
  for (StringRef Above = sys::path::parent_path(Path); !Above.empty();
       Above = sys::path::parent_path(Above)) {
    std::string Absolute = absolute(Above);
    if (sys::fs::is_symlink_file(Absolute))
      return admit(Above.str());
    if (classifyFolder(Absolute) || Absolute == Options.Output ||
        isNeverCopied(sys::path::filename(Above)) || (Options.IsPort && Options.IsPort(Absolute)))
      return Error::success();
    From.Excluded |= Excludes.match(Above, display(Above));
  }
  std::string Absolute = absolute(Path);
  if (!sys::fs::is_directory(Absolute) || sys::fs::is_symlink_file(Absolute) ||
      classifyFolder(Absolute) || Ignored.holdsCode(Path)) {
    Result.LeftOut.erase(Path);
    return visit(Path, From);
  }
  Visited.insert(Path);
  Folders.push_back(Path);
  return Error::success();
}

/// Admits what the entries from First on need.
Error Walker::admitNeeded(size_t First) {
  auto IsKept = [&](StringRef Named) {
    auto Namesakes = KeptByName.find(sys::path::filename(Named));
    return Namesakes != KeptByName.end() &&
           any_of(Namesakes->second, [&](StringRef Path) { return Path.ends_with(Named); });
  };
  for (size_t Index = First, End = Entries.size(); Index < End && !Ignored.empty(); ++Index)
    for (const std::string &Path : Ignored.neededBy(Entries[Index].Found, IsKept))
      if (Error Bad = admit(Path))
        return Bad;
  return Error::success();
}

/// In a port, what nvcc built would pass for what the port's own build makes.
Error Walker::dropProducts() {
  ProductClues Clues;
  for (const Entry &Known : Entries) {
    StringRef Name = sys::path::filename(Known.Found.Path);
    if (Known.Found.Kind < FileKind::Header)
      Clues.Stems.insert_range(std::array{Name, sys::path::stem(Name)});
    if (Known.Found.Kind == FileKind::Makefile)
      for (const Reference &Named : findReferences(Known.Found))
        if (Named.Kind == ReferenceKind::Target)
          Clues.Targets.insert(sys::path::filename(Named.Path));
  }
  for (Entry &Known : Entries) {
    const File &Found = Known.Found;
    if (Known.Excluded || Found.Kind != FileKind::Other || KeptIgnored.match(Found.Path, ""))
      continue;
    Product Kind = classifyProduct(Found, absolute(Found.Path), Clues);
    bool IsSomeoneElses = Kind == Product::NvidiaLibrary && Found.IsIgnored;
    if (Kind == Product::NvidiaLibrary && !IsSomeoneElses)
      if (Error Bad = Ignored.isTracked(Found.Path).moveInto(IsSomeoneElses))
        return Bad;
    if (Kind != Product::None && !IsSomeoneElses) {
      Known.Dropped = true;
      Result.LeftOut[Found.Path] = Omission::Product;
    }
  }
  return Error::success();
}

/// A folder that holds only what hipshift wrote is not the project's.
void Walker::addEmptyFolders() {
  StringSet<> Filled;
  auto Fill = [&](StringRef Path) {
    do
      Path = sys::path::parent_path(Path);
    while (!Path.empty() && Filled.insert(Path).second);
  };
  for (const Entry &Known : Entries)
    if (!Known.Dropped)
      Fill(Known.Found.Path);
  for_each(concat<const std::string>(Folders, Result.Added), Fill);
  Fill(Result.Files.relativePath(Options.Output).value_or(""));
  for (const std::string &Folder : Folders) {
    if (Filled.contains(Folder))
      continue;
    File &Empty = Entries.emplace_back().Found;
    Empty.Path = Folder;
    Empty.DisplayPath = display(Folder);
    Empty.Kind = FileKind::EmptyFolder;
    Empty.Mode = 0755;
  }
}

Expected<Discovery> Walker::run() {
  if (Error Bad = joinErrors(Excludes.add(Options.Excludes, "--exclude"),
                             KeptIgnored.add(Options.KeptIgnored, "--keep-ignored")))
    return Bad;
  if (Error Bad = walk("", {}))
    return Bad;
  for (size_t Done = 0; Done < Entries.size();) {
    size_t First = Done;
    for (; Done < Entries.size(); ++Done)
      if (Error Bad = loadByName(Entries[Done]))
        return Bad;
    if (Error Bad = loadIncluded())
      return Bad;
    if (Error Bad = admitNeeded(First))
      return Bad;
  }
  if (Error Bad = loadHidden())
    return Bad;
  if (Error Bad = loadSideTexts())
    return Bad;
  if (Error Bad = dropProducts())
    return Bad;
  addEmptyFolders();
  llvm::sort(Entries, [](const Entry &A, const Entry &B) { return A.Found.Path < B.Found.Path; });
  for (; !Entries.empty(); Entries.pop_front())
    if (!Entries.front().Dropped)
      reportDamage(Result.Files[Result.Files.add(std::move(Entries.front().Found))],
                   Result.Diagnostics);
  return std::move(Result);
}

Expected<Discovery> discoverTree(StringRef Folder, const DiscoverOptions &Options) {
  SmallString<256> Root;
  if (std::error_code Failed = sys::fs::real_path(Folder, Root))
    return createFileError(Folder, Failed);
  return Walker(Folder, std::string(Root), Options).run();
}

} // namespace hipshift
