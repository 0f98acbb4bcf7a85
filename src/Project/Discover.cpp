#include "hipshift/Project/Discover.h"
#include "hipshift/Core/Findings.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/Load.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <unistd.h>

using namespace llvm;

namespace hipshift {
namespace {

/// A file that was found. Its text is read once its kind is settled.
struct Entry {
  File Found;
  uint64_t Size = 0;
  bool Excluded = false;
  bool Loaded = false;
  bool Unreadable = false;
};

class Walker {
public:
  Walker(StringRef Named, std::string Root, const DiscoverOptions &Options)
      : Named(Named), Options(Options) {
    Result.Files = FileSet(std::move(Root));
  }

  Error addExclude(StringRef Glob);
  std::error_code walk(const std::string &Folder, bool Excluded);
  Discovery finish();

private:
  void visit(const std::string &Path, bool Excluded);
  void visitLink(Entry Link);
  void load(Entry &Each);
  void loadIncluded();
  bool isExcluded(StringRef Path) const;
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
  std::deque<std::string> GlobTexts; ///< A pattern refers to its text.
  std::vector<GlobPattern> Globs;
  std::vector<Entry> Entries;
  Discovery Result;
};

} // namespace

static bool isNeverCopied(StringRef Name) {
  return Name == ".git" || Name == ".hg" || Name == ".svn" || Name == ".hipshift";
}

static bool isBuildFolder(const std::string &Folder) {
  return (sys::fs::exists(Folder + "/CMakeCache.txt") &&
          !sys::fs::exists(Folder + "/CMakeLists.txt")) ||
         sys::fs::exists(Folder + "/meson-private");
}

/// What CMake leaves among the sources when it builds there. It names the old folder and nvcc.
static bool isCMakeLeftover(const std::string &Path) {
  StringRef Name = sys::path::filename(Path);
  if (Name == "CMakeFiles" || Name == "CMakeCache.txt")
    return true;
  if (!is_contained({"Makefile", "build.ninja", "cmake_install.cmake", "CTestTestfile.cmake"},
                    Name) ||
      !sys::fs::exists(sys::path::parent_path(Path) + "/CMakeFiles"))
    return false;
  // A build with Ninja leaves the project's own Makefile alone.
  auto Buffer = MemoryBuffer::getFile(Path);
  return Name != "Makefile" || (Buffer && (*Buffer)->getBuffer().starts_with("# CMAKE generated"));
}

/// As in .gitignore, a glob with no slash matches at any depth.
Error Walker::addExclude(StringRef Glob) {
  StringRef Rest = Glob.rtrim('/');
  bool Anywhere = Rest.consume_front("**/") || !Rest.contains('/');
  Rest.consume_front("./");
  auto Add = [&](const Twine &Text) -> Error {
    Expected<GlobPattern> Pattern = GlobPattern::create(GlobTexts.emplace_back(Text.str()), 256);
    if (!Pattern)
      return createStringError(std::errc::invalid_argument, "--exclude '%s': %s",
                               Glob.str().c_str(), toString(Pattern.takeError()).c_str());
    Globs.push_back(std::move(*Pattern));
    return Error::success();
  };
  if (Error Bad = Add(Rest))
    return Bad;
  return Anywhere ? Add("*/" + Rest) : Error::success();
}

bool Walker::isExcluded(StringRef Path) const {
  return any_of(Globs, [&](const GlobPattern &Glob) {
    // Shells complete a path from where the user stands, so that spelling counts too.
    bool IsPlain = Glob.prefix().contains('/');
    return Glob.match(Path) || Glob.match(("/" + Path).str()) ||
           (IsPlain && Glob.match(display(Path)));
  });
}

void Walker::reportUnreadable(StringRef Path, std::error_code Cause) {
  Result.Unreadable.push_back(Path.str());
  Result.Diagnostics.push_back(Diagnostic::about(Severity::Failure, Rule::UnreadableFile,
                                                 display(Path), "cannot read: " + Cause.message()));
}

std::error_code Walker::walk(const std::string &Folder, bool Excluded) {
  std::vector<std::string> Names;
  std::error_code Failed;
  for (sys::fs::directory_iterator It(absolute(Folder), Failed, /*follow_symlinks=*/false), End;
       !Failed && It != End; It.increment(Failed))
    Names.push_back(sys::path::filename(It->path()).str());
  if (Failed)
    return Failed;
  llvm::sort(Names);
  size_t Before = Entries.size();
  for (const std::string &Name : Names)
    if (!isNeverCopied(Name))
      visit(joinPaths(Folder, Name), Excluded);
  bool HoldsOutput = StringRef(Options.Output).starts_with(absolute(Folder) + "/");
  if (Entries.size() == Before && !Folder.empty() && !HoldsOutput) {
    File &Empty = Entries.emplace_back().Found;
    Empty.Path = Folder;
    Empty.Kind = FileKind::EmptyFolder;
    Empty.Mode = 0755;
  }
  return {};
}

void Walker::visit(const std::string &Path, bool Excluded) {
  std::string Absolute = absolute(Path);
  if (Absolute == Options.Output || isCMakeLeftover(Absolute))
    return;
  sys::fs::file_status Status;
  if (std::error_code Failed = sys::fs::status(Absolute, Status, /*follow=*/false))
    return reportUnreadable(Path, Failed);
  Entry New;
  New.Found.Path = Path;
  New.Found.Mode = Status.permissions() & sys::fs::all_all;
  New.Size = Status.getSize();
  New.Excluded = Excluded || isExcluded(Path) || isSupportHeader(Path);
  if (sys::fs::is_symlink_file(Status))
    return visitLink(std::move(New));
  if (sys::fs::is_directory(Status)) {
    New.Excluded |= Path == SupportFolder || (Options.IsPort && Options.IsPort(Absolute));
    if (isBuildFolder(Absolute))
      Result.BuildFolders.push_back(display(Path));
    else if (std::error_code Failed = walk(Path, New.Excluded))
      reportUnreadable(Path, Failed);
  } else if (!sys::fs::is_regular_file(Status)) {
    Result.Diagnostics.push_back(Diagnostic::about(Severity::Warning, Rule::SpecialFile,
                                                   display(Path),
                                                   "a pipe, socket or device is not copied"));
  } else if (std::error_code Failed =
                 access(Absolute.c_str(), R_OK) ? errnoAsErrorCode() : std::error_code()) {
    reportUnreadable(Path, Failed);
  } else {
    Entries.push_back(std::move(New));
  }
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

static FileKind scriptKind(const std::string &Path, uint64_t Size) {
  auto Start = MemoryBuffer::getFileSlice(Path, std::min<uint64_t>(Size, 128), 0);
  // A file that cannot be read is reported when it is copied.
  return Start ? classifyScript((*Start)->getBuffer().split('\n').first) : FileKind::Other;
}

void Walker::load(Entry &Each) {
  File &Found = Each.Found;
  Each.Loaded = true;
  std::optional<Diagnostic> Refusal;
  if (Error Bad = loadText(Found, absolute(Found.Path)).moveInto(Refusal)) {
    Each.Unreadable = true;
    return reportUnreadable(Found.Path, errorToErrorCode(std::move(Bad)));
  }
  if (!Refusal && !isGeneratedHeader(Found))
    return;
  // Installers carry archives behind a script, and Visual Studio writes UTF-16.
  if (Refusal && Found.Kind != FileKind::ShellScript && Found.Kind != FileKind::OtherBuild)
    Result.Diagnostics.push_back(std::move(*Refusal));
  Found.Kind = FileKind::Other;
  Found.Text.clear();
}

/// Notes the kind that a file gives to each name that it includes.
static void noteIncluded(const File &From, StringMap<FileKind> &Kinds) {
  if (!From.isCode() && From.Kind != FileKind::Makefile)
    return;
  for (StringRef Line : split(From.Text, '\n')) {
    Line = Line.ltrim(" \t");
    if (From.isCode() != Line.consume_front("#"))
      continue;
    Line = Line.ltrim(" \t-s");
    if (!Line.consume_front("include") || Line.empty() || !StringRef(" \t\"<").contains(Line[0]))
      continue;
    SmallVector<StringRef> Words;
    SplitString(Line.split('#').first, Words, " \t\r\"<>");
    if (From.isCode() && !Words.empty())
      Kinds.try_emplace(sys::path::filename(Words.front()), FileKind::Header);
    else
      for (StringRef Word : Words)
        Kinds[sys::path::filename(Word)] = FileKind::Makefile;
  }
}

/// Gives files such as `kernels.def` and `flags.inc` the kind of what includes them.
void Walker::loadIncluded() {
  StringMap<FileKind> Kinds;
  for (const Entry &Each : Entries)
    noteIncluded(Each.Found, Kinds);
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (Entry &Each : Entries) {
      File &Found = Each.Found;
      auto Kind = Kinds.find(sys::path::filename(Found.Path));
      if (Kind == Kinds.end() || Each.Excluded || Kind->second == Found.Kind)
        continue;
      // A program may have the name of a standard header, such as `vector`.
      bool IsProgram = (Found.Mode & 0111) && !sys::path::has_extension(Found.Path);
      bool IsUnknown = Found.Kind == FileKind::Other && !Each.Loaded && !IsProgram;
      bool IsAmbiguous = Found.Kind == FileKind::Header && StringRef(Found.Path).ends_with(".inc");
      if (!IsUnknown && !IsAmbiguous)
        continue;
      Found.Kind = Kind->second;
      if (!Each.Loaded)
        load(Each);
      noteIncluded(Found, Kinds);
      Changed = true;
    }
  }
}

Discovery Walker::finish() {
  llvm::sort(Entries, [](const Entry &A, const Entry &B) { return A.Found.Path < B.Found.Path; });
  for (Entry &Each : Entries) {
    File &Found = Each.Found;
    Found.DisplayPath = display(Found.Path);
    if (Each.Excluded || Found.Kind != FileKind::Other)
      continue;
    Classification Class = classifyName(Found.Path);
    Found.Kind = Class.Kind;
    Found.IsTemplate = Class.IsTemplate;
    if (Found.Kind == FileKind::Other && !sys::path::has_extension(Found.Path))
      Found.Kind = scriptKind(absolute(Found.Path), Each.Size);
    if (Found.Kind != FileKind::Other)
      load(Each);
  }
  loadIncluded();
  for (Entry &Each : Entries)
    if (!Each.Unreadable)
      reportDamage(Result.Files[Result.Files.add(std::move(Each.Found))], Result.Diagnostics);
  return std::move(Result);
}

Expected<Discovery> discoverTree(StringRef Folder, const DiscoverOptions &Options) {
  SmallString<256> Root;
  if (std::error_code Failed = sys::fs::real_path(Folder, Root))
    return createFileError(Folder, Failed);
  Walker Tree(Folder, std::string(Root), Options);
  for (const std::string &Glob : Options.Excludes)
    if (Error Bad = Tree.addExclude(Glob))
      return Bad;
  if (std::error_code Failed = Tree.walk("", /*Excluded=*/false))
    return createFileError(Folder, Failed);
  return Tree.finish();
}

} // namespace hipshift
