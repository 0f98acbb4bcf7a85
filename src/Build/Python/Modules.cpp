#include "Modules.h"
#include "Build/Tables.h"
#include "hipshift/Project/CudaSigns.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::python {

const Tree &Modules::treeOf(const File &Script) {
  auto [Known, IsNew] = Trees.try_emplace(Script.Id);
  if (IsNew)
    Known->second = parse(Script.Text);
  return Known->second;
}

const File *Modules::find(StringRef Name, const File &From) const {
  StringRef Folder = sys::path::parent_path(From.Path);
  bool IsRelative = Name.consume_front(".");
  while (Name.consume_front("."))
    Folder = sys::path::parent_path(Folder);
  std::string Path = join(split(Name, '.'), "/");
  // Any folder above the script may be on Python's path.
  for (;; Folder = sys::path::parent_path(Folder)) {
    for (const std::string &Relative : {Path + ".py", joinPaths(Path, "__init__.py")})
      if (const File *Found = Files.find(joinPaths(Folder, Relative));
          Found && Found != &From && isPython(*Found))
        return Found;
    if (IsRelative || Folder.empty())
      return nullptr;
  }
}

const std::vector<HelperName> &helperNames() {
  static const auto Rows = readRows("python-names.tsv", {"name", "member", "where"}, [](Cells Row) {
    return HelperName{Row[0], Row[1], Row[2] == "setup"};
  });
  return Rows;
}

bool isPython(const File &Candidate) {
  return (Candidate.Kind == FileKind::Other || Candidate.Kind == FileKind::OtherBuild) &&
         !Candidate.Text.empty() && StringRef(Candidate.Path).ends_with(".py") &&
         sys::path::filename(Candidate.Path) != CarrierName;
}

bool isSetupScript(const File &Candidate) {
  StringRef Text = Candidate.Text;
  return isPython(Candidate) &&
         (sys::path::filename(Candidate.Path) == "setup.py" ||
          ((Text.contains("setuptools") || Text.contains("distutils")) &&
           findInScript(Text, "^[ \t]*(setuptools\\.|(distutils\\.)?core\\.)?setup *\\(")));
}

Span placeOf(const File &In, StringRef Part) {
  auto Begin = static_cast<uint32_t>(Part.begin() - In.Text.data());
  return {In.Id, Begin, static_cast<uint32_t>(Begin + Part.size())};
}

} // namespace hipshift::python
