#include "Ignored.h"
#include "Products.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

Error IgnoredFiles::addRepository(const std::string &Folder) {
  std::optional<GitFolder> Git;
  if (Error Bad = GitFolder::open(joinPaths(Root, Folder)).moveInto(Git); Bad || !Git)
    return Bad;
  Expected<std::vector<std::string>> Listed = Git->ignored();
  if (!Listed)
    return Listed.takeError();
  for (const std::string &Inside : *Listed) {
    std::string Path = joinPaths(Folder, Inside);
    Paths.insert(Path);
    ByName[sys::path::filename(Path)].push_back(Path);
  }
  Repositories.emplace(Folder, std::move(*Git));
  return Error::success();
}

Expected<bool> IgnoredFiles::isTracked(StringRef Path) const {
  for (const auto &[Folder, Git] : reverse(Repositories))
    if (Folder.empty() || Path.starts_with(Folder + "/"))
      return Git.tracks(pathFrom(Folder, Path));
  return false;
}

bool IgnoredFiles::covers(StringRef Path) const {
  for (; !Path.empty(); Path = sys::path::parent_path(Path))
    if (contains(Path))
      return true;
  return false;
}

static bool isCodeOrLibrary(StringRef Path) {
  return classifyName(Path).Kind < FileKind::ShellScript ||
         is_contained({".a", ".so"}, sys::path::extension(Path));
}

bool IgnoredFiles::holdsCode(StringRef Folder) const {
  std::error_code Failed; // What cannot be read is no input of the build either.
  for (sys::fs::recursive_directory_iterator
           It(joinPaths(Root, Folder), Failed, /*follow_symlinks=*/false),
       End;
       !Failed && It != End; It.increment(Failed)) {
    if (It->type() != sys::fs::file_type::directory_file && isCodeOrLibrary(It->path()))
      return true;
    if (It->type() == sys::fs::file_type::directory_file && classifyFolder(It->path()))
      It.no_push();
  }
  return false;
}

std::vector<std::string> IgnoredFiles::matchesOfGlob(StringRef Glob) const {
  std::vector<std::string> Found;
  StringRef Folder = sys::path::parent_path(Glob);
  std::optional<GlobPattern> Pattern =
      expectedToOptional(GlobPattern::create(sys::path::filename(Glob)));
  std::error_code Absent;
  for (sys::fs::directory_iterator It(joinPaths(Root, Folder), Absent), End;
       Pattern && !Absent && It != End; It.increment(Absent))
    if (StringRef Name = sys::path::filename(It->path());
        Pattern->match(Name) && classifyName(Name).Kind <= FileKind::Header)
      Found.push_back(joinPaths(Folder, Name));
  return Found;
}

/// A search path or a variable may put any folder in front of the name.
std::vector<std::string> IgnoredFiles::matchesElsewhere(StringRef Named) const {
  std::vector<std::string> Found;
  for (size_t End = Named.find('/');; End = Named.find('/', End + 1)) {
    StringRef Start = Named.take_front(End);
    if (auto Namesakes = ByName.find(sys::path::filename(Start)); Namesakes != ByName.end())
      for (const std::string &Path : Namesakes->second)
        if (StringRef("/" + Path).ends_with(("/" + Start).str()))
          Found.push_back(Path + Named.substr(Start.size()).str());
    if (End == StringRef::npos)
      return Found;
  }
}

std::vector<std::string> IgnoredFiles::neededBy(const File &From,
                                                function_ref<bool(StringRef)> IsKept) const {
  std::vector<std::string> Needed;
  for (const Reference &Named : findReferences(From)) {
    std::string Beside = joinPaths(sys::path::parent_path(From.Path), Named.Path);
    std::vector<std::string> Candidates{Beside};
    if (Named.Path.contains('*'))
      Candidates = matchesOfGlob(Beside);
    else if (!IsKept(Named.Path))
      append_range(Candidates, matchesElsewhere(Named.Path));
    for (const std::string &Path : Candidates) {
      sys::fs::file_status Status;
      if (Named.Kind == ReferenceKind::Target || !covers(Path) ||
          sys::fs::status(joinPaths(Root, Path), Status))
        continue;
      // Any word might be the name of some folder, so one counts only where it stands.
      if (sys::fs::is_directory(Status)
              ? From.Kind != FileKind::ShellScript && !From.isCode() &&
                    (Path == Beside || Path == Named.Path)
              : Named.Kind != ReferenceKind::Mention || isCodeOrLibrary(Path))
        Needed.push_back(Path);
    }
  }
  return Needed;
}

} // namespace hipshift
