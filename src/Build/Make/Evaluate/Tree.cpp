#include "Tree.h"
#include "Build/Autotools/Package.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

using namespace llvm;

namespace hipshift::make {

Tree::Tree(const FileSet &Files, const Rewrite *Ported)
    : Files(Files), Ported(Ported), Index(Files), Installed(Files) {
  std::set<FileId> Configured = autotools::configuredMakefiles(Files);
  for (const File &Each : Files) {
    for (StringRef Path = Each.Path; !Path.empty() && Paths.insert(Path.str()).second;)
      Path = sys::path::parent_path(Path);
    if (Each.Kind != FileKind::Makefile || Configured.count(Each.Id))
      continue;
    StringRef Text = Ported ? Ported->textOf(Each) : StringRef(Each.Text);
    Makefiles[Each.Id] = parse(Text);
    ByText[Text.data()] = Each.Id;
  }
}

Span Tree::locate(StringRef Part) const {
  auto After = ByText.upper_bound(Part.data());
  if (After == ByText.begin())
    return {};
  auto [Start, Id] = *std::prev(After);
  StringRef Text = Ported ? Ported->textOf(Files[Id]) : StringRef(Files[Id].Text);
  if (std::greater<>()(Part.end(), Text.end()))
    return {};
  Span Where{Id, uint32_t(Part.begin() - Start), uint32_t(Part.end() - Start)};
  return Ported ? Ported->original(Where) : Where;
}

std::string Tree::resolve(StringRef Folder, StringRef Path) {
  std::string Joined = joinPaths(Folder, Path);
  StringRef Inside = Joined;
  if (Inside.consume_front(ProjectRoot) && (Inside.empty() || Inside.consume_front("/")))
    return Inside.str();
  return Joined;
}

std::string Tree::absolute(StringRef Folder, StringRef Path) {
  return joinPaths(joinPaths(ProjectRoot, Folder), Path);
}

std::string Tree::followLinks(StringRef Path) const {
  constexpr unsigned MostLinks = 16;
  std::string Result = Path.str();
  for (unsigned Followed = 0; Followed < MostLinks; ++Followed) {
    StringRef Prefix = Result;
    while (!Prefix.empty() && !Files.find(Prefix))
      Prefix = sys::path::parent_path(Prefix);
    const File *Link = Files.find(Prefix);
    if (!Link || Link->Kind != FileKind::Link)
      break;
    Result = joinPaths(sys::path::parent_path(Prefix), Link->Text + Result.substr(Prefix.size()));
  }
  return Result;
}

const File *Tree::find(StringRef Path) const { return Files.find(followLinks(Path)); }

bool Tree::exists(StringRef Path) const {
  if (toolkitPart(Path))
    return hasToolkit();
  return Path.empty() || Path.starts_with(RocmRoot) || Path == "hipshift/hip-cc" ||
         Paths.count(followLinks(Path));
}

std::vector<std::string> Tree::glob(StringRef Folder, StringRef Pattern) const {
  size_t Wild = Pattern.find_first_of("*?[");
  std::string Resolved = resolve(Folder, Pattern);
  if (Wild == StringRef::npos || toolkitPart(Resolved) || StringRef(Resolved).starts_with(RocmRoot))
    return exists(Resolved) ? std::vector{Pattern.str()} : std::vector<std::string>();
  StringRef Fixed = Pattern.take_front(Pattern.rfind('/', Wild) + 1);
  std::string Rest = Pattern.drop_front(Fixed.size()).rtrim('/').str();
  std::string Prefix = followLinks(resolve(Folder, Fixed));
  Prefix += Prefix.empty() ? "" : "/";
  std::vector<std::string> Matches;
  for (auto Next = Paths.lower_bound(Prefix);
       Next != Paths.end() && StringRef(*Next).starts_with(Prefix); ++Next)
    if (fnmatch(Rest.c_str(), Next->c_str() + Prefix.size(), FNM_PATHNAME | FNM_PERIOD) == 0)
      Matches.push_back(Fixed.str() + Next->substr(Prefix.size()));
  return Matches;
}

} // namespace hipshift::make
